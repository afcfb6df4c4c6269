"""The tables on each game's page are checked against the code."""

import copy
import re
from functools import cache
from pathlib import Path

import pytest

from potion_envs.catalogue import option_names
from tests.card_sets import EXTREMES
from tests.playing import MODULES, VARIANTS, an_illegal_action, fork, lively, positions

DOCS = Path(__file__).parents[2] / "docs"
HEADINGS = (
    "How the champion plays, Rules as played, Options, Moves, Observation, Rewards, View, "
    "Chosen games, Final info"
)
NESTED = ("cauldrons", "seats", "payment", "swap", "coop", "solo")
every_page = pytest.mark.parametrize("name", MODULES)


def sections(page):
    _, *parts = re.split(r"^## (.*)$", (DOCS / f"{page}.md").read_text("utf-8"), flags=re.M)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def rows(page, heading, first_column):
    """The cells, without backticks, of the section's tables that begin with this column."""
    pattern = rf"^\| {first_column} \|.*\n\|-.*\n((?:\|.*\n)+)"
    lines = "".join(re.findall(pattern, sections(page)[heading], flags=re.M)).splitlines()
    return [[cell.strip() for cell in line.replace("`", "").split("|")[1:-1]] for line in lines]


def observation_rows(layout):
    return [
        [
            key,
            f"{layout[key].start}:{layout[key].stop}",
            " x ".join(map(str, field.shape)) or "1",
            f"{field.low:g} to {field.high:g}",
            field.meaning,
        ]
        for key, field in layout.fields.items()
    ]


@cache
def sample_games(name):
    """For each mode, one view of each phase and kind of ending, and the final infos."""
    views, infos = {}, []
    for options in (options for game, options in VARIANTS if game == name):
        options = lively(MODULES[name], options)
        if options.get("mode") == "coop":
            options["cards"] = EXTREMES["richest"]  # one biome, so that gifts and swaps abound
        env = MODULES[name].env(on_illegal="forfeit", **options)
        for number, _ in enumerate(positions(env, seed=0)):
            view = env.view(env.view(None).get("first", 0))
            views.setdefault((env.game.variant, view.get("phase"), number == 1), view)
            if number == 5:
                ended = fork(env)
                ended.step(an_illegal_action(ended))
                views[env.game.variant, "forfeit"] = ended.view(0)
        views[env.game.variant, "end"] = env.view(0)
        infos.append(env.infos["player_0"])
    return list(views.values()), infos


def holders(view, key):
    """The dicts that hold the last part of a key such as `seats.hand`."""
    outer = view.get(key.partition(".")[0]) if "." in key else view
    return outer if isinstance(outer, list) else [outer] if outer else []


def keys_of(view):
    return {
        *view,
        *(f"{o}.{key}" for o in NESTED for each in holders(view, f"{o}.") for key in each),
    }


def accepted_without(name, view, keys):
    view = copy.deepcopy(view)
    for key in keys:
        for holder in holders(view, key):
            del holder[key.rpartition(".")[2]]
    try:
        MODULES[name].from_view(view)
    except ValueError:
        return False
    return True


@every_page
def test_headings_and_options(name):
    assert ", ".join(sections(name)) == HEADINGS
    assert [row[0] for row in rows(name, "Options", "Option")] == [*option_names(name)]


@every_page
def test_moves(name):
    moves, covered = MODULES[name].env().moves, []
    for actions, first, last, *_ in rows(name, "Moves", "Actions"):
        start, *_, end = map(int, actions.split("-") * 2)
        assert (moves[start], moves[end]) == (first, last or first)
        covered += range(start, end + 1)
    assert covered == list(range(len(moves)))
    assert f"There are {len(moves)} actions" in sections(name)["Moves"]


@every_page
def test_observation(name):
    layout = MODULES[name].env().layout
    expected = [[cell.replace("`", "") for cell in row] for row in observation_rows(layout)]
    assert rows(name, "Observation", "Field") == expected
    assert f"has {layout.size:,} numbers" in sections(name)["Observation"]


@pytest.mark.parametrize(("name", "players"), [("poison", 4), ("parks", 3), ("parks", 5)])
def test_forfeit_returns(name, players):
    game = MODULES[name].env(players=players).game
    for reward in ("score", "margin", "win"):
        assert re.search(rf" {game.forfeit_return(reward):g}\b", sections(name)["Rewards"])


@pytest.mark.slow
@every_page
def test_view_keys_and_which_are_needed(name):
    views, _ = sample_games(name)
    needed = {key: when for key, when, _ in rows("environments", "Views", "Key")}
    needed |= {key: when for key, when, _ in rows(name, "View", "Key")}
    needed["scores"] = "always" if needed["scores"].lower() == f"in {name}" else "never"
    assert set(needed) == set().union(*map(keys_of, views))
    spare = [key for key, when in needed.items() if when == "never"]
    assert all(accepted_without(name, view, spare) for view in views)
    for key in needed.keys() - spare:
        accepted = {accepted_without(name, view, [key]) for view in views}
        assert accepted == ({False} if needed[key] == "always" else {False, True}), key


@every_page
def test_final_info(name):
    _, infos = sample_games(name)
    assert {row[0] for row in rows(name, "Final info", "Key")} == set().union(*infos)
