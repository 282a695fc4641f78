"""Settings are read as typed or refused with their line, and a key goes only where its owner meant it to."""

import pytest

from harness import ROOT
from harness.agent import Agent
from harness.manager import run
from stand_in import KEY, Answer
from stand_in.answers import in_turn


def test_a_key_appended_to_the_template_is_used_and_the_spending_limit_is_told(serve, tmp_path):
    server, _ = serve(in_turn())
    added = f"ANTHROPIC_API_KEY={KEY}\nANTHROPIC_BASE_URL={server.environment['ANTHROPIC_BASE_URL']}\n"
    (tmp_path / ".env").write_text((ROOT / "app/.env.example").read_text() + added, encoding="utf-16")
    (tmp_path / "my.v2.luau").write_text("function on_tick() note('é') end", encoding="utf-16")
    said = Agent(tmp_path, {"ANTHROPIC_API_KEY": "the-shells"}).run("--clock=lockstep", "--script", "my.v2.luau")
    assert "so it is anthropic" in said and "up to 10000000 tokens" in said and "Script my_v2 running" in said
    assert len(server.requests) >= 1


def test_a_folders_file_cannot_send_the_shells_key_elsewhere(serve, tmp_path):
    server, agent = serve(lambda _: Answer())
    (tmp_path / ".env").write_text(f"ANTHROPIC_BASE_URL={agent.environment.pop('ANTHROPIC_BASE_URL')}")
    said = agent.run(code=1)
    assert "ANTHROPIC_API_KEY from the environment is not sent to ANTHROPIC_BASE_URL from .env" in said
    assert "Incorrect API key provided: none" in said and not server.requests


def test_a_mistake_in_the_file_is_named_and_spares_the_version(tmp_path):
    agent = Agent(tmp_path)
    (tmp_path / ".env").write_text("MAP=Practice Hills\nOPONENT=Sparring Hard\n")
    assert ".env, line 2: there is no setting OPONENT; did you mean OPPONENT?" in agent.run(code=1)
    assert agent.run("--version").startswith("zk-agent ")
    (tmp_path / ".env").unlink()
    (tmp_path / ".env").mkdir()
    assert "there is no store" in agent.run("log", code=1)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (b'{"game": "' + b"x" * (5 << 20) + b'"}', "at most 4194304 bytes"),
        (b'{"game": "' + b"x" * ((4 << 20) - 20) + b'"}', "at most 4194304 bytes"),
        (b'{"game": ' + b"[" * 126 + b"]" * 126 + b"}", "at most 127 levels"),
        (b"[" * 5000, "at most 127 levels"),
    ],
    ids=["large", "large once wrapped", "deep once wrapped", "deep"],
)
def test_a_call_past_a_limit_is_told_so(manager, typed, cause):
    assert cause in run("call", "game_observe", "-", "--connect", manager.addresses["tcp"], input=typed, code=2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_calls_input_may_come_from_a_windows_editor(manager, encoding):
    said = run("call", "game_list", "-", "--connect", manager.addresses["tcp"], input="{}".encode(encoding))
    assert "Installed: Practice" in said
