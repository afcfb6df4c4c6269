"""Runs on a mix of games: who plays what, what each is paid, and what the network is shown."""

import warnings
from collections import Counter

import numpy as np
import pytest

from potion_agents import evaluate, load_agent
from potion_agents.kit.objective import Objective
from potion_agents.neural.network import Network
from potion_agents.neural.policy import load_policy
from potion_agents.neural.reward_tracker import RewardTracker
from potion_envs import parks_v0
from potion_envs.batch import Batch
from potion_envs.catalogue import make_game
from potion_envs.parks.potions import total
from potion_envs.parks.state import MODES
from potion_training import ppo_loss, resume, train
from potion_training.network.blueprint import extended
from potion_training.ppo.league import League
from potion_training.recipes.catalogue import recipe_for
from potion_training.recipes.champions import CHAMPIONS
from potion_training.run.plan import make_plan
from tests.card_sets import repriced
from tests.parks.positions import seat, team
from tests.training.runs import TINY


def league_for(**options):
    plan = make_plan("parks", TINY | {"stagger": 0} | options)
    return League(plan.settings, plan.mix, plan.recipe.value_unit, seed=0)


def played_on(game, moves=60):
    batch, agent = Batch(game, 16, seed=0), load_agent("heuristic", "parks")
    batch.reset()
    for _ in range(moves):
        batch.advance(agent.act(batch))
    return batch


def test_each_place_of_a_range_has_its_own_cards():
    states = league_for(cards="generated:train", mixed_tables=True).batch.states
    assert states["players"].tolist() == [2, 3, 4, 5] * 4
    assert len({state["cards"].tobytes() for state in states}) == 16


def test_the_entries_get_equal_shares_whatever_their_table_sizes():
    mix = ["mode=solo players=1 taught=0.5", "mode=draft  cards=generated:train"]
    league = league_for(mix=mix, mixed_tables=True)
    tables = Counter((MODES[state["mode"]], state["players"]) for state in league.batch.states)
    assert tables == {("solo", 1): 8} | {("draft", size): 2 for size in range(2, 6)}
    assert league.taught.tolist() == [0.5, 1] * 8


def test_a_path_in_a_mix_may_hold_spaces(tmp_path):
    (tmp_path / "my cards.csv").write_text(repriced(20))
    league = league_for(mix=f"cards={tmp_path / 'my cards.csv'} players=2")
    assert league.batch.players == 2
    assert league.batch.states["cards"]["points"].max() == 20


@pytest.mark.parametrize(
    ("mix", "cause"),
    [
        (["hard"], "option=value"),
        (["card=hard"], "an option in mix must be"),
        (["players=9"], "players must be"),
        (["taught=2"], "taught must be"),
        (["players=2"] * 17, "more entries than"),
    ],
)
def test_a_bad_mix_is_refused_before_anything_is_written(tmp_path, mix, cause):
    with pytest.raises(ValueError, match=cause):
        train("parks", out=tmp_path / "run", mix=mix, **TINY)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("name", CHAMPIONS)
def test_each_champions_preset_makes_a_plan(name):
    game, speciality = name.split()
    chosen = {make_game(game).variant_option: speciality}
    if speciality == "challenges":
        chosen = {"challenge": "back-to-basics"}
    plan = make_plan(game, {"preset": "champion", **chosen})
    assert plan.settings.steps == CHAMPIONS[name]["steps"]
    assert plan.game.variant in {entry.game.variant for entry in plan.mix}
    assert load_policy(plan.settings.start_from).game == plan.game.env_id


def test_a_policy_knows_its_mix_and_warns_only_outside_it(tmp_path):
    train("parks", out=tmp_path, mix=["mode=base", "mode=draft"], win_bonus=2, **TINY)
    assert load_policy(tmp_path).objective == Objective("score", 2)
    with warnings.catch_warnings(action="error"):
        evaluate(tmp_path, "parks", mode="draft", games=3)
    with pytest.warns(UserWarning, match="solo"):
        evaluate(tmp_path, "parks", mode="solo", games=2)


