import signal
import subprocess
import sys
import threading
import time

import httpx
import pytest
from starlette.testclient import TestClient

from potion_agents.studies.review import Review
from potion_cli.serving import listen
from potion_cli.table import reviewing
from potion_cli.table.session import Session
from potion_cli.table.sessions import Sessions
from potion_cli.table.web import GAME_HEADER, make_app
from potion_envs.catalogue import make_game
from potion_envs.records import load_record

HOME = "http://127.0.0.1:8123"
NEW = {"decision": 0, "game": "poison", "mode": "Classic", "players": 5, "against": "easy"}


def table(game=None, against="random", **options):
    game = game or make_game("poison", players=3, rounds=1)
    session = Session(game, [against], adviser="random", **{"seed": 987654321, **options})
    return session, TestClient(make_app(Sessions(session), 8123), base_url=HOME)


def first_move(session):
    return {"decision": session.decisions, "move": session.view["legal"][0]}


def moved(client, move):
    """The answers to a move, and to asking for the others' moves, as the page does."""
    answers = [client.post("/move", json=move)]
    while (state := answers[-1].json())["thinking"]:
        answers.append(client.post("/next", json={"decision": state["decision"]}))
    return answers


def reviewed(client, path="/review"):
    while (answer := client.get(path)).status_code == 202:
        time.sleep(0.01)
    return answer


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.test:8123"},
        {"Host": "127.0.0.1:8124"},
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:8124"},
        {"Origin": "null"},
    ],
)
def test_other_hosts_and_origins_are_refused(headers):
    session, client = table()
    assert client.get("/state", headers=headers).status_code == 403
    assert client.post("/move", json=first_move(session), headers=headers).status_code == 403
    assert session.decisions == 0


def test_a_move_that_is_sent_twice_is_made_once():
    session, client = table()
    move = first_move(session)
    once, twice = (client.post("/move", json=move, headers={"Origin": HOME}) for _ in range(2))
    assert (once.status_code, twice.status_code, session.decisions) == (200, 409, 1)
    assert once.json()["table"] == twice.json()["table"] == client.get("/state").json()["table"]


@pytest.mark.parametrize(
    "body",
    ["", "[]", "{", "[" * 999, '{"decision": 0}', '{"decision": 0, "move": ["x"]}', " " * 2000],
    ids=range(7),
)
def test_a_bad_request_changes_nothing(body):
    session, client = table()
    answer = client.post("/move", content=body, headers={"Content-Type": "application/json"})
    assert (answer.status_code, session.decisions) == (400, 0)


def test_a_tab_left_from_another_game_cannot_move():
    (session, client), (_, earlier_run) = table(), table()
    stale = {GAME_HEADER: earlier_run.get("/state").headers[GAME_HEADER]}
    assert client.post("/move", json=first_move(session), headers=stale).status_code == 409
    stale = {GAME_HEADER: client.get("/state").headers[GAME_HEADER]}
    move = client.post("/new", json=NEW, headers=stale).json()["choices"][0]["move"]
    assert (
        client.post("/move", json={"decision": 0, "move": move}, headers=stale).status_code == 409
    )


def test_a_new_game_keeps_the_house_rules_and_has_its_own_file(tmp_path):
    (tmp_path / "game-2.json").write_text("mine")
    _, client = table(make_game("poison", limit=10), save_to=tmp_path / "game.json")
    assert client.post("/new", json=NEW).status_code == 200
    record = load_record(tmp_path / "game-3.json")
    assert record.game.options == {"players": 5, "edition": "classic", "rounds": None, "limit": 10}
    assert record.players == ["person", *["easy"] * 4]
    assert (tmp_path / "game-2.json").read_text() == "mine"


@pytest.mark.parametrize(
    "wrong", [{"against": "bot.py"}, {"players": 9}, {"mode": []}, {"game": 1}]
)
def test_a_new_game_is_one_from_the_menu(wrong):
    answer = table()[1].post("/new", json=NEW | wrong)
    assert answer.status_code == 400
    assert f"{next(iter(wrong))} must be" in answer.json()["notice"]


