"""A hundred games through one manager, with scripts, rewinds, dropped clients and killed engines among them."""

import os
import signal
import tempfile
from pathlib import Path

from harness import OPENING, Game, Manager, until

from .common import Row, stop
from .manager_cost import megabytes

GAMES = 100
# The manager keeps its last 16 finished games readable, so it has filled up well before this one.
SETTLED = 30
BUDGET_MB = 10


def one_game(manager, number):
    client = manager.connect().initialize(f"player-{number}")
    game = Game.start(client, opponent="Sparring Normal", options={"army": 10}, time_limit_s=90)
    game.text("game_script", name="kite")
    game.order(*OPENING)
    game.wait(65)
    if number % 10 == 3:
        game = Game(client, game.call("game_rewind"))
    if number % 10 == 5:
        os.kill(manager.engines()[0], signal.SIGKILL)
    stop(game) if number % 10 == 7 else game.finish()
    client.close()
    until(lambda: not manager.engines(), "the engines to go")


def holdings(manager):
    process = Path(f"/proc/{manager.process.pid}")
    files = [path for path in manager.write_dir.rglob("*") if path.is_file()]
    return {
        "memory, MB": megabytes(manager, "VmRSS"),
        "descriptors": len(list((process / "fd").iterdir())),
        "threads": sum("tokio" not in name.read_text() for name in process.glob("task/*/comm")),
        "files in the write-dir": len(files),
        "write-dir, MB": sum(path.stat().st_size for path in files) / 1e6,
    }


def soak(_):
    flags = ["--autosave-s=60", f"--matches-budget-mb={BUDGET_MB}", "--dashboard=0"]
    with tempfile.TemporaryDirectory() as folder, Manager(folder, *flags) as manager:
        for number in range(1, GAMES + 1):
            one_game(manager, number)
            if number == SETTLED:
                early = holdings(manager)
        for what, late in holdings(manager).items():
            yield Row(
                f"After game {GAMES}, against game {SETTLED}: {what}",
                f"{late:.0f}",
                f"{early[what]:.0f}",
                late / early[what],
                1.1,
            )
        left = len(manager.engines())
        yield Row("Engines left", str(left), "", left, 0)
