"""The pages in a real Chromium. Without one these tests skip, except under CI."""

import os
import re
import shutil
import threading
from contextlib import contextmanager
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

from potion_agents.studies.review import Review, WeighedMove
from potion_cli.serving import listen, server_for
from potion_cli.table import reviewing
from potion_cli.table.mistakes import review_page
from potion_cli.table.replay import replay_of, replay_page
from potion_cli.table.session import Session
from potion_cli.table.sessions import Sessions
from potion_cli.table.web import make_app
from potion_envs.catalogue import make_game
from potion_envs.records import Record
from tests.cli.test_challenges import ALCHEMIST
from tests.pictures.games import MARKUP, awkward_cards, played, views_on_turn

pytestmark = pytest.mark.long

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
SMALLEST_TEXT_AND_OVERFLOW = """() => {
  const size = (text) => {
    const { a, b } = text.getScreenCTM();
    return text.getAttribute("font-size") * Math.hypot(a, b);
  };
  const beyond = (svg) => svg.getBoundingClientRect().right > innerWidth;
  const isShown = (text) => text.getBoundingClientRect().width > 0;
  const all = (selector) => [...document.querySelectorAll(selector)];
  return [Math.min(...all("svg text").filter(isShown).map(size)), all("svg").filter(beyond).length];
}"""
IN_SIGHT = """(selector) => {
  const things = [...document.querySelectorAll(selector)];
  return things.length > 0 && things.every((thing) => {
    const { x, width, top, bottom } = thing.getBoundingClientRect();
    const panel = thing.closest("svg") ?? thing;
    const shows = (y) => panel.contains(document.elementFromPoint(x + width / 2, y));
    return shows(top + 8) && shows(bottom - 8);
  });
}"""
PHONE = {"width": 390, "height": 844}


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
    assert not [fault for fault in faults if "ERR_CONNECTION_" not in str(fault)]


@contextmanager
def seated(page, name, **options):
    session = Session(make_game(name, **options), ["random"], adviser="random", seed=3)
    with serving(page, Sessions(session)):
        yield session


def session_at(table, wanted, **options):
    """In one of the played games, on turn at the first view that is wanted."""
    moves, view = next(pair for pair in enumerate(views_on_turn(table)) if wanted(pair[1]))
    earlier = replace(played(table), moves=played(table).moves[:moves])
    return Session(
        earlier.game, ["random"], adviser="random", seat=view["turn"], earlier=earlier, **options
    )


@contextmanager
def seated_at(page, table, wanted, **options):
    with serving(page, Sessions(session := session_at(table, wanted, **options))):
        yield session


@contextmanager
def serving(page, sessions):
    with listen(0) as listener:
        port, fetched = listener.getsockname()[1], []
        server = server_for(make_app(sessions, port))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            page.on("request", lambda request: fetched.append(request.url))
            page.goto(f"http://127.0.0.1:{port}/")
            settle(page)
            yield
        finally:
            server.should_exit = True
            thread.join()
    assert all(url.startswith(f"http://127.0.0.1:{port}/") for url in fetched)


def settle(page):
    """Skip the others' moves, as far as the next choice or the end of a round."""
    page.evaluate(
        """async () => {
          while (document.body.ariaBusy !== "false") {
            if (!document.querySelector("#go-on").hidden) document.querySelector("#go-on").click();
            await new Promise((resolve) => setTimeout(resolve, 5));
          }
        }"""
    )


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
    page.add_init_script("const later = setTimeout; window.setTimeout = (act) => later(act);")
    with seated(page, name, **options) as session:
        tried = set()
        while choices := session.choices():
            # Each kind of move once, and otherwise the first, which brings the game on.
            choice = next((c for c in choices if c.move.split()[0] not in tried), choices[0])
            tried.add(choice.move.split()[0])
            made = len(session.record.moves)
            for spot in choice.clicks[0]:
                click(page, f'.live[data-spot="{spot}"]')
            if choice.question:
                page.click("#yes")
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


