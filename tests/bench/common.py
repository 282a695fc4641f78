import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness.engine import BareEngine


@dataclass
class Row:
    measure: str
    ours: str
    baseline: str
    result: float
    most: float | None = None
    least: float | None = None

    def __str__(self):
        met = self.result <= self.most if self.least is None else self.result >= self.least
        target = f"at most {self.most}" if self.least is None else f"at least {self.least}"
        cells = [self.measure, self.ours, self.baseline, f"{round(self.result, 2):g}", target, "yes" if met else "NO"]
        return f"| {' | '.join(cells)} |"


def stop(game):
    game.call("game_stop")
    game.finish()


def without_bridge(manager, game):
    """The engine on this game's own start script, with NullAI in our seat."""
    like = Path(game.seen["record"]).with_name("engine")
    script = re.sub(r"AutohostPort=\d+", "AutohostPort={port}", (like / "script.txt").read_text())
    script = script.replace("AgentBridge", "NullAI").replace("Version=1;", "")
    content = (manager.write_dir / "content").iterdir()
    return BareEngine(tempfile.mkdtemp(dir=manager.write_dir), like, script, list(content))


def march(game, legs):
    """Keeps the army walking about its own half, as a squad with a new goal every 15 game seconds."""
    game.order({"type": "squad", "name": "alpha", "units": "cloakraid"})
    for leg in range(legs):
        game.order({"type": "squad", "name": "alpha", "task": "move", "at": ["A5", "E1"][leg % 2]})
        while "wall time" in game.text("game_wait", seconds=15, until=[]):
            pass


def frame_of(game):
    return next(listed["frame"] for listed in game.client.json("game_list")["games"] if listed["game"] == game.id)
