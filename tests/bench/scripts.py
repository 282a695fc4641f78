"""What the script `kite` gains in a fight, and what it costs before and after its port."""

import re
import subprocess
from statistics import mean

from harness import Game, program
from harness.fight import fight

from .common import Row

TRIALS = 10


def kite(manager):
    def start(**arguments):
        return Game.start(manager.stdio, **arguments)

    plain, kited = ([fight(start, script) for _ in range(TRIALS)] for script in (None, "kite"))
    ours, baseline = ([share * 100 for share, _ in trials] for trials in (kited, plain))
    cells = [f"{mean(shares):.0f}% ({min(shares):.0f} to {max(shares):.0f})" for shares in (ours, baseline)]
    yield Row(
        "The enemy's share of the losses, with `kite` against without", *cells, mean(ours) / mean(baseline), least=1.2
    )

    command = [program("game-manager"), "check-port", "kite", *(record for _, record in plain + kited)]
    script, native = map(float, re.findall(r"([\d.]+) µs", subprocess.check_output(command, text=True)))
    yield Row(
        "A tick of `kite` in those fights, native against Luau", f"{native} µs", f"{script} µs", native / script, 0.5
    )
