"""Data-parallel training, on loopback."""

import os
import socket
import subprocess
import sys

import numpy as np
import psutil
import pytest

from potion_training import ppo_loss, resume, train
from potion_training.run import loop
from tests.training.runs import ROOT, TINY, TINY_FLAGS, checkpoint

# In one worker, so that the fixtures train once.
pytestmark = [pytest.mark.long, pytest.mark.xdist_group("processes")]

# torchrun's store would listen on every address, but it shares one that the process already has.
TORCHRUN = """
import sys
import torch.distributed.run
from torch.distributed import TCPStore

port, listener = map(int, sys.argv[1:3])
if listener:
    store = TCPStore("127.0.0.1", port, None, True, multi_tenant=True, master_listen_fd=listener)
torch.distributed.run.main(sys.argv[3:])
"""


def workers_alive():
    children = psutil.Process().children()
    alive = [child for child in children if child.status() != psutil.STATUS_ZOMBIE]
    return [child for child in alive if "potion_training.ppo.workers" in child.cmdline()]


@pytest.fixture(scope="module")
def local_run(tmp_path_factory):
    """Two workers, who write down their weights and their samples at each gradient step."""
    folder, addresses = tmp_path_factory.mktemp("workers"), set()

    def loss(batch):
        weights = sum(each.sum().item() for each in batch.network.parameters())
        with (folder / f"{os.getpid()}.log").open("a") as log:
            print(weights, batch.observations.sum().item(), file=log)
        return ppo_loss(batch)

    def look(*_):
        for process in (psutil.Process(), *workers_alive()):
            addresses.update(each.laddr.ip for each in process.net_connections())

    before = {each.laddr.ip for each in psutil.Process().net_connections()}
    train("poison", out=folder / "run", workers=2, league=0.5, loss=loss, on_progress=look, **TINY)
    return folder, addresses - (before - {"127.0.0.1"})


def test_workers_keep_the_same_weights_on_different_games(local_run):
    folder, addresses = local_run
    one, other = (np.loadtxt(log) for log in folder.glob("*.log"))
    assert len(one) == 2  # 1,024 decisions, at 256 from each in an update
    assert one[:, 0].tolist() == other[:, 0].tolist()
    assert not set(one[:, 1]) & set(other[:, 1])
    assert addresses == {"127.0.0.1"}
    assert not workers_alive()


@pytest.mark.skipif(sys.platform != "linux", reason="names the loopback interface")
def test_two_nodes_under_torchrun_repeat_the_local_run(local_run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port, nodes = listener.getsockname()[1], []
        for node in (0, 1):
            (tmp_path / str(node)).mkdir()  # they share no folder
            handed = [] if node else [listener.fileno()]
            command = [sys.executable, "-c", TORCHRUN, str(port), str(sum(handed)), "--nnodes=2"]
            command += [f"--node-rank={node}", "--master-addr=127.0.0.1", f"--master-port={port}"]
            command += [str(ROOT / "training/train_poison.py"), *TINY_FLAGS, "--league=0.5"]
            nodes.append(
                subprocess.Popen(
                    [*command, "--out=run"],
                    cwd=tmp_path / str(node),
                    env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"},
                    pass_fds=handed,
                    stdout=subprocess.PIPE,
                    text=True,
                )
            )
    try:
        printed = [node.communicate(timeout=240)[0] for node in nodes]
    finally:
        for node in nodes:
            node.terminate()
    assert [node.returncode for node in nodes] == [0, 0]
    assert ("heuristic" in printed[0], printed[1]) == (True, "")
    assert not list((tmp_path / "1").iterdir())
    launched, local = checkpoint(tmp_path / "0/run"), checkpoint(local_run[0] / "run")
    np.testing.assert_equal(launched.network, local.network)


def test_a_dead_worker_leaves_a_run_that_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(ChildProcessError, match="a worker died"):
        train(
            "poison",
            out=tmp_path,
            workers=2,
            on_progress=lambda *_: workers_alive()[0].kill(),
            **TINY,
        )
    assert checkpoint(tmp_path).steps == 512
    assert checkpoint(resume(tmp_path, workers=1)).steps == 1024
