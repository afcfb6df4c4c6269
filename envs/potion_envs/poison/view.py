"""A match as plain data for one seat, and a match from such data or from a chosen deal."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from operator import add, getitem, sub
from typing import Any

from potion_envs.engine.compiled import kernel
from potion_envs.engine.structs import Array, View, reader_of
from potion_envs.engine.table import NOBODY
from potion_envs.poison.plays import named_plays, restore_plays
from potion_envs.poison.rules import deal, dealt_to
from potion_envs.poison.state import (
    CARD_NAMES,
    CAULDRON,
    CAULDRONS,
    CLASSIC,
    COLOUR_CARDS,
    COLOURLESS,
    DECK_SIZE,
    KINDS,
    MATCH,
    MAX_HAND,
    MAX_PENALTY,
    MAX_PILE,
    POISON,
    POISON_CARDS,
    SUIT_NAMES,
    SUITS,
    VALUES,
    suit_of,
    value_of,
)
from potion_envs.util.checks import Fields, InputError, each_of, listed, whole

_read_match = reader_of(MATCH, raw=("legal", "hands", "unplayed", "stock"))
_read_cauldron = reader_of(CAULDRON)
_COPIES = [[[name] * copies for copies in range(POISON_CARDS + 1)] for name in CARD_NAMES]


def describe(state: Any, seat: int | None) -> View:
    game = _read_match(state)
    hand = None if seat is None else game.hands[seat * KINDS : (seat + 1) * KINDS]
    scored = game.round > 0 or not any(game.hand_sizes)
    cauldrons = [_read_cauldron(game.cauldrons, n * CAULDRON.itemsize) for n in range(CAULDRONS)]
    return {
        "round": game.round,
        "rounds": game.rounds,
        "limit": cauldrons[0].limit,
        "dealer": game.dealer,
        "hand": None if hand is None else card_names(hand),
        "hand_sizes": list(game.hand_sizes[: game.players]),
        "cauldrons": [_describe_cauldron(cauldron) for cauldron in cauldrons],
        "captured": _describe_piles(game.captured, game.players),
        "unseen": card_names(game.unplayed if hand is None else map(sub, game.unplayed, hand)),
        "last_captured": _describe_piles(game.last_captured, game.players) if scored else None,
        "plays": named_plays(game),
    }


def card_names(counts: Iterable[int]) -> list[str]:
    return list(chain.from_iterable(map(getitem, _COPIES, counts)))


def _describe_cauldron(cauldron: Any) -> View:
    return {
        "colour": None if cauldron.colour == COLOURLESS else SUIT_NAMES[cauldron.colour],
        "total": cauldron.total,
        "cards": [CARD_NAMES[card] for card in cauldron.pile[: cauldron.size]],
    }


def _describe_piles(counts: Sequence[int], players: int) -> list[dict[str, int]]:
    red, blue, yellow, poison = SUIT_NAMES
    return [
        {red: counts[at], blue: counts[at + 1], yellow: counts[at + 2], poison: counts[at + 3]}
        for at in range(0, players * SUITS, SUITS)
    ]


def restore(states: Array, view: Fields) -> None:
    state = states[0]
    players = int(state["players"])
    state["round"] = view.whole("round", int(state["rounds"]) - 1)
    state["dealer"] = view.whole("dealer", players - 1)
    given = enumerate(view.listed("hand_sizes", players))
    sizes = [whole(size, f"hand_sizes[{seat}]", 0, MAX_HAND) for seat, size in given]
    state["hand_sizes"][:players] = sizes
    state["hands"][view["seat"]] = hand = _counts(view["hand"], "hand", sizes[view["seat"]])
    state["unplayed"] = list(map(add, hand, _counts(view["unseen"], "unseen", 0, DECK_SIZE)))
    in_cauldrons = _restore_cauldrons(state, view)
    _restore_piles(state, view, "captured")
    if view.data.get("last_captured") is not None:
        _restore_piles(state, view, "last_captured")
    game = _read_match(state)
    state["played"] = _count_plays(game)
    _check_cards(game, in_cauldrons)
    restore_plays(states, view.data.get("plays"))
    _restore_scores(state, view.listed("scores", players))


def _restore_scores(state: Any, scores: Sequence[Any]) -> None:
    played_out = bool(state["over"] and state["forfeited"] == NOBODY)
    if played_out and state["round"] + 1 < state["rounds"]:
        raise InputError("over cannot be true before the last round")
    lowest = -MAX_PENALTY * (int(state["round"]) + played_out)
    checked = [whole(score, f"scores[{seat}]", lowest, 0) for seat, score in enumerate(scores)]
    state["scores"][: len(scores)] = checked
    if played_out:
        state["won"][: len(scores)] = [score == max(scores) for score in scores]


def _counts(names: Any, key: str, *size: int) -> list[int]:
    counts = [0] * KINDS
    for card in each_of(listed(names, key, *size), f"a card in {key}", CARD_NAMES):
        counts[card] += 1
    return counts


def _restore_cauldrons(state: Any, view: Fields) -> list[int]:
    """Restore the cauldrons, and return the cards in them."""
    limit, taken, cards = int(state["cauldrons"]["limit"][0]), set[int](), []
    has_own_colours, cauldrons = int(state["edition"]) != CLASSIC, []
    for place, given in enumerate(view.nested_list("cauldrons", CAULDRONS)):
        pile = given.words("cards", "a card", CARD_NAMES, 0, MAX_PILE)
        colours = {suit_of(card) for card in pile if card != POISON}
        if has_own_colours:
            colours.add(place)
        if len(colours) > 1:
            raise InputError(f"{given.name} holds a card of another colour")
        if colours & taken:
            raise InputError(f"{given.name} has the colour of another cauldron")
        if (total := sum(map(value_of, pile))) > limit:
            raise InputError(f"{given.name} holds {total}, which is more than {limit}")
        taken |= colours
        cards += pile
        colour, padded = min(colours, default=COLOURLESS), pile + [0] * (MAX_PILE - len(pile))
        cauldrons.append((colour, total, len(pile), pile.count(POISON), limit, padded))
    state["cauldrons"] = cauldrons
    return cards


def _restore_piles(state: Any, view: Fields, key: str) -> None:
    piles = view.nested_list(key, int(state["players"]))
    counts = [pile.whole(suit, COLOUR_CARDS) for pile in piles for suit in SUIT_NAMES]
    state[key].flat[: len(counts)] = counts


def _dealt_sizes(game: Any) -> list[int]:
    return [dealt_to(game, seat) for seat in range(game.players)]


def _count_plays(game: Any) -> int:
    """The hand sizes must be those that taking turns from the dealer's left gives."""
    players, dealer = game.players, game.dealer
    expected, sizes = _dealt_sizes(game), list(game.hand_sizes[:players])
    played = sum(expected) - sum(sizes)
    for place in range(players):
        expected[(dealer + 1 + place) % players] -= len(range(place, played, players))
    if sizes != expected:
        raise InputError(f"hand_sizes {sizes} cannot follow from a deal by dealer {dealer}")
    if (game.over and game.forfeited == NOBODY) == any(sizes):
        raise InputError(f"hand_sizes {sizes} don't agree with whether the match is over")
    turn = (dealer + 1 + played) % players
    if not game.over and game.turn != turn:
        raise InputError(f"turn must be {turn}, going by dealer and hand_sizes")
    if sum(game.unplayed) != (unplayed := game.deck_size - played):
        raise InputError(f"unseen must list {unplayed} cards less those in hand")
    return played


