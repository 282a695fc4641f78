"""OpenEnv and verifiers, each in its own environment, with a stand-in model."""

import os

import pytest

from adapters import SAID, ChatModel, Python, python_with
from harness import ROOT
from harness.manager import program
from stand_in import Refusal


def checkout(library, home):
    ours = {"PYTHONPATH": str(ROOT / "python"), "GAME_MANAGER_BIN": str(program("game-manager"))}
    return Python(python_with(library), home, ours | {"PATH": os.environ["PATH"]})


def test_openenv_passes_its_checks_and_a_model_plays_a_test_variant(tmp_path):
    python = checkout("openenv", tmp_path)
    with ChatModel() as model, python.serving_openenv("--scenario=posts") as url:
        played = python.play_openenv(url, model)
    assert played["checks"]["passed"] and played["checks"]["summary"]["failed_criteria"] == []
    assert sum(played["rewards"]) == pytest.approx(played["result"]["score"] / 100, abs=1e-4)
    assert (played["state"]["variant"], played["state"]["step_count"]) == ("test/1", len(model.requests))
    [manual, briefing], [_, second], *_ = ([message["content"] for message in sent] for sent in model.requests)
    assert "JSON list" in manual and "GOAL" in briefing and "from the stand-in" in second
    for refusal, cause in zip(played["refusals"], ["is a name here", "unknown option 'setup'", "train/N"], strict=True):
        assert cause in refusal


def test_verifiers_evaluates_a_model_and_plays_on_past_its_limit(tmp_path):
    python = checkout("verifiers", tmp_path)
    with ChatModel() as model:
        episodes = python.evaluate_verifiers(model, "-r", "2", "--env.player.max-turns", "3")
    assert [episode["ok"] for episode in episodes] == [True] * 2 and len(model.requests) == 6
    for [trace] in (episode["traces"] for episode in episodes):
        assert trace["task"]["data"]["id"] == "posts/test/1" and trace["stop_condition"] == "max_turns"
        assert trace["rewards"]["points"]["score"] == trace["info"]["result"]["score"] / 100
    manual, briefing, answer, second, *_ = (message["content"] for message in max(model.requests, key=len))
    assert "JSON list" in manual and "GOAL" in briefing and answer == SAID and "from the stand-in" in second


def test_verifiers_gives_no_reward_when_the_model_fails(tmp_path):
    with ChatModel(Refusal(400, "no such model")) as model:
        [episode] = checkout("verifiers", tmp_path).evaluate_verifiers(model)
    [trace] = episode["traces"]
    assert not episode["ok"] and not trace.get("rewards") and "no such model" in str(trace["errors"])
