"""A node of a game's tree with the way to it. It never changes, so clones share it."""

from typing import Any

import numpy as np

from potion_envs.copies import copied, determinize
from potion_envs.engine.structs import Array
from potion_envs.tree import Node, Tree, advanced

# OpenSpiel's numbers for who is on turn.
CHANCE, TERMINAL = -1, -4


class History:
    def __init__(
        self, tree: Tree, node: Node, parent: "History | None" = None, move: int | None = None
    ) -> None:
        self.tree, self.node, self._parent, self._move = tree, node, parent, move
        self._pasts: dict[int, str] = {}  # by seat, worked out when first asked for
        self.states: Array | None = None
        if isinstance(node, np.ndarray):
            self.states, state = node, node[0]
            self.player = TERMINAL if state["over"] else int(state["turn"])
            self.actions = sorted(state["legal"][: state["legal_count"]].tolist())
        else:
            self.player, self.odds = CHANCE, node.outcomes()
            self.actions = [outcome for outcome, _ in self.odds]

    def __deepcopy__(self, memo: dict[int, Any]) -> "History":
        return self

    def __getstate__(self) -> dict[str, Any]:
        """Without the way here, which is too deep for pickle."""
        pasts = {seat: self._past(seat) for seat in range(self.tree.game.players)}
        return vars(self) | {"_parent": None, "_pasts": pasts}

    def after(self, action: int) -> "History":
        if action not in self.actions:
            raise ValueError(f"action {action} is illegal; the legal ones are {self.actions}")
        if not isinstance(self.node, np.ndarray):
            return History(self.tree, self.node.after(action), self)
        states = advanced(self.tree.game, self.node, np.array([action], np.int64))
        return History(self.tree, self.tree.settled(states), self, action)

    def information_state(self, seat: int) -> str:
        present = "" if self.states is None else self.tree.present(self.states, seat)
        return self._past(seat) + present

    def resampled(self, seat: int, key: int) -> "History":
        """The seat keeps its memories. The others' begin here, as theirs would tell the truth."""
        if self.states is None:
            raise ValueError("a chance node cannot be resampled")
        states = copied(self.states)
        determinize(self.tree.game, states, seat, key)
        twin = History(self.tree, states)
        twin._pasts[seat] = self._past(seat)
        return twin

    def _past(self, seat: int) -> str:
        news, step = [], self
        while seat not in step._pasts:
            before = None if step._parent is None else step._parent.states
            news.append(self.tree.news(before, step._move, step.node, seat))
            if step._parent is None:
                break
            step = step._parent
        self._pasts[seat] = step._pasts.get(seat, "") + "".join(reversed(news))
        return self._pasts[seat]
