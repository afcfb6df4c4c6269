import contextlib
import io
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from potion_envs import parks_v0, poison_v0
from potion_envs.drawing.lettering import width_of, wrapped
from potion_envs.drawing.rendering import rasterise
from potion_envs.drawing.svg import document, text
from potion_envs.parks.cards import COLOURS
from potion_envs.parks.picture.cards import card_place
from potion_envs.util import extras
from tests.pictures.games import MARKUP, TABLES, played, views_on_turn

SVG = "{http://www.w3.org/2000/svg}"
ELEMENTS = {
    SVG + name for name in ("svg", "g", "title", "text", "rect", "circle", "ellipse", "path")
}


def samples(table):
    """The last view of each phase, and the end."""
    return {(v.get("phase"), v.get("round"), v["over"]): v for v in views_on_turn(table)}.values()


def words_in(svg):
    return [each.text for each in ElementTree.fromstring(svg).iter(SVG + "text")]


@pytest.mark.parametrize("table", TABLES)
def test_pictures_are_plain_shapes_of_one_size(table):
    game, sizes = played(table).game, set()
    names = [MARKUP + "\x1b\n\ud800"] * game.players
    for view in [*samples(table), next(played(table).views(None))]:
        root = ElementTree.fromstring(game.display.picture(view, names))
        assert {each.tag for each in root.iter()} <= ELEMENTS
        assert not any(key.startswith("on") for each in root.iter() for key in each.attrib)
        assert "\x1b" not in game.display.text(view, names)
        sizes.add((root.get("width"), root.get("height")))
    assert len(sizes) == 1


@pytest.mark.slow
@pytest.mark.parametrize("table", TABLES)
def test_every_legal_move_is_offered_and_its_clicks_are_in_the_picture(table):
    display = played(table).game.display
    views = views_on_turn(table)
    kinds = {(v.get("phase"), frozenset(m.split()[0] for m in v["legal"])): v for v in views}
    for view in kinds.values():
        choices = display.choices(view)
        assert sorted(choice.move for choice in choices) == sorted(view["legal"])
        assert len({choice.words for choice in choices}) == len(choices)
        spots = set(re.findall('data-spot="([^"]*)"', display.picture(view, None)))
        owners = {}
        for choice in choices:
            assert choice.clicks
            for clicks in choice.clicks:
                assert set(clicks) <= spots
                assert owners.setdefault(tuple(clicks), choice.move) == choice.move
        assert not any(run[:end] in owners for run in owners for end in range(1, len(run)))


def test_a_cards_name_stays_text():
    view = next(
        v for v in views_on_turn("awkward-base-5") if MARKUP in str(v["seats"]).replace("\\", "")
    )
    display = played("awkward-base-5").game.display
    titles = ElementTree.fromstring(display.picture(view, None)).iter(SVG + "title")
    assert any(MARKUP in title.text for title in titles)
    assert MARKUP in display.text(view, None)


@pytest.mark.parametrize("count", [1, 2, 3, 8])
@pytest.mark.parametrize("state", [[], ["SICK"], ["CRITICAL"]])
def test_what_a_card_lacks_is_never_cut(state, count):
    card = views_on_turn("coop-2")[0]["field"][0] | {"biome": None}
    lacks = f"lacks {', '.join(['orange'] * count)}"
    plain, marked = (card_place("card", card, [], marks) for marks in ([], [*state, lacks]))
    chips = marked.count("<circle") - plain.count("<circle")
    assert "…" not in marked
    assert (lacks in words_in(document(1, 1, None, [marked]))) != (chips == count)


def test_every_colour_has_its_own_symbol():
    paints = {**poison_v0.env().game.display.palette, **parks_v0.env().game.display.palette}
    assert set(paints) == {*COLOURS, "poison"}
    signs, outlines = zip(*(paint.shape for paint in paints.values()), strict=True)
    assert len(set(signs)) == len(set(outlines)) == 10
    env = parks_v0.env(mode="solo", render_mode="ansi")
    env.reset(0, {"rolls": [["red", "white", "green", "any"]]})
    env.step(env.moves.index("swap card 0 for field 0"))
    assert "Dice: ▲red ☾white ✚green any" in env.render()


def test_a_picture_shows_the_seats_own_hand_and_no_other():
    env = poison_v0.env(players=3)
    env.reset(1)
    for seat in range(3):
        assert re.findall('"card:([^"]*)"', env.picture(seat)) == env.view(seat)["hand"]
    assert "card:" not in env.picture(None)
    redealt = poison_v0.from_view(env.view(0), seed=5)
    assert redealt.view(1)["hand"] != env.view(1)["hand"]
    assert redealt.picture(0) == env.picture(0)


def test_a_picture_holds_the_figures_of_the_view():
    view = views_on_turn("poison-6-classic")[70]
    words = words_in(played("poison-6-classic").game.display.picture(view, None))
    for cauldron in view["cauldrons"]:
        assert {str(cauldron["total"]), f"room for {13 - cauldron['total']}"} <= set(words)
    assert {"Round 2 of 2", *map(str, view["scores"])} <= set(words)


@pytest.mark.parametrize(("module", "shape"), [(poison_v0, (760, 1200)), (parks_v0, (784, 1200))])
def test_rgb_array(module, shape):
    env = module.env(players=3, render_mode="rgb_array")
    env.reset(0)
    first = env.render()
    env.step(int(env.observe(env.agent_selection)["action_mask"].argmax()))
    second = env.render()
    assert first.shape == second.shape == (*shape, 3)
    assert first.dtype == np.uint8
    assert (first != second).any()


def test_text_is_drawn_without_system_fonts_and_as_wide_as_it_was_measured():
    words = "Émeu Ёж Wombat"
    ink = rasterise(document(300, 40, "", [text(10, 20, words, 20, "#fff")])).any(axis=(0, 2))
    assert np.ptp(np.flatnonzero(ink)) == pytest.approx(width_of(words, 20), abs=4)


def test_rgb_array_needs_its_extra_only_for_a_frame(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    env = poison_v0.env(render_mode="rgb_array")
    env.reset(0)
    with pytest.raises(ImportError, match=r"\[render\]"):
        env.render()


@pytest.mark.parametrize("make", [poison_v0.env, parks_v0.parallel_env])
def test_notebooks_show_an_env_and_a_picture(make):
    env = make()
    assert env._repr_svg_() is None
    env.reset(0)
    turn = env.view(None)["turn"]
    assert env._repr_svg_() == env.picture(turn) == env.picture(f"player_{turn}")._repr_svg_()


def test_human_mode_prints_to_a_stream_that_lacks_the_symbols():
    stream = io.TextIOWrapper(io.BytesIO(), "cp1252")
    with contextlib.redirect_stdout(stream):
        poison_v0.env(render_mode="human").reset(0)
    stream.seek(0)
    assert "Cauldron 0  red" in stream.read()


@pytest.mark.slow
@settings(max_examples=60)
@given(st.text(max_size=60), st.integers(1, 3))
def test_wrapped_lines_fit(words, most):
    lines = wrapped(words, 11, 168, most)
    assert len(lines) <= most
    assert all(width_of(line, 11) <= 168.001 for line in lines)


def test_importing_the_games_draws_nothing():
    code = "import sys; from potion_envs import *; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "potion_envs.parks.rules.course" in modules
    assert not [name for name in modules if re.search(r"picture|resvg|drawing\.svg|^PIL", name)]
