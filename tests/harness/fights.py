"""Random fights between mixed armies, staged on a flat map and played by the engine."""

import math
import random
import re
import struct
from pathlib import Path

from . import stage
from .game import Game

RULES = Path(__file__).with_suffix(".lua")
SQUARES = 1024
FIELDS = [((column + 0.5) * SQUARES * 4, (row + 0.5) * SQUARES * 8 / 3) for column in range(2) for row in range(3)]
LINE = {"raider", "scout", "skirmisher", "riot", "assault", "artillery", "disabler"}
MOST_UNITS = 60


def flat_map(tile_file, metal=0):
    cells = (SQUARES // 2) ** 2
    tiles = struct.pack("<3i", 1, 1, 1) + tile_file.encode() + b"\0" + bytes(4 * (SQUARES // 4) ** 2)
    sections = [b"\0\x20" * (SQUARES + 1) ** 2, bytes(cells), tiles, bytes(699_048), bytes([metal]) * cells, bytes(8)]
    offsets = [80 + sum(map(len, sections[:index])) for index in range(6)]
    header = struct.pack("<16s7i2f7i", b"spring map file", 1, 0, SQUARES, SQUARES, 8, 8, 32, 0, 512, *offsets, 0)
    return header + b"".join(sections)


def home(folder, fights):
    """A Spring home whose one map plays these fights."""
    made = stage.home_with_stage(folder, RULES)
    archive = made / "maps/stage.sdd"
    (archive / "maps/practice_coast.smf").write_bytes(flat_map("practice_coast.smt"))
    info = archive / "mapinfo.lua"
    info.write_text(info.read_text().replace("maphardness = 200", "notdeformable = true"))
    sides = ([" ".join(f"{name}:{count}" for name, count in army.items()) for army in armies(it)] for it in fights)
    (archive / "LuaGaia/fights.txt").write_text("".join(" | ".join(both) + "\n" for both in sides))
    return made


def armies(fight):
    return fight["ours"], fight["theirs"]


def listed(army):
    return [{"name": name, "count": count} for name, count in army.items()]


def worth(army, catalogue):
    return sum(catalogue[name]["cost"] * count for name, count in army.items())


def catalogue_of(game):
    return {unit["name"]: unit for unit in game.call("game_catalog", name="all")["units"]}


def drawn(catalogue, seed, count):
    """Each army is two to four kinds, mostly of one factory. Some have gunships, anti-air, shields or turrets."""
    dice = random.Random(seed)

    def fights_on_land(unit):
        is_shield = unit["role"] == "support" and any(trait.startswith("shield") for trait in unit["traits"])
        is_armed = unit["role"] in LINE and any(weapon["hits_ground"] for weapon in unit["weapons"])
        return (is_armed or is_shield) and unit["movement"] not in ("ship", "submarine", "plane")

    made = ([catalogue[name] for name in unit["builds"]] for unit in catalogue.values() if unit["role"] == "factory")
    rosters = {tuple(unit["name"] for unit in units if fights_on_land(unit)) for units in made}
    rosters = sorted(roster for roster in rosters if roster)
    usable = [unit for unit in catalogue.values() if not any("grid" in trait for trait in unit["traits"])]
    turrets = sorted(it["name"] for it in usable if it["role"] == "turret" and "hits only in water" not in it["traits"])
    flak = sorted(it["name"] for it in usable if it["role"] == "anti_air" and it["movement"] in ("bot", "vehicle"))

    def army(metal, extra):
        [roster] = dice.choices(rosters, [len(roster) for roster in rosters])
        names = dice.sample(roster, min(len(roster), dice.randint(2, 3))) + ([dice.choice(extra)] if extra else [])
        shares = {name: dice.uniform(0.3, 1) for name in names}
        counts = {
            name: round(metal * share / sum(shares.values()) / catalogue[name]["cost"])
            for name, share in shares.items()
        }
        return {name: count for name, count in counts.items() if count}

    fights = []
    while len(fights) < count:
        metal = math.exp(dice.uniform(math.log(1000), math.log(6000)))
        ours = army(metal, dice.choice(rosters) if dice.random() < 0.3 else None)
        flies = any(catalogue[name]["movement"] == "gunship" for name in ours)
        extra = (
            flak if flies else turrets if dice.random() < 0.2 else dice.choice(rosters) if dice.random() < 0.3 else None
        )
        theirs = army(metal * 1.5 ** dice.uniform(-1, 1), extra)
        is_mixed = all(len(side) >= 2 and sum(side.values()) <= MOST_UNITS for side in (ours, theirs))
        if is_mixed and 1 / 1.5 <= worth(ours, catalogue) / worth(theirs, catalogue) <= 1.5:
            fights.append({"ours": ours, "theirs": theirs})
    return fights


def start(client, game, **arguments):
    return Game.start(client, game=game, map=stage.MAP, time_limit_s=36_000, **arguments)


def play(game, is_led=False):
    """Until the last fight is over. Led, each of our armies is a squad that attacks its field."""
    while game.seen["status"] != "over":
        game.seen = game.call("game_wait", seconds=1 if is_led else 300, until=[], brief=not is_led)
        loose = [unit for unit in game.seen["units"] if not unit.get("squad") and unit["role"] != "commander"]
        for number, (x, z) in enumerate(FIELDS if game.seen["status"] != "over" else []):
            if units := [unit["id"] for unit in loose if math.dist((x, z), (unit["x"], unit["z"])) < 1300]:
                squad = {"type": "squad", "name": f"field{number}"}
                # A new task makes it forget the last fight.
                attack = {"units": units, "task": "attack", "x": x + 550, "z": z, "radius": 1500}
                game.receipts(squad | {"task": "gather"}, squad | attack)


def results(game, fights):
    """The fights, each with the metal that was left on both sides and its seconds from the first hit."""
    log = Path(game.seen["record"]).with_name("engine").joinpath("infolog.txt").read_text(errors="replace")
    ends = {
        int(number): [int(part) for part in rest] for number, *rest in re.findall(r"FIGHT (\d+) (\d+) (\d+) (\d+)", log)
    }
    return [fight | {"left": ends[number][:2], "seconds": ends[number][2]} for number, fight in enumerate(fights, 1)]


def played(client, game, fights, is_led=False, tuning=None):
    """On a manager whose home has these fights."""
    options = {"fights_led": 1} if is_led else {}
    started = start(client, game, options=options, setup={"tuning": [tuning or {}]})
    play(started, is_led)
    return results(started, fights)
