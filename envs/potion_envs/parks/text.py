"""A view of Parks & Potions in plain text."""

from collections.abc import Iterator

from potion_envs.drawing.display import Names, counted, seat_label, seat_name
from potion_envs.engine.structs import View
from potion_envs.parks.words.challenges import progress
from potion_envs.parks.words.colours import signed
from potion_envs.parks.words.payments import card_being_paid, with_rescue_cost
from potion_envs.parks.words.scores import goals
from potion_envs.parks.words.things import (
    MODE_TITLES,
    ability_in_words,
    ability_name,
    card_marks,
    gifts_left,
    payment_marks,
    picks_in_order,
    potions_in_words,
    status,
    time_of_day,
)


def text(view: View, names: Names = None) -> str:
    mode = MODE_TITLES[view["options"]["mode"]]
    lines = [f"Parks & Potions ({mode}), {time_of_day(view)}. {status(view)}."]
    if view["phase"] == "setup":
        lines.append(" ".join(goals(view)))
    if view["solo"]:
        lines.append(progress(view))
    lines += ["", *_middle(view)]
    # One's own board comes last, next to the question that a terminal asks.
    for seat in sorted(range(len(view["seats"])), key=lambda seat: seat == view["seat"]):
        lines += ["", *_seat(view, seat, names)]
    on_offer = list(_on_offer(view))
    return "\n".join([*lines, "", *on_offer] if on_offer else lines)


def card_in_words(card: View | None) -> str:
    if card is None:
        return "empty"
    if card["kind"] == "animal":
        facts = f"{card['biome']}, {counted(card['points'], 'point')}"
    else:
        facts = f"experiment, {card['points']} for each extract"
    extract = ", extract" * card["extract"]
    return f"{card['name']} ({facts}{extract}): {potions_in_words(card['potions'])}"


def _marks(marks: list[str]) -> str:
    return "".join(f" [{mark}]" for mark in marks)


def _middle(view: View) -> Iterator[str]:
    coop = view["coop"]
    if coop:
        yield f"Field (piles of {', '.join(map(str, coop['pile_sizes']))})"
    else:
        yield f"Field ({counted(view['deck_size'], 'card')} in the deck)"
    yield from (f"    {slot}: {card_in_words(card)}" for slot, card in enumerate(view["field"]))
    if coop:
        yield f"CRITICAL ({counted(coop['experiments_left'], 'experiment')} left for rescues)"
        for place, case in enumerate(coop["critical"]):
            animal, remedy = case["animal"], case["experiment"]
            cost = f"rescue with {potions_in_words(remedy['potions'])}" if remedy else "no rescue"
            marks = _marks(payment_marks(view, with_rescue_cost(case), None, place))
            yield f"    {place}: {animal['name']} ({animal['biome']}): {cost}{marks}"
        if not coop["critical"]:
            yield "    none"


def _seat(view: View, number: int, names: Names) -> Iterator[str]:
    seat = view["seats"][number]
    facts = [] if view["coop"] else [counted(view["scores"][number], "point")]
    facts.append(counted(seat["extracts"], "extract"))
    if number == view["first"] and not view["solo"]:
        facts.append("first player")
    if seat["visiting"] is not None:
        facts.append(f"visiting the {view['biomes'][seat['visiting']]}")
        facts.append(f"{counted(gifts_left(seat), 'gift')} left")
    mark = ">" if number == view["turn"] else " "
    yield f"{mark} {seat_label(view, number, names)}: {', '.join(facts)}"
    yield f"    {ability_name(seat)}: {ability_in_words(seat)}"
    healed = [f"{n} {biome}" for biome, n in zip(view["biomes"], seat["animals"], strict=True)]
    experiments = "" if view["coop"] else f"; experiments of value {seat['experiment_value']}"
    yield f"    Healed: {', '.join(healed)}{experiments}"
    for slot, card in enumerate(seat["hand"]):
        marks = _marks(card_marks(view, number, slot)) if card else ""
        yield f"    {slot}: {card_in_words(card)}{marks}"
    room = f"{len(seat['potions'])} of {seat['limit']}"
    yield f"    Potions ({room}): {potions_in_words(seat['potions'])}"


def _on_offer(view: View) -> Iterator[str]:
    if view["dice"]:
        yield f"Dice: {potions_in_words(view['dice'])}"
    if view["phase"] == "draft":
        yield f"Pot: {potions_in_words(view['pot'])}"
        to_come = picks_in_order(view)[view["pick"] :]
        pickers = [seat_name(view, seat) for seat in to_come if not view["seats"][seat]["acted"]]
        yield f"Picks to come: {', '.join(pickers)}"
    if view["taken"]:
        yield f"Taken at this roll: {signed(view['taken'])}"
    if view["payment"]:
        yield f"Paying for {card_in_words(card_being_paid(view))}"
        yield f"Paid so far: {potions_in_words(view['payment']['paid'])}"
    if view["swap"]:
        receiver = seat_name(view, view["swap"]["receiver"])
        yield f"Offered to {receiver}: {signed(view['swap']['colour'])}"
