"""Functions, loaded agents and mixtures as a run's opponents, judge and teacher."""

import pytest

from potion_agents import load_agent, mixture
from potion_training import resume, train
from potion_training.run.folder import read_plan
from tests.training.runs import TINY, checkpoint, stop_halfway

QUICK = TINY | {"rounds": 1, "steps": 512, "judge": None}


def playing(place):
    return lambda view: view["legal"][place]


def weights(run):
    return checkpoint(run).network["trunk.0.weight"].tolist()


def test_objects_train_as_their_names_do(tmp_path):
    by_name = {"against": "mix:greedy=1,easy=2", "imitate": "champion", "start_from": "champion"}
    champion, rivals = load_agent("champion", "poison"), mixture({"greedy": 1, "easy": 2})
    by_object = {"against": rivals, "imitate": champion, "start_from": champion}
    named, held = (
        train("poison", out=tmp_path / str(n), **QUICK | agents)
        for n, agents in enumerate([by_name, by_object])
    )
    assert weights(named) == weights(held)
    settings = read_plan(held).settings
    assert (settings.judge, settings.imitate) == ("<mix:greedy=1,easy=2>", "<champion>")


@pytest.mark.filterwarnings("error")
def test_they_must_be_given_again_and_a_change_is_noticed(tmp_path):
    against = [playing(0), "greedy", playing(-1)]
    with pytest.raises(KeyboardInterrupt):
        train("poison", out=tmp_path, against=against, on_progress=stop_halfway(), **QUICK)
    assert read_plan(tmp_path).settings.against == ("<lambda>", "greedy", "<lambda 2>")
    with pytest.raises(ValueError, match="<lambda 2>, is in no file: pass it again, as against="):
        resume(tmp_path, against=against[0])
    with pytest.raises(ValueError, match="drop against <easy>"):
        resume(tmp_path, against=[*against, load_agent("easy", "poison")])
    assert checkpoint(resume(tmp_path, against=[playing(0), playing(-1)])).steps == 512
    with pytest.warns(UserWarning, match="<lambda 2> have changed"):
        resume(tmp_path, against=[playing(0), playing(0)], steps=768)


@pytest.mark.parametrize(
    ("agent", "cause"), [(3, "not an agent"), (load_agent("greedy", "parks"), "plays parks")]
)
def test_a_wrong_one_is_refused_before_anything_is_written(tmp_path, agent, cause):
    with pytest.raises(ValueError, match=cause):
        train("poison", out=tmp_path / "run", against=agent, **QUICK)
    assert not (tmp_path / "run").exists()


@pytest.mark.long
def test_workers_get_them_too(tmp_path):
    champion = load_agent("champion", "poison")
    rivals = mixture({champion: 1, playing(0): 1})
    run = train("poison", out=tmp_path, against=rivals, imitate=champion, workers=2, **QUICK)
    assert checkpoint(run).steps == 512