def _check_cards(game: Any, in_cauldrons: list[int]) -> None:
    """Each card must be in exactly one place."""
    gone = list(map(sub, game.deck, game.unplayed))
    for card in in_cauldrons:
        gone[card] -= 1
    if min(gone) < 0:
        name = CARD_NAMES[gone.index(min(gone))]
        raise InputError(f"hand, unseen and cauldrons hold more of {name!r} than the deck does")
    for suit, name in enumerate(SUIT_NAMES):
        expected = sum(gone[suit * VALUES : (suit + 1) * VALUES])
        if sum(game.captured[suit::SUITS]) != expected:
            raise InputError(f"captured must hold {expected} {name} cards in all")


def arrange(states: Array, chosen: Mapping[str, Any]) -> None:
    state = states[0]
    players = int(state["players"])
    if "dealer" in chosen:
        state["dealer"] = whole(chosen["dealer"], "dealer", 0, players - 1)
        _deal_again(states)
    if "hands" not in chosen:
        return
    hands = listed(chosen["hands"], "hands", players)
    if "dealer" not in chosen:
        _pick_dealer(states, [len(listed(hand, "each of hands", 0, MAX_HAND)) for hand in hands])
    for seat, size in enumerate(_dealt_sizes(_read_match(state))):
        state["hands"][seat] = _counts(hands[seat], f"hands[{seat}]", size)
    spare = state["deck"] - state["hands"].sum(axis=0)
    if spare.min() < 0:
        raise InputError(f"hands hold more of {CARD_NAMES[spare.argmin()]!r} than the deck does")


def _pick_dealer(states: Array, sizes: list[int]) -> None:
    """Hands of unequal sizes tell who dealt them."""
    for _ in sizes:
        if _dealt_sizes(_read_match(states[0])) != sizes:
            states["dealer"] = (states["dealer"] + 1) % len(sizes)
    _deal_again(states)


@kernel
def _deal_again(games: Array) -> None:
    deal(games[0])
