import json
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

import httpx
import pytest
from anyio import CapacityLimiter
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from starlette.testclient import TestClient
from typer.testing import CliRunner

from potion_agents import load_agent
from potion_agents.loading import BUILT_IN
from potion_cli.main import app
from potion_cli.service.app import make_app
from potion_cli.service.openapi import MAX_BODY_BYTES
from potion_cli.service.roster import Roster
from potion_cli.serving import listen, local_hosts, server_for
from potion_envs.catalogue import option_names
from potion_envs.views import view_schema
from tests.pictures.games import TABLES, played, views_on_turn

ROOT = Path(__file__).parents[2]
POLICY = ROOT / "tests" / "samples" / "policy-v2.safetensors"
HOME, PAGE = "http://127.0.0.1:8123", "http://localhost:5173"
MOVING, RELEASED = threading.Event(), threading.Event()


def stalling(view):
    """Only the tests' own view has played a card."""
    if view.get("plays"):
        MOVING.set()
        assert RELEASED.wait(60)
    return view["legal"][0]


@cache
def roster():
    def load(name, game):  # as an object, `stalling` shares this process's events
        return load_agent(stalling if name == "stalling" else name, game)

    bots = "stalling=stalling", "failing=tests.cli.serving_bot:failing"
    with patch("potion_cli.service.roster.load_agent", load):
        return Roster(["poison", "parks"], [f"mine={POLICY}", *bots])


@pytest.fixture(scope="module")
def client():
    with TestClient(make_app(roster(), local_hosts(8123), [PAGE]), base_url=HOME) as client:
        yield client


def ask(client, agent="champion", table="poison-3", **changes):
    return client.post("/v1/move", json={"agent": agent, "view": views_on_turn(table)[7]} | changes)


def closed(schema):
    """The schema, but refusing the keys that it doesn't name."""
    if isinstance(schema, list):
        return list(map(closed, schema))
    if not isinstance(schema, dict):
        return schema
    named = {"additionalProperties": False} if "properties" in schema else {}
    return {key: closed(value) for key, value in schema.items()} | named


@pytest.mark.slow
@pytest.mark.parametrize("table", ["poison-3", "solo", "awkward-coop-5"])
def test_each_built_in_agent_answers_as_it_does_in_python(client, table):
    view, game = views_on_turn(table)[7], played(table).game.name
    for name in BUILT_IN:
        agent, answer = load_agent(name, game, seed=5), ask(client, name, table, seed=5).json()
        assert answer.pop("move") == agent.choose(view)
        if name.startswith("champion"):
            assert answer.pop("probabilities") == pytest.approx(agent.probabilities(view))
            assert answer.pop("value") == pytest.approx(agent.value(view))
        assert not answer


def test_without_a_seed_choices_vary_by_position_and_repeat(client):
    views = views_on_turn("poison-3")[:12]
    once, again = ([ask(client, "random", view=v).json()["move"] for v in views] for _ in range(2))
    assert once == again
    assert len({view["legal"].index(move) for view, move in zip(views, once, strict=True)}) > 3


@pytest.mark.slow
@pytest.mark.parametrize("table", TABLES)
def test_the_schemas_hold_real_views_and_name_all_their_keys(table):
    game = played(table).game
    schema = view_schema(game.name)
    Draft202012Validator.check_schema(schema)
    assert set(schema["properties"]) == set(views_on_turn(table)[0])
    assert set(schema["properties"]["options"]["properties"]) == set(option_names(game.name))
    strict = Draft202012Validator(closed(schema))
    by_phase = {(view.get("phase"), view["over"]): view for view in views_on_turn(table)}
    for view in [*by_phase.values(), next(played(table).views())]:
        strict.validate(view)
    assert not strict.is_valid(view | {"seat": "0"})


@pytest.mark.parametrize("table", ["poison-3", "base-2"])
def test_openapi_describes_a_real_exchange_and_requires_what_the_service_does(client, table):
    published, view = client.get("/openapi.json").json(), views_on_turn(table)[0]

    def fits(name, data):
        return Draft202012Validator(published | {"$ref": f"#/components/schemas/{name}"}).is_valid(
            data
        )

    assert fits("Answer", ask(client, table=table).json())
    assert fits("Agents", client.get("/v1/agents").json())
    for left_out in [None, *view]:
        partial = {key: value for key, value in view.items() if key != left_out}
        is_valid = fits("Question", {"agent": "greedy", "view": partial})
        assert is_valid == ask(client, "greedy", view=partial).is_success, left_out


