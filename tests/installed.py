"""Use the project as installed from a wheel, outside the checkout: python -m tests.installed

The new environment borrows this one's libraries, to save installing torch again.
"""

import json
import subprocess
import sys
import sysconfig
import tempfile
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGES = ("potion_envs", "potion_agents", "potion_training", "potion_cli")


def run(*command, cwd=None, typed=None):
    print("$", *command, flush=True)
    done = subprocess.run(command, cwd=cwd, input=typed, stdout=subprocess.PIPE, text=True)
    assert done.returncode == 0, done.stdout
    return done.stdout


def build(source, folder):
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, source)
    (wheel,) = folder.glob("*.whl")
    names = set(zipfile.ZipFile(wheel).namelist())
    assert {f"{package}/py.typed" for package in PACKAGES} <= names
    weights = (ROOT / "agents").glob("potion_agents/champions/*/*")
    assert {file.relative_to(ROOT / "agents").as_posix() for file in weights} < names
    assert not any(name.endswith((".nbi", ".nbc")) for name in names)
    return wheel


def install(wheel, folder):
    venv.create(folder)
    python = folder / "bin" / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-deps", wheel)
    (site,) = folder.glob("lib/*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin"


def use(scripts, work):
    for name in ("envs", "agents", "training", "cli"):
        (work / name).mkdir(parents=True)
        (work / name / "__init__.py").write_text("MINE = True\n")
    (work / "agents" / "bot.py").write_text(
        "import envs\n\ndef choose(view):\n    return envs.MINE and view['legal'][0]\n"
    )
    home = run(
        scripts / "python", "-c", "import potion_envs; print(potion_envs.__file__)", cwd=work
    )
    assert home.startswith(str(scripts.parent))
    prompting = (
        "from potion_agents import prompt; from potion_envs import poison_v0; "
        "env = poison_v0.env(); env.reset(seed=0); print(prompt(env.view(env.agent_selection)))"
    )
    assert "cauldron" in run(scripts / "python", "-c", prompting, cwd=work)

    def potions(words, typed=None):
        return run(scripts / "potions", *words.split(), cwd=work, typed=typed)

    assert "heuristic" in potions("train poison --steps 1000 --batch-games 16 --out run")
    for agent in ("run", "agents.bot:choose"):
        assert json.loads(potions(f"eval poison {agent} --against champion --games 8 --json"))[
            "games"
        ]
    potions("play poison --rounds 1 --seed 1 --save game.json", typed="1\n" * 20)
    assert json.loads((work / "game.json").read_text())["over"]
    potions("replay game.json --html game.html")
    potions("cards export cards.csv")
    assert "Chipmunk" in (work / "cards.csv").read_text()
    potions("export run easy --game poison --web web")
    script = """
    const { newGame, choose } = await (await import("./web/index.js")).load();
    const game = newGame();
    while (!game.over) game.play(await choose(game.turn ? "easy" : "run", game));
    console.log(game.view().round);
    """
    assert run("node", "--input-type=module", "--eval", script, cwd=work) == "3\n"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        # Another source, such as git+file:///path/to/clone, may be given as the argument.
        wheel = build(sys.argv[1] if len(sys.argv) > 1 else ROOT, folder / "dist")
        use(install(wheel, folder / "venv"), folder / "work")
    print("The installed wheel trains, evaluates, plays and exports.")
