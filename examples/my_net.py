"""A network to copy: potions train poison --network examples/my_net.py:Net"""

from torch import nn


class Net(nn.Module):
    def __init__(self, layout, moves):
        super().__init__()
        self.trunk = nn.Sequential(nn.Linear(layout.size, 128), nn.LayerNorm(128), nn.ReLU())
        self.policy, self.value = nn.Linear(128, len(moves)), nn.Linear(128, 1)

    def forward(self, observations):
        """Unmasked logits, and values."""
        hidden = self.trunk(observations)
        return self.policy(hidden), self.value(hidden)[:, 0]
