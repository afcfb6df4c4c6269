"""The pages in a real Chromium. Without one these tests skip, except under CI."""

import os
import shutil
import threading
from contextlib import contextmanager
from dataclasses import replace

import pytest
import uvicorn
from playwright.sync_api import sync_playwright

from potion_cli.table.frames import frames_of, replay_page
from potion_cli.table.session import Session
from potion_cli.table.web import listen, make_app
from potion_envs.catalogue import make_game
from potion_envs.drawing.display import CONFIRM
from tests.pictures.games import MARKUP, awkward_cards, played, views_on_turn

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Each pair of texts whose ink would touch, and each text that leaves the picture.
OVERLAPS = """() => {
  const frame = document.querySelector("svg").getBoundingClientRect();
  const boxes = [...document.querySelectorAll("svg text")].map((text) => {
    const { left, right, top, bottom, height } = text.getBoundingClientRect();
    const blank = height / 5;
    return { words: text.textContent, left, right, top: top + blank, bottom: bottom - blank };
  });
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return boxes.flatMap((a, place) => [
    ...boxes.slice(0, place).filter((b) => meet(a, b)).map((b) => [a.words, b.words]),
    ...(a.left < frame.left || a.right > frame.right || a.bottom > frame.bottom ? [[a.words]] : []),
  ]);
}"""


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(browser):
    # Few pixels are quick to paint.
    page = browser.new_page(viewport={"width": 1200, "height": 700}, device_scale_factor=0.5)
    faults = []
    page.set_default_timeout(120_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield page
    page.close()
    assert not faults


@contextmanager
def seated(page, name, **options):
    session = Session(make_game(name, **options), ["random"], adviser="random", seed=3)
    with listen(0) as listener:
        port, fetched = listener.getsockname()[1], []
        server = uvicorn.Server(uvicorn.Config(make_app(session, port), log_level="warning"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            page.on("request", lambda request: fetched.append(request.url))
            page.goto(f"http://127.0.0.1:{port}/")
            settle(page)
            yield session
        finally:
            server.should_exit = True
            thread.join()
    assert all(url.startswith(f"http://127.0.0.1:{port}/") for url in fetched)


def settle(page):
    page.wait_for_selector('body[aria-busy="false"]')


def click(page, selector):
    """With the mouse, where the thing is, so that whatever covered it would get the click."""
    middle = """(selector) => {
      const thing = document.querySelector(selector);
      thing.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = thing.getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    }"""
    page.mouse.click(*page.evaluate(middle, selector))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("poison", {"players": 6, "rounds": 1, "edition": "classic"}),
        ("parks", {"players": 2}),
        ("parks", {"players": 2, "mode": "coop", "cards": awkward_cards()}),
    ],
    ids=["poison", "parks", "awkward-coop"],
)
def test_a_whole_game_by_clicking_the_table(page, name, options):
    with seated(page, name, **options) as session:
        tried = set()
        while choices := session.choices():
            # Each kind of move once, and otherwise the first, which brings the game on.
            choice = next((c for c in choices if c.move.split()[0] not in tried), choices[0])
            tried.add(choice.move.split()[0])
            made = len(session.record.moves)
            for spot in choice.clicks[0] if choice.clicks else [CONFIRM]:
                button = f'[data-move="{choice.move}"]'
                click(page, button if spot == CONFIRM else f'.live[data-spot="{spot}"]')
            settle(page)
            assert session.record.moves[made] == choice.move
        assert session.view["over"]
        scoring = page.locator("#scoring li").all_text_contents()
        assert scoring == session.game.display.scoring(session.view)
        assert page.locator("#history li").all_text_contents() == session.history
        assert not page.locator("img").count()


def test_the_keyboard_a_reload_and_a_double_click(page):
    with seated(page, "poison", players=3, rounds=1) as session:

        def press(*keys):
            made = len(session.record.moves)
            for key in keys:
                page.keyboard.press(key)
                settle(page)
            return session.record.moves[made : made + 1]

        moves = [choice.move for choice in session.choices()]
        assert press("9", "9", "Enter") == []
        assert press("2", "Enter") == [moves[1]]
        first = session.choices()[0].move
        assert press("ArrowRight", "Enter") == [first]
        hint = session.hint().move
        assert press("h", "Enter") == [hint]

        before = page.locator("#choices, #history, #table").all_text_contents()
        page.reload()
        settle(page)
        assert page.locator("#choices, #history, #table").all_text_contents() == before

        page.locator("#choices button").first.hover()
        for count in (1, 2):  # the answer arrives between the two halves
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            settle(page)
        assert session.decisions == 4
        page.locator(".live").first.dblclick()
        settle(page)
        assert session.decisions == 5


def test_the_replays_slider(page):
    record = replace(played("coop-2"), players=[MARKUP, "greedy"])
    frames = frames_of(record)
    page.set_content(replay_page(record, frames))
    for key, place in (("ArrowRight", 1), ("End", len(frames) - 1)):
        page.locator("#slider").press(key)
        assert page.locator("#lines li").all_text_contents() == frames[place].lines
    assert "The team loses" in page.locator("svg").text_content()
    page.locator("#back").click()
    assert page.locator("#place").text_content() == f"Move {len(frames) - 2} of {len(frames) - 1}"


def test_a_reviews_mistakes_are_listed_and_marked_in_the_replay(page):
    record = played("solo")
    page.set_content(replay_page(record, frames_of(record), {7: MARKUP, 2: "Less bad"}))
    page.locator("#mistakes button").first.click()
    assert page.locator("#place").text_content().startswith("Move 7 of")
    assert page.locator("#lines .mistake").all_text_contents() == [MARKUP]
    page.locator("#next").click()
    assert page.locator("#lines .mistake").count() == 0


@pytest.mark.parametrize("table", ["poison-6-classic", "solo", "awkward-base-5", "awkward-coop-5"])
def test_no_texts_overlap(page, table):
    game = played(table).game
    for view in {(v.get("phase"), v["over"]): v for v in views_on_turn(table)}.values():
        page.set_content(game.display.picture(view, ["W" * 60] * game.players))
        assert page.evaluate(OVERLAPS) == []
