"""A named bot has a process of its own, which nothing that it does gets out of."""

import asyncio
import copy
import gc
import json
import os
import random
import shlex
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from potion_agents import AgentError, evaluate, load_agent, tournament
from potion_envs import poison_v0
from tests.arena.helpers import SHORT, any_move, first_move

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
FIRST = "def choose(view): return view['legal'][0]\n"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def bot(source, name="bot.py"):
    Path(name).write_text(source)
    return name


def opening():
    batch = poison_v0.batch(1, seed=0, **SHORT)
    batch.reset()
    return batch.view(0)


def test_a_bots_process_has_neither_numba_nor_a_game():
    name = bot(
        "import gc, sys\n"
        "def choose(view):\n"
        "    assert not {'numba', 'potion_envs.batch'} & set(sys.modules)\n"
        "    return view['legal'][0]"
    )
    assert evaluate(name, "poison", games=4, **SHORT).faults == 0


def test_no_bot_reaches_its_rival_or_the_caller():
    Path("place.txt").write_text("0")
    ann = bot(
        "import random, numpy as np\n"
        "def choose(view):\n"
        "    np.float64(1) / 0 if np.geterr()['divide'] == 'raise' else open('place.txt').close()\n"
        "    return random.choice(view['legal'][np.random.randint(len(view['legal'])) :])",
        "ann.py",
    )
    rude = bot(
        "import os, random, sys, numpy as np\n"
        "def choose(view):\n"
        "    os.chdir('..'), random.seed(1), np.random.seed(1), np.seterr(all='raise')\n"
        "    print('noise'), os.write(1, b'noise'), sys.stdin.read()\n"
        "    if hasattr(os, 'fork') and len(view['hand']) == 3:\n"
        "        os.fork()\n"
        "    return view['legal'][0]",
        "rude.py",
    )
    before = random.getstate(), np.random.get_state()[1].tolist(), Path.cwd()  # noqa: NPY002
    with_rude, with_polite, in_two = (
        tournament("poison", {"ann": ann, "bob": bob}, games=8, jobs=jobs, **SHORT).to_json()
        for bob, jobs in ((rude, 1), (first_move, 1), (bot(FIRST), 2))
    )
    assert with_rude == with_polite == in_two
    assert before == (random.getstate(), np.random.get_state()[1].tolist(), Path.cwd())  # noqa: NPY002
    other_seed = tournament("poison", {"ann": ann, "bob": first_move}, games=8, seed=1, **SHORT)
    assert other_seed.to_json() != with_rude


UNRULY = """
import os, sys
class Unprintable(BaseException):
    def __str__(self): raise self
class Odd:
    def __repr__(self): sys.exit()
def fail(error): raise error
def choose(view):
    ways = [
        lambda: fail(Unprintable()), lambda: fail(GeneratorExit()), lambda: sys.exit(3), Odd,
        lambda: fail(KeyError("\\udc80")), lambda: "x" * 10**7,
        lambda: fail(KeyboardInterrupt()), lambda: os._exit(0), lambda: os.closerange(0, 99),
    ]
    return ways[len(view["hand"])]() if len(view["hand"]) < len(ways) else view["legal"][0]
"""


def test_nothing_that_a_bot_does_ends_a_run_that_plays_on():
    options = {"on_error": "random", "players": 3, **SHORT}
    results = tournament("poison", [bot(UNRULY), "greedy", "random"], games=3, **options)
    assert [line.faults for line in results.leaderboard if line.faults] == [3 * 8]
    assert json.loads(results.to_json())["set_aside"] == {}


def test_a_bot_that_ends_its_process_stops_a_run_that_does_not_play_on():
    with pytest.raises(ChildProcessError, match=r"bot\.py ended its process"):
        evaluate(bot("import os\ndef choose(view): os._exit(0)"), "poison", games=4)


COUNTER = """
import threading
class Counter:
    def __init__(self):
        self.hands = []
    def choose(self, view, memory):
        assert len(self.hands) == len(memory), "the instance and the memory are of one seat"
        assert not self.hands or len(view["hand"]) == len(self.hands[-1]) - 1
        self.hands.append(view["hand"])
        memory[len(memory)] = Counter
        return view["legal"][len(self.hands) % len(view["legal"])]
"""


def test_a_class_has_an_instance_for_each_seat_of_each_game():
    scope = {}
    exec(COUNTER, scope)
    here, apart = (
        evaluate(each, "poison", each, games=8, **SHORT)
        for each in (scope["Counter"], bot(COUNTER) + ":Counter")
    )
    assert here == apart