def test_moves_come_one_by_one_and_a_rounds_end_waits(page):
    page.clock.install()
    with seated_at(page, "poison-6-classic", lambda view: sum(view["hand_sizes"]) == 3) as session:
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
        told = len(session.history)
        click(page, "#choices button")
        for step, seat in enumerate((session.seat, (session.seat + 1) % 6)):
            expect(page.locator("#history li")).to_have_count(told + step + 1)
            assert page.locator(".marked").first.get_attribute("data-spot") == f"seat:{seat}"
            page.clock.run_for(500)
        page.keyboard.press("Enter")
        expect(page.locator("#go-on")).to_have_text("Next round")
        page.clock.run_for(60_000)
        assert "Round 1 is over" in page.locator("#table").text_content()
        assert "You lose" in page.locator("#scoring").text_content()
        assert page.locator("#rounds tr").count() == 3
        page.clock.resume()
        page.click("#go-on")
        settle(page)
        assert "Round 2 of 2" in page.locator("#table").text_content()


def test_slips_can_be_taken_back_and_the_focus_survives_a_move(page):
    def can_pay_in_several_ways(view):
        potions = view["seats"][view["turn"]]["potions"]
        return "complete card 0" in view["legal"] and len(set(potions)) > 3

    with seated_at(page, "awkward-base-5", can_pay_in_several_ways) as session:
        moves, potion = session.record.moves, ".live[data-spot^=potion]"
        click(page, potion)
        click(page, ".picked")
        assert page.locator(".picked").count() == 0
        click(page, "[data-spot=done]")
        assert "You can still pay for" in page.locator("#question").text_content()
        page.click("#no")
        page.locator(f'[data-spot="card:{session.seat}:0"]').press("Enter")
        settle(page)
        assert session.view["phase"] == "pay"
        assert page.evaluate("document.activeElement.dataset.spot").startswith("potion")
        page.keyboard.press("Escape")
        settle(page)
        assert session.record.moves == moves


def test_a_card_that_cannot_be_paid_says_why_and_a_failed_save_shows(page, tmp_path):
    def unpayable(view):
        return view["phase"] == "heal" and "complete card 0" not in view["legal"]

    with seated_at(page, "solo", unpayable, save_to=tmp_path / "game.json"):
        click(page, '[data-spot="card:0:0"]')
        assert " lacks " in page.locator("#notice").text_content()
        shutil.rmtree(tmp_path)
        click(page, "#choices button")
        settle(page)
        assert "The game is not saved" in page.locator("#unsaved").inner_text()


def test_a_new_game_from_the_page(page):
    sessions = Sessions(Session(make_game("poison"), ["random"], adviser="random", seed=3))
    with serving(page, sessions):
        page.click("#new")
        for name, choice in {"game": "parks", "mode": "Drafting", "players": "2"}.items():
            page.select_option(f"[name={name}]", choice)
        page.select_option("[name=against]", "easy")
        page.click("#begin")
        expect(page).to_have_title("Parks & Potions", timeout=120_000)
    assert (sessions.current.game.variant, sessions.current.names) == ("draft", ["you", "easy"])


def in_sight(page, *selectors):
    """Whether all of these lie whole in the window, with nothing over them."""
    return page.evaluate(IN_SIGHT, ", ".join(selectors))


def test_a_card_leaves_at_once_the_last_move_is_announced_and_space_plays_nothing(page):
    released = threading.Event()

    def slow(view):
        assert not view["plays"][1:] or released.wait(60)
        return view["legal"][0]

    game = make_game("poison", players=2, edition="classic")
    dealer = next(Record(game, 3, 0, []).views())["dealer"]
    session = Session(game, [slow], adviser="random", seed=3, seat=dealer)
    with serving(page, Sessions(session)):
        cards = page.locator("[data-spot^=card]")
        held = cards.count()
        click(page, '.live[data-spot="card:poison"]')
        assert page.locator("#notice").text_content() == "Now click a glowing cauldron."
        click(page, ".live[data-spot^=cauldron]")
        expect(cards).to_have_count(held - 1)
        expect(page.locator("#prompt")).to_have_text(f"Seat {1 - dealer} is thinking…")
        released.set()
        settle(page)
        assert page.locator("#latest").text_content() == session.history[-1]
        assert session.history[-1].startswith(f"Seat {1 - dealer} played")
        for _ in range(2):
            page.keyboard.press("Space")
            settle(page)
            assert page.locator(".picked").count() == 0
            click(page, "#choices button")
            settle(page)
        assert session.decisions == 3


