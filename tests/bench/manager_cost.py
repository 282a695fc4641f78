"""The manager's own CPU and memory."""

import re
from pathlib import Path

from harness import Game
from harness.engine import cpu_seconds

from .common import Row, frame_of, march, stop

TICK_FRAMES = 6


def megabytes(manager, field):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{manager.process.pid}/status").read_text())[1]) / 1024


def scaling(manager):
    costs = []
    for units in (100, 1000):
        game = Game.start(manager.stdio, options={"army": units})
        spent, first = cpu_seconds(manager.process.pid), frame_of(game)
        march(game, 6)
        costs.append((cpu_seconds(manager.process.pid) - spent) * 1000 * TICK_FRAMES / (frame_of(game) - first))
        stop(game)
    small, large = costs
    yield Row("Manager CPU a tick, 1000 units against 100", f"{large:.2f} ms", f"{small:.2f} ms", large / small, 12)
    peak = megabytes(manager, "VmHWM")
    yield Row("Manager's peak memory at 1000 units, MB", f"{peak:.0f}", "", round(peak), 100)


def hour(manager):
    game = Game.start(manager.stdio, options={"army": 100})
    march(game, 80)
    early = megabytes(manager, "VmRSS")
    march(game, 160)
    late = megabytes(manager, "VmRSS")
    yield Row(
        "Manager's memory at minute 60, against minute 20", f"{late:.1f} MB", f"{early:.1f} MB", late / early, 1.1
    )