def test_the_review_comes_only_after_the_game():
    session, client = table(make_game("poison", edition="mini"))
    assert client.get("/review").status_code == 409
    finished(client, session)
    assert '"mistakes":[' in reviewed(client).text


def finished(client, session):
    while session.view["legal"]:
        *_, answer = moved(client, first_move(session))
    return answer


def test_a_review_tells_its_progress_is_made_once_and_outlasts_its_game(monkeypatch):
    asked, begun, released = [], threading.Event(), threading.Event()

    def slow_review(record, seat, on_progress):
        asked.append(record)
        on_progress(1, 3)
        begun.set()
        released.wait(60)
        return Review("slow", [seat], [])

    monkeypatch.setattr(reviewing, "review", slow_review)
    session, client = table(make_game("poison", edition="mini"))
    finished(client, session)
    client.get("/review")
    assert begun.wait(60)
    waiting = client.get("/review?game=1")
    assert (waiting.status_code, "1 of 3 weighed" in waiting.text) == (202, True)
    assert client.post("/new", json=NEW | {"decision": session.decisions}).json()["reviews"] == [
        "1"
    ]
    released.set()
    assert "The agent slow" in reviewed(client, "/review?game=1").text == client.get("/review").text
    assert (len(asked), client.get("/review?game=2").status_code) == (1, 409)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_review_that_fails_says_so_and_is_tried_again(monkeypatch):
    session, client = table(make_game("poison", edition="mini"))
    finished(client, session)
    monkeypatch.setattr(reviewing, "review", lambda *_, **__: 1 / 0)
    assert reviewed(client).status_code == 500
    monkeypatch.setattr(reviewing, "review", lambda *_, **__: Review("second", [0], []))
    assert "The agent second" in reviewed(client).text


@pytest.mark.parametrize(("name", "options"), [("poison", {"rounds": 1}), ("parks", {"days": 1})])
def test_moves_asked_for_one_by_one_are_those_that_come_together(name, options):
    (together, _), (session, client) = (table(make_game(name, **options)) for _ in range(2))
    for _ in range(5):
        move = first_move(session)
        together.play(move["move"])
        answers = [answer.json() for answer in moved(client, move)]
        # One answer a frame, so their number doesn't tell how many moves were made in secret.
        assert [[step["lines"] for step in each["steps"]] for each in answers] == [
            [list(frame.lines)] for frame in together.frames[together.first_new_frame :]
        ]
        assert session.view == together.view
    assert client.post("/next", json={"decision": session.decisions}).status_code == 409


@pytest.mark.parametrize(
    ("name", "options", "keeps"),
    [
        ("poison", {"players": 2}, {}),
        ("poison", {"edition": "mini"}, {}),
        ("poison", {"players": 2, "edition": "classic", "rounds": 1}, {"rounds": 1}),
        ("parks", {"challenge": "biome-bias", "cards": "hard"}, {"cards": "hard"}),
        ("parks", {"mode": "coop", "days": 2, "abilities": False}, {"days": 2, "abilities": False}),
    ],
)
def test_playing_again_is_the_same_game(name, options, keeps):
    sessions = Sessions(Session(make_game(name, **options), ["random"], adviser="random"))
    menu = sessions.menu()
    now, entry = menu["now"], menu["games"][name]
    assert now["players"] in entry["modes"][now["mode"]]
    assert entry["keeps"] == keeps
    sessions.begin(now)
    assert sessions.current.game.options == sessions.played[0].game.options


def test_two_can_play_either_edition_and_the_page_names_each_games_file(tmp_path):
    _, client = table(save_to=tmp_path / "game.json")
    games = client.get("/menu").json()["games"]
    assert list(games["poison"]["modes"].values()) == [[2, 3, 4, 5, 6]] * 2
    assert (games["parks"]["modes"]["Solo"], games["parks"]["modes"]["Co-op"][0]) == ([1], 2)
    saved = client.post("/new", json=NEW | {"players": 2}).json()["saved"]
    assert f"The game is saved in {tmp_path / 'game-2.json'}\nTo go on: potions play" in saved
    assert load_record(tmp_path / "game-2.json").game.players == 2


