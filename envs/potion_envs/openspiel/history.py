"""A node of a game's tree, with its path from the root. Immutable, so clones share it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from potion_envs.copies import copied, determinize
from potion_envs.engine.structs import Array
from potion_envs.tree import Node, Tree, advanced, returns
from potion_envs.util.checks import InputError
from potion_envs.views import view_of

# OpenSpiel's numbers for who is on turn.
CHANCE, TERMINAL = -1, -4
# Solvers walk a small tree many times, so up to this many nodes are cached.
_SHORT_GAME, _KEPT_NODES = 8, 50_000


class History:
    def __init__(
        self, tree: Tree, node: Node, parent: "History | None" = None, move: int | None = None
    ) -> None:
        self.tree, self.node, self._parent, self._move = tree, node, parent, move
        self._budget: Iterator[int] | None = parent._budget if parent else None  # of kept nodes
        self._children: dict[int, History] = {}
        # By seat or by reward, and worked out when first asked for.
        self._pasts: dict[int, str] = {}
        self._information_states: dict[int, str] = {}
        self._returns: dict[str, list[float]] = {}
        self.states: Array | None = None
        if isinstance(node, np.ndarray):
            self.states, state = node, node[0]
            self.player = TERMINAL if state["over"] else int(state["turn"])
            self.actions = sorted(state["legal"][: state["legal_count"]].tolist())
        else:
            self.player, self.odds = CHANCE, node.outcomes()
            self.actions = [outcome for outcome, _ in self.odds]

    @classmethod
    def root(cls, tree: Tree) -> "History":
        root = cls(tree, tree.root())
        if tree.most_moves <= _SHORT_GAME:
            root._budget = iter(range(_KEPT_NODES, 0, -1))
        return root

    def __deepcopy__(self, memo: dict[int, Any]) -> "History":
        return self

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the path from the root, which is too deep for pickle."""
        pasts = {seat: self._past(seat) for seat in range(self.tree.game.players)}
        return vars(self) | {
            "_parent": None,
            "_budget": None,
            "_children": {},
            "_pasts": pasts,
        }

    def after(self, action: int) -> "History":
        if action in self._children:
            return self._children[action]
        if action not in self.actions:
            raise InputError(f"action {action} is illegal; the legal ones are {self.actions}")
        if isinstance(self.node, np.ndarray):
            states = advanced(self.tree.game, self.node, np.array([action], np.int64))
            child = History(self.tree, self.tree.settled(states), self, action)
        else:
            child = History(self.tree, self.node.after(action), self)
        if self._budget and next(self._budget, 0):
            self._children[action] = child
        return child

    @cached_property
    def text(self) -> str:
        game = self.tree.game
        return "" if self.states is None else game.text(view_of(game, self.states[0], None))

    def returns(self, reward: str) -> list[float]:
        if self.states is None or self.player != TERMINAL:
            return [0.0] * self.tree.game.players
        if reward not in self._returns:
            self._returns[reward] = returns(self.tree.game, self.states, reward)[0].tolist()
        return list(self._returns[reward])

    def information_state(self, seat: int) -> str:
        if seat not in self._information_states:
            present = "" if self.states is None else self.tree.present(self.states, seat)
            self._information_states[seat] = self._past(seat) + present
        return self._information_states[seat]

    def resampled(self, seat: int, key: int) -> "History":
        """The seat keeps its history. The others' restart here, or they would leak the truth."""
        if self.states is None:
            raise InputError("a chance node cannot be resampled")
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
