"""A whole game: a sound opening, an army that answers raids and follows what the enemy makes, and then a sweep."""

from collections import Counter

from .sight import COUNTERS, Order, Sight

ATTACKING_VALUE, RETIRING_VALUE = 5000, 2500


def _opening() -> list[Order]:
    first = [{"name": "factorycloak"}, {"name": "staticmex", "count": 3}, {"name": "energysolar", "count": 2}]
    near = {"job": "expand", "at": "base", "radius": 1200}
    of_commander = [{"job": "build", "list": first}, "capacity", near, "energy", "radar", "grid", "assist"]
    of_constructors = ["expand", "reclaim", "energy", "capacity", "fortify", "radar", "grid", "assist"]
    return [
        {"type": "job", "units": "commander", "jobs": of_commander},
        {"type": "default_job", "for": "constructor", "jobs": of_constructors},
        {"type": "default_job", "for": "caretaker", "jobs": ["repair", "assist"]},
    ]


def _mix(sight: Sight) -> list[Order]:
    """In tenths of the metal, so that it changes only when the enemy's army has."""
    needs = Counter({"cloakraid": 300.0, "cloakskirm": 300.0, "cloakriot": 200.0})
    for enemy in sight.enemies(*COUNTERS):
        needs[COUNTERS[enemy["name"]]] += enemy["cost"]
    costs = {"cloakraid": 65, "cloakskirm": 90, "cloakriot": 220, "cloakaa": 150}
    tenths = {name: round(10 * need / needs.total()) for name, need in needs.items()}
    return [
        {"name": name, "weight": round(100 * share / costs[name], 1), "squad": "main"}
        for name, share in tenths.items()
        if share
    ]


def play(sight: Sight) -> list[Order]:
    main = next((squad for squad in sight.seen["squads"] if squad["name"] == "main"), None)
    is_strong = main and main["value"] > (RETIRING_VALUE if main["task"] == "sweep" else ATTACKING_VALUE)
    constructors = {"name": "constructor", "keep": 4 if sight.second < 180 else 6}
    return [
        *_opening(),
        {"type": "squad", "name": "main", "task": "sweep" if is_strong else "protect", "fall_back_odds": 1.2},
        {"type": "produce", "mix": [constructors, *_mix(sight)]},
    ]
