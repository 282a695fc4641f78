"""Families and suite 2 as Python has them, and pictures of an episode."""

import math
import shutil
from contextlib import closing
from pathlib import Path

import inspect_ai
import numpy as np
import pytest
from inspect_ai.model import ModelOutput, get_model
from inspect_ai.scorer import SampleScore, Score

import zero_k
from harness import ROOT
from harness.environments import make
from zero_k import inspect_tasks, suite
from zero_k.zoo import parallel_env

pytestmark = pytest.mark.usefixtures("python_user")


def staged(observation):
    """What tells one variant from another."""
    units = sorted((unit["name"], round(unit["x"] / 50), round(unit["z"] / 50)) for unit in observation["units"])
    return observation["map"]["name"], observation["scenario"]["last_frame"], units


def games(write_dir):
    return len(list(Path(write_dir).glob("matches/g*")))


def test_a_seed_repeats_the_variants_and_each_loads_once_and_ahead(tmp_path):
    with make(scenario="Posts", write_dir=tmp_path / "w") as env:
        infos = [env.reset(seed=seed)[1] for seed in (7, None, None)]
        env.step("")
        assert games(tmp_path / "w") == 4 and [info["observation"]["game"] for info in infos] == ["g1", "g2", "g3"]
        infos += [env.reset(seed=seed)[1] for seed in (7, None, 8)]
    variants = [info["variant"] for info in infos]
    assert variants[3:5] == variants[:2] and len(set(variants)) == 4
    assert all(variant.startswith("train/") and variant not in infos[0]["text"] for variant in variants)
    with zero_k.Manager(scratch=True) as manager:
        same = manager.start(scenario="posts", variant=variants[1]).observation
    assert staged(same) == staged(infos[1]["observation"]) != staged(infos[0]["observation"])


def test_a_variant_that_is_named_is_played(tmp_path):
    own = shutil.copy(ROOT / "game-manager/families/posts.toml", tmp_path / "mine.toml")
    with make(scenario="posts", variant="test/3", keep_warm=False) as env:
        resets = [{}, {"variant": 3}, {"scenario": own}, {"scenario": "raid"}]
        tested, trained, drawn, plain = (env.reset(options=options)[1] for options in resets)
        assert (tested["variant"], trained["variant"], plain["variant"]) == ("test/3", "train/3", None)
        assert drawn["variant"].startswith("train/") and staged(tested["observation"]) != staged(trained["observation"])
        # As a task of the suite names them.
        info = env.reset(options={"options": {"scenario": "watch", "variant": "test/2"}})[1]
        assert (info["observation"]["scenario"]["name"], info["variant"]) == ("watch", "test/2")
        for options, cause in [({"variant": "exam/1"}, "train/N"), ({"scenario": "raid", "variant": 1}, "no family")]:
            with pytest.raises(zero_k.Error, match=cause):
                env.reset(options=options)


def test_rgb_array_is_the_map_as_it_changes():
    with make(scenario="fight", render_mode="rgb_array", keep_warm=False) as env:
        env.reset()
        first = env.render()
        env.step('{"type": "move", "units": "army", "at": "centre"}')
        later = env.render()
    assert first.dtype == np.uint8 and first.shape == later.shape and first.shape[2] == 3 and (first != later).any()
    with closing(parallel_env(render_mode="rgb_array", keep_warm=False)) as duel:
        duel.reset()
        assert duel.render().std() > 10
    with pytest.raises(ValueError, match="unknown render_mode 'human'"):
        parallel_env(render_mode="human")


def test_the_score_weighs_groups_alike_and_its_error_is_within_them():
    assert suite.score([("a", 0), ("a", 20), ("b", 100), ("b", 100)]) == (55, 5)
    mean, error = suite.score([("a", 0), ("a", 20), ("b", 100)])
    assert mean == 55 and math.isnan(error)
    results = [{"outcome": "win", "score": 0}, {"outcome": "draw", "score": None}, {"outcome": "win"}]
    assert list(map(suite.points, results)) == [0, 50, 100]
    with pytest.raises(zero_k.Error, match="no score"):
        suite.points({"outcome": "void", "score": 30})


def test_the_suites_metric_is_its_score_in_all_and_by_skill():
    games = [("a", "economy", 0), ("a", "economy", 20), ("b", "fighting", 100), ("b", "fighting", 100)]
    games += [("c", "fighting", 40), ("c", "fighting", 40)]
    scores = [SampleScore(score=Score(value=v), sample_metadata={"group": g, "skill": s}) for g, s, v in games]
    expected = {"score": 50, "stderr": 10 / 3, "economy": 10, "fighting": 70}
    assert inspect_tasks.suite_score()(scores) == pytest.approx(expected)


def test_inspect_plays_the_arenas_tasks_under_its_rules(tmp_path):
    tasks = suite.tasks("train", 2)
    whole = next(task["group"] for task in tasks if task["skill"] == "whole_games")
    chosen = [task["id"] for task in tasks if task["group"] in ("posts", whole)]

    def answer(*_):
        return ModelOutput.from_content("mockllm", '[{"type": "delegate"}, {"type": "resign"}]')

    model = get_model("mockllm/model", custom_outputs=answer)
    task = inspect_tasks.suite("train", 2, write_dir=str(tmp_path / "w"))
    [log] = inspect_ai.eval(task, model, sample_id=chosen, display="none")
    assert len(task.dataset) >= len(log.samples) == 4 and "posts/train/2" in chosen
    assert all(sample.scores["points"].value == 0 for sample in log.samples)
    assert all("train/" not in message.text for sample in log.samples for message in sample.messages)
    metrics = {name: metric.value for name, metric in log.results.scores[0].metrics.items()}
    assert metrics == {"score": 0, "stderr": 0, "fighting": 0, "whole_games": 0}
    records = "".join(file.read_text() for file in tmp_path.glob("w/matches/*/*.jsonl"))
    assert '"train/2"' in records and '"autopilot":false' in records and '"autopilot":true' not in records

    plain = {sample.input for sample in inspect_tasks.scenarios().dataset}
    assert "fight" in plain and "posts" not in plain
    with pytest.raises(zero_k.Error, match="exam"):
        suite.tasks("exam")