def test_a_copy_of_a_game_has_copies_of_the_instances():
    agent, batch = load_agent(bot(COUNTER) + ":Counter", "poison"), poison_v0.batch(2, 0, **SHORT)
    batch.reset()
    for _ in range(9):
        batch.step(agent.act(batch))
    twin = copy.deepcopy(batch)
    for each in (batch, twin):
        for _ in range(9):
            each.step(agent.act(each))
    assert twin.view(1) == batch.view(1)


def test_a_memory_that_cannot_be_pickled_is_a_fault():
    name = bot("def choose(view, memory):\n    memory[0] = (n for n in ())\n    return 'x'")
    with pytest.raises(AgentError, match="a memory that cannot be pickled"):
        load_agent(name, "poison").choose(opening())


def test_a_named_agent_of_ours_plays_as_itself():
    name = bot("from potion_agents import load_agent\nchoose = load_agent('greedy', 'poison')")
    assert evaluate(name, "poison", games=4, **SHORT) == evaluate(
        "greedy", "poison", games=4, **SHORT
    )


@pytest.mark.parametrize("isolate", [False, True])
def test_async_calls_overlap_up_to_the_limit_and_change_no_result(isolate):
    under_way, seen = [], Path("seen").absolute()

    async def choose(view, rng):
        under_way.append(None)
        await asyncio.sleep(0)
        (seen / str(len(under_way))).touch()
        under_way.pop()
        return any_move(view, rng)

    seen.mkdir()
    result = evaluate(choose, "poison", games=8, concurrency=3, isolate=isolate, **SHORT)
    assert result == evaluate(any_move, "poison", games=8, **SHORT)
    assert max(file.name for file in seen.iterdir()) == "3"


def test_an_instance_keeps_its_own_generator_while_calls_overlap():
    class Late:
        def __init__(self, rng):
            self.rng = rng

        async def choose(self, view):
            await asyncio.sleep(0)
            return any_move(view, self.rng)

    overlapping = evaluate(Late, "poison", games=8, concurrency=4, **SHORT)
    assert overlapping == evaluate(any_move, "poison", games=8, **SHORT)


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal to a thread")
def test_ctrl_c_cancels_an_async_bots_call_and_no_other_begins():
    calls, cancelled = [], threading.Event()

    async def choose(view):
        calls.append(asyncio.get_running_loop())
        if len(calls) == 1:
            try:
                await asyncio.sleep(0.1)
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
                await asyncio.sleep(3)
            except asyncio.CancelledError:
                cancelled.set()
                raise
        return view["legal"][0]

    with pytest.raises(KeyboardInterrupt):
        evaluate(choose, "poison", games=16, concurrency=1, on_error="random", **SHORT)
    assert cancelled.wait(5)
    asyncio.run_coroutine_threadsafe(asyncio.sleep(0), calls[0]).result()
    assert len(calls) == 1


def test_an_exit_in_a_task_of_an_async_bot_is_a_fault():
    name = bot(
        "import asyncio, sys\n"
        "async def ask(): sys.exit('no key')\n"
        "async def choose(view): await asyncio.gather(ask())"
    )
    with pytest.raises(AgentError, match="SystemExit: no key"):
        evaluate(name, "poison", games=4, move_timeout=3)


@pytest.mark.skipif(os.name != "posix", reason="it counts file descriptors")
def test_restarting_a_bot_leaves_no_pipes_open():
    agent, open_files = load_agent(bot("import os\ndef choose(view): os._exit(0)"), "poison"), []
    for _ in range(4):
        with pytest.raises(ChildProcessError):
            agent.choose(opening())
        gc.collect()
        open_files.append(psutil.Process().num_fds())
    assert open_files[-1] <= open_files[0]


def command(source):
    return f"exec:{shlex.join([sys.executable, bot(source, 'program.py')])}"


PROGRAM = """
import json, sys, time
time.sleep({start})
for line in sys.stdin:
    asked = json.loads(line)
    view, turns = asked["view"], asked.get("memory", 0) + 1
    print("thinking", 3, json.dumps([1]), sep="\\n")
    if turns == {fails_at}:
        {failure}
    move = view["legal"][turns % len(view["legal"])]
    print(json.dumps({{"id": asked["id"], "move": move, "memory": turns}}), flush=True)
"""


def counts_turns(view, memory):
    memory["turns"] = memory.get("turns", 0) + 1
    return view["legal"][memory["turns"] % len(view["legal"])]


def test_a_program_may_print_keep_a_memory_and_take_its_time_to_start():
    program = command(PROGRAM.format(start=1.6, fails_at=0, failure="pass"))
    result = evaluate(program, "poison", games=4, move_timeout=0.5, concurrency=2, **SHORT)
    assert result == evaluate(counts_turns, "poison", games=4, **SHORT)


