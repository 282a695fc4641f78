"""The rule-based player's games are exported as chats that a model could have given without delegating."""

import json

import pytest

from harness import ROOT, Game
from harness.study import COMMAND, OUTSIDER, Study

# By then the army is far above what the test asks, whichever mix was chosen.
SECONDS, STEP = 300, 15
PLAN = f"""games = 1
opponents = ["NullAI", "Sparring Normal"]
scenarios = ["fight", "hunt"]
time_limit_s = {SECONDS}
[[players]]
name = "rules"
provider = "scripted"
"""
READER = """
tools = client.request("tools/list", {})["tools"]
commands = next(tool["description"] for tool in tools if tool["name"] == "game_command")
pathlib.Path("manual").write_text(f"{commands}\\n\\n{game.text('game_help')}")
game.wait(5)
"""


@pytest.fixture(scope="module")
def chats(tmp_path_factory):
    """By their scenario, or else their opponent."""
    study = Study(tmp_path_factory.mktemp("rules"))
    study.plan(PLAN).run(*COMMAND)
    study.run("export", study.out, "--out", "export")
    chats = [json.loads(file.read_text()) for file in study.folder.glob("export/chats/*.jsonl")]
    return {chat["metadata"]["scenario"] or chat["metadata"]["opponent"]: chat["messages"] for chat in chats}


def turns(messages):
    return [json.loads(message["content"].split("\n")[1]) for message in messages if message["role"] == "assistant"]


def fresh(manager, **arguments):
    client = manager.stdio.initialize()
    return Game.start(client, setup={"start_box": 0, "rules": {"autopilot": False}}, **arguments)


def test_a_chat_is_a_models_with_the_manual_and_the_briefing_and_no_word_of_delegating(chats, study, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "python")
    from zero_k.game import HOW_TO_ANSWER

    study.plan(f'games = 1\nopponents = ["NullAI"]\ntime_limit_s = 5\n{OUTSIDER}').outsider(READER).run(*COMMAND)
    assert len(chats) == 4
    for messages in chats.values():
        assert messages[0] == {
            "role": "system",
            "content": f"{HOW_TO_ANSWER}\n\n{(study.folder / 'manual').read_text()}",
        }
        assert [message["role"] for message in messages[1:]] == ["user", "assistant"] * len(turns(messages))
        assert messages[1]["content"].count("a small practice game") == 1 and turns(messages)[0]
        assert not any(word in json.dumps(messages).lower() for word in ("delegat", "auto_", "built-in"))
    given = [json.dumps(command) for turn in turns(chats["NullAI"]) for command in turn if command["type"] == "produce"]
    assert len(given) > 2 and all(one != other for one, other in zip(given, given[1:], strict=False))


def test_its_commands_build_an_economy_and_an_army_in_a_game_that_forbids_delegating(chats, manager):
    game = fresh(manager)
    assert len(turns(chats["NullAI"])) == SECONDS // STEP
    for commands in turns(chats["NullAI"]):
        if commands:
            game.order(*commands)
        game.wait(STEP)
    posted = [unit for squad in game.seen["squads"] for unit in squad["units"]]
    assert game.seen["economy"]["metal"]["income"] > 18 and len(game.units("mex")) > 5
    assert len(posted) > 10 and {"main", "raid"} <= {squad["name"] for squad in game.seen["squads"] if squad["units"]}


def test_units_that_a_scenario_gives_are_put_into_squads_by_their_kind(chats, manager):
    game = fresh(manager, options={"scenario": "hunt"})
    game.order(*turns(chats["hunt"])[0])
    given = {unit["id"] for unit in game.units("cloakraid")}
    assert given and given == {unit for squad in game.observe()["squads"] for unit in squad["units"]}


def test_in_a_game_that_goes_another_way_only_a_move_of_units_that_are_not_there_is_refused(chats, manager):
    game, refused = fresh(manager), []
    for commands in turns(chats["Sparring Normal"]):
        receipts = game.receipts(*commands) if commands else []
        refused += [command for command, receipt in zip(commands, receipts, strict=True) if not receipt["ok"]]
        game.wait(STEP)
    assert all(command.keys() == {"type", "name", "units"} for command in refused), refused
    assert len(game.units("mex")) > 3
