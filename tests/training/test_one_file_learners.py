"""The one-file learners. What is particular to `ppo.py` is tested with the scripts."""

import runpy
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
import typer
from safetensors import SafetensorError
from typer.testing import CliRunner

from potion_agents import evaluate, load_agent, search_batch
from potion_envs import parks_v0, poison_v0
from potion_training.sb3.returns import per_seat_advantages
from tests.training.runs import ROOT

TABLES = [(poison_v0, {"players": 3, "rounds": 1}), (parks_v0, {"players": 2, "days": 1})]


def script(name):
    return SimpleNamespace(**runpy.run_path(str(ROOT / "training" / name)))


@pytest.fixture(autouse=True)
def own_generator():
    with torch.random.fork_rng():
        torch.manual_seed(0)
        yield


@pytest.fixture
def lstm():
    return script("ppo_lstm.py")


@pytest.fixture
def dmc():
    return script("dmc.py")


def opinionated(lstm, batch):
    """A network whose moves hang on its state, as a new one's hardly do."""
    agent = lstm.Agent(batch.layout.size, len(batch.moves), 16, 8)
    with torch.no_grad():
        agent.actor[0].weight[:, 16:] *= 20
        agent.actor[2].weight *= 100
    return agent


@pytest.mark.parametrize(("module", "options"), TABLES)
def test_an_update_replays_the_rollouts_log_probabilities(lstm, module, options):
    batch = module.batch(6, 0, **options)
    agent, args = opinionated(lstm, batch), lstm.Args(num_steps=70, minibatch_games=4)
    blank = torch.zeros(6, batch.players, agent.state_size)
    _, step, states = lstm.collect(agent, batch, batch.reset(), blank, args)
    rollout, _, _ = lstm.collect(agent, batch, step, states, args)
    assert rollout["dones"][:-1].any(dim=0).all()
    errors = []

    def compare(_, inputs, outputs):
        chosen = outputs[0].gather(2, inputs[0]["actions"])[..., 0]
        errors.append((chosen - inputs[0]["log_probs"]).abs().max().item())

    agent.register_forward_hook(compare)
    standing_still = torch.optim.SGD(agent.parameters(), 0)
    lstm.update(agent, standing_still, rollout, states, args)
    assert len(errors) == 2
    assert max(errors) < 1e-5  # float32's rounding
    lstm.update(agent, standing_still, rollout, blank, args)
    assert min(errors[2:]) > 1e-2


@pytest.mark.parametrize(("module", "options"), TABLES)
def test_the_arenas_memory_is_the_state_of_one_seat_in_one_game(lstm, module, options):
    """The arena keeps seats and games apart, so this also shows that training does."""
    batch = module.batch(4, 0, **options)
    agent, step, restarts = opinionated(lstm, batch), batch.reset(), 0
    bot = load_agent(agent, batch.game.name)
    states = torch.zeros(4, batch.players, agent.state_size)
    for _ in range(120):
        seen = lstm.one_step(step.observation, step.action_mask, step.seat, step.done)
        with torch.no_grad():
            log_probs, _, states = agent(seen, states)
        assert bot.act(batch).tolist() == log_probs[0].argmax(dim=1).tolist()
        step = batch.step(batch.random_actions())
        restarts += step.done.sum()
    assert restarts >= 4


def test_the_recurrent_advantages_are_the_trainers(lstm):
    batch = poison_v0.batch(4, 0, rounds=1)
    agent, args = opinionated(lstm, batch), lstm.Args(num_steps=70, gamma=0.9)
    blank = torch.zeros(4, 4, agent.state_size)
    rollout, step, states = lstm.collect(agent, batch, batch.reset(), blank, args)
    _, last, _ = agent(lstm.one_step(*step[:3], step.done), states)
    arrays = [rollout[name].numpy() for name in ("seats", "rewards", "dones", "values")]
    expected, known = per_seat_advantages(*arrays, step.seat, last[0].detach().numpy(), 0.9, 0.5)
    assert rollout["advantages"].numpy() == pytest.approx(expected, abs=1e-4)
    assert rollout["usable"].tolist() == known.tolist()


def test_a_return_counts_others_turns_and_discounts_ones_own(dmc):
    steps = [
        ([0, 1], [0, 1], [[1, 0], [0, 2]]),
        ([0, 1], [1, 1], [[10, 20], [0, 4]]),
        ([0], [0], [[100, 200], [0, 0]]),
    ]
    history = [
        {"games": np.array(games), "seats": np.array(seats), "rewards": np.array(rewards, float)}
        for games, seats, rewards in steps
    ]
    returns = [each.tolist() for each in dmc.returns_by_seat(history, 0.5)]
    assert returns == [[1 + 10 + 50, 2 + 2], [20 + 200, 4], [100]]


