"""examples/llm_bot.py, with the real client and a mock server on loopback."""

import asyncio
import json
import re
import runpy
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from potion_agents import evaluate, prompt
from potion_envs import poison_v0
from potion_envs.catalogue import make_game

BOT = str(Path(__file__).parents[2] / "examples/llm_bot.py")
pytestmark = pytest.mark.slow


def first_listed(request):
    return "Move: " + re.search(r"Legal moves.*:\n- (.*)", request["messages"][0]["content"])[1]


class Chat(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        answer = self.server.answer(request)
        body = json.dumps({"choices": [{"message": {"role": "assistant", "content": answer}}]})
        self.send_response(answer if isinstance(answer, int) else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    """Its `answer` gives a request's text, or an HTTP status."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as server:
        server.requests, server.answer = [], first_listed
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        monkeypatch.setenv("LLM_MODEL", "mock")
        monkeypatch.setenv("LLM_OPTIONS", '{"top_k": 1}')
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


@pytest.fixture
def view():
    env = poison_v0.env()
    env.reset(seed=0)
    return env.view(env.agent_selection)


def choose(view, server, *answers):
    script = iter(answers)
    server.answer = lambda request: next(script)
    return asyncio.run(runpy.run_path(BOT)["choose"](view))


def test_a_good_answer_takes_one_call(server, view):
    move = view["legal"][-1]
    assert choose(view, server, f"Hmm.\nMove: {move}") == move
    asked = [{"role": "user", "content": prompt(view)}]
    assert server.requests == [{"model": "mock", "top_k": 1, "messages": asked}]


def test_a_forced_move_takes_none(server, view):
    assert choose(view | {"legal": ["poison in 1"]}, server) == "poison in 1"
    assert not server.requests


@pytest.mark.parametrize("bad", ["I resign.", None])
def test_a_bad_answer_is_sent_back_once(server, view, bad):
    assert choose(view, server, bad, view["legal"][1]) == view["legal"][1]
    _, answer, complaint = server.requests[1]["messages"]
    assert answer == {"role": "assistant", "content": bad or ""}
    assert "chooses no move" in complaint["content"]
    with pytest.raises(ValueError, match="chooses no move"):
        choose(view, server, bad, bad, view["legal"][1])
    assert len(server.requests) == 4


def test_a_busy_server_is_asked_again(server, view):
    assert choose(view, server, 429, 503, 429, view["legal"][1]) == view["legal"][1]


def test_a_missing_setting_is_named(server, monkeypatch):
    monkeypatch.delenv("LLM_MODEL")
    with pytest.raises(ValueError, match="set LLM_MODEL in"):
        runpy.run_path(BOT)


@pytest.mark.parametrize(
    ("game", "options"), [("poison", {"edition": "mini"}), ("parks", {"players": 1, "days": 1})]
)
def test_overlapping_calls_give_the_results_of_a_plain_bot(server, game, options):
    meeting = threading.Barrier(2, timeout=60)

    def answer(request):
        if any(request is each for each in server.requests[:2]):
            meeting.wait()  # passes only if two calls are open at once
        return first_listed(request)

    def plain(view):
        return make_game(game, **options).display.choices(view)[0].move

    server.answer = answer
    played = evaluate(BOT, game, games=8, seed=0, concurrency=4, **options)
    assert not meeting.broken
    assert played.score == evaluate(plain, game, games=8, seed=0, **options).score
