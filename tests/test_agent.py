"""A model as the player, against a stand-in for each API and the real engine."""

import json
import os
import re
import signal
import sqlite3
import threading

import pytest

from harness import OPENING, ROOT, Game, until
from harness.agent import Agent
from harness.manager import children_of
from stand_in import KEY, Answer, Cut, Refusal, play
from stand_in.answers import RESIGN, in_turn, order, sleep

LOCKSTEP = ("--clock", "lockstep")


@pytest.mark.parametrize("provider", ["anthropic", "openai", "groq"])
def test_a_model_wins_in_real_time_through_every_kind_of_fault(serve, provider):
    faults = {
        0: lambda: Refusal(429, headers={"retry-after": "1"}),
        2: lambda: Refusal(529),
        4: lambda: Cut("I give up.", [RESIGN]),
        12: lambda: Refusal(400, server.api.OVERFLOW),
        9: lambda: Answer("I shall think about building more."),
        11: lambda: Answer(
            "", [("game_command", '{"commands": [{'), ("game_stop", {}), ("game_map", {}), order({"type": "Pause"})]
        ),
    }
    server, agent = serve(lambda request: faults.get(request.number, lambda: play(request))(), provider)
    output = agent.run("play", "--speed", 15)
    assert "Result: win" in output and "Voilà: new orders." in output and "\x1b" not in output

    asked = server.requests
    assert asked[1].time - asked[0].time >= 1
    assert "factorycloak" in json.dumps(
        asked[0].body["messages"][0] if provider != "anthropic" else asked[0].body["system"]
    )
    assert ("[picture]" in asked[0].text) == (provider == "anthropic")
    assert asked[13].is_fresh and "Programme of" in asked[13].text and "not a JSON object" in asked[13].text
    assert "You called no tool" in asked[10].text
    assert "not a JSON object" in asked[12].text and 'unknown tool "game_stop"' in asked[12].text

    steps = agent.steps()
    assert next(step["text"] for step in steps if step["kind"] == "discarded").endswith("I give up.")
    assert all(step["frame_seen"] <= step["frame_applied"] for step in steps)
    reports = [entry["report"] for entry in agent.record() if entry["kind"] == "agent"]
    assert [(report["text"], report["tokens"]) for report in reports] == [(s["text"], s["tokens"]) for s in steps]
    assert sum(sum(step["tokens"].values()) for step in steps) == pytest.approx(server.billed, rel=0.1)
    written = [path.read_bytes() for path in agent.folder.rglob("*") if path.is_file()]
    assert not any(KEY.encode() in content for content in written)


def test_a_long_game_fits_a_16k_model_through_its_own_summaries(serve):
    def wordy(request):
        answer = play(request)
        return Answer(answer.text + " Much to consider." * 60 * bool(answer.calls), answer.calls)

    server, agent = serve(wordy, "openai", context=16_000)
    assert "Result: win" in agent.run(*LOCKSTEP)
    assert max(request.tokens + request.body["max_completion_tokens"] for request in server.requests) <= 16_000
    [_, second, *_] = [request for request in server.requests if request.is_fresh]
    assert "Plan: mass raiders" in second.text and re.search(r"Game g1 at \d", second.text)
    assert "summary" in [step["kind"] for step in agent.steps()]


def test_an_emergency_wakes_a_model_that_asked_for_nothing(serve):
    factory = order({**OPENING[0], "jobs": OPENING[0]["jobs"][:1]})
    server, agent = serve(in_turn(Answer("", [factory, sleep(600)])))
    agent.run(*LOCKSTEP, "--opponent", "Sparring Hard")
    assert re.search("woke: (base_attacked|commander_in_danger)", server.requests[1].text)


def test_a_burst_is_one_wake_and_a_refusal_is_heard_at_once(serve):
    mexes = {"type": "build", "units": "commander", "build_def_name": "staticmex", "at": "base", "count": 3}
    server, agent = serve(
        in_turn(
            Answer("", [order(mexes), sleep(60)]),
            Answer("", [order({"type": "self_destruct", "units": "mex"}), sleep(60, "unit_destroyed")]),
            Answer("Done.", [sleep(30, "unit_destroyed")]),
            Answer("", [order({"type": "stop", "unit_id": 31999}), sleep(300)]),
        )
    )
    agent.run(*LOCKSTEP, "--narrate")
    texts = [request.text for request in server.requests]
    assert "woke: unit_destroyed" in texts[2] and "woke" not in texts[3] and 'Chat from you: "Done."' in texts[3]
    *_, refused, told = agent.steps()
    assert "REFUSED" in texts[4] and told["frame_seen"] - refused["frame_seen"] < 30


def test_standing_orders_play_through_an_outage_and_the_model_then_hears_of_it(serve):
    outage = [Refusal(503, headers={"retry-after-ms": "700"})] * 4
    server, agent = serve(in_turn(Answer("", [order(*OPENING), sleep(2)]), *outage))
    agent.run("--speed", 30)
    assert re.search(r"Finished: .*cloakraid", server.requests[-1].text)
    assert server.requests[-1].text.count("Game g1 at") == 2


