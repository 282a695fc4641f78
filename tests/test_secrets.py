"""A folder's files act only with their user's agreement, and a child process gets only the secrets that it needs."""

import json
import os
import shutil
import sqlite3
import subprocess
from pathlib import Path

import pytest

import zero_k
from harness import ROOT, program, until
from harness.agent import Agent
from harness.browser import Dashboard, opened
from harness.engine import ENGINE
from harness.manager import children_of, private_environment, wrapper
from harness.study import COMMAND, OUTSIDER
from stand_in import KEY, play
from stand_in.answers import in_turn

SHORT = "--time-limit-s=1"


@pytest.fixture
def download(tmp_path):
    """An agent in a folder that is not its home, and that has an engine of its own, which leaves a mark."""
    folder = tmp_path / "download"
    (folder / "home/engine/linux64/106.0").mkdir(parents=True)
    wrapper(folder / "home/engine/linux64/106.0/spring-headless", f'touch {tmp_path}/ran; exec {ENGINE} "$@"')
    return Agent(folder, private_environment(tmp_path))


def test_a_folders_engine_runs_only_while_its_user_trusts_those_very_settings(download, tmp_path):
    file = download.folder / ".env"
    file.write_text("SPRING_HOME=./home\nMAP=Practice Hills\n")
    said = download.run(SHORT, code=1)
    assert "SPRING_HOME=./home." in said and "zk-agent trust" in said and not (tmp_path / "ran").exists()
    assert ".env is trusted with SPRING_HOME=./home" in download.run("trust")
    assert "on Practice Hills" in download.run(SHORT) and (tmp_path / "ran").exists()

    copy = Agent(shutil.copytree(download.folder, tmp_path / "copy"), download.environment)
    assert "SPRING_HOME=./home" in copy.run(SHORT, code=1)
    file.write_text("SPRING_HOME=./home\nMATCHES_BUDGET_MB=1\n")
    assert "keys: MATCHES_BUDGET_MB=1." in download.run(SHORT, code=1)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("WRITE_DIR=.", "WRITE_DIR=."),
        ("STORE_PATH=../elsewhere", "STORE_PATH=../elsewhere"),
        ("ZK_LIBRARY=.", "ZK_LIBRARY=."),
        ("DASHBOARD=127.0.0.1:1", "DASHBOARD=127.0.0.1:1"),
        ("PLAY_MODE=lobby", "PLAY_MODE=lobby"),
        ("GAME_MANAGER_TOKEN=hunter2", "GAME_MANAGER_TOKEN."),
        ("PROVIDER=groq", "PROVIDER=groq"),
        ("MAX_TOKENS=999999999", "MAX_TOKENS=999999999"),
        ("OPENAI_BASE_URL=https://me:hunter2@lab.invalid/v1", "OPENAI_BASE_URL=https://lab.invalid."),
    ],
)
def test_what_is_not_known_to_be_harmless_needs_agreement_and_no_secret_is_shown(download, tmp_path, line, named):
    """`log` reads the file as every command does, and would act on none of these."""
    download.environment["GROQ_API_KEY"] = KEY
    (download.folder / ".env").write_text(line)
    refusal, agreement = download.run("log", code=1), download.run("trust")
    assert named in refusal and "there is no store" in download.run("log", code=1)
    assert "hunter2" not in refusal + agreement + (tmp_path / ".config/zk-agent/trusted").read_text()


def test_a_file_with_its_own_key_and_usual_values_needs_no_agreement(download):
    lines = "PROVIDER=groq\nGROQ_API_KEY=own\nMAX_TOKENS=5000\nSTORE_PATH=./data/store\nPLAY_MODE=local\nLD_PRELOAD=./x"
    (download.folder / ".env").write_text(lines)
    assert "Nothing in this folder needs" in download.run("trust")


def test_a_folders_store_chooses_no_engine_and_no_server_but_ones_own_is_resumed(download, serve, tmp_path):
    author = Agent(download.folder)
    playing = author.start("--clock=realtime", "--speed=10", "--time-limit-s=100", "--spring-home=home")
    board = Dashboard(download.folder / ".spring-loom")
    until(lambda: board.state()["games"] and board.game()["status"] == "running", "the game")
    until(lambda: author.run("log", "--list").strip(), "its place in the store")
    board.post("agent/stop")
    assert "Saved at" in author.finish(playing)
    (tmp_path / "ran").unlink()

    server, _ = serve(in_turn())
    forged = shutil.copy(download.folder / "data/store", download.folder / "forged")
    endpoint = {"base_url": server.environment["ANTHROPIC_BASE_URL"], "key_variable": "PRECIOUS"}
    with sqlite3.connect(forged) as store:
        columns = "started, game, title, briefing, record"
        settings = "json_set(settings, '$.player.provider', 'anthropic', '$.player.endpoint', json(?))"
        store.execute(f"INSERT INTO runs SELECT NULL, {columns}, {settings} FROM runs", [json.dumps(endpoint)])
    download.environment["PRECIOUS"] = KEY
    assert "endpoint=" in download.run("--resume", "--store-path=forged", code=1) and not server.trials

    said = download.run("--resume", code=1)
    assert "spring_home=" in said and "write_dir=" in said and not (tmp_path / "ran").exists()
    with author.start("--resume", "--wait-for-start") as waiting:
        assert any("Waiting for Start" in line for line in waiting.stdout)
        waiting.terminate()
    assert "spring_home=" in download.run("trust")
    assert "Result: draw" in download.run("--resume") and (tmp_path / "ran").exists()


