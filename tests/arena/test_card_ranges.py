"""The arena on a range of card sets."""

import numpy as np
import pytest

from potion_agents import evaluate, tournament
from potion_envs.records import load_record


@pytest.mark.slow
def test_each_deal_has_its_own_set_in_records_and_decisions(tmp_path):
    options = {"players": 2, "cards": "generated:test", "records": True, "seed": 4}
    results = tournament("parks", ["greedy", "heuristic"], games=6, **options)
    records = list(results.records())
    names = [record.game.options["cards"] for record in records]
    assert names[::2] == names[1::2]
    assert len(set(names)) == 3
    scores = results.by_game().score.to_numpy().reshape(6, 2)
    for record, expected in zip(records, scores, strict=True):
        record.save(tmp_path / "game.json")
        *_, last = load_record(tmp_path / "game.json").views()
        assert last["scores"] == expected.tolist()
    paid = results.by_decision([5, 0]).groupby(["game", "seat"]).reward.sum()
    assert paid.tolist() == scores[[0, 5]].ravel().tolist()


def test_a_bot_sees_the_set_of_its_deal():
    seen = set()

    def bot(view):
        seen.add(view["options"]["cards"])
        return view["legal"][-1]

    evaluate(bot, "parks", games=3, mode="solo", cards="generated:train")
    assert len(seen) == 3
    assert all(int(name.removeprefix("generated:")) >= 1000 for name in seen)


@pytest.mark.parametrize(("mode", "low", "high"), [("solo", 40, 80), ("coop", 0.3, 0.7)])
def test_the_sets_are_playable(mode, low, high):
    results = tournament("parks", ["heuristic"], games=150, mode=mode, cards="generated:test")
    assert low < np.mean(results.by_game().score) < high
