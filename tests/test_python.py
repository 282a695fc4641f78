"""The Python package, from its source, on the real engine."""

import json
import subprocess
import sys

import jsonschema
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test

import zero_k
from harness import ROOT
from harness.environments import make, play_out
from zero_k.gym import COLUMNS, LAYERS, VERBS
from zero_k.zoo import parallel_env

pytestmark = pytest.mark.usefixtures("python_user")
EVERYTHING = {"type": "delegate", "areas": "all"}


def test_the_types_are_those_of_the_schemas():
    fresh = subprocess.check_output([sys.executable, ROOT / "python/generate_types.py"], text=True)
    assert fresh == (ROOT / "python/zero_k/types.py").read_text(), "run make generate"


def test_a_step_takes_a_models_words_and_says_what_was_refused():
    with zero_k.Manager() as manager:
        game = manager.start(opponent="NullAI")
        assert "Practice Duel" in game.text and "squad: name" in game.manual
        began = game.observation["frame"]
        mex = {"type": "build", "units": "commander", "build_def_name": "staticmex", "at": "base"}
        stepped = game.step(f"First a mex [soon]:\n```json\n{json.dumps([mex, {'type': 'dance'}])}\n```", 30)
        jsonschema.validate(stepped, json.loads((ROOT / "spec/schemas/stepped.json").read_text()))
        assert [receipt["ok"] for receipt in stepped["receipts"]] == [True, False]
        assert game.text.startswith("Command 2 was refused") and "Practice Duel" not in game.text
        assert game.observation["frame"] == began + 900 and game.observation["reward"]["shaped"] > 0
        with pytest.raises(zero_k.Error, match="nearest: Sparring") as refused:
            manager.start(opponent="Sparing Hardd x")
        assert refused.value.kind == "not_installed"
    with pytest.raises(zero_k.Error, match="--spring-home"):
        zero_k.Manager(spring_home="nowhere")


def test_a_step_reads_a_models_answer_and_not_its_drafts():
    resign, post = '{"type": "resign"}', '[{"type": "post", "text": "Hold."}]'
    answers = [f"<think>Or\n{resign}\n</think>{post}", f"Or\n{resign}\n</think>{post}", f"Not {resign}. So: {post}"]
    unfinished = {f"<think>Or\n{resign}": "only thoughts", f"Or:\n{resign}\nNo:\n{post[:-3]}": "broken"}
    with zero_k.Manager() as manager:
        game = manager.start(opponent="NullAI")
        for text in answers:
            assert [receipt["detail"] for receipt in game.step(text, 1)["receipts"]] == ["posted on the plan board"]
        for text, cause in unfinished.items():
            [receipt] = game.step(text, 1)["receipts"]
            assert cause in receipt["error"] and not game.over


def test_a_functions_own_instructions_go_into_the_record(tmp_path):
    prompts = iter(["Be bold.", "Be bold.", "Be shy."])
    zero_k.play(lambda _: zero_k.Answer(instructions=next(prompts)), opponent="NullAI", time_limit_s=45)
    entries = map(json.loads, (tmp_path / ".spring-loom/matches/g1/record.jsonl").read_text().splitlines())
    preambles = [entry["report"].get("preamble") for entry in entries if entry["kind"] == "agent"]
    assert [preamble and preamble["instructions"] for preamble in preambles] == ["Be bold.", None, "Be shy."]


@pytest.mark.parametrize("observations", ["text", "arrays"])
@pytest.mark.filterwarnings("error::UserWarning")
def test_gymnasium_passes_its_own_check(observations):
    with make(scenario="fight", observations=observations, render_mode="ansi") as env:
        check_env(env.unwrapped)


@pytest.mark.parametrize("observations", ["text", "arrays"])
@pytest.mark.filterwarnings("error::UserWarning")
def test_pettingzoo_passes_its_own_check(observations):
    env = parallel_env(observations=observations, time_limit_s=60)
    parallel_api_test(env, num_cycles=10)
    env.close()


