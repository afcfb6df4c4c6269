"""Poison as a game tree, with every deal spelt out."""

import json
from collections.abc import Iterator
from math import comb
from typing import NamedTuple

import numpy as np

from potion_envs.copies import copied
from potion_envs.engine.structs import Array
from potion_envs.game import Game
from potion_envs.poison.moves import MOVES
from potion_envs.poison.state import CARD_NAMES, KINDS, NO_PLAY, POISON_CARDS
from potion_envs.poison.view import card_names
from potion_envs.tree import Node, Tree
from potion_envs.util.checks import InputError

_COUNTS = POISON_CARDS + 1  # an outcome is a kind of card * _COUNTS + the copies dealt


class _Deal(NamedTuple):
    """Deals all of a kind's copies to a seat at once, so that each hand has only one path."""

    game: Game
    states: Array  # a new round, whose hands are yet to be replaced
    stock: tuple[int, ...]  # by kind
    owed: tuple[int, ...]  # the cards still due, by seat
    dealt: tuple[int, ...] = ()  # by seat and kind, as far as the deal has got

    def outcomes(self) -> list[tuple[int, float]]:
        seat, card = divmod(len(self.dealt), KINDS)
        copies, others, owed = self.stock[card], sum(self.stock[card + 1 :]), self.owed[seat]
        hands = comb(copies + others, owed)
        return [
            (card * _COUNTS + count, comb(copies, count) * comb(others, owed - count) / hands)
            for count in range(max(0, owed - others), min(copies, owed) + 1)
        ]

    def after(self, outcome: int | None) -> Node:
        """Deal that, if anything, and go on for as long as there is only one possibility."""
        stock, owed, dealt = list(self.stock), list(self.owed), list(self.dealt)
        for place in range(len(dealt), self.game.players * KINDS):
            seat, card = divmod(place, KINDS)
            count = min(stock[card], owed[seat])
            if outcome is not None:
                count, outcome = outcome % _COUNTS, None
            elif count > max(0, owed[seat] - sum(stock[card + 1 :])):
                return _Deal(self.game, self.states, tuple(stock), tuple(owed), tuple(dealt))
            stock[card] -= count
            owed[seat] -= count
            dealt.append(count)
        states = copied(self.states)
        states["hands"][0, : self.game.players] = np.reshape(dealt, (-1, KINDS))
        self.game.kernels.relist(states)
        return states


class PoisonTree(Tree):
    chance_outcomes = KINDS * _COUNTS
    has_recall_tensor = True

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        start = game.begun(0, 0, None)[0]
        self._rounds, self._round_length = int(start["rounds"]), int(start["hand_sizes"].sum())
        self.most_moves = self._rounds * self._round_length
        self.most_chance_nodes = self._rounds * game.players * int(np.count_nonzero(start["deck"]))

    def root(self) -> Node:
        """Seat 0 leads. Drawing the dealer would only repeat the tree with the seats renamed."""
        return self._dealt_by(self.game.players - 1)

    def _dealt_by(self, dealer: int) -> Node:
        return self.settled(self.game.begun(0, 0, {"dealer": dealer}))

    def settled(self, states: Array) -> Node:
        state = states[0]
        if state["played"]:
            return states
        stock, owed = state["deck"].tolist(), state["hand_sizes"].tolist()
        return _Deal(self.game, states, stock, owed).after(None)

    def outcome_name(self, outcome: int) -> str:
        card, count = divmod(outcome, _COUNTS)
        return f"deal {CARD_NAMES[card]} x{count}"

    def deals(self) -> Iterator[tuple[Array, float]]:
        if self._rounds > 1:
            raise InputError(
                "only a single small round can be searched whole: try the edition mini"
            )
        players = self.game.players
        waiting = [(self._dealt_by(dealer), 1 / players) for dealer in range(players)]
        while waiting:
            node, share = waiting.pop()
            if isinstance(node, np.ndarray):
                yield node, share
            else:
                waiting += [(node.after(each), share * odds) for each, odds in node.outcomes()]

    def news(self, before: Array | None, move: int | None, after: Node, seat: int) -> str:
        """`present` tells a whole round, so there is news only when a new one is dealt."""
        if before is None or move is None or (isinstance(after, np.ndarray) and after["played"][0]):
            return ""
        return f"{self.present(before, seat)}; last {MOVES[move]}\n"

    def present(self, states: Array, seat: int) -> str:
        """Seats count from the round's leader, so that one policy serves whoever deals."""
        state, players = states[0], self.game.players
        plays = state["plays"][: state["played"]].tolist()
        if NO_PLAY in plays:
            return json.dumps(self.seen(states, seat))
        leader, scores = (int(state["dealer"]) + 1) % players, state["scores"][:players].tolist()
        hand = ", ".join(card_names(state["hands"][seat]))
        return (
            f"round {state['round']}; scores {scores[leader:] + scores[:leader]}; "
            f"place {(seat - leader) % players}; hand {hand}; "
            f"plays {', '.join([MOVES[move] for move in plays])}"
        )

    def recall_tensor(self, states: Array) -> Array:
        """The round's plays, each one-hot."""
        actions = self.game.plays(states)[0, : self._round_length, 1]
        return (actions[:, None] == np.arange(len(MOVES))).astype(np.float32)
