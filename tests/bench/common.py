import math
import re
import statistics
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from harness.engine import BareEngine

# Student's t for 95%, by the least degrees of freedom that each holds for.
STUDENT = {
    1: 12.71,
    2: 4.3,
    3: 3.18,
    4: 2.78,
    5: 2.57,
    6: 2.45,
    7: 2.36,
    9: 2.26,
    11: 2.2,
    15: 2.13,
    19: 2.09,
    29: 2.05,
}


@dataclass
class Row:
    measure: str
    ours: str
    baseline: str
    result: float
    most: float | None = None
    least: float | None = None
    interval: tuple[float, float] | None = None

    def __str__(self):
        def meets(value):
            return value <= self.most if self.least is None else value >= self.least

        ends = [meets(end) for end in self.interval or [self.result]]
        verdict = "yes" if all(ends) else "within noise" if any(ends) else "NO"
        target = f"at most {self.most}" if self.least is None else f"at least {self.least}"
        result = f"{round(self.result, 2):g}" + (" ({:.2f} to {:.2f})".format(*self.interval) if self.interval else "")
        return f"| {' | '.join([self.measure, self.ours, self.baseline, result, target, verdict])} |"


def compare(measure, rounds, unit, **target):
    """Each round is our figure and the baseline's. The result is the geometric mean of their ratios."""
    logs = [math.log(ours / baseline) for ours, baseline in rounds]
    t = min(value for freedom, value in STUDENT.items() if freedom < len(logs))
    mean, margin = statistics.mean(logs), t * statistics.stdev(logs) / len(logs) ** 0.5
    medians = (f"{float(f'{statistics.median(side):.3g}'):,g} {unit}".strip() for side in zip(*rounds, strict=True))
    return Row(measure, *medians, math.exp(mean), **target, interval=(math.exp(mean - margin), math.exp(mean + margin)))


def in_turn(rounds, ours, baseline):
    """Each goes first in every other round, so that a drift in the machine's speed favours neither."""
    return [(ours(), baseline()) if number % 2 else (baseline(), ours())[::-1] for number in range(rounds)]


def timed(work):
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def stop(game):
    game.call("game_stop")
    game.finish()


def without_bridge(manager, game, preloaded=False):
    """The engine on this game's own start script, with NullAI in our seat."""
    like = Path(game.seen["record"]).with_name("engine")
    script = re.sub(r"AutohostPort=\d+", "AutohostPort={port}", (like / "script.txt").read_text())
    script = script.replace("AgentBridge", "NullAI").replace("Version=1;", "")
    # The same start makes the same game, and NullAI would choose none.
    place = "StartPosX={x:.0f};StartPosZ={z:.0f};".format(**game.seen["base"])
    script = re.sub(r"(\[TEAM0\]\s*\{)", rf"\1{place}", script.replace("StartPosType=2", "StartPosType=3"))
    content = (manager.write_dir / "content").iterdir()
    environment = {"LD_PRELOAD": str(like / "preload.so")} if preloaded else {}
    return BareEngine(tempfile.mkdtemp(dir=manager.write_dir), like, script, list(content), environment)


def march(game, legs):
    """Keeps the army walking about its own half, as a squad with a new goal every 15 game seconds."""
    game.order({"type": "squad", "name": "alpha", "units": "cloakraid"})
    for leg in range(legs):
        game.order({"type": "squad", "name": "alpha", "task": "move", "at": ["A5", "E1"][leg % 2]})
        while "wall time" in game.text("game_wait", seconds=15, until=[]):
            pass


def frame_of(game):
    return next(listed["frame"] for listed in game.client.json("game_list")["games"] if listed["game"] == game.id)