def test_every_schema_is_one_that_a_generator_of_clients_can_type(client):
    """examples/generated_client.py runs a real generator."""

    def check(schema):
        assert len({"$ref", "anyOf", "oneOf", "type"} & set(schema)) == 1, schema
        assert not isinstance(schema.get("type"), list), schema
        inner = [*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("prefixItems", ())]
        if schema.get("type") == "array":
            inner.append(schema["items"])
        if schema.get("type") == "object":
            inner += schema.get("properties", {}).values() or [schema["additionalProperties"]]
        for each in inner:
            check(each)

    for schema in client.get("/openapi.json").json()["components"]["schemas"].values():
        check(schema)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        *(
            ({"agent": name}, "agent must be one of")
            for name in (str(POLICY), "os:getcwd", "master:9", 3)
        ),
        ({"seed": -1}, "seed must be"),
        ({"budget": 9}, "'budget'"),
        ({"view": []}, "the view must be a dict"),
        (
            {"view": {"game": "potions/parks-v0", "options": {"players": 2, "cards": "a.csv"}}},
            "options.cards",
        ),
    ],
)
def test_a_bad_request_names_its_key(client, changes, cause):
    answer = client.post(
        "/v1/move", json={"agent": "easy", "view": views_on_turn("poison-3")[7]} | changes
    )
    assert (answer.status_code, cause in answer.json()["error"]) == (422, True)


def test_impossible_and_untimely_views_and_the_wrong_game_are_refused(client):
    *_, view, end = views_on_turn("poison-3")
    assert "hand" in ask(client, view=view | {"hand": ["green 6"]}).json()["error"]
    assert "the game is over" in ask(client, view=end).json()["error"]
    (served,) = client.get("/v1/agents").json()["agents"]["mine"]
    tables = {"poison": ("poison-3", "solo"), "parks": ("solo", "poison-3")}[served]
    assert [ask(client, "mine", table).status_code for table in tables] == [200, 422]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"", 400),
        (b"\xff{", 400),
        (b"[" * 99_999, 400),
        (b"[]", 422),
        (b" " * (MAX_BODY_BYTES + 1), 413),
    ],
    ids=range(5),
)
def test_a_bad_body_is_refused(client, body, status):
    answer = client.post("/v1/move", content=body)
    assert (answer.status_code, "the body" in answer.json()["error"]) == (status, True)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("\ud800red 1", max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("name"), inner),
    max_leaves=4,
)


@pytest.mark.slow
@settings(max_examples=150)
@given(
    st.sampled_from(["poison-3", "coop-2", "awkward-base-5"]),
    JSON,
    st.randoms(use_true_random=False),
)
def test_no_changed_view_is_the_servers_fault(client, table, value, chance):
    holder = view = json.loads(json.dumps(chance.choice(views_on_turn(table))))
    while True:
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key] and chance.random() < 0.7):
            break
        holder = holder[key]
    holder[key] = value
    answer = client.post("/v1/move", content=json.dumps({"agent": "champion", "view": view}))
    assert answer.status_code in (200, 422)


def test_other_hosts_and_origins_are_opt_in(client):
    body = {"agent": "greedy", "view": views_on_turn("poison-3")[0]}
    for headers in (
        {"Host": "other.test:8123"},
        {"Origin": "http://other.test"},
        {"Origin": "null"},
    ):
        assert client.post("/v1/move", json=body, headers=headers).status_code == 403
    preflight = {"Origin": PAGE, "Access-Control-Request-Method": "POST"}
    preflight["Access-Control-Request-Headers"] = "content-type"
    assert client.options("/v1/move", headers=preflight).status_code == 200
    for content in (json.dumps(body), "{"):
        answer = client.post("/v1/move", content=content, headers={"Origin": PAGE})
        assert answer.headers["Access-Control-Allow-Origin"] == PAGE


def test_a_slow_move_holds_up_no_other(client):
    MOVING.clear(), RELEASED.clear()
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(ask, client, "stalling")
        assert MOVING.wait(60)
        assert [ask(client, name).status_code for name in ("champion", "master")] == [200, 200]
        assert not slow.done()
        RELEASED.set()
        assert slow.result().status_code == 200


@contextmanager
def running():
    with listen(0) as listener:
        server = server_for(make_app(roster(), ()))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield listener.getsockname()
        finally:
            server.should_exit = True
            thread.join(60)


def posted(address, body, missing=0):
    """An open connection that has sent a question, but for its last bytes."""
    connection = socket.create_connection(address, timeout=60)
    head = f"POST /v1/move HTTP/1.1\r\nHost: {address[0]}:{address[1]}\r\n"
    connection.sendall(f"{head}Content-Length: {len(body) + missing}\r\n\r\n{body}".encode())
    return connection


def test_an_upload_that_stalls_is_timed_out(monkeypatch):
    monkeypatch.setattr("potion_cli.serving.UPLOAD_SECONDS", 0.1)
    with running() as address, posted(address, "{", missing=9) as connection:
        assert connection.makefile().read().startswith("HTTP/1.1 408")  # up to its close


