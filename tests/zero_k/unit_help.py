"""The catalog's range and dps against those in Zero-K's own unit help. With `-s`, it prints each unit that differs."""

import re
from pathlib import Path

from harness import stage

TOLERANCE = 0.1


def harm(cell):
    """A cell such as `120 + 300 (P)` gives the harm first, and marks each effect with a letter."""
    first = cell.split(" + ")[0]
    return 0 if "(" in first or not first else float(first)


def figures(cells):
    """The longest range of a unit's weapons that do anything, and the harm that they all do in a second."""
    ranges, dps, count = [0], 0, 1
    for label, value in zip(cells[::2], cells[1::2], strict=False):
        if not label.startswith(" "):
            count = int(several[1]) if (several := re.search(r" x (\d+)", label)) else 1
        elif label == " - DPS:":
            dps += count * harm(value)
        elif label == " - Range:":
            ranges.append(float(value.split()[0]))
    return max(ranges), dps


def differs_by_design(kind):
    """The kinds that docs/units.md lists."""
    uses = {(weapon["manual"], weapon["water_only"], weapon["hits_ground"]) for weapon in kind["weapons"]}
    return kind["role"] == "bomber" or len(uses) > 1 or bool({"stockpiles", "jumps"} & set(kind["traits"]))


def test_range_and_dps_agree_with_the_unit_help(launch, tmp_path):
    home = stage.home_with_stage(tmp_path / "stage", Path(__file__).with_suffix(".lua"))
    game = stage.start(launch("--spring-home", home).stdio.initialize())
    kinds = game.call("game_catalog", name="all")["units"]
    armed = [kind for kind in kinds if kind["weapons"] and kind["role"] != "commander"]
    game.call("game_stop")
    [log] = Path(game.seen["record"]).parent.glob("**/infolog.txt")
    lines = re.findall(r"unit help\|(\w+)\|(.*)", log.read_text(errors="replace"))
    helped = {name: figures(cells.split("|")) for name, cells in lines}

    differing = []
    for kind in armed:
        ours, theirs = (kind["range"], kind["damage_per_second"]), helped[kind["name"]]
        if any(abs(mine - its) > its * TOLERANCE for mine, its in zip(ours, theirs, strict=True)):
            print(f"{kind['name']}, {kind['role']}: range and dps are {ours} here, and {theirs} in the help")
            differing.append(kind)
    print(f"{len(armed) - len(differing)} of the {len(armed)} armed units agree")
    assert len(armed) > 100 and [kind["name"] for kind in differing if not differs_by_design(kind)] == []
