"""Games an hour, against bare engines that simulate the same games from their replays."""

import json
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor

from harness.agent import Agent
from harness.engine import winners_of_replay

from .common import compare, timed

ROUNDS = 6
PLAN = """games = {games}
parallel = {parallel}
opponents = ["Sparring Normal"]
[[players]]
name = "base"
provider = "scripted"
"""


def one_round(folder, number, parallel):
    """Games an hour: the arena's, bare engines', and those of engines that have only our preload."""
    out, count = folder / f"study-{parallel}", 2 * parallel
    (folder / "plan.toml").write_text(PLAN.format(games=count * number, parallel=parallel))
    seconds = [timed(lambda: Agent(folder).run("arena", "plan.toml", "--out", out))[1]]
    games = json.loads((out / "results.json").read_text())["games"][-count:]
    replays = [next((out / game["record"]).parent.glob("engine/demos/*")) for game in games]
    [content] = (out / "work/content").iterdir()
    for environment in ({}, {"LD_PRELOAD": str(content / "preload.so")}):

        def simulate(replay, environment=environment):
            return winners_of_replay(replay, tempfile.mkdtemp(dir=folder), [content], environment, False)

        with ThreadPoolExecutor(parallel) as pool:
            seconds.append(timed(lambda pool=pool, simulate=simulate: list(pool.map(simulate, replays)))[1])
    return [count * 3600 / taken for taken in seconds]


def throughput(manager):
    for parallel in sorted({1, min(os.cpu_count(), 6)}):
        rounds = [one_round(manager.write_dir, number, parallel) for number in range(1, ROUNDS + 1)]
        yield compare(f"Arena games an hour, {parallel} at a time", [rates[:2] for rates in rounds], "", least=0.9)
        yield compare("The same, against engines with our preload", [rates[::2] for rates in rounds], "", least=0.9)