def test_a_skip_that_comes_late_plays_nothing_and_nor_does_space_after_a_clicked_hint(page):
    page.clock.install()
    with seated(page, "poison", players=3, rounds=1) as session:
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
        page.locator("#choices button").first.press("Enter")
        expect(page.locator("#go-on")).to_be_visible()
        while page.locator("#go-on").is_visible():
            page.clock.run_for(100)
        page.clock.run_for(300)
        page.keyboard.press("Enter")
        click(page, "#choices button")
        click(page, ".live")
        page.clock.resume()
        settle(page)
        page.keyboard.press("Enter")
        settle(page)
        assert (session.decisions, page.locator(".picked").count()) == (1, 0)

        click(page, "#hint")
        settle(page)
        page.keyboard.press("Space")
        settle(page)
        assert (session.decisions, page.locator("button.hinted").count()) == (1, 1)


@pytest.mark.parametrize("gets_through", [False, True])
def test_the_game_goes_on_after_failed_requests(page, gets_through):
    def fail(route):
        if gets_through:
            route.fetch()
        route.abort("connectionreset")

    with seated(page, "poison", players=3, rounds=1) as session:
        page.route("**/next", fail, times=1)
        page.route("**/state", fail, times=1)
        click(page, "#choices button")
        expect(page.locator("#notice")).to_contain_text("The table does not answer")
        settle(page)
        assert session.decisions == 1
        assert page.locator("#choices button").count() == len(session.choices()) > 0
        assert page.locator("#history li").all_text_contents() == session.history


def test_a_phone_asks_before_a_challenge_is_lost_and_keeps_its_progress_in_sight(page, tmp_path):
    earlier, file = replace(ALCHEMIST, moves=ALCHEMIST.moves[:-1]), tmp_path / "game.json"
    session = Session(earlier.game, ["random"], adviser="random", earlier=earlier, save_to=file)
    page.set_viewport_size(PHONE)
    with serving(page, Sessions(session)):
        assert str(file) in page.locator("#saved").inner_text()
        assert page.evaluate("document.querySelector('main').scrollTop") > 0
        assert in_sight(page, "#caption", "[data-spot^=field]")
        assert page.locator("#caption").inner_text().startswith("Day 1 of 5. Advanced Alchemist ")
        click(page, "[data-spot=clear]")
        assert page.locator("#question").inner_text().endswith("It loses Advanced Alchemist.")
        page.click("#no")
        assert session.decisions == 0
        for button in ("[data-spot=clear]", "#yes"):
            click(page, button)
        expect(page.locator("#caption")).to_contain_text("Advanced Alchemist is lost")


@pytest.mark.parametrize(
    ("table", "window", "wanted", "together"),
    [
        (
            "coop-2",
            (390, 844),
            lambda view: view["phase"] == "visit" and view["coop"]["critical"],
            "[data-spot^=biome], [data-spot^=critical], [data-spot^=card]:has(text), #hint",
        ),
        (
            "poison-6-classic",
            (390, 844),
            lambda view: view["turn"] == 3,
            '[data-spot^=cauldron], [data-spot^=card], [data-spot="seat:3"]',
        ),
        (
            "solo",
            (390, 664),
            lambda view: view["dice"],
            "#caption, [data-spot^=die], [data-spot=done], [data-spot^=extract], #hint",
        ),
        ("coop-2", (1366, 641), lambda view: view["dice"], "[data-spot^=card]"),
    ],
    ids=["a biome's choice", "own captures", "a short phone's dice", "no CRITICAL animal"],
)
def test_what_a_move_depends_on_is_in_sight(page, table, window, wanted, together):
    page.set_viewport_size({"width": window[0], "height": window[1]})
    with seated_at(page, table, wanted):
        assert in_sight(page, together)


def test_a_phone_shows_all_that_a_review_marks(page):
    record = played("solo")
    number, move, better = next(
        (n, move, other)
        for n, (move, view) in enumerate(zip(record.moves, views_on_turn("solo"), strict=False), 1)
        for other in view["legal"]
        if move.startswith("take") and other.startswith("discard")
    )
    found = Review("master", [0], [WeighedMove(number, 0, move, better, 2, 0, True)])
    page.set_viewport_size(PHONE)
    page.set_content(review_page(record, found))
    page.locator("#mistakes button").first.click()
    assert page.locator("svg .better").count() == 2  # a potion, and the bin
    assert in_sight(page, "svg .played", "svg .better")


