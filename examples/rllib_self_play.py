"""RLlib's PPO learns Poison by self-play, with two env runners and one policy for every seat.

It starts Ray on loopback. To train across machines, set RAY_ADDRESS to a running cluster's.
"""

import argparse
import os
import tempfile
from pathlib import Path

os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
if "RAY_ADDRESS" not in os.environ:
    # Despite its name, this keeps Ray on loopback under Linux too. Ray reads it on import.
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"

import ray
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv
from ray.tune.registry import register_env
from torch import nn

from potion_agents import evaluate
from potion_envs import poison_v0

GAME = {"players": 4, "rounds": 1}
WIDTH = 128


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    def setup(self):
        inputs = self.observation_space["observation"].shape[0]
        self.trunk = nn.Sequential(
            nn.Linear(inputs, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU()
        )
        self.logits = nn.Linear(WIDTH, self.action_space.n)
        self.value = nn.Linear(WIDTH, 1)

    def masked_logits(self, observations, masks):
        return self.logits(self.trunk(observations)).masked_fill(masks == 0, -1e9)

    def _forward(self, batch, **kwargs):
        seen = batch[Columns.OBS]
        logits = self.masked_logits(seen["observation"], seen["action_mask"])
        return {Columns.ACTION_DIST_INPUTS: logits}

    def compute_values(self, batch, embeddings=None):
        return self.value(self.trunk(batch[Columns.OBS]["observation"])).squeeze(-1)


class Bot:
    """The trained module as an agent for the arena."""

    def __init__(self, module):
        self.module = module

    @torch.no_grad()
    def act(self, observations, masks):
        logits = self.module.masked_logits(torch.tensor(observations), torch.tensor(masks))
        return logits.argmax(dim=1).numpy()


def train(iterations):
    # The wrapper pays each seat all that it received since its own last move.
    register_env("poison", lambda _: PettingZooEnv(poison_v0.env(reward="margin", **GAME)))
    algorithm = (
        PPOConfig()
        # RLlib's check of an environment plays unmasked moves.
        .environment("poison", disable_env_checking=True)
        .env_runners(num_env_runners=2, batch_mode="complete_episodes")
        .multi_agent(policies={"shared"}, policy_mapping_fn=lambda *_, **__: "shared")
        .rl_module(rl_module_spec=RLModuleSpec(MaskedModule))
        .training(
            train_batch_size_per_learner=2000,
            minibatch_size=250,
            num_epochs=4,
            lr=2e-3,
            gamma=1.0,
            lambda_=0.85,
            vf_loss_coeff=0.05,
            vf_clip_param=400.0,
        )
        .debugging(seed=0)
        .build_algo()
    )
    for iteration in range(1, iterations + 1):
        returns = algorithm.train()["env_runners"]["agent_episode_returns_mean"]
        by_seat = ", ".join(f"{returns[seat]:+.2f}" for seat in sorted(returns))
        print(f"Iteration {iteration}: mean margin by seat {by_seat}")
    result = evaluate(Bot(algorithm.get_module("shared")), "poison", "random", **GAME)
    print(f"Against random: wins {result.win_rate:.0%}, margin {result.margin:+.1f}")
    algorithm.stop()


def start_locally(home):
    """Start Ray so that it talks to this machine alone."""
    # Even with usage statistics off, Ray asks the cloud providers' metadata servers where it is
    # running, unless it finds this file in its home folder.
    Path(home, "ray_bootstrap_config.yaml").write_text("{}")
    os.environ["HOME"] = home
    ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=200 * 2**20)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iterations", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        if "RAY_ADDRESS" in os.environ:
            ray.init()
        else:
            start_locally(home)
        try:
            train(arguments.iterations)
        finally:
            ray.shutdown()