def test_a_form_cannot_move():
    session, client = table()
    answer = client.post("/move", json=first_move(session), headers={"Content-Type": "text/plain"})
    assert (answer.status_code, session.decisions) == (400, 0)


def test_the_page_never_gets_the_seed():
    session, client = table()
    while session.view["legal"]:
        hint = client.post("/hint", json={"decision": session.decisions})
        for answer in (hint, *moved(client, first_move(session) | {"move": hint.json()["hint"]})):
            assert answer.status_code == 200
            assert "987654321" not in answer.text


def test_the_page_is_the_same_whatever_the_others_chose_in_secret():
    def bot(place):
        return lambda view: "pass card 0" if view["phase"] == "setup" else view["legal"][place]

    game = make_game("parks", players=3)
    last = (next(table(game)[0].record.views())["first"] + 2) % 3
    pages, games = [], []
    for against in (bot(0), bot(-1)):
        session, client = table(game, against, seat=last)
        pages.append([answer.text for answer in moved(client, first_move(session))])
        pages[-1].append(client.post("/hint", json={"decision": 1}).text)
        games.append(session.record.moves)
    assert len(games[0]) != len(games[1])
    assert pages[0] == pages[1]


def test_an_agents_error_goes_to_the_terminal_alone(capsys):
    def bot(view):
        assert len(view["hand"]) > 15, view["hand"]
        return view["legal"][0]

    session, client = table(against=bot)
    answer = finished(client, session)
    assert answer.status_code == 500
    assert "AssertionError" in capsys.readouterr().err
    assert "AssertionError" not in answer.text
    assert client.post("/hint", json={"decision": session.decisions}).status_code == 409


def test_it_listens_on_loopback_and_names_a_port_that_is_taken():
    with listen(0) as taken:
        address, port = taken.getsockname()
        assert address == "127.0.0.1"
        with pytest.raises(ValueError, match=f"port {port} cannot be used"):
            listen(port)


# The command, with a review that never ends.
ENDLESS_REVIEW = """
import time
from potion_cli.main import main
from potion_cli.table import reviewing
reviewing.review = lambda *_, **__: (print("reviewing", flush=True), time.sleep(9999))
main()
"""


@pytest.mark.long
@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_the_command_serves_until_ctrl_c_which_waits_for_no_review(tmp_path):
    words = "play poison --edition mini --against random --web --seed 5 --save"
    command = [sys.executable, "-c", ENDLESS_REVIEW, *words.split(), tmp_path / "game.json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(word for word in server.stdout.readline().split() if "http" in word)
            assert "game.json" in server.stdout.readline()
            assert server.stdout.readline().endswith("game.json --web\n")
            with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
                state = client.get("/state").json()
                while state["choices"]:
                    move = {"decision": state["decision"], "move": state["choices"][0]["move"]}
                    state = moved(client, move)[-1].json()
                client.post("/new", json=NEW | {"decision": state["decision"], "against": "random"})
                assert client.get("/review").status_code == 202
                assert server.stdout.readline() == "reviewing\n"
                server.send_signal(signal.SIGINT)
                farewell = server.communicate(timeout=60)[0]
        finally:
            server.kill()
    assert server.returncode == 0
    assert "The seed was 5." in farewell
    assert farewell.endswith("game-2.json --web\n")
    assert move["move"] in load_record(tmp_path / "game.json").moves


@pytest.mark.slow
def test_a_bot_that_ends_its_process_is_not_left_thinking(tmp_path, capsys):
    (tmp_path / "bot.py").write_text(
        "import os\n"
        "def choose(view):\n"
        "    return view['legal'][0] if len(view['plays']) < 4 else os._exit(1)"
    )
    session, client = table(against=str(tmp_path / "bot.py"))
    answer = finished(client, session)
    assert (answer.status_code, answer.json()["thinking"]) == (500, False)
    assert "ended its process" in capsys.readouterr().err