def test_clients_that_have_left_give_up_their_places(monkeypatch):
    limiter = CapacityLimiter(1)
    monkeypatch.setattr("potion_cli.service.app.CapacityLimiter", lambda _: limiter)
    monkeypatch.setattr("potion_cli.service.app.MAX_WAITING", 1)
    body = json.dumps({"agent": "stalling", "view": views_on_turn("poison-3")[7]})

    def until_waiting(count):
        deadline = time.monotonic() + 30
        while limiter.statistics().tasks_waiting != count:
            assert time.monotonic() < deadline
            time.sleep(0.01)

    MOVING.clear(), RELEASED.clear()
    with running() as address, posted(address, body) as first:
        assert MOVING.wait(60)
        with posted(address, body):
            until_waiting(1)
            with posted(address, body) as refused:
                assert refused.recv(12) == b"HTTP/1.1 429"
        until_waiting(0)
        with posted(address, body) as last:
            until_waiting(1)
            RELEASED.set()
            assert first.recv(12) == last.recv(12) == b"HTTP/1.1 200"


@pytest.mark.long
@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_a_server_while_an_upload_stalls(stop, capfd):
    program = """if True:
        from starlette.requests import Request
        from potion_cli import serving

        async def app(scope, receive, send):
            print("uploading", flush=True)
            await serving.json_of(Request(scope, receive), 99)

        serving.UPLOAD_SECONDS, serving._STOPPING_SECONDS = 999, 1
        listener = serving.listen(0)
        print(listener.getsockname()[1], flush=True)
        try:
            serving.server_for(serving.Guard(app, ())).run([listener])
        except KeyboardInterrupt:
            pass
    """
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as server:
        try:
            with posted(("127.0.0.1", int(server.stdout.readline())), "{", missing=9):
                assert server.stdout.readline() == b"uploading\n"
                server.send_signal(stop)
                assert server.wait(60) == (0 if stop == signal.SIGINT else -stop)
                assert "Traceback" not in capfd.readouterr().err
        finally:
            server.kill()


def test_an_agents_failure_goes_to_the_log_alone(client, capsys):
    answer = ask(client, "failing")
    assert (answer.status_code, "secret" in answer.text) == (500, False)
    assert "a secret of the server's" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--agent runs/mine", "NAME=SPEC"),
        ("--agent easy=hard", "easy is taken"),
        ("--agent mine=absent", "no agent, file or folder"),
        ("--origin localhost:5173", "a scheme and a host"),
        ("--game chess", "the game must be"),
    ],
)
def test_a_bad_start_is_refused(words, cause):
    result = CliRunner().invoke(
        app, ["serve", "--port", "0", *words.split()], catch_exceptions=False
    )
    assert (result.exit_code, cause in result.stderr, result.stdout) == (2, True, "")


@pytest.mark.long
@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_the_command_serves_the_manuals_examples_until_ctrl_c(tmp_path):
    command = [sys.executable, "-m", "potion_cli", "serve", "--port", "0", "--game", "poison"]
    blocks = dict(
        re.findall(r"(?s)```(json|js)\n(.*?)```", (ROOT / "docs/service.md").read_text("utf-8"))[
            ::-1
        ]
    )
    (tmp_path / "question.json").write_text(blocks["json"])
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            move = httpx.post(f"{url}/v1/move", content=blocks["json"], trust_env=False).json()[
                "move"
            ]
            assert move in ("red 2 in 0", "blue 6 in 1")
            if node := shutil.which("node"):
                (tmp_path / "ask.mjs").write_text(
                    blocks["js"].replace("http://127.0.0.1:8000", url)
                )
                assert (
                    subprocess.check_output([node, "ask.mjs"], cwd=tmp_path, text=True).strip()
                    == move
                )
            server.send_signal(signal.SIGINT)
            assert server.wait(60) == 0
        finally:
            server.kill()


@pytest.mark.slow
def test_a_bot_that_ends_its_process_fails_that_game_or_move_alone(tmp_path):
    (tmp_path / "bot.py").write_text(
        "import os\n"
        "def choose(view):\n"
        "    return view['legal'][0] if view.get('plays') == [] else os._exit(1)"
    )
    with patch("potion_cli.service.roster.BUILT_IN", ()):
        served = Roster(["poison", "parks"], [f"mine={tmp_path / 'bot.py'}"])
    assert served.listing() == {"mine": ["poison"]}
    client = TestClient(make_app(served, local_hosts(8123), []), base_url=HOME)
    failed = ask(client, "mine")
    assert (failed.status_code, "the agent failed" in failed.json()["error"]) == (500, True)
    assert ask(client, "mine", view=views_on_turn("poison-3")[0]).status_code == 200
