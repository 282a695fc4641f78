#!/usr/bin/env python3
"""Checks the product on the real engine, tier by tier: 1 launch, 2 bridge boot, 3 command round trip, 4 whole game."""

import argparse
import gzip
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from harness import OPENING, ROOT, Game, Manager, distance, program, until


class Tiers:
    def __init__(self, manager, options):
        self.manager, self.options = manager, options

    def launch(self):
        client = self.manager.stdio.initialize()
        tools = [tool["name"] for tool in client.request("tools/list")["tools"]]
        assert "lobby_start_game" in tools, tools
        self.starting = client.begin_tool("lobby_start_game", game=self.options.game, opponent="NullAI", format="json")
        return f"{len(tools)} tools, engine process {until(self.manager.engines, 'an engine')[0]}"

    def bridge_boot(self):
        self.manager.stdio.finish_tool(self.starting)
        self.game = game = Game.join(self.manager.stdio, None)
        assert game.seen["status"] == "running", game.seen["result"]
        assert game.unit("commander")["name"] == "dyntrainer_strike_base", game.seen["units"]
        nearest = min(distance(spot, game.unit("commander")) for spot in game.seen["metal_spots"])
        assert abs(nearest - 75) < 20, f"the commander starts {nearest} from a metal spot"
        return game.text("game_observe")

    def command_round_trip(self):
        game, commander = self.game, self.game.unit("commander")
        goal = {"x": commander["x"], "z": commander["z"] + 120}
        game.order({"type": "move", "unit_id": commander["id"], **goal})
        game.play_until(lambda: distance(game.unit("commander"), goal) < 40, within_s=15)
        return f"the commander reached {goal} at frame {game.seen['frame']}"

    def whole_game(self):
        self.game.order(*OPENING)
        assert self.game.finish()["outcome"] == "win", self.game.seen["result"]
        assert gzip.decompress(Path(self.game.seen["replay"]).read_bytes()).startswith(b"spring demofile")
        return self.game.text("game_observe")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tier", type=int, choices=range(1, 5), default=4, help="run up to this tier")
    parser.add_argument("-v", "--verbose", action="store_true", help="show what each tier saw")
    parser.add_argument("--fresh", action="store_true", help="empty the test's write-dir first")
    parser.add_argument("--game", default="Practice")
    parser.add_argument("--engine")
    parser.add_argument("--spring-home")
    options = parser.parse_args()
    if "BIN_DIR" not in os.environ:
        subprocess.run(["cargo", "build", "--quiet"], cwd=ROOT, check=True)
    write_dir = program("integration-test")
    if options.fresh:
        shutil.rmtree(write_dir, ignore_errors=True)
    given = {"--engine": options.engine, "--spring-home": options.spring_home}
    with Manager(write_dir, *(f"{flag}={path}" for flag, path in given.items() if path), transports=()) as manager:
        tiers = Tiers(manager, options)
        steps = [tiers.launch, tiers.bridge_boot, tiers.command_round_trip, tiers.whole_game]
        for number, step in enumerate(steps[: options.tier], 1):
            name, began = step.__name__.replace("_", " "), time.monotonic()
            try:
                saw = step()
            except Exception as error:
                print(f"Tier {number}, {name}: FAILED: {error}\nLogs are in {write_dir}\n{number - 1} passed, 1 failed")
                return 1
            print(f"Tier {number}, {name}: ok in {time.monotonic() - began:.1f} s")
            if options.verbose:
                print(saw)
        manager.close()
    print(f"{options.tier} passed, 0 failed")
    return 0


if __name__ == "__main__":
    sys.exit(main())
