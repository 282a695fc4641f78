"""Each provider's habits, played by stand-ins, against the real engine."""

import json
import re

import pytest

from harness import OPENING
from stand_in import Answer, Refusal, play
from stand_in.answers import in_turn, order, sleep

LOCKSTEP = ("--clock", "lockstep")
SHORT_GAME = (Answer("An opening.", [order(*OPENING), sleep(20)]), Answer("Waiting.", [sleep(5)]))


def assert_played(server, agent):
    """The stand-in itself refuses a history that lacks anything that it sent."""
    assert "Result: loss" in agent.run(*LOCKSTEP)
    first, second, _ = agent.steps()
    assert first["text"] == "An opening." and first["tokens"]["output"] > 0
    assert [call["tool"] for call in first["calls"]] == ["game_command", "wake_set_conditions"]
    assert json.loads(first["calls"][0]["arguments"]) == {"commands": OPENING} and not second["opens_context"]
    assert re.search(r"(?s)1 ok.*Finished: .*1 factorycloak", server.requests[1].text)
    assert len(server.trials) == 1


@pytest.mark.parametrize("provider", ["gemini", "deepseek", "mistral", "openrouter", "ollama", "lmstudio"])
def test_a_provider_works_from_its_name_and_key_with_no_request_refused(serve, provider):
    server, agent = serve(in_turn(*SHORT_GAME), provider)
    assert_played(server, agent)
    body, is_local = server.requests[0].body, provider in ("ollama", "lmstudio")
    assert not server.refusals and body["max_tokens"] == (16_000 if is_local else 40_000) // 6
    [commands] = [
        tool["function"]["parameters"] for tool in body["tools"] if tool["function"]["name"] == "game_command"
    ]
    assert ("properties" in commands["properties"]["commands"]["items"]) == (provider == "gemini")


def test_thoughts_that_a_server_leaves_in_the_text_are_no_part_of_the_answer(serve):
    written = "<think>I might resign.</think>\nAn opening."
    server, agent = serve(in_turn(Answer(written, [order(*OPENING), sleep(20)]), SHORT_GAME[1]), "ollama")
    assert_played(server, agent)
    report = next(entry["report"] for entry in agent.record() if entry["kind"] == "agent")
    assert (report["text"], report["reasoning"]) == ("An opening.", "I might resign.")
    assert server.requests[1].body["messages"][2]["content"] == written


@pytest.mark.parametrize(
    ("habits", "lessons"),
    [
        ({"responses_only"}, 1),
        ({"strict_roles", "max_tokens", "no_stream_options", "channel", "errors_as_200", "never_streams"}, 3),
        ({"channel"}, 1),
    ],
    ids=["responses", "strict", "disowning"],
)
def test_an_unknown_servers_habits_are_learned_from_one_refusal_each(serve, habits, lessons):
    server, agent = serve(in_turn(*SHORT_GAME), "openai", habits=habits)
    assert_played(server, agent)
    assert len(server.refusals) == lessons, server.refusals


def test_an_address_may_name_the_responses_api(serve):
    server, agent = serve(in_turn(*SHORT_GAME), "openai", habits={"responses_only"})
    agent.environment |= {"OPENAI_BASE_URL": agent.environment["OPENAI_BASE_URL"] + "/v1/responses/", "IMAGES": "yes"}
    assert_played(server, agent)
    assert not server.refusals and "[picture]" in server.requests[0].text


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ({"MODEL": "stand-inn"}, "does not exist. The server lists no such MODEL; nearest: stand-in"),
        ({"EFFORT": "extreme"}, "Invalid value: 'extreme'. Check the key, MODEL, EFFORT"),
        ({"MAX_COST": "2"}, "PRICE_INPUT and PRICE_OUTPUT"),
    ],
)
def test_a_wrong_setting_stops_before_an_engine_starts(serve, setting, said):
    _, agent = serve(play, "openai", habits={"errors_as_200"})
    agent.environment |= setting
    assert said in agent.run(code=1) and not (agent.folder / ".spring-loom").exists()


def of_sealing_api(serve, provider, habits=()):
    server, agent = serve(in_turn(*SHORT_GAME), provider, habits={"responses_only", *habits})
    if provider == "openai":
        agent.environment["OPENAI_BASE_URL"] += "/v1/responses"
    return server, agent


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
@pytest.mark.parametrize(("habits", "reasoning"), [([], "Let me see…"), (["no_summaries"], None)])
def test_reasoning_is_asked_for_in_words_where_it_can_be_had(serve, provider, habits, reasoning):
    server, agent = of_sealing_api(serve, provider, habits)
    assert_played(server, agent)
    report = next(entry["report"] for entry in agent.record() if entry["kind"] == "agent")
    assert report.get("reasoning") == reasoning and len(server.refusals) == len(habits)


@pytest.mark.parametrize(
    ("provider", "flag"), [("anthropic", "--temperature"), ("anthropic", "--top-p"), ("openai", "--model-seed")]
)
def test_a_sampling_setting_that_is_refused_is_named(serve, provider, flag):
    _, agent = of_sealing_api(serve, provider)
    assert f"Leave out {flag} " in agent.run(flag, 1, code=1)


def test_an_ollama_that_would_cut_the_prompt_in_silence_is_refused(serve):
    _, agent = serve(play, "ollama", context=4096)
    assert "OLLAMA_CONTEXT_LENGTH" in agent.run(code=1)


def test_lm_studios_full_context_starts_a_fresh_one(serve):
    full = Refusal(400, "The number of tokens to keep from the initial prompt is greater than the context length.")
    server, agent = serve(in_turn(SHORT_GAME[0], full), "lmstudio")
    assert "Result: loss" in agent.run(*LOCKSTEP) and server.requests[2].is_fresh


def test_money_caps_a_game_and_its_cost_is_shown(serve):
    server, agent = serve(
        lambda request: Answer("", [order(*OPENING)] * (request.number == 0) + [sleep(5)]), "deepseek"
    )
    agent.environment |= {"PRICE_INPUT": "$10", "PRICE_OUTPUT": "10,0"}
    output = agent.run(*LOCKSTEP, "--max-cost", "0.30", "--time-limit-s", 60)
    assert 15_000 < server.billed <= 30_000 and "limit of --max-cost" in output
    for shown in (output, agent.run("log")):
        assert float(re.findall(r"cost (\d\.\d+)", shown)[-1]) == pytest.approx(server.billed / 100_000, abs=0.001)


def test_the_longest_answer_can_be_set_up_to_half_of_the_context(serve):
    server, agent = serve(in_turn(*SHORT_GAME))
    assert "over half of the context of 40000" in agent.run("--max-output=20,001", code=1)
    agent.run(*LOCKSTEP, "--max-output=9000", "--time-limit-s=10")
    assert server.requests[0].body["max_tokens"] == 9000