@pytest.mark.parametrize("mode", ["base", "coop"])
@pytest.mark.parametrize(("chosen", "bonuses"), [(None, [0, 10]), (3, [3, 3])])
def test_each_entry_gets_its_own_modes_win_bonus(mode, chosen, bonuses):
    options = {"mode": mode, "mix": ["mode=base", "mode=coop"], "win_bonus": chosen}
    league = league_for(**options)
    # `master` must count what training paid.
    stored = RewardTracker(make_plan("parks", options).origin.training.objective, league.batch)
    (won := league.batch.no_outcome()).wins[:] = 1
    for paid in (league.rewards_for(won), stored.rewards(won)):
        assert paid[:2, 0].tolist() == bonuses


@pytest.mark.parametrize(("options", "bonus"), [({}, 2), ({"challenge": "biome-bias"}, 0)])
def test_extracts_and_experiments_are_paid_for_in_a_game_for_points(options, bonus):
    plain, paid = (league_for(mode="solo", **options) for _ in range(2))
    paid.asset_bonus, extra, player = 2, 0, load_agent("heuristic", "parks")
    for _ in range(40):
        actions = player.act(plain.batch)
        assert not (plain.play(actions).done | paid.play(actions).done).any()
        extra += 3 * (paid.last_step.rewards - plain.last_step.rewards)[:, 0]
    seats = paid.batch.states["seats"][:, 0]
    held = seats["kit"]["extracts"] + seats["experiment_value"]
    assert held.any() and extra == pytest.approx(bonus * held, abs=1e-4)


def test_a_team_is_paid_for_its_potions():
    plain, paid = (league_for(mode="coop") for _ in range(2))
    paid.asset_bonus, extra, player = 2, 0, load_agent("heuristic", "parks")
    for _ in range(40):
        actions = player.act(plain.batch)
        assert not (plain.play(actions).done | paid.play(actions).done).any()
        extra += 3 * (paid.last_step.rewards - plain.last_step.rewards)[:, 0]
    held = total(paid.batch.states["seats"]["kit"]["potions"][:, 0])
    assert held.any() and extra == pytest.approx(0.2 * held, abs=1e-4)


def test_that_bonus_is_gone_for_good_by_the_middle_of_the_run(tmp_path, monkeypatch):
    bonuses, play = {}, League.play
    monkeypatch.setattr(
        League, "play", lambda s, a: bonuses.update({s.asset_bonus: 1}) or play(s, a)
    )
    resume(train("parks", out=tmp_path, **TINY), steps=3072)
    assert list(bonuses) == [1, 0.5, 0]


def test_staggered_games_begin_on_every_day_and_their_returns_are_left_out():
    league = league_for(mode="solo", batch_games=64, stagger=256)
    assert set(league.batch.states["day"].tolist()) == set(range(5))
    while not league.play(league.batch.random_actions()).done.any():
        pass
    assert not league.returns


@pytest.mark.parametrize("mode", ["solo", "base", "draft", "coop"])
def test_no_mode_has_a_teacher_by_default(mode):
    assert make_plan("parks", {"mode": mode}).settings.teacher is None


def minibatches_of(folder, **options):
    seen = []

    def loss(batch):
        seen.append(batch)
        return ppo_loss(batch)

    train("parks", out=folder, loss=loss, **TINY | {"steps": 256, "evaluations": 1} | options)
    return seen


@pytest.mark.parametrize(("taught", "differs"), [(0, False), (1, True)])
def test_an_untaught_entry_gets_no_labels(tmp_path, taught, differs):
    (batch,) = minibatches_of(tmp_path, mix=f"taught={taught}", imitate="greedy")
    assert (batch.teacher_actions != batch.actions).any() == differs


def test_updates_leave_out_near_certain_decisions_and_no_others(tmp_path):
    whole, thinned = (
        minibatches_of(tmp_path / str(share), start_from="champion", skip_certain=share)[0]
        for share in (0, 0.9)
    )
    certain = [int((each.old_log_probs.exp() > 0.95).sum()) for each in (whole, thinned)]
    assert certain[1] < certain[0] / 4
    assert len(whole.actions) - certain[0] == len(thinned.actions) - certain[1]