def test_each_rollout_of_dmc_is_the_next_whole_games(dmc):
    batch, twin = parks_v0.batch(5, 0, players=1), parks_v0.batch(10, 0, players=1)
    agent, step = dmc.Agent(batch.layout.size, len(batch.moves), 8), batch.reset()
    twin.reset()
    twin, lengths, scores = twin.copy(), np.zeros(10, int), np.zeros(10)
    while not twin.over.all():
        lengths += ~twin.over
        scores += twin.advance(twin.random_actions()).reward[:, 0]
    assert scores.any()
    args = dmc.Args(gamma=1, reward_scale=1, epsilon=1)
    for games in (slice(5), slice(5, 10)):
        rollout, step = dmc.collect(agent, batch, step, np.random.default_rng(0), args)
        assert len(rollout["returns"]) == lengths[games].sum()
        assert rollout["returns"][:5].tolist() == scores[games].tolist()


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("ppo_lstm.py", {"num_envs": 64, "num_steps": 8, "lstm_width": 16, "learning_rate": 5e-3}),
        ("dmc.py", {"num_envs": 16, "minibatch": 128, "epsilon": 0.3}),
        ("expert_iteration.py", {"num_envs": 32, "updates": 8, "learning_rate": 5e-3}),
    ],
)
def test_it_learns(name, sizes):
    learner = script(name)
    before, after = (
        evaluate(
            learner.train(learner.Args("parks", 1, steps=steps, width=32, **sizes)),
            "parks",
            games=100,
            players=1,
        )
        for steps in (1, 2_000 if name == "expert_iteration.py" else 30_000)
    )
    assert after.score_ci[0] > before.score_ci[1]


@pytest.mark.parametrize("name", ["ppo_lstm.py", "dmc.py", "expert_iteration.py"])
def test_its_command_runs_in_parks_and_refuses_other_games(name):
    (app := typer.Typer()).command()(script(name).main)
    flags = "--game parks --players 2 --steps 1 --num-envs 2 --eval-games 2"
    assert "Wins against greedy" in CliRunner().invoke(app, flags).output
    refused = CliRunner().invoke(app, "--game chess")
    assert (refused.exit_code, "poison or parks" in refused.output) == (2, True)


def test_expert_iteration_measures_a_team_in_coop():
    (app := typer.Typer()).command()(script("expert_iteration.py").main)
    flags = (
        "--game parks --players 2 --mode coop --cards hard --steps 1 --num-envs 2 --eval-games 2"
    )
    assert "Wins as a team" in CliRunner().invoke(app, flags).output


def test_a_teacher_takes_the_place_of_the_network():
    expert, teacher = script("expert_iteration.py"), load_agent("champion", "poison")
    batch = poison_v0.batch(4, 0)
    batch.reset()
    twin, agent = batch.copy(), expert.Agent(batch.layout.size, len(batch.moves), 8)
    samples = expert.collect(agent, teacher, batch, expert.Args(unsearched=1))
    found = search_batch(twin, teacher, budget=1)
    twin.advance(found.actions)
    twin.advance(teacher.act(twin))
    assert samples["policy"].numpy() == pytest.approx(found.policy, abs=1e-6)
    assert batch.observe()[0].tolist() == twin.observe()[0].tolist()


@pytest.mark.long
@pytest.mark.parametrize("name", ["ppo.py", "ppo_lstm.py", "dmc.py", "expert_iteration.py"])
def test_a_saved_model_plays_in_the_arena_as_the_trained_one_does(name, tmp_path):
    learner, out = script(name), tmp_path / "new" / "run"
    args = learner.Args(steps=1, num_envs=2, width=8, out=out)
    trained = learner.train(args)
    saved = trained, learner.Saved(out), str(out / "bot.py")
    assert len({evaluate(each, "poison", games=8, rounds=1).score for each in saved}) == 1

    model = (out / "model.safetensors").read_bytes()
    with pytest.raises(ValueError, match="is in use"):
        learner.train(replace(args, seed=1))
    assert (out / "model.safetensors").read_bytes() == model

    torch.save(trained.state_dict(), out / "model.safetensors")
    with pytest.raises(SafetensorError):  # a pickle could run code
        learner.Saved(out)


def test_psro_solves_a_table_whose_equilibrium_is_known():
    """Rock, paper and scissors, in which rock wins double, and a move that loses to all."""
    table = np.array([[0, -1, 2, 1], [1, 0, -1, 1], [-2, 1, 0, 1], [-1, -1, -1, 0]])
    assert script("psro.py").solve(table).tolist() == [0.25, 0.5, 0.25, 0]


def test_psros_table_has_the_margin_of_each_row_among_each_column():
    psro = script("psro.py")
    table = psro.payoff_table(["random", "heuristic"], psro.Args(games=40), {"rounds": 1})
    assert table[1, 0] > 0 == table[0, 0] == table[1, 1] > table[0, 1]


@pytest.mark.slow
def test_psro_prints_the_mixtures_that_it_saves(tmp_path):
    psro = script("psro.py")
    (app := typer.Typer()).command()(psro.main)
    flags = "--edition mini --iterations 2 --steps 512 --batch-games 16 --games 8 --out"
    words = [*flags.split(), str(tmp_path)]
    _, printed = CliRunner().invoke(app, words).stdout.splitlines()
    both = printed, psro.saved(tmp_path / "response-2")
    assert len({evaluate(each, "poison", games=40, edition="mini").margin for each in both}) == 1
    assert "is in use" in CliRunner().invoke(app, words).output