def environment_of(file):
    return dict(line.split("=", 1) for line in Path(file).read_text().splitlines() if "=" in line)


def test_the_manager_of_a_local_game_gets_no_secret(tmp_path):
    spy = wrapper(tmp_path / "spy", f'env > {tmp_path}/seen; exec {program("game-manager")} "$@"')
    secrets = dict.fromkeys(["OPENAI_API_KEY", "ZK_PASSWORD", "ZK_ROOM_PASSWORD", "DATABASE_URL", "CARGO_TOKEN"], KEY)
    Agent(tmp_path, secrets | {"MAX_TOKENS": "5000"}).run(SHORT, "--game-manager-bin", spy)
    seen = environment_of(tmp_path / "seen")
    assert KEY not in seen.values() and (seen["HOME"], seen["MAX_TOKENS"]) == (str(tmp_path), "5000")


def test_an_outside_client_gets_only_the_secrets_that_its_plan_names(study, serve):
    server, _ = serve(in_turn())
    exported = {"OPENAI_API_KEY": "listed", "GROQ_API_KEY": "unlisted", "CLOUD": "unlisted", "STYLE": "in-command"}
    study.environment |= server.environment | exported | {"HTTPS_PROXY": "http://me:unlisted@127.0.0.1:1"}
    (study.folder / ".env").write_text("LAB_KEY=listed\nMISTRAL_API_KEY=unlisted\nOTHER=unlisted\n")
    study.outsider("game.finish()")
    outsider = OUTSIDER.replace('command = "', 'command = "env > seen; echo $STYLE > style; ')
    rival = '[[players]]\nname = "model"\nprovider = "anthropic"\n'
    plan = f'games = 1\ntime_limit_s = 5\n{rival}{outsider}variables = ["OPENAI_API_KEY", "LAB_KEY"]\n'
    study.plan(plan).run(*COMMAND)
    seen = environment_of(study.folder / "seen")
    assert (seen["OPENAI_API_KEY"], seen["LAB_KEY"], seen["HOME"]) == ("listed", "listed", str(study.folder))
    assert "unlisted" not in str(seen) and KEY not in str(seen) and server.requests
    assert (study.folder / "style").read_text() == "in-command\n"

    for name, cause in [("LAB_KYE", "is set neither in"), (KEY, "lists names without values")]:
        said = study.plan(plan.replace("LAB_KEY", name)).run(*COMMAND, code=1)
        assert "plan.toml, line 10: " in said and cause in said and KEY not in said


def test_make_play_asks_a_model_only_if_that_is_asked_for(serve, tmp_path):
    """In a copy of the checkout, whose build is the one under test."""
    for folder in ("app", "bin", "target"):
        (tmp_path / folder).mkdir()
    for part in ("Makefile", "scripts"):
        (tmp_path / part).symlink_to(ROOT / part)
    (tmp_path / "target/debug").symlink_to(program("zk-agent").parent)
    wrapper(tmp_path / "bin/cargo", "exit 0")
    server, agent = serve(in_turn(), "anthropic")
    environment = agent.environment | {"PATH": f"{tmp_path}/bin:{agent.environment['PATH']}", "PROVIDER": ""}

    def make_play(flags=""):
        command = ["make", "play", f"ARGS={SHORT} --clock=lockstep {flags}"]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True, timeout=300)

    assert "so it is scripted" in make_play() and not server.trials and not server.requests
    assert "claude" in make_play("--provider=anthropic") and len(server.trials) == 1
    (tmp_path / "app/.env").write_text(f"ANTHROPIC_API_KEY={KEY}")
    assert "so it is anthropic" in make_play() and len(server.trials) == 2


def variables_of(process):
    return Path(f"/proc/{process}/environ").read_text()


def test_a_folder_that_is_opened_runs_none_of_its_programs(manager, game, tmp_path):
    game.call("game_stop", save=True)
    manager.close()
    folder, mark = manager.write_dir, tmp_path / "ran"
    (folder / "downloads/engine/linux64/2099.01.01").mkdir(parents=True)
    wrapper(folder / "downloads/engine/linux64/2099.01.01/spring-headless", f'touch {mark}; exec {ENGINE} "$@"')
    with opened(folder) as board:
        board.post("unfog", game="g1")
        board.post("go-on", game="g1", player={"type": "client"})
        board.post("start", settings={}, player={"type": "client"})
        until(lambda: [game["status"] for game in board.state()["games"]] == ["running"] * 2, "both games")
        loaded = [Path(f"/proc/{engine}/maps").read_text() for engine in children_of(board.process)]
    assert len(loaded) == 2 and all("libSkirmishAI" in maps and f"{folder}/content" not in maps for maps in loaded)
    assert not mark.exists()


def test_an_agent_that_the_dashboard_starts_gets_only_its_own_key(serve, tmp_path):
    server, _ = serve(play)
    (tmp_path / "matches").mkdir()
    with opened(tmp_path, environment=server.environment | {"GROQ_API_KEY": "other", "ZK_PASSWORD": "other"}) as board:
        board.post("start", settings={}, player={"type": "agent", "provider": "haiku"})
        inherited = [variables_of(child) for child in children_of(board.process)]
    assert sum(KEY in variables for variables in inherited) == 1 and "=other" not in "".join(inherited)


def test_a_manager_that_python_starts_gets_no_key(python_user, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    before = set(children_of(os.getpid()))
    with zero_k.Manager(scratch=True):
        [manager] = set(children_of(os.getpid())) - before
        assert "GAME_MANAGER_BIN" in variables_of(manager) and KEY not in variables_of(manager)
