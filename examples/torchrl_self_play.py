"""TorchRL's PPO learns Poison by self-play, with one policy for every seat."""

import argparse

import torch
from tensordict.nn import TensorDictModule
from torchrl.envs import PettingZooWrapper, check_env_specs
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

from potion_agents import evaluate
from potion_envs import poison_v0

GAME = {"players": 4, "rounds": 1}
GAMES_AN_ITERATION = 20
EPOCHS, MINIBATCH = 4, 250
OBSERVATION = ("agents", "observation", "observation")
LOGITS, MASK, ACTION, VALUE, REWARD, DONE, TERMINATED = (
    ("agents", key)
    for key in ("logits", "action_mask", "action", "value", "reward", "done", "terminated")
)


class Bot:
    """The trained network as an agent for the arena."""

    def __init__(self, network):
        self.network = network

    @torch.no_grad()
    def act(self, observations, masks):
        logits = self.network(torch.tensor(observations))
        return logits.masked_fill(torch.tensor(masks) == 0, -torch.inf).argmax(dim=1).numpy()


def train(iterations):
    torch.manual_seed(0)
    table = poison_v0.env(reward="margin", **GAME)
    env = PettingZooWrapper(
        table, use_mask=True, group_map={"agents": table.possible_agents}, seed=0
    )
    check_env_specs(env)

    def mlp(outputs):
        return MLP(table.layout.size, outputs, num_cells=[128, 128], activation_class=torch.nn.ReLU)

    network = mlp(len(table.moves))
    actor = ProbabilisticActor(
        TensorDictModule(network, [OBSERVATION], [LOGITS]),
        in_keys={"logits": LOGITS, "mask": MASK},
        out_keys=[ACTION],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic = TensorDictModule(mlp(1), [OBSERVATION], [VALUE])
    advantage = GAE(gamma=1.0, lmbda=0.96, value_network=critic)
    advantage.set_keys(value=VALUE, reward=REWARD, done=DONE, terminated=TERMINATED)
    ppo = ClipPPOLoss(actor, critic, normalize_advantage=True)
    ppo.set_keys(value=VALUE, action=ACTION, sample_log_prob=actor.log_prob_keys[0])
    optimiser = torch.optim.Adam(ppo.parameters(), 2e-3)

    for iteration in range(1, iterations + 1):
        with torch.no_grad():
            steps = torch.cat([env.rollout(10_000, actor) for _ in range(GAMES_AN_ITERATION)])
            # Every seat has its own reward and value at every step, so advantages are per seat.
            advantage(steps)
        # But only the seat on turn made a decision.
        seats = steps.select("agents", "advantage", "value_target")
        seats.batch_size = steps["agents"].batch_size
        decisions = seats[steps["agents", "mask"]]
        for _ in range(EPOCHS):
            for part in torch.randperm(len(decisions)).split(MINIBATCH):
                losses = ppo(decisions[part])
                optimiser.zero_grad()
                (
                    losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]
                ).backward()
                optimiser.step()
        returns = steps["next"][REWARD].sum(dim=0).squeeze(-1) / GAMES_AN_ITERATION
        by_seat = ", ".join(f"{margin:+.2f}" for margin in returns)
        print(f"Iteration {iteration}: mean margin by seat {by_seat}")
    result = evaluate(Bot(network), "poison", "random", **GAME)
    print(f"Against random: wins {result.win_rate:.0%}, margin {result.margin:+.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iterations", type=int, default=5)
    train(parser.parse_args().iterations)
