"""What a run's policy files say of it, beside the weights."""

from typing import NamedTuple

from potion_agents.kit.objective import Training
from potion_agents.neural.network import Network
from potion_agents.neural.onnx_network import OnnxNetwork
from potion_agents.neural.policy import Policy
from potion_envs.game import Game


class Origin(NamedTuple):
    game: Game
    value_unit: float
    training: Training

    def policy(self, network: Network | OnnxNetwork) -> Policy:
        return Policy(self.game.env_id, self.game.options, network, self.value_unit, self.training)