def test_rewards_add_up_to_the_score_and_a_time_limit_only_truncates():
    with make(scenario="economy", setup={"rules": {"autopilot": True}}) as env:
        env.reset()
        turns = play_out(env, json.dumps(EVERYTHING))
        score = turns[-1][4]["result"]["score"]
        assert score > 40 and sum(turn[1] for turn in turns) == pytest.approx(score / 100, abs=1e-5)
        assert turns[-1][2:4] == (True, False)
    with make(opponent="NullAI", time_limit_s=30) as env:
        env.reset()
        turns = play_out(env, json.dumps(EVERYTHING))
        assert [turn[1:4] for turn in turns] == [(0, False, False), (0, False, True)] and "was refused" in turns[0][0]


def test_one_seats_win_is_the_others_loss():
    env = parallel_env()
    env.reset()
    _, rewards, terminated, _, _ = env.step({"player_0": "", "player_1": '{"type": "resign"}'})
    assert rewards == {"player_0": 1, "player_1": -1} and all(terminated.values()) and not env.agents
    env.close()


def test_arrays_show_the_world_and_actions_are_in_their_terms():
    with make(opponent="NullAI", setup={"start_box": 0}, observations="arrays", grid=16, units=8, orders=1) as env:
        seen, info = env.reset()
        commander, layers = (
            dict(zip(COLUMNS, seen["units"][0], strict=True)),
            dict(zip(LAYERS, seen["layers"], strict=True)),
        )
        assert (commander["exists"], commander["health"], commander["cost"]) == (1, 1, pytest.approx(1.1))
        assert not seen["units"][1:].any() and not seen["enemies"].any() and not layers["enemy_mobile"].any()
        assert layers["own_mobile"][int(commander["z"] * 16), int(commander["x"] * 16)] == pytest.approx(1.1)
        assert layers["spots"].sum() == len(info["observation"]["metal_spots"]) and layers["in_sight"].mean() < 0.1
        env.step(np.array([VERBS.index("move"), 0, 0, 4, 2]))
        seen, *_ = env.step(np.zeros(5, int))
        assert list(seen["units"][0][[COLUMNS.index("x"), COLUMNS.index("z")]] * 16) == pytest.approx(
            [4.5, 2.5], abs=0.2
        )
        seen, *_ = env.step(np.array([VERBS.index("build"), 0, 1, 4, 3]))
        assert seen["units"][:, COLUMNS.index("exists")].sum() == 2


def test_an_episode_starts_again_and_again_from_a_checkpoint():
    with make(scenario="economy", setup={"rules": {"autopilot": True}}) as env:
        env.reset()
        for action in (json.dumps(EVERYTHING), "", "", ""):
            before = env.step(action)[4]["observation"]
        checkpoint = env.unwrapped.game.checkpoint()
        for _ in range(3):
            seen = env.reset(options={"checkpoint": checkpoint})[1]["observation"]
            assert 0 <= seen["frame"] - before["frame"] < 30 and len(seen["units"]) >= len(before["units"]) > 2
            turns = play_out(env)
            gained = turns[-1][4]["result"]["score"] / 100 - seen["reward"]["plain"]
            assert sum(turn[1] for turn in turns) == pytest.approx(gained, abs=1e-5)


@pytest.mark.parametrize(
    "response",
    [
        {
            "choices": [{"message": {"content": "[]", "reasoning_content": "hm"}}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 60}},
        },
        {
            "choices": [{"message": {"content": [{"thinking": [{"text": "hm"}]}, {"text": "[]"}]}}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 60}},
        },
        {
            "output": [{"type": "reasoning"}, {"type": "message", "content": [{"text": "[]"}]}],
            "usage": {"input_tokens": 100, "output_tokens": 7, "input_tokens_details": {"cached_tokens": 60}},
        },
        {
            "content": [{"thinking": "hm"}, {"text": "[]"}],
            "usage": {"input_tokens": 40, "output_tokens": 7, "cache_read_input_tokens": 60},
        },
    ],
)
def test_each_apis_response_is_an_answer(response):
    answer = zero_k.Answer.of(response)
    assert (answer.commands, answer.input_tokens, answer.cache_read_tokens, answer.output_tokens) == ("[]", 40, 60, 7)
