"""Studies, on this machine and through a real Slurm."""

import json
import math
import os
import shutil
import signal
import subprocess
import tempfile

import pytest

from harness import ROOT, until
from harness.engine import ENGINE, is_alive
from harness.manager import wrapper
from harness.study import COMMAND, OUTSIDER
from stand_in import KEY, StandIn, play

SMALLEST = """\
games = 2            # per pairing and map
parallel = 2
game = "Practice"
maps = ["Practice Duel"]
opponents = ["NullAI"]
time_limit_s = 60
[[players]]
name = "base"
provider = "scripted"
"""


def engines_in(folder):
    def is_there(pid):
        try:
            return os.readlink(f"/proc/{pid}/cwd").startswith(f"{folder}/work") and is_alive(pid)
        except OSError:
            return False

    return [int(pid) for pid in os.listdir("/proc") if pid.isdigit() and is_there(pid)]


def test_forty_games_killed_halfway_give_exactly_forty_results(study, open_page):
    study.plan(SMALLEST.replace("games = 2 ", "games = 40").replace("= 60", "= 5").replace('"base"', '"=<b>base"'))
    running = study.start(*COMMAND)
    until(lambda: len(study.results()) >= 10, "a quarter of the games")
    until(lambda: len(study.results()) >= 20, "half of the games")
    running.kill()
    running.wait()
    until(lambda: not engines_in(study.out), "the engines to end")
    before = {path: path.read_bytes() for path in study.results()}
    assert f"Playing {40 - len(before)} of 40 games" in study.run(*COMMAND)
    rows = study.rows()
    assert len(rows) == len({row["id"] for row in rows}) == 40 and all(
        path.read_bytes() == kept for path, kept in before.items()
    )
    assert [row["start_box"] for row in rows] == ["0", "1"] * 20 and {row["player"] for row in rows} == {"'=<b>base"}
    assert rows[0]["engine"] and rows[0]["outcome"] == "draw" and "Playing" not in study.run(*COMMAND)
    page = open_page((study.out / "report.html").as_uri())
    assert "40 of 40 games" in page.inner_text("body") and "=<b>base" in page.inner_text("table")
    assert (study.out / page.get_attribute("a", "href")).is_file()


def test_two_scripted_players_finish_a_game_and_teams_play_too(study):
    players = SMALLEST[SMALLEST.index("[[players]]") :]
    study.plan(f'games = 1\ngame = "Practice"\ntime_limit_s = 3600\n{players}{players.replace("base", "other")}')
    assert "within noise" in study.run(*COMMAND)
    [row] = study.rows()
    assert row["outcome"] in ("win", "loss") and row["delegated"] == row["opponent_delegated"] == "all"
    [replay] = study.out.glob("work/matches/*/engine/demos/*")
    assert replay.stat().st_size and not row["faults"]
    study.plan(f"games = 1\nteam_size = 2\ntime_limit_s = 90\n{players}{players.replace('base', 'other')}").run(
        *COMMAND
    )
    [game] = study.tally()["games"]
    assert all(side["income"][-1] > 15 for side in game["sides"]) and study.tally()["rated_games"] == 1


def test_a_replay_that_is_lost_is_named_in_the_report(study):
    wrapper(study.folder / "spring-headless", f'{ENGINE} "$@"; rm -f demos/*')
    plan = 'engine = "spring-headless"\n' + SMALLEST.replace("games = 2", "games = 1").replace("= 60", "= 1")
    assert "1 game(s) had faults" in study.plan(plan).run(*COMMAND)
    assert study.rows()[0]["outcome"] == "draw" and "left no replay" in (study.out / "report.html").read_text()


def test_a_model_meets_an_outside_client_and_a_void_game_is_retried(study):
    once = 'import os, sys\nif not os.path.exists("tried"):\n    os.mkdir("tried")\n    sys.exit(3)'
    study.outsider('game.order(*OPENING)\ngame.wait(40)\ngame.order({"type": "resign"})', before=once)
    server = StandIn("anthropic", play)
    study.environment |= server.environment
    model = '[[players]]\nname = "model"\nprovider = "Anthropic"\nprompt = "Favour raiders."\n'
    study.plan(f'games = 1\nclock = "charged"\nmax_tokens = 500000\n{model}{OUTSIDER}').run(*COMMAND)
    server.shutdown()
    tally = study.tally()
    assert "before it had begun to play" in tally["void_attempts"][0]["reason"] and tally["rated_games"] == 1
    assert (tally["pairings"][0]["wins"], tally["games"][0]["conditions"]["clock"]) == (1, "charged")
    assert tally["players"][0]["tokens_per_game"] > 1000 and "Favour raiders." in json.dumps(
        server.requests[0].body["system"]
    )
    assert not server.violations and not any(
        KEY.encode() in path.read_bytes() for path in study.out.rglob("*") if path.is_file()
    )


def worked_ratings(games, names):
    """One rating at a time by bisection, until none moves: nothing in common with the arena's Newton steps."""
    ratings = dict.fromkeys(names, 1500.0)

    def surplus(name, rating):
        mine = [(b, score) for a, b, score in games if a == name] + [
            (a, 1 - score) for a, b, score in games if b == name
        ]
        points = sum(score - 1 / (1 + 10 ** ((ratings[other] - rating) / 400)) for other, score in mine)
        return points * math.log(10) / 400 - (rating - 1500) / 400**2

    for name in names * 300:
        low, high = 0.0, 3000.0
        while high - low > 1e-6:
            middle = (low + high) / 2
            low, high = (middle, high) if surplus(name, middle) > 0 else (low, middle)
        ratings[name] = low
    return ratings


