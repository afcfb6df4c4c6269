import signal
import subprocess
import sys

import httpx
import pytest
from starlette.testclient import TestClient

from potion_cli.serving import listen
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
    assert (
        once.json()["picture"] == twice.json()["picture"] == client.get("/state").json()["picture"]
    )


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
    while session.view["legal"]:
        client.post("/move", json=first_move(session))
    assert '"mistakes":[' in client.get("/review").text


def test_a_form_cannot_move():
    session, client = table()
    answer = client.post("/move", json=first_move(session), headers={"Content-Type": "text/plain"})
    assert (answer.status_code, session.decisions) == (400, 0)


def test_the_page_never_gets_the_seed():
    session, client = table()
    while session.view["legal"]:
        hint = client.post("/hint", json={"decision": session.decisions})
        moved = client.post("/move", json={**first_move(session), "move": hint.json()["hint"]})
        assert moved.status_code == 200
        assert "987654321" not in hint.text + moved.text


def test_the_page_is_the_same_whatever_the_others_chose_in_secret():
    def bot(place):
        return lambda view: "pass card 0" if view["phase"] == "setup" else view["legal"][place]

    game = make_game("parks", players=3)
    last = (next(table(game)[0].record.views())["first"] + 2) % 3
    pages, games = [], []
    for against in (bot(0), bot(-1)):
        session, client = table(game, against, seat=last)
        pages.append([client.post("/move", json=first_move(session)).text])
        pages[-1].append(client.post("/hint", json={"decision": 1}).text)
        games.append(session.record.moves)
    assert len(games[0]) != len(games[1])
    assert pages[0] == pages[1]


def test_an_agents_error_goes_to_the_terminal_alone(capsys):
    def bot(view):
        assert len(view["hand"]) > 15, view["hand"]
        return view["legal"][0]

    session, client = table(against=bot)
    while session.view["legal"]:
        answer = client.post("/move", json=first_move(session))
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


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_the_command_serves_until_ctrl_c(tmp_path):
    words = f"play poison --against random --web --seed 5 --save {tmp_path / 'game.json'}"
    command = [sys.executable, "-m", "potion_cli", *words.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(word for word in server.stdout.readline().split() if "http" in word)
            with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
                move = client.get("/state").json()["choices"][0]["move"]
                client.post("/move", json={"decision": 0, "move": move})
            server.send_signal(signal.SIGINT)
            assert "The seed was 5." in server.communicate(timeout=60)[0]
        finally:
            server.kill()
    assert server.returncode == 0
    assert move in load_record(tmp_path / "game.json").moves
