"""Set pieces on a copy of Practice Coast: in the practice game, or in the Zero-K install that STAGE_HOME names."""

import os
import shutil
from pathlib import Path

from .game import Game
from .manager import ROOT, Manager

INSTALL = os.environ.get("STAGE_HOME")
MAP = "Practice Stage"
RULES = ROOT / "game-manager/src/commands/doctor/stage.lua"


def ours(name, x, z, count=1, second=0):
    return f"[{second} 0 {name} {count} {x} {z}]"


def theirs(name, x, z, count=1, second=0, to=()):
    return f"[{second} 1 {name} {count} {x} {z} {' '.join(map(str, to))}]"


def home_with_stage(folder, rules=RULES):
    """A Spring home with the stage as its one map, and with links to the rest of the install."""
    with Manager(folder / "w") as manager:
        manager.stdio.initialize().text("game_list")
    [coast] = (folder / "w/content").glob("*/maps/practice_coast.sdd")
    home = folder / "home"
    stage = shutil.copytree(coast, home / "maps/stage.sdd")
    (stage / "mapinfo.lua").write_text((stage / "mapinfo.lua").read_text().replace("Practice Coast", MAP))
    (stage / "LuaGaia").mkdir()
    shutil.copy(rules, stage / "LuaGaia/main.lua")
    (stage / "LuaGaia/draw.lua").write_text("-- The engine wants this file too.\n")
    for entry in Path(INSTALL).iterdir() if INSTALL else []:
        if entry.name not in ("maps", "cache"):
            (home / entry.name).symlink_to(entry)
    return home


def start(client, *groups, haste=None, **arguments):
    options = {"stage": "".join(groups)} | ({"stage_haste": haste} if haste else {})
    game = Game.start(client, game="Zero-K" if INSTALL else "Practice", map=MAP, options=options, **arguments)
    game.wait(2)
    return game
