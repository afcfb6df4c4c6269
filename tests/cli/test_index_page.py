"""A tournament's index.html in a real Chromium."""

import pytest

from potion_agents import tournament
from potion_cli.index_page import save_index
from tests.cli.test_web_browser import browser, page  # noqa: F401

NAME = '</td><img src=x onerror="alert(1)">&amp;'


def faulty(view):
    raise RuntimeError("</p><script>alert(2)</script>")


@pytest.mark.long
def test_the_page_opens_from_disk_and_keeps_names_as_text(page, tmp_path):  # noqa: F811
    agents = {NAME: faulty, "greedy": "greedy", "<i>gone": "<b>nobody"}
    results = tournament(
        "poison", agents, games=2, rounds=1, on_error="random", out=tmp_path, records=True
    )
    save_index(tmp_path, results._report(), results._game, 0, [(results.agents, results._played)])
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto((tmp_path / "index.html").as_uri())

    leaderboard, head_to_head, _, replays = page.locator("table").all()
    last = leaderboard.locator("tr").last.locator("td").all_inner_texts()
    assert (last[0], last[-1]) == (f"2. {NAME}", "50")
    assert f"{results.head_to_head[0].ahead:.1%}" in head_to_head.inner_text()
    for words in ("<i>gone: there is no agent", "RuntimeError: </p><script>alert(2)</script>"):
        assert words in page.inner_text("body")
    assert page.locator("script, b, i").count() == 0
    assert page.evaluate("[...document.images].map((i) => i.naturalWidth > 0)") == [True] * 3
    assert [url for url in fetched if not url.startswith("data:")] == [page.url]

    own = replays.locator("tr", has_text=NAME).locator("a")
    games = results.by_game().query("agent == @NAME")
    best = games.loc[games.margin[::-1].idxmax()]
    assert own.count() == 3
    own.first.click()
    page.wait_for_selector("svg")
    assert page.url.endswith(f"replays/game-{best.game:06}-seat-{best.seat}.html")


def moody(view):
    if len(view["hand"]) == 3:
        raise KeyError(view["hand"][0])
    return "pass" if len(view["hand"]) == 7 else view["legal"][0]


@pytest.mark.long
def test_each_cause_of_faults_leads_to_a_replay_and_back(page, tmp_path):  # noqa: F811
    agents = {"a rather long name for a bot": moody, "greedy": "greedy"}
    results = tournament("poison", agents, games=4, rounds=1, on_error="random", out=tmp_path)
    save_index(tmp_path, results._report(), results._game, 0, [(results.agents, results._played)])
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto((tmp_path / "index.html").as_uri())
    for words in ("Ratings depend on the field", "for each seat held"):
        assert words in page.inner_text("body")
    assert page.locator("table").first.evaluate("(t) => (t.scrollLeft = 999, t.scrollLeft)") > 0
    assert page.locator("td").first.bounding_box()["x"] >= 0

    causes = page.locator("p", has_text="had 8 moves replaced")
    assert ["KeyError" in text for text in causes.all_inner_texts()] == [False, True]
    causes.last.locator("a").click()
    page.wait_for_selector("svg:visible")
    assert "a rather long name for a bot" in page.inner_text("#players")
    page.click("#next")
    assert "drawn at random" in page.inner_text("#lines")
    page.click("text=Back to the results")
    assert page.url.endswith("/index.html")
