"""The example page, and the module in a browser, in Chromium."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from potion_agents.web.folder import export_web
from potion_envs.records import load_record
from tests.cli.test_web_browser import PHONE, browser, page  # noqa: F401 (fixtures)
from tests.pictures.games import MARKUP, awkward_cards
from tests.web.folders import QuietFiles, exported, served
from tests.web.test_beside_python import MODES, over

# ruff: noqa: F811
pytestmark = [pytest.mark.long, pytest.mark.filterwarnings("ignore:.* was trained")]

# It clicks all sorts of buttons, with every group unfolded. It gives the least height that the
# table had, and any text or layout that went wrong.
CLICK_TO_THE_END = """async () => {
  const faults = new Set(), all = (selector) => [...document.querySelectorAll(selector)];
  let least = Infinity;
  for (let click = 0, buttons; (buttons = all("#moves button")).length; click++) {
    for (const group of all("#moves details")) group.open = true;
    least = Math.min(least, all("main")[0].clientHeight);
    faults.add(document.body.innerText.match(/.*(undefined|null|NaN|object O).*/)?.[0]);
    faults.add(all("[role=alert]")[0].textContent);
    faults.add(all("html, main, footer").find((box) => box.scrollWidth > innerWidth)?.tagName);
    faults.add(all("footer")[0].getBoundingClientRect().bottom > innerHeight + 1 && "below");
    await buttons[(click * 7) % buttons.length].onclick({});
  }
  return [least, [...faults].filter(Boolean)];
}"""


@pytest.fixture(scope="module")
def poison(tmp_path_factory):
    folder = exported(tmp_path_factory.mktemp("web"), ["easy", "greedy"], "poison", rounds=1)
    with served(folder) as address:
        yield address


def start(page, **choices):
    expect(page.locator("#moves button").first).to_be_visible()
    page.get_by_role("button", name="New game").click()
    for name, value in choices.items():
        page.select_option(f"[name={name}]", value)
    page.fill("[name=seed]", "7")
    page.get_by_role("button", name="Start").click()


def save(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").click()
    return download.value.path()


def moves(page):
    return load_record(save(page)).moves


@over([*MODES, ("parks", {"cards": awkward_cards()})])
def test_a_person_finishes_a_game_on_a_phone(page, tmp_path, name, options):
    options = options | ({"rounds": 1} if name == "poison" else {"days": 2})
    page.set_viewport_size(PHONE)
    with served(exported(tmp_path / "web", ["easy"], name, **options)) as address:
        page.goto(address)
        start(page)
        least, faults = page.evaluate(CLICK_TO_THE_END)
        record = load_record(save(page))
    assert (faults, record.seed) == ([], 7)
    assert least > 0.4 * PHONE["height"]
    *_, last = record.views(0)
    status, log = page.get_by_role("status").inner_text(), page.inner_text("#log")
    assert status.startswith("The game is over.")
    assert (" won" in status) == bool(last["winners"])
    if name == "poison":
        assert f"You lost {-last['scores'][0]} for " in log
    else:
        assert all(card in log for seat in last["seats"] for card in seat["completed"])
        assert (MARKUP in page.inner_text("body")) == ("cards" in options)


def test_a_double_click_plays_one_move_and_undo_takes_it_back(page, poison):
    page.goto(poison)
    start(page)
    before = moves(page)
    page.locator("#moves button").first.dblclick()
    assert len(moves(page)) == len(before) + 4
    page.get_by_role("button", name="Undo").click()
    assert moves(page) == before
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_the_game_outlasts_a_reload_and_a_cancelled_new_game(page, poison):
    page.goto(poison)
    start(page, players="5", agent="greedy")
    page.locator("#moves button").first.click()
    before = page.inner_text("body")
    page.get_by_role("button", name="New game").click()
    page.get_by_role("button", name="Cancel").click()
    page.reload()
    expect(page.locator("#table")).to_contain_text("Seat 4 (greedy)")
    assert page.inner_text("body") == before


def test_a_save_is_loaded_and_a_bad_one_loses_nothing(page, poison, tmp_path):
    page.goto(poison)
    start(page, players="3")
    page.locator("#moves button").first.click()
    file, table = save(page), page.inner_text("#table")
    start(page, players="6")
    page.set_input_files("[type=file]", file)
    expect(page.locator("#table")).to_have_text(table, use_inner_text=True)
    edited = json.dumps(json.loads(file.read_text()) | {"seed": 8})
    for text, cause in [("{", "is not a saved game"), (edited, "it was edited")]:
        (tmp_path / "bad.json").write_text(text)
        page.set_input_files("[type=file]", tmp_path / "bad.json")
        expect(page.get_by_role("alert")).to_contain_text(cause)
        assert page.inner_text("#table") == table


class CachedForADay(QuietFiles):
    def end_headers(self):
        self.send_header("Cache-Control", "max-age=86400")
        super().end_headers()

    def send_head(self):
        del self.headers["If-Modified-Since"]  # whole seconds cannot tell quick exports apart
        return super().send_head()


def test_a_reload_gets_a_new_export_past_the_cache(page, tmp_path):
    with served(exported(tmp_path, ["easy"], "poison"), CachedForADay) as address:
        page.goto(address)
        expect(page.locator("#table")).to_contain_text("(easy)")
        for agent, game in [("greedy", "poison"), ("hard", "parks")]:
            export_web([agent], game, {}, tmp_path, lambda *progress: None, force=True)
            page.reload()
            expect(page.locator("[name=agent]")).to_have_text(agent)


def test_the_manuals_content_security_policy_is_enough(page, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/web.md").read_text()
    policy = re.search("^Content-Security-Policy: (.*)", manual, re.MULTILINE)[1]
    folder = exported(tmp_path, ["champion"], "poison")
    (folder / "index.html").write_text(
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<link rel="icon" href="app.js"><script type="module" src="app.js"></script>'
    )
    (folder / "app.js").write_text(
        'import { load } from "./index.js"; document.title = (await load()).title;'
    )
    with served(folder) as address:
        page.goto(address)
        expect(page).to_have_title("Poison")
