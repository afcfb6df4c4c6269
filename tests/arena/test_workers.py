import os
import secrets
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest

from potion_agents import AgentError, load_agent, tournament
from tests.arena.helpers import SHORT, TABLES, any_move, save_policy

BOT = """
import functools, os, pathlib, signal
import dice

@functools.cache
def kill_a_worker_once(trigger=pathlib.Path({trigger!r})):
    try:
        trigger.unlink()
    except FileNotFoundError:
        return
    os.kill(os.getppid(), signal.SIGKILL)

def choose(view, rng):
    if len(view["hand"]) < 5:
        kill_a_worker_once()
    return view["legal"][dice.roll(rng, len(view["legal"]))]
"""

CLUSTER = """
import sys, ray
context = ray.init(
    "local", num_cpus=2, num_gpus=0, include_dashboard=False, object_store_memory=80 * 2**20,
    _node_ip_address="127.0.0.1", _temp_dir=sys.argv[1], log_to_driver=False,
)
print(context.address_info["gcs_address"], flush=True)
sys.stdin.read()
ray.shutdown()
"""

DRIVER = """
import shutil, sys
from potion_agents import AgentError, load_agent, tournament
bot = load_agent("files/bot.py:choose", "poison")
policy = load_agent("files/policy.safetensors", "poison", temperature=1)
shutil.rmtree("files")  # as on a machine that never had them
agents = {"bot": bot, "policy": policy, "greedy": "greedy"}
print(tournament("poison", agents, games=150, rounds=1, ray=sys.argv[1], move_timeout=60).to_json())
try:
    tournament("poison", [lambda view: "pass"], games=1, seed=6, ray=sys.argv[1])
except AgentError as error:
    print(error.fault, error.seed)
kept = tournament("poison", [lambda view: 0], games=1, rounds=1, ray=sys.argv[1], on_error="random")
print(kept.leaderboard[0].faults)
"""

TERMINATED_DRIVER = """
import signal, sys
from potion_agents import tournament
stop = lambda done, _: done and signal.raise_signal(signal.SIGTERM)
results = tournament("poison", ["greedy"], games=9000, rounds=1, ray=sys.argv[1], on_progress=stop)
print(results.interrupted, results.games)
"""


@pytest.fixture
def agents(tmp_path):
    files = tmp_path / "files"
    files.mkdir()
    (files / "bot.py").write_text(BOT.format(trigger=str(tmp_path / "trigger")))
    (files / "dice.py").write_text("def roll(rng, sides):\n    return rng.integers(sides)")
    policy = load_agent(save_policy(files / "policy.safetensors"), "poison", temperature=1)
    return {"bot": f"{files}/bot.py:choose", "policy": policy, "greedy": "greedy"}


@pytest.mark.slow
def test_results_are_the_same_in_any_number_of_processes(agents):
    class Noisy:
        def act(self, observations, masks, rng):
            return (masks * rng.uniform(1, 2, masks.shape)).argmax(axis=1)

    agents |= {"batched": Noisy, "search": "search:2"}
    here, apart = (
        tournament("poison", agents, games=30, jobs=jobs, records=True, **SHORT) for jobs in (1, 2)
    )
    assert here.to_json() == apart.to_json()
    assert [each.moves for each in here.records()] == [each.moves for each in apart.records()]


@pytest.mark.slow
def test_a_workers_failure_is_the_one_that_a_single_process_meets():
    def bot(view, rng):
        return "resign" if rng.random() < 0.001 else view["legal"][0]

    game, options = TABLES["solo"]
    messages = set()
    for jobs in (1, 2):
        with pytest.raises(AgentError, match="resign") as caught:
            tournament(game, [bot, "greedy"], jobs=jobs, **options)
        messages.add(str(caught.value))
    assert len(messages) == 1


@pytest.mark.slow
def test_a_local_worker_that_dies_is_reported(agents, tmp_path):
    (tmp_path / "trigger").touch()
    with pytest.raises(ChildProcessError, match="a worker died"):
        tournament("poison", agents, games=60, jobs=2, **SHORT)


def test_an_agent_that_cannot_travel_is_named():
    lock = threading.Lock()
    with pytest.raises(ValueError, match=r"locked: .* cannot be sent"):
        tournament("poison", {"locked": lambda view, rng: lock and any_move(view, rng)}, jobs=2)


def test_a_wrong_address_fails_at_once():
    with pytest.raises(ValueError, match="HOST:PORT"):
        tournament("poison", ["greedy"], ray="local")
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(ConnectionError, match="no Ray cluster answers"):
            tournament("poison", ["greedy"], ray=f"127.0.0.1:{silent.getsockname()[1]}")


@pytest.fixture
def cluster(monkeypatch):
    """The address of a Ray instance that keeps to loopback."""
    # A short path, as Ray keeps sockets there.
    with tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as home:
        # Without this file the head asks cloud metadata servers where it is, usage stats or not.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        monkeypatch.setenv("HOME", home)
        monkeypatch.setenv("RAY_AUTH_MODE", "token")
        monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))
        environment = os.environ | {
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # bind to loopback
        }
        with subprocess.Popen(
            [sys.executable, "-c", CLUSTER, home],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=environment,
        ) as head:
            yield head.stdout.readline().strip()


def last_lines_of_the_drivers_log():
    """Ray may end a driver without a word on stderr."""
    logs = Path.home().glob("session_latest/logs/python-core-driver-*.log")
    return "\n".join(max(logs).read_text().splitlines()[-20:])


@pytest.mark.long
def test_a_ray_cluster_gives_the_same_results_though_a_worker_is_killed(agents, cluster, tmp_path):
    expected = tournament("poison", agents, games=150, **SHORT).to_json()
    assert cluster.startswith("127.0.0.1:")
    (tmp_path / "trigger").touch()
    run = subprocess.run(
        [sys.executable, "-X", "faulthandler", "-c", DRIVER, cluster],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert run.returncode == 0, f"{run.stderr}\n{last_lines_of_the_drivers_log()}"
    assert run.stdout.endswith(f"{expected}\nplayed 'pass', which is illegal 6\n50\n"), run.stderr
    assert not (tmp_path / "trigger").exists(), "no worker was killed"
    command = [sys.executable, "-c", TERMINATED_DRIVER, cluster]
    assert subprocess.check_output(command, text=True, timeout=300).endswith("True 1024\n")