@pytest.mark.parametrize(
    ("failure", "raised", "cause"),
    [
        ("sys.exit()", ChildProcessError, "ended its process"),
        ("time.sleep(99)", AgentError, "passed the time limit of 0.2 s"),
        ("asked['id'] = None", AgentError, "wrong id"),
    ],
)
def test_a_programs_faults_are_a_bots(failure, raised, cause):
    program = command(PROGRAM.format(start=0, fails_at=2, failure=failure))
    with pytest.raises(raised, match=cause):
        evaluate(program, "poison", games=4, move_timeout=0.2, **SHORT)


def test_a_program_that_never_answers_is_not_waited_for():
    program = command("import sys, time\nsys.stdin.readline(), time.sleep(8)")
    with pytest.raises(AgentError, match=r"no first answer in 1 s .* flush"):
        evaluate(program, "poison", games=4, load_timeout=1, **SHORT)


def test_a_program_may_finish_its_work_when_stdin_closes():
    source = PROGRAM.format(start=0, fails_at=0, failure="pass")
    evaluate(command(source + "time.sleep(0.2), open('log', 'w')"), "poison", games=4, **SHORT)
    assert Path("log").exists()


@pytest.mark.skipif(os.name != "posix", reason="it needs executable scripts")
@pytest.mark.parametrize("words", ["env/bin/run own", "{0}/env/bin/run own", "{0}/own", "./own"])
def test_a_programs_checksum_is_of_its_own_file(words, tmp_path):
    Path("env/bin").mkdir(parents=True)
    sums = set()
    for version in "12":
        for name, comment in (("env/bin/run", ""), ("own", version)):
            Path(bot(f"#!/bin/sh\ncat # {comment}\n", name)).chmod(0o700)
        sums.add(load_agent(f"exec:{words.format(tmp_path)}", "poison").checksum)
    assert len(sums) == 2


@pytest.mark.parametrize("name", ["exec:", "exec:no-such-program x", "exec:'"])
def test_a_command_that_cannot_run_is_refused(name):
    with pytest.raises(ValueError, match=r"cannot be run|is not a command"):
        load_agent(name, "poison")


def test_the_javascript_example_enters_a_tournament():
    agents = {"js": f"exec:node {shlex.quote(str(ROOT / 'examples/my_bot.js'))}", "r": "random"}
    assert tournament("poison", agents, games=20, **SHORT).leaderboard[0].agent == "js"


@pytest.mark.long
@pytest.mark.skipif(os.name != "posix", reason="it sends SIGKILL")
def test_a_stuck_bot_and_its_children_end_with_a_parent_that_is_killed():
    bot(
        "import os, re, subprocess\n"
        "def choose(view):\n"
        "    os.rename(os.open('p', os.O_CREAT) and 'p', f'{os.getpid()}-'\n"
        '        f\'{subprocess.Popen(["sleep", "99"]).pid}.pids\')\n'
        "    re.match('(a*)*b', 'a' * 99)"
    )
    code = "from potion_agents import evaluate; evaluate('bot.py', 'poison', games=4)"
    with subprocess.Popen([sys.executable, "-c", code]) as parent:
        while parent.poll() is None and not (found := list(Path().glob("*.pids"))):
            time.sleep(0.05)
        left = [psutil.Process(int(pid)) for pid in found[0].stem.split("-")]
        parent.kill()
    alive = psutil.wait_procs(left, timeout=10)[1]
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)


@pytest.mark.parametrize(("game", "options"), [("poison", SHORT), ("parks", {"players": 3})])
def test_the_games_that_a_bot_may_search_hold_nothing_hidden(game, options):
    from potion_envs.batch import Batch
    from potion_envs.catalogue import make_game

    given = []

    class Searcher:
        def act(self, observations, masks, games):
            np.testing.assert_array_equal(games.observe()[0], observations)
            given.append(games.states.tobytes())
            return games.random_actions()

    batch, agent = Batch(make_game(game, **options), 6, seed=0), load_agent(Searcher, game)
    batch.reset()
    rows, noise = np.arange(6), np.full(6, 7)
    for _ in range(30):
        batch.step(batch.random_actions())
        (alike := batch.copy()).redraw(99)  # the same to each mover, with other secrets
        agent.pick(batch, rows, noise), agent.pick(alike, rows, noise)
        assert given[-1] == given[-2] != batch.states.tobytes()
    here, apart = (evaluate(Searcher, game, games=2, isolate=n, **options) for n in (False, True))
    assert here == apart
