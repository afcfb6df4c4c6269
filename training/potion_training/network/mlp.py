"""The plainest network, as a baseline and as a pattern for your own."""

from collections.abc import Sequence

from torch import Tensor, nn

from potion_envs.layout import Layout


class Mlp(nn.Module):
    def __init__(self, layout: Layout, moves: Sequence[str], width: int = 128) -> None:
        super().__init__()
        self.trunk = nn.Sequential(
            nn.Linear(layout.size, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.policy, self.value = nn.Linear(width, len(moves)), nn.Linear(width, 1)
        self.policy.weight.data *= 0.01  # so that the first policy is nearly uniform

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.trunk(observations)
        return self.policy(hidden), self.value(hidden)[:, 0]
