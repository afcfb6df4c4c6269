"""Generate a typed client from the service's /openapi.json, and get a move with it in each game."""

import os
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from potion_envs import parks_v0, poison_v0

TABLES = [
    (poison_v0, {}),
    (poison_v0, {"deck": "4 x2, 5 x2, 7 x2, poison x4"}),
    (parks_v0, {}),
    (parks_v0, {"mode": "coop"}),
    (parks_v0, {"mode": "solo"}),
]


def generate(url: str, folder: Path) -> None:
    command = [sys.executable, "-m", "openapi_python_client", "generate", "--fail-on-warning"]
    command += ["--url", f"{url}/openapi.json", "--meta", "none", "--output-path", str(folder)]
    # It tidies what it writes with the `ruff` that was installed beside it.
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(command, check=True, env=os.environ | {"PATH": path})


def play(url: str) -> None:
    client = import_module("potions_client").Client(url, raise_on_unexpected_status=True)
    models = import_module("potions_client.models")
    move = import_module("potions_client.api.default.move")
    for game, options in TABLES:
        env = game.env(**options)
        env.reset(seed=0)
        for _ in range(20):
            view = env.view(env.agent_selection)
            question = models.Question.from_dict({"agent": "champion", "view": view})
            answer = move.sync(client=client, body=question)
            if not isinstance(answer, models.Answer):
                sys.exit(f"The service refused: {answer}")
            env.step(env.moves.index(answer.move))
        print(f"{view['game']} {options}: the 20th move was {answer.move}")


def main() -> None:
    command = [sys.executable, "-m", "potion_cli", "serve", "--port", "0"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as service,
        tempfile.TemporaryDirectory() as folder,
    ):
        try:
            url = service.stdout.readline().split()[2]  # Ready at URL
            generate(url, Path(folder, "potions_client"))
            sys.path.insert(0, folder)
            play(url)
        finally:
            service.terminate()


if __name__ == "__main__":
    main()
