"""An observation in the terms of a scenario's file, and the few orders that the reference players give."""

import math
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any, NamedTuple

from ..game import FRAMES_PER_SECOND
from ..types import Observation

Order = dict[str, Any]
Thing = Mapping[str, Any]

# How far each start is from its corner, along either edge.
OWN_MARGIN, ENEMY_MARGIN = 500, 680
PLANE = "planefighter"
COUNTERS = {
    "cloakraid": "cloakriot",
    "cloakskirm": "cloakraid",
    "cloakarty": "cloakraid",
    "cloakriot": "cloakskirm",
    "cloakassault": "cloakskirm",
    "gunshipraid": "cloakaa",
}


class Place(NamedTuple):
    """The share of the way to the enemy's start, and elmos to the right of that line."""

    way: float
    aside: float = 0


class Sight:
    def __init__(self, seen: Observation) -> None:
        self.seen, self.second = seen, seen["frame"] // FRAMES_PER_SECOND
        size, is_north = seen["map"]["width"], seen["base"]["z"] < seen["map"]["height"] / 2
        self._from: float = OWN_MARGIN if is_north else size - OWN_MARGIN
        self._sign = 1 if is_north else -1
        self._length = (size - OWN_MARGIN - ENEMY_MARGIN) * math.sqrt(2)

    def own(self, *names: str) -> list[Thing]:
        return [unit for unit in self.seen["units"] if unit["name"] in names]

    def enemies(self, *names: str | None) -> list[Thing]:
        """All that are known, or those of these names. A radar contact has none."""
        known = self.seen["enemies"] + self.seen["remembered_enemies"]
        return [enemy for enemy in known if not names or enemy.get("name") in names]

    def place(self, *things: Thing) -> Place:
        """The middle of them."""
        x, z = ((fmean(thing[axis] for thing in things) - self._from) * self._sign for axis in "xz")
        return Place((x + z) / math.sqrt(2) / self._length, (z - x) / math.sqrt(2))

    def point(self, place: Place) -> list[int]:
        """In steps of 50, so that a place that has hardly moved makes no new order."""
        along = place.way * self._length
        offsets = (along - place.aside, along + place.aside)
        return [round((self._from + self._sign * offset / math.sqrt(2)) / 50) * 50 for offset in offsets]

    def near(self, things: Iterable[Thing], place: Place, radius: float) -> list[Thing]:
        return [thing for thing in things if math.dist(self.point(place), (thing["x"], thing["z"])) < radius]

    def go(self, units: object, *places: Place, verb: str = "move") -> list[Order]:
        """By way of each place in turn. `verb` is for the last."""
        orders: list[Order] = [{"type": "move", "units": units, "at": self.point(place)} for place in places]
        orders[-1]["type"] = verb
        return orders[:1] + [order | {"queue": True} for order in orders[1:]]

    def squad(self, units: str, task: str, place: Place, **more: object) -> Order:
        """Each kind of unit is a squad of its own."""
        return {
            "type": "squad",
            "name": f"{units}_squad",
            "units": units,
            "task": task,
            "at": self.point(place),
            **more,
        }