def test_a_rounds_end_outlasts_a_reload_and_lets_a_new_game_begin(page):
    sessions = Sessions(session_at("poison-6-classic", lambda view: sum(view["hand_sizes"]) == 1))
    with serving(page, sessions):
        click(page, "#choices button")
        settle(page)
        page.reload()
        expect(page.locator("#go-on")).to_have_text("Next round")
        page.click("#new")
        expect(page.locator("#keeps")).to_have_text("It keeps your rules (rounds: 2).")
        page.click("#begin")
        assert "will be lost" in page.locator("#question").inner_text()
        page.click("#no")
        assert len(sessions.played) == 1

        page.click("#go-on")
        settle(page)
        page.reload()
        settle(page)
        assert "Round 2 of 2" in page.locator("#table").text_content()
        assert not page.locator("#rounds").is_visible()
        page.click("summary")
        assert "Round 1" in page.locator("#rounds").inner_text()

        page.evaluate("sessionStorage.clear()")  # as in another tab
        page.reload()
        expect(page.locator("#go-on")).to_have_text("Next round")
        for button in ("#new", "#begin", "#yes"):
            page.click(button)
        expect(page.locator("#table")).to_contain_text("Round 1 of 2")
        settle(page)
        assert len(sessions.played) == 2
        assert page.locator("#choices button").count() == len(sessions.current.choices())
    page.click("#new")
    expect(page.locator("#notice")).to_contain_text("The table does not answer")


def test_a_review_shows_its_progress_and_is_kept_after_playing_again(page, monkeypatch):
    released = threading.Event()

    def slow_review(record, seat, on_progress):
        on_progress(1, 3)
        released.wait(60)
        return Review("slow", [seat], [])

    monkeypatch.setattr(reviewing, "review", slow_review)
    session = Session(make_game("poison", edition="mini"), ["random"], adviser="random", seed=3)
    while session.view["legal"]:
        session.play(session.view["legal"][0])
    page.set_viewport_size(PHONE)
    with serving(page, sessions := Sessions(session)):
        assert re.fullmatch(r"Game over\. .* wins?, .*", page.locator("#prompt").inner_text())
        assert in_sight(page, "#prompt")
        assert in_sight(page, "#again", "#review", "#rounds", "#scoring li")
        page.click("#again")
        page.click("#begin")
        link = page.get_by_text("Review game 1").get_attribute("href")
        assert sessions.current.game.options == session.game.options
        page.goto(page.url + link[1:])
        expect(page.get_by_role("status")).to_contain_text("1 of 3 weighed", timeout=60_000)
        released.set()
        page.wait_for_selector("#preface")


def test_a_swap_is_asked_about_shown_and_can_be_cancelled(page):
    views, moves = views_on_turn("awkward-coop-5"), played("awkward-coop-5").moves
    gift = next(number for number, view in enumerate(views) if view["swap"]) - 1
    with seated_at(page, "awkward-coop-5", lambda view: view is views[gift]) as session:
        click(page, f'[data-move="{moves[gift]}"]')
        assert "It forces a swap" in page.locator("#question").inner_text()
        click(page, "#yes")
        settle(page)
        assert in_sight(page, ".live")
        click(page, "#cancel")
        settle(page)
        assert session.record.moves == moves[:gift]


def test_with_five_seats_the_move_being_shown_is_in_sight(page):
    def before_the_last_seat(view):
        return view["phase"] == "refresh" and view["turn"] == 3 != (view["first"] - 1) % 5

    page.set_viewport_size({"width": 1366, "height": 768})
    page.clock.install()
    with seated_at(page, "draft-5", lambda v: before_the_last_seat(v) and "done" in v["legal"]):
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
        click(page, "[data-move=done]")
        expect(page.locator("#latest")).to_contain_text("You ended")
        page.clock.run_for(500)
        expect(page.locator("#latest")).to_contain_text("Seat 4")
        assert in_sight(page, ".marked", '[data-spot^="card:4"]', "[data-spot^=field]")


