"""Exported folders, and Node to run them. Without Node these tests skip, except under CI."""

import json
import os
import shutil
import subprocess

import pytest

from potion_agents.web.folder import export_web
from potion_envs.catalogue import make_game

_PRELUDE = """
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
const { load } = await import(process.argv[1]);
const zoo = await load(), { newGame, choose } = zoo;
const given = JSON.parse(readFileSync(0, "utf8"));
const answer = (data) => console.log(JSON.stringify(data));
"""


def exported(folder, agents, name, **options):
    export_web(agents, make_game(name, **options), folder, lambda *progress: None)
    return folder


def in_node(folder, script, given=None):
    """Run JavaScript beside a loaded folder. It may read `given`, and pass data to `answer`."""
    if shutil.which("node") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no node on PATH")
    module = (folder / "index.js").as_uri()
    command = ["node", "--input-type=module", "--eval", _PRELUDE + script, module]
    done = subprocess.run(command, input=json.dumps(given), capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return json.loads(done.stdout or "null")
