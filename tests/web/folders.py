"""Exported folders, and ways to run them. Without a tool its tests skip, except under CI."""

import json
import os
import shutil
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from potion_agents.web.folder import export_web

_PRELUDE = """
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
const { load } = await import(process.argv[1]);
const zoo = await load(), { newGame, choose, assess } = zoo;
const given = JSON.parse(readFileSync(0, "utf8"));
const answer = (data) => console.log(JSON.stringify(data));
"""


def exported(folder, agents, name, **options):
    export_web(agents, name, options, folder, lambda *progress: None)
    return folder


def program(name):
    found = shutil.which(name)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"there is no {name} on PATH")
    return found


def in_node(folder, script, given=None):
    """Run JavaScript beside a loaded folder. It may read `given`, and pass data to `answer`."""
    module = (folder / "index.js").as_uri()
    command = [program("node"), "--input-type=module", "--eval", _PRELUDE + script, module]
    done = subprocess.run(command, input=json.dumps(given), capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return json.loads(done.stdout or "null")


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(folder, handler=QuietFiles):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