@pytest.mark.parametrize(
    ("table", "phase", "together"),
    [
        ("poison-3", None, "[data-spot^=cauldron], [data-spot^=card]"),
        (
            "base-2",
            "gather",
            '[data-spot^=die], [data-spot=done], [data-spot^="card:SEAT"]',
        ),
    ],
    ids=["poison", "parks"],
)
def test_a_phone_keeps_the_cards_and_the_middle_in_sight(page, table, phase, together):
    page.set_viewport_size(PHONE)
    with seated_at(page, table, lambda view: view.get("phase") == phase) as session:
        together = together.replace("SEAT", str(session.seat))
        for button in ("#choices button", "#choices button", "#hint"):
            click(page, button)
            settle(page)
            assert in_sight(page, together, "#prompt", "#hint", "#new")
            assert page.evaluate("document.scrollingElement.scrollHeight") == PHONE["height"]
        assert in_sight(page, "button.hinted")
        heights = page.locator("button:visible, [data-spot=done], [data-spot=use]").evaluate_all(
            "(buttons) => buttons.map((button) => button.getBoundingClientRect().height)"
        )
        assert min(heights) >= 44


@pytest.mark.parametrize("table", ["poison-6-classic", "solo", "draft-5", "awkward-coop-5"])
def test_text_is_legible_in_any_window_and_zoom_enlarges_it(page, table):
    sizes = {}
    with seated_at(page, table, lambda view: view.get("phase", "heal") == "heal"):
        for width, height in ((1366, 641), (683, 320), (390, 800)):
            page.set_viewport_size({"width": width, "height": height})
            sizes[width], overflow = page.evaluate(SMALLEST_TEXT_AND_OVERFLOW)
            assert (sizes[width] >= 11, overflow) == (True, 0)
    assert 2 * sizes[683] > 1.8 * sizes[1366]  # which is the window at a zoom of 200%


def test_the_replays_slider(page):
    replay = replay_of(replace(played("coop-2"), players=[MARKUP, "greedy"]))
    frames = replay.frames
    page.set_content(replay_page(replay))
    page.wait_for_selector("svg")
    for key, place in (("ArrowRight", 1), ("End", len(frames) - 1)):
        page.locator("#slider").press(key)
        assert page.locator("#lines li").all_text_contents() == frames[place].lines
    assert "The team loses" in page.locator("#table").text_content()
    page.locator("#back").click()
    assert page.locator("#place").text_content() == f"Move {frames[-2].moves} of {frames[-1].moves}"
    page.locator('#chapters [title="Day 2"]').click()
    assert "day 2 of 5" in page.locator("#table").text_content()


def test_a_reviews_mistakes_are_listed_and_marked_in_the_replay(page):
    record = replace(played("base-2"), moves=played("base-2").moves[:12])
    number, view = next(  # a take that follows the rival's secret ones
        (n, v)
        for n, v in enumerate(views_on_turn("base-2"), 1)
        if v["dice"] and v["turn"] != v["first"] and record.moves[n - 1].startswith("take")
    )
    move = record.moves[number - 1]
    found = Review(
        MARKUP, [view["turn"]], [WeighedMove(number, view["turn"], move, "done", 2, 0, True)]
    )
    page.set_content(review_page(record, found))
    page.locator("#mistakes button").first.click()
    assert page.locator("#place").text_content().startswith("Before move")
    assert page.locator("#lines .mistake").text_content().endswith("lost 2.0 ± 0.0 points.")
    assert page.locator("svg .played title").text_content() == f"{move.split()[1]} die"
    assert page.locator("svg .better").get_attribute("data-spot") == "done"
    assert MARKUP in page.locator("#preface").text_content()
    page.locator("#next").click()
    assert page.locator("#lines .mistake").count() == 0


@pytest.mark.parametrize("table", ["poison-6-classic", "solo", "awkward-base-5", "awkward-coop-5"])
def test_no_texts_overlap(page, table):
    game = played(table).game
    for view in {(v.get("phase"), v["over"]): v for v in views_on_turn(table)}.values():
        page.set_content(game.display.picture(view, ["W" * 60] * game.players))
        assert page.evaluate(OVERLAPS) == []
