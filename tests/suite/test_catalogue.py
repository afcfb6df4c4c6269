"""Games by env id, their help, and the engine's limits."""

import inspect
import pickle
import pydoc

import pytest

from potion_agents import evaluate, load_agent
from potion_envs import parks_v0, poison_v0
from potion_envs.catalogue import GAMES, Listing, make_game
from potion_envs.factories import factories
from potion_envs.poison.game import Poison
from potion_envs.poison.options import PoisonOptions
from potion_envs.records import Record, load_record
from potion_envs.views import read_view
from tests.playing import every_game
from tests.release.pin import SAMPLES


class PoisonV1(Poison):
    env_id = "potions/poison-v1"

    def configure(self, state):
        super().configure(state)
        state["rounds"] = 1


@pytest.fixture
def poison_v1(monkeypatch):
    monkeypatch.setitem(GAMES, PoisonV1.env_id, Listing(f"{__name__}:PoisonV1", PoisonOptions))
    return factories(PoisonV1.env_id, __name__)


def test_a_new_version_stands_beside_the_old(poison_v1, tmp_path):
    old, new = poison_v0.env(), poison_v1.env()
    for env, rounds in ((old, 4), (new, 1)):
        env.reset(seed=0)
        assert env.view(0)["rounds"] == rounds
        assert type(read_view(env.view(0)).game) is type(env.game)
        Record(env.game, 0, 0, []).save(tmp_path / "game.json")
        assert type(load_record(tmp_path / "game.json").game) is type(env.game)
    assert type(make_game("poison")) is Poison
    assert load_record(SAMPLES / "record-v1.json").game.env_id.endswith("-v0")
    with pytest.raises(ValueError, match="poison-v1, not potions/poison-v0"):
        poison_v0.from_view(new.view(0))
    one_round = evaluate("greedy", "poison", rounds=1, games=8).score
    assert evaluate("greedy", PoisonV1.env_id, games=8).score == one_round


@pytest.mark.parametrize("agent", ["champion", SAMPLES / "run-v1"])
def test_a_policy_keeps_to_its_version(poison_v1, agent):
    env = poison_v1.env()
    env.reset(seed=0)
    with pytest.raises(ValueError, match="trained on potions/poison-v0, not on potions/poison-v1"):
        load_agent(agent, "poison").choose(env.view(env.agent_selection))


def test_a_game_past_the_engines_limits_is_refused():
    with pytest.raises(ValueError, match="257 moves; the engine's limit is 256"):
        type("Wordy", (Poison,), {"moves": tuple(map(str, range(257)))})
    crowded = make_game("poison")
    crowded.players = 7
    with pytest.raises(ValueError, match="7 seats; the engine's limit is 6"):
        crowded.blank()


def test_help_shows_the_real_options():
    text = pydoc.render_doc(poison_v0.env, renderer=pydoc.plaintext)
    assert (
        "env(*, players=None, edition='zaubertraenke', rounds=None, limit=None, deck=None," in text
    )
    assert "edition: zaubertraenke, the default, or classic" in text
    assert "203 float32 numbers" in text
    assert list(inspect.signature(parks_v0.batch).parameters)[:4] == [
        "size",
        "seed",
        "players",
        "mode",
    ]


@every_game
def test_the_defaults_in_the_help_are_those_that_apply(module):
    for make in (module.env, module.parallel_env):
        shown = {name: each.default for name, each in inspect.signature(make).parameters.items()}
        assert make(**shown).game.options == make().game.options
        assert pickle.loads(pickle.dumps(make)) is make
