"""The families in which something is to be kept."""

from statistics import mode

from .sight import COUNTERS, PLANE, Order, Place, Sight, Thing

MAST = "energypylon"


def _before_post(sight: Sight, threat: list[Thing], ahead: float = 0.06) -> Place:
    """In front of the post that this enemy faces."""
    masts, aside = [sight.place(mast) for mast in sight.own(MAST)], sight.place(*threat).aside
    nearest = min(masts, key=lambda mast: abs(mast.aside - aside))
    post = sight.place(*sight.near(sight.own(MAST), nearest, 400))
    return Place(post.way + ahead, post.aside)


def _next_wave(sight: Sight) -> list[Thing]:
    """The enemies around the foremost one that is in sight or on radar."""
    present: list[Thing] = list(sight.seen["enemies"])
    return sight.near(present, min(map(sight.place, present)), 700) if present else []


def posts(sight: Sight) -> list[Order]:
    wave = _next_wave(sight)
    return [sight.squad("riot", "defend", _before_post(sight, wave), radius=350)] if wave else []


def pickets(sight: Sight) -> list[Order]:
    if raiders := sight.enemies("cloakraid"):
        return [sight.squad("riot", "defend", _before_post(sight, raiders), radius=350)]
    return sight.go(PLANE, Place(0.74, -1300), Place(0.74, 1300), Place(0.3)) + sight.go("riot", Place(0.37))


def flanks(sight: Sight) -> list[Order]:
    orders = []
    for foe in ("cloakraid", "cloakskirm", "gunshipraid"):
        if threat := sight.enemies(foe):
            orders.append(sight.squad(COUNTERS[foe], "defend", _before_post(sight, threat), radius=600))
    return orders


def _answer(sight: Sight, threat: list[Thing]) -> list[Order]:
    """Makes what beats most of it, with the commander's help, and has that wait before the masts."""
    kind, masts = COUNTERS[mode(enemy["name"] for enemy in threat)], sight.place(*sight.own(MAST))
    post = sight.point(Place(masts.way + (0.14 if kind == "cloakskirm" else 0.05), masts.aside))
    return [
        {"type": "squad", "name": "guard", "task": "defend", "at": post, "radius": 700},
        {"type": "produce", "mix": [{"name": kind, "squad": "guard"}]},
        {"type": "job", "units": ["commander", "caretaker"], "jobs": ["assist"]},
    ]


def garrison(sight: Sight) -> list[Order]:
    threat = sight.enemies(*COUNTERS)
    return _answer(sight, threat) if threat and sight.own(MAST) else sight.go(PLANE, Place(0.8), Place(0.2))


def watch(sight: Sight) -> list[Order]:
    if not sight.own(MAST):
        return []
    if sight.second < 30:
        way, aside = sight.place(*sight.own(MAST))
        return [sight.squad("cloakraid", "defend", Place(way + 0.06, aside), radius=900)]
    threat = [enemy for enemy in sight.enemies(*COUNTERS) if sight.place(enemy).way > 0.75]
    if threat and sight.second > 30:
        return _answer(sight, threat)
    return [{"type": "patrol", "units": PLANE, "at": sight.point(Place(0.85, 250))} for _ in sight.own(PLANE)]


def outposts(sight: Sight) -> list[Order]:
    threat = sight.enemies(*COUNTERS)
    if not threat or not sight.own(MAST) or sight.second > 20:
        return []
    name, count = ("turretaalaser", 2) if sight.enemies("gunshipraid") else ("turretlaser", 8)
    turrets = {"name": name, "count": count, "at": sight.point(_before_post(sight, threat, ahead=0.01))}
    return [{"type": "job", "units": "constructor", "flee": False, "jobs": [{"job": "build", "list": [turrets]}]}]


def harvest(sight: Sight) -> list[Order]:
    orders: list[Order] = [{"type": "job", "units": "constructor", "jobs": ["expand"]}]
    if wave := _next_wave(sight):
        mexes = sight.own("staticmex")
        first = min(mexes, key=lambda mex: (mex["x"] - wave[0]["x"]) ** 2 + (mex["z"] - wave[0]["z"]) ** 2)
        way, aside = sight.place(first)
        orders.append(sight.squad("riot", "defend", Place(max(way, 0.3) + 0.04, aside), radius=500))
    return orders


def rescue(sight: Sight) -> list[Order]:
    lanes, turrets = [Place(0.5, aside) for aside in (-1250, -415, 415, 1250)], sight.enemies("turretlaser")
    if sight.second == 0:
        return sight.go(PLANE, Place(0.6, -1000), Place(0.6, 1500), Place(0.8)) + sight.go("constructor", Place(0.66))
    _, aside = min(lanes, key=lambda lane: len(sight.near(turrets, lane, 400)))
    return sight.go("constructor", Place(0.66, aside), Place(0.35, aside), Place(0)) if sight.second < 30 else []