def test_an_extended_network_plays_as_before_and_alike_on_richer_cards(tmp_path):
    game = make_game("parks", mode="coop")
    old = load_agent("champion-v1", "parks").policy_for(game).network
    new = Network(extended(old.arrays, recipe_for(game).blueprint, game))
    assert len(new.arrays["plain.inputs"]) > len(old.arrays["plain.inputs"])
    seen = played_on(game).observe()[0]
    assert new(seen)[0] == pytest.approx(old(seen)[0], abs=1e-4)

    fours, twenties = seen.copy(), seen.copy()
    cards = new.arrays["scale.by"]
    fours[:, new.arrays["scale.inputs"]] = twenties[:, new.arrays["scale.inputs"]] = 0
    fours[:, cards], twenties[:, cards] = seen[:, cards] > 0, 5 * (seen[:, cards] > 0)
    assert new(twenties)[0] == pytest.approx(new(fours)[0], abs=1e-4)
    assert old(twenties)[0] != pytest.approx(old(fours)[0], abs=0.1)


def earned_in_all(game, objective):
    batch, player = Batch(game, 4, seed=0, restart=False), load_agent("heuristic", "parks")
    batch.reset()
    tracker, total = RewardTracker(objective, batch), 0
    while (running := ~batch.states["over"]).any():
        total += tracker.rewards(batch.advance(player.act(batch), running)) * running[:, None]
    return total[:, 0], batch.states["scores"][:, 0]


def test_rich_cards_are_paid_as_if_the_best_were_worth_four(tmp_path):
    (tmp_path / "cards.csv").write_text(repriced(20))
    rich = make_game("parks", mode="solo", cards=tmp_path / "cards.csv")
    for game, scaled, share in [
        (make_game("parks", mode="solo"), 1, 1),
        (rich, 1, 0.2),
        (rich, 0, 1),
    ]:
        earned, scores = earned_in_all(game, objective=Objective("score", scaled=scaled))
        assert earned == pytest.approx(share * scores, rel=1e-4)


def test_a_challenge_pays_for_progress_and_takes_it_back_for_a_forfeit():
    league = league_for(challenge="natures-ally")
    teacher, paid = load_agent("heuristic", "parks"), 0.0
    clearing = league.batch.moves.index("clear field")
    while not league.action_masks()[0, clearing]:
        league.play(teacher.act(league.batch))
        paid += 3 * league.last_step.rewards[0, 0]
    score = league.batch.view(0)["scores"][0]
    assert score > 0
    assert paid == pytest.approx(10 * score / 30 + 0.1 * score)
    league.play(np.append(clearing, teacher.act(league.batch)[1:]))
    assert 3 * league.last_step.rewards[0, 0] == pytest.approx(-10 * score / 30)


def test_a_gift_has_a_price_that_the_next_day_does_not_refund():
    batch = played_on(make_game("parks", mode="coop"), 5)
    tracker = RewardTracker(Objective("score"), batch)
    batch.states["seats"]["gifts"][:, 0] += 2
    assert tracker.rewards(batch.no_outcome()) == pytest.approx(-0.6)
    batch.states["seats"]["gifts"] = 0
    assert not tracker.rewards(batch.no_outcome()).any()


@pytest.mark.parametrize(
    ("moves", "fine"),
    [
        (["done", "give red to +2"], 5),
        (["done", "give blue to +2"], 0),
        (["done", "give red to +1"], 0),
    ],
)
def test_the_team_is_fined_for_a_gift_that_goes_back(moves, fine):
    league = league_for(mode="coop", players=3, fine=5)
    view = team(seat("red"), seat("blue"), seat()).view(0)
    league.batch.load(parks_v0.batch_from_view(view, league.batch.size, seed=0).states)
    for move in ["give red to +1", *moves]:
        league.play(np.full(league.batch.size, league.batch.moves.index(move)))
    assert 3 * league.last_step.rewards == pytest.approx(-0.15 - fine)