def test_ratings_accumulate_across_runs_and_match_a_worked_example(study):
    study.plan(SMALLEST.replace("games = 2", "games = 1").replace("= 60", "= 1")).run(*COMMAND)
    sample = json.loads(study.results()[0].read_text())
    earlier = [("base", "Hard", "loss")] * 9 + [("base", "Hard", "win")] * 3 + [("ace", "Hard", "win")] * 20
    earlier += [("ace", "NullAI", "draw"), ("base", "NullAI", "win"), ("ace", "Hard", "void")]
    for number, (player, ai, outcome) in enumerate(earlier):
        game = sample | {"id": str(number), "outcome": outcome, "opponent": {"ai": {"name": ai, "handicap": 0}}}
        (study.folder / f"earlier/games/{number}").mkdir(parents=True)
        game["player"] = sample["player"] | {"name": player}
        (study.folder / f"earlier/games/{number}/result.json").write_text(json.dumps(game))
    study.plan('include = ["earlier"]\n' + (study.folder / "plan.toml").read_text())
    assert "above base: beyond noise" in study.run(*COMMAND)
    points = {"win": 1, "draw": 0.5, "loss": 0}
    games = [(a, b, points[outcome]) for a, b, outcome in [*earlier[:-1], ("base", "NullAI", "draw")]]
    expected = worked_ratings(games, ["base", "ace", "Hard", "NullAI"])
    assert {rated["name"]: rated["rating"] for rated in study.tally()["ratings"]} == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("games = 2 ", "gmes = 2 ", 1, "unknown field `gmes`"),
        ("parallel = 2", 'parallel = "2"', 2, "expected u32"),
        ('"Practice"', '"Practise"', 3, "nearest: Practice"),
        ('"Practice Duel"', '\n"Hills",\n"Dule"', 5, "nearest: Practice Hills"),
        ('"NullAI"', '"Sparring Hard +x"', 5, "handicap"),
        ("time_limit_s = 60", "time_limit_s = 0", 6, "must be 1 to"),
        ("time_limit_s = 60", 'clock = "slow"', 6, "lockstep, charged, realtime"),
        ("time_limit_s = 60", "rules = { standing_orders = false }", 9, "needs standing orders"),
        ('"scripted"', '"anthropic"', 9, "ANTHROPIC_API_KEY"),
    ],
)
def test_a_mistake_is_named_with_its_line_before_any_game(study, old, new, line, cause):
    said = study.plan(SMALLEST.replace(old, new)).run(*COMMAND, code=1)
    assert f"plan.toml, line {line}: " in said and cause in said and not (study.out / "work/matches").exists()


def test_a_flag_names_the_install_unless_the_plan_does(study):
    flags = (*COMMAND, "--report-only", "--spring-home", "nowhere")
    assert "nowhere" in study.plan(SMALLEST).run(*flags, code=1)
    assert "0 of 2 games" in study.plan('spring_home = "."\n' + SMALLEST).run(*flags)


def test_the_ladder_is_a_preset(study):
    assert "0 of 14 games" in study.plan(SMALLEST.replace('"NullAI"', '"Ladder"')).run(*COMMAND, "--report-only")


@pytest.fixture
def slurm():
    """Its sockets need a short path."""
    folder = tempfile.mkdtemp(prefix="slurm")
    environment = {"SLURM_CONF": f"{folder}/slurm.conf"}
    with open(f"{folder}/log", "w") as log:
        cluster = subprocess.Popen([ROOT / "tests/slurm.sh", folder], stdout=log, stderr=log)

    def run(*command):
        return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True).stdout.split()

    run.environment = environment
    try:
        until(
            lambda: os.path.exists(f"{folder}/slurmd.pid") and run("sinfo", "-h", "-o", "%T") == ["idle"],
            f"Slurm; see {folder}/log",
        )
        yield run
    finally:
        cluster.terminate()
        cluster.wait()
    shutil.rmtree(folder)


def test_slurm_completes_a_study_with_one_task_killed_and_cancels_on_ctrl_c_alone(study, slurm):
    study.environment |= slurm.environment | {"ANTHROPIC_API_KEY": KEY}
    study.plan(SMALLEST.replace("games = 2", "games = 4").replace("= 60", "= 300"))
    running = study.start(*COMMAND, "--executor", "slurm")
    until(lambda: engines_in(study.out), "a game")
    [task, *_] = slurm("squeue", "-h", "-r", "-t", "RUNNING", "-o", "%i")
    assert slurm("squeue", "-h", "-j", task, "-o", "%m") == ["1000M"]
    slurm("scancel", task)
    said = study.finish(running)
    assert said.count("Submitted job") == 2 and [row["outcome"] != "void" for row in study.rows()] == [True] * 4
    assert not any(KEY in path.read_text() for path in (study.out / "slurm").iterdir())

    running = study.plan(SMALLEST.replace("games = 2", "games = 50")).start(*COMMAND, "--executor", "slurm")
    until(lambda: engines_in(study.out), "a game")
    running.send_signal(signal.SIGHUP)
    assert "the terminal was closed" in study.finish(running, code=130)
    assert "PENDING" in slurm("squeue", "-h", "-o", "%T")
    running = study.start(*COMMAND, "--executor", "slurm")
    assert any("Following job" in line for line in running.stdout)
    running.send_signal(signal.SIGINT)
    study.finish(running, code=130)
    until(lambda: not slurm("squeue", "-h") and not engines_in(study.out), "the cancellation")
