"""The rules of Poison."""

from potion_envs.engine.chance import below, derive, shuffle
from potion_envs.engine.compiled import inline, jit
from potion_envs.engine.table import MAX_SEATS, NOBODY, allow_if, left_of, steps_to
from potion_envs.poison.moves import card_in, cauldron_in, move_of
from potion_envs.poison.state import (
    CAULDRONS,
    CLASSIC,
    COLOURLESS,
    COLOURS,
    FEWEST_CLASSIC_HANDS,
    FEWEST_HANDS,
    KINDS,
    POISON,
    POISON_PENALTY,
    POISON_SUIT,
    SUITS,
    VALUES,
    Cauldron,
    Match,
    card_of,
    suit_of,
    value_of,
)

# What a key is derived for. A round's deal takes the round's number.
_FIRST_DEALER, _REDRAW = -1, -2


@jit
def start(game: Match) -> None:
    game.round = 0
    game.dealer = below(derive(game.key, _FIRST_DEALER), game.players)
    for seat in range(game.players):
        for suit in range(SUITS):
            game.last_captured[seat, suit] = 0
    deal(game)


@jit
def deal(game: Match) -> None:
    begin_round(game)
    _fill_hands(game, NOBODY, derive(game.key, game.round))


@inline
def begin_round(game: Match) -> None:
    game.played = 0
    for place in range(CAULDRONS):
        _empty(game, place)
    for card in range(KINDS):
        game.unplayed[card] = game.deck[card]
    for seat in range(game.players):
        game.hand_sizes[seat] = dealt_to(game, seat)
        for suit in range(SUITS):
            game.captured[seat, suit] = 0
    game.turn = left_of(game, game.dealer, 1)


@jit
def redraw(game: Match, seat: int) -> None:
    _fill_hands(game, seat, derive(game.key, _REDRAW))


@inline
def dealt_to(game: Match, seat: int) -> int:
    """Cards go round from the dealer's left, so the longer hands play first."""
    hands = max(game.players, FEWEST_CLASSIC_HANDS if game.edition == CLASSIC else FEWEST_HANDS)
    place = steps_to(game, left_of(game, game.dealer, 1), seat)
    return (game.deck_size - place + hands - 1) // hands


@jit
def _fill_hands(game: Match, keeper: int, key: int) -> None:
    """Share out the unplayed cards at random, but for those that one seat may keep."""
    size = 0
    for card in range(KINDS):
        kept = 0 if keeper == NOBODY else game.hands[keeper, card]
        for _ in range(game.unplayed[card] - kept):
            game.stock[size] = card
            size += 1
    shuffle(game.stock, 0, size, key)
    for seat in range(game.players):
        if seat != keeper:
            for card in range(KINDS):
                game.hands[seat, card] = 0
            for _ in range(game.hand_sizes[seat]):
                size -= 1
                game.hands[seat, game.stock[size]] += 1


@inline
def _empty(game: Match, place: int) -> None:
    cauldron = game.cauldrons[place]
    cauldron.colour = COLOURLESS if game.edition == CLASSIC else place
    cauldron.total = cauldron.size = cauldron.poisons = 0


@inline
def cauldron_of(game: Match, colour: int) -> int:
    """The place of a colour's cauldron, or COLOURLESS if it has none."""
    for place in range(CAULDRONS):
        if game.cauldrons[place].colour == colour:
            return place
    return COLOURLESS


@jit
def list_legal(game: Match) -> None:
    game.legal_count = 0
    if game.over:
        return
    hand = game.hands[game.turn]
    for place in range(CAULDRONS):
        if game.cauldrons[place].colour != COLOURLESS:
            _allow_colour(game, game.cauldrons[place].colour, place)
        else:
            for colour in range(COLOURS):
                if cauldron_of(game, colour) == COLOURLESS:
                    _allow_colour(game, colour, place)
        allow_if(game, move_of(POISON, place), hand[POISON] > 0)


@inline
def _allow_colour(game: Match, colour: int, place: int) -> None:
    # `allow_if` with a local count, which is much faster than the state's.
    hand, listed = game.hands[game.turn], game.legal_count
    for value in range(1, VALUES + 1):
        card = card_of(colour, value)
        game.legal[listed] = move_of(card, place)
        listed += hand[card] > 0
    game.legal_count = listed


@inline
def overflows(cauldron: Cauldron, card: int) -> bool:
    return cauldron.total + value_of(card) > cauldron.limit


@jit
def play(game: Match, move: int) -> None:
    put_in(game, move)
    if game.hand_sizes[game.turn] == 0:
        _end_round(game)


@inline
def put_in(game: Match, move: int) -> None:
    seat, card, place = game.turn, card_in(move), cauldron_in(move)
    game.plays[game.played] = move
    game.played += 1
    game.hands[seat, card] -= 1
    game.hand_sizes[seat] -= 1
    game.unplayed[card] -= 1
    if overflows(game.cauldrons[place], card):
        _capture(game, seat, place)
    _add(game.cauldrons[place], card)
    game.turn = left_of(game, seat, 1)


@inline
def _capture(game: Match, seat: int, place: int) -> None:
    cauldron = game.cauldrons[place]
    game.captured[seat, POISON_SUIT] += cauldron.poisons
    if cauldron.colour != COLOURLESS:
        game.captured[seat, cauldron.colour] += cauldron.size - cauldron.poisons
    _empty(game, place)


@inline
def _add(cauldron: Cauldron, card: int) -> None:
    cauldron.pile[cauldron.size] = card
    cauldron.size += 1
    cauldron.total += value_of(card)
    if card == POISON:
        cauldron.poisons += 1
    else:
        cauldron.colour = suit_of(card)


@inline
def lead(game: Match, seat: int, colour: int) -> int:
    """How many more cards of a colour a seat has captured than anyone else: immune if above 0."""
    most = 0
    for other in range(MAX_SEATS):  # a loop of fixed length is unrolled; empty seats hold nothing
        most = max(most, game.captured[other, colour] * (other != seat))
    return game.captured[seat, colour] - most


@inline
def penalty(game: Match, seat: int) -> int:
    points = POISON_PENALTY * game.captured[seat, POISON_SUIT]
    for colour in range(COLOURS):
        if lead(game, seat, colour) <= 0:
            points += game.captured[seat, colour]
    return points


@jit
def _end_round(game: Match) -> None:
    for seat in range(game.players):
        game.scores[seat] -= penalty(game, seat)
        for suit in range(SUITS):
            game.last_captured[seat, suit] = game.captured[seat, suit]
    if game.round + 1 == game.rounds:
        _end_match(game)
    else:
        game.round += 1
        game.dealer = left_of(game, game.dealer, 1)
        deal(game)


@inline
def _end_match(game: Match) -> None:
    game.over = True
    best = game.scores[0]
    for seat in range(game.players):
        best = max(best, game.scores[seat])
    for seat in range(game.players):
        game.won[seat] = game.scores[seat] == best
