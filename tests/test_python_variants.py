"""Families and suite 2 as Python has them, and pictures of an episode."""

import json
import math
import shutil
from contextlib import closing
from pathlib import Path

import inspect_ai
import numpy as np
import pytest
from inspect_ai.model import ModelOutput, get_model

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
    own = shutil.copy(ROOT / "game-manager/scenarios/posts.toml", tmp_path / "mine.toml")
    with make(scenario="posts", variant="test/3", keep_warm=False) as env:
        resets = [{}, {"variant": 3}, {"scenario": own}, {"scenario": "raid"}]
        tested, trained, drawn, plain = (env.reset(options=options)[1] for options in resets)
        assert (tested["variant"], trained["variant"], plain["variant"]) == ("test/3", "train/3", None)
        assert drawn["variant"].startswith("train/") and staged(tested["observation"]) != staged(trained["observation"])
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
