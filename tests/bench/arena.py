"""Games an hour, against bare engines that simulate the same games from their replays."""

import json
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

from harness.agent import Agent
from harness.engine import winners_of_replay

from .common import Row

PLAN = """games = 6
parallel = {parallel}
opponents = ["Sparring Normal"]
[[players]]
name = "base"
provider = "scripted"
"""


def throughput(manager):
    folder = manager.write_dir
    for parallel in sorted({1, min(os.cpu_count(), 6)}):
        out = folder / f"study-{parallel}"
        (folder / "plan.toml").write_text(PLAN.format(parallel=parallel))
        began = time.monotonic()
        Agent(folder).run("arena", "plan.toml", "--out", out)
        ours = time.monotonic() - began
        games = json.loads((out / "results.json").read_text())["games"]
        replays = [next((out / game["record"]).parent.glob("engine/demos/*")) for game in games]
        content = list((out / "work/content").iterdir())

        began = time.monotonic()
        with ThreadPoolExecutor(parallel) as pool:
            list(
                pool.map(
                    lambda replay, data=content: winners_of_replay(replay, tempfile.mkdtemp(dir=folder), data), replays
                )
            )
        bare = time.monotonic() - began
        rates = [f"{len(games) * 3600 / seconds:.0f}" for seconds in (ours, bare)]
        yield Row(f"Arena games an hour, {parallel} at a time", *rates, bare / ours, least=0.6)
