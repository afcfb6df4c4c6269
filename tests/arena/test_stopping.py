"""Whatever stops a run, the finished deals are kept."""

import json
import signal

import pytest

from potion_agents import AgentError, evaluate, tournament
from potion_agents.arena.results import load_results
from potion_agents.arena.stopping import handling
from potion_agents.arena.storage import saving
from tests.arena.helpers import SHORT, FirstAction

CHUNK = 1024  # games, for a bot that takes batches


class FailsLate(FirstAction):
    def __init__(self, moves=CHUNK * 50):
        self.left = moves

    def act(self, observations, masks):
        self.left -= len(masks)
        if self.left < 0:
            raise RuntimeError("late")
        return super().act(observations, masks)


@pytest.fixture(autouse=True)
def usual_signals_and_no_plots(monkeypatch):
    monkeypatch.setattr(saving, "can_plot", lambda: False)
    with handling({signal.SIGINT: signal.default_int_handler, signal.SIGTERM: signal.SIG_DFL}):
        yield


def terminate(done, _):
    if done:
        assert signal.getsignal(signal.SIGTERM) != signal.SIG_DFL
        signal.raise_signal(signal.SIGTERM)


def test_sigterm_saves_as_ctrl_c_does(tmp_path):
    results = tournament(
        "poison", ["greedy"], games=3000, out=tmp_path, on_progress=terminate, **SHORT
    )
    assert (results.interrupted, results.games) == (True, 1024)
    assert load_results(tmp_path).by_game().equals(results.by_game())
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    with pytest.raises(KeyboardInterrupt) as caught:
        evaluate("greedy", "poison", games=3000, on_progress=terminate, **SHORT)
    assert caught.value.results == evaluate("greedy", "poison", games=1024, **SHORT)


def test_a_programs_own_handler_of_sigterm_is_left_alone():
    heard = []
    with handling({signal.SIGTERM: lambda *_: heard.append(1)}):
        results = tournament("poison", ["greedy"], games=2, on_progress=terminate, **SHORT)
    assert (results.interrupted, heard) == (False, [1])


def test_a_late_failure_is_raised_after_the_finished_deals_are_saved(tmp_path):
    with pytest.raises(AgentError, match="late") as caught:
        tournament("poison", {"bot": FailsLate}, games=CHUNK + 4, out=tmp_path, **SHORT)
    whole = tournament("poison", {"bot": FirstAction}, games=CHUNK, **SHORT)
    saved = json.loads((tmp_path / "results.json").read_text())
    assert saved == json.loads(whole.to_json()) | {"interrupted": True}
    assert saved == json.loads(caught.value.results.to_json())
    with pytest.raises(AgentError) as caught:
        tournament("poison", [FailsLate(0)], games=1)
    assert caught.value.results is None


def test_a_folder_is_claimed_from_the_start_and_only_while_the_run_lives(tmp_path):
    def rival(*_):
        with pytest.raises(ValueError, match="in use by another run"):
            tournament("poison", ["random"], games=1, out=tmp_path)

    (tmp_path / saving._LOCK_FILE).touch()  # as a run that was killed leaves it
    tournament("poison", ["greedy"], games=1, out=tmp_path, on_progress=rival)
    assert {file.name for file in tmp_path.iterdir()} == {"results.json", "games.csv"}


def test_ctrl_c_waits_until_the_games_are_saved(tmp_path, monkeypatch):
    def games_csv(*arguments, real=saving.games_csv):
        signal.raise_signal(signal.SIGINT)
        return real(*arguments)

    monkeypatch.setattr(saving, "games_csv", games_csv)
    with pytest.raises(KeyboardInterrupt) as caught:
        tournament("poison", ["greedy"], games=3, out=tmp_path, records=True)
    assert caught.value.__notes__[0].endswith(
        f"Kept in {tmp_path}: games.csv, progress.jsonl, results.json"
    )
    assert load_results(tmp_path).by_game().equals(caught.value.results.by_game())