def test_a_model_that_only_talks_is_nudged_restarted_and_dismissed(serve):
    server, agent = serve(lambda _: Answer("I will now build a factory."))
    assert "does not act" in agent.run(*LOCKSTEP, code=1)
    asked = server.requests
    assert [request.is_fresh for request in asked] == [True, False, False, False, True, False, True, False]
    assert asked[-1].time - asked[0].time > 5


def test_a_refusal_that_cannot_pass_is_not_retried(serve):
    server, agent = serve(lambda _: Refusal(402, "the balance is too low"))
    assert "the balance is too low" in agent.run(*LOCKSTEP, code=1) and len(server.requests) == 1


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_a_wrong_key_stops_before_an_engine_starts_and_is_not_shown(serve, provider):
    server, agent = serve(play, provider)
    agent.environment[f"{provider.upper()}_API_KEY"] = "sk-wrong"
    output = agent.run(code=1)
    assert f"refused {provider.upper()}_API_KEY" in output and "sk-wrong" not in output
    assert not (agent.folder / ".spring-loom").exists()


def test_max_tokens_caps_the_game_and_standing_orders_finish_it(serve):
    server, agent = serve(lambda request: Answer("", [order(*OPENING)] * (request.number == 0) + [sleep(5)]))
    output = agent.run(*LOCKSTEP, "--max-tokens", "30,000")
    assert 15_000 < server.billed <= 30_000 and "--max-tokens" in output and "Result: win" in output


@pytest.mark.parametrize(("blow", "is_saved"), [(signal.SIGINT, True), (signal.SIGKILL, True), (signal.SIGKILL, False)])
def test_a_game_is_resumed_with_its_conversation(serve, blow, is_saved):
    """A manager saves the game of an agent that is killed, unless it is killed too."""
    reached, released = threading.Event(), threading.Event()

    def stalling(request):
        if "Game g1 at 1:4" in request.text or "Game g1 at 1:5" in request.text:
            reached.set()
            released.wait(120)
        return play(request)

    server, agent = serve(stalling)
    process = agent.start(*LOCKSTEP, "--autosave-s", 60)
    assert reached.wait(120)
    until((agent.folder / ".spring-loom/matches/g1/checkpoints/c1/checkpoint.json").exists, "the checkpoint")
    if not is_saved:
        os.kill(children_of(process.pid)[0], signal.SIGKILL)
    process.send_signal(blow)
    output = agent.finish(process, 130 if blow == signal.SIGINT else -blow)
    assert ("--resume" in output) == (blow == signal.SIGINT)
    before = len(server.requests)
    released.set()

    assert "Result: win" in agent.run("play", "--resume")
    first = server.requests[before]
    assert not first.is_fresh and ("at 1:00" in first.text) != is_saved
    steps = agent.steps()
    [branch] = [step for step in steps if step["kind"] == "rewind"]
    assert (branch["parent"] == branch["id"] - 1) == is_saved
    assert "ended in a win" in agent.run("play", "--resume", code=1)


def test_a_rewind_branches_the_conversation(serve):
    server, agent = serve(
        in_turn(
            Answer("Saving.", [("game_checkpoint", {"label": "calm"}), sleep(30)]),
            Answer("A blunder.", [sleep(30)]),
            Answer("Undoing.", [("game_rewind", {"checkpoint": "calm", "note": "Do not dawdle."})]),
        )
    )
    agent.run(*LOCKSTEP, "--allow-rewind")
    after = json.dumps(server.requests[3].body["messages"])
    assert "Saving." in after and "Do not dawdle." in after and "blunder" not in after
    assert [(step["kind"], step["parent"]) for step in agent.steps()] == [
        ("decision", None),
        ("decision", 1),
        ("decision", 2),
        ("rewind", 1),
        ("decision", 4),
    ]
    log = agent.run("log", "--full")
    assert "A blunder." in log and "branch from #1" in log and "| Game g1 at 0:30" in log


def test_the_agent_joins_a_running_manager_where_others_can_watch(serve, manager):
    server, agent = serve(play, "haiku")
    assert "Result: win" in agent.run(*LOCKSTEP, "--connect", manager.addresses["tcp"])
    assert Game.join(manager.participant("watcher", "watch"), "g1").seen["result"]["outcome"] == "win"
    body = server.requests[0].body
    assert (body["model"], body["output_config"]) == ("claude-haiku-5-5", {"effort": "low"})
    assert "cache_control" in body and "cache_control" in body["system"][0]


def test_the_scripted_player_needs_no_key_and_the_example_env_works(tmp_path):
    example = (ROOT / "app/.env.example").read_text()
    (tmp_path / ".env").write_bytes((example + 'MAP = " practice hills"\n').replace("\n", "\r\n").encode())
    agent = Agent(tmp_path, {"OPPONENT": ""})
    output = agent.run()
    assert (
        "so it is scripted" in output
        and "on Practice Hills against Sparring Easy" in output
        and "Result: win" in output
    )
    assert output.endswith(".sdfz\nDelegated to the built-in play: all\n") and ": win at " in agent.run("log", "--list")
    with sqlite3.connect(tmp_path / "data/store") as store:
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            store.execute("DELETE FROM steps")
        store.execute("PRAGMA user_version = 2")
    assert "needs a newer zk-agent" in agent.run("log", code=1)
