"""Training beside other agents, and away from a teacher."""

import pytest

from potion_agents.seating import CALLER
from potion_training import ppo_loss, train
from tests.training.runs import TINY
from tests.training.test_mix import league_for


@pytest.mark.parametrize(("mixed", "counts"), [(False, {3}), (True, {1, 2, 3})])
def test_mixed_seats_give_a_partner_from_one_to_all_of_the_other_seats(mixed, counts):
    table = {"mode": "coop", "players": 4, "batch_games": 64}
    league = league_for(against="greedy", self_play=0.25, mixed_seats=mixed, **table)
    partners = (league.seating.chairs != CALLER).sum(axis=1)
    assert set(partners[:16]) == {0}
    assert set(partners[16:]) == counts


def test_guidance_falls_to_nothing_within_its_share(tmp_path):
    weights = []

    def loss(batch):
        weights.append(batch.coefficients.imitation)
        assert (batch.teacher_actions is None) == (weights[-1] == 0)
        return ppo_loss(batch)

    teaching = {"imitate": "greedy", "imitate_share": 0, "guidance": 0.4, "guidance_share": 0.5}
    train("parks", out=tmp_path, loss=loss, **TINY | teaching | {"steps": 1024, "evaluations": 1})
    assert list(dict.fromkeys(weights)) == [0.4, 0.2, 0]
