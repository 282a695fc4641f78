"""The families in which something is to be destroyed or taken back."""

from .sight import COUNTERS, PLANE, Order, Place, Sight


def _own_kind(sight: Sight) -> str | None:
    return next((str(unit["name"]) for unit in sight.own("cloakraid", "cloakriot", "cloakskirm")), None)


def depots(sight: Sight) -> list[Order]:
    if sight.second == 0:
        return sight.go(PLANE, Place(0.48, -1500), Place(0.48, 1900), Place(0.2)) + sight.go("raider", Place(0.35))
    known = sight.enemies("turretlaser", "cloakriot")
    # One that the plane did not live to see is a better bet than any with several guards.
    places = [Place(0.58, aside) for aside in (-1800, -600, 600, 1800)]
    depot = min(places, key=lambda place: len(sight.near(known, place, 500)) or 1.5)
    plants = sight.near(sight.enemies("energygeo"), depot, 450)
    goal = sight.place(*plants) if plants else depot
    return sight.go("raider", Place(0.42, depot.aside), goal, verb="fight") if sight.second == 30 else []


def breach(sight: Sight) -> list[Order]:
    if sight.second > 0:
        return []
    _, aside = min(
        (Place(0.775, aside) for aside in (-1130, 0, 1130)), key=lambda it: len(sight.near(sight.enemies(), it, 450))
    )
    return sight.go("raider", Place(0.6, aside * 1.15), Place(0.9, aside * 1.05), Place(1.0), verb="fight")


def remnant(sight: Sight) -> list[Order]:
    if constructor := sight.enemies("cloakcon"):
        return sight.go("assault", sight.place(*constructor), verb="fight")
    blips = sorted((sight.place(blip) for blip in sight.enemies(None)), key=lambda place: place.aside)
    if sight.second == 0 or not blips:
        return sight.go(PLANE, Place(0.55, -1600), Place(0.84, -850), Place(0.84, 850), Place(0.55, 1600))
    return sight.go("assault", blips[0], verb="fight") if len(blips) == 1 else []


def convoy(sight: Sight) -> list[Order]:
    runners = [it for it in sight.seen["enemies"] if sight.place(it).way > 0.62]
    if not runners:
        return []
    aside = sight.place(*runners).aside
    if abs(aside) < 150:
        return sight.go("riot", Place(0.62))
    return sight.go("riot", Place(0.77, 1400 if aside > 0 else -1400), verb="fight")


def sally(sight: Sight) -> list[Order]:
    kind = _own_kind(sight)
    if sight.second == 0:
        return sight.go(PLANE, Place(0.46, -1500), Place(0.46, 1700), Place(0.2))
    if not kind or sight.second > 30:
        return []
    prey = sight.enemies(*(foe for foe, counter in COUNTERS.items() if counter == kind))
    aside = sight.place(*prey).aside if prey else -min(sight.place(it).aside for it in sight.enemies())
    return sight.go(kind, Place(0.36, aside * 0.7), Place(0.56, aside), verb="fight")


def comeback(sight: Sight) -> list[Order]:
    kind = _own_kind(sight)
    if sight.second == 0:
        return sight.go(PLANE, Place(0.1, -700), Place(0.1, 700), Place(0))
    guards = sight.enemies("cloakraid", "cloakriot", "cloakskirm")
    prey = [guard for guard in guards if COUNTERS[guard["name"]] == kind]
    if not kind or not guards:
        return []
    side = 1 if (sight.place(*prey).aside > 0 if prey else sight.place(*guards).aside < 0) else -1
    work = {"job": "expand", "at": sight.point(Place(0.18, side * 800)), "radius": 450}
    return [
        *sight.go(kind, Place(0.08, side * 450), Place(0.2, side * 950), verb="fight"),
        *sight.go("constructor", Place(0.08, side * 450))[: bool(prey)],
        *[{"type": "job", "units": "constructor", "jobs": [work], "flee": False}][: not prey],
    ]


def foray(sight: Sight) -> list[Order]:
    shelter = sight.place(*sight.own("turretlaser"))
    relief = [
        it for it in sight.seen["enemies"] if it["moving"] or it["name"] == "cloakraid" or sight.place(it).way > 0.85
    ]
    if sight.second > 0 and len(relief) > 8:
        return sight.go("army", Place(shelter.way - 0.1, shelter.aside))
    turrets = [it for it in sight.enemies("turretlaser", None) if sight.place(it).way < 0.85]
    nearest = min(map(sight.place, turrets), key=lambda it: abs(it.aside - shelter.aside), default=None)
    return [sight.squad("army", "siege", nearest, radius=1400)] if nearest else []


def crossing(sight: Sight) -> list[Order]:
    shore = Place(0.84)
    if sight.second == 0:
        return sight.go(PLANE, Place(0.62, -700), Place(0.62, 900), Place(0.1))
    if sight.second != 15:
        return []
    for aside in (-900, 900):
        if not sight.near(sight.enemies("turretlaser"), Place(0.76, aside), 500):
            return sight.go("cloakraid", Place(0.5, aside * 1.3), Place(0.76, aside), shore, verb="fight")
    if not sight.enemies("shipskirm"):
        return sight.go("shipskirm", Place(0.76), verb="fight")
    return sight.go("gunshipraid", Place(0.5, 1500), Place(0.85, 1300), Place(1.0), shore, verb="fight")
