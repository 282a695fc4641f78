"""Standing orders in the air, at sea and in mixed squads. `make test-zero-k` runs these in a real Zero-K too."""

import statistics

from harness.game import distance
from harness.stage import ours, theirs


def squad(name, units, task, **more):
    return {"type": "squad", "name": name, "units": units, "task": task, **more}


def test_fighters_and_anti_air_hunt_aircraft_which_ground_squads_leave_alone(staged):
    game = staged(
        ours("staticradar", 1500, 500),
        ours("cloakarty", 1200, 700, count=2),
        theirs("gunshipraid", 2100, 300, count=2),
        ours("planefighter", 400, 400, count=4, second=5),
        ours("cloakaa", 400, 2200, count=4, second=5),
        theirs("gunshiptrans", 600, 3100, count=2, second=5),
        ours("staticradar", 400, 2700, second=5),
    )
    assert "gunshipraid" in game.warned("enemy_aircraft")[0] and game.warned("no_anti_air")
    assert "NO ANTI-AIR" in game.text("game_observe") and "440 air" in game.text("game_observe")
    assert "Beaten by planefighter" in game.text("game_catalog", against="gunshipraid")
    game.wait(5)
    game.order(
        squad("guns", "cloakarty", "defend", x=1200, z=700, radius=1500),
        squad("cap", "fighter", "intercept", x=1700, z=400, radius=1000),
        squad("flak", "anti_air", "intercept", x=400, z=2400),
    )
    game.play_until(lambda: game.killed("gunshipraid") == game.killed("gunshiptrans") == 2, 60)
    assert all(unit["x"] < 1500 for unit in game.units("cloakarty"))


def test_bombers_strike_around_anti_air_and_rearm(staged):
    game = staged(
        ours("factoryplane", 800, 800),
        ours("bomberprec", 600, 900, count=2),
        *(ours("staticradar", x, z) for x, z in [(3000, 1100), (1700, 3300)]),
        theirs("staticcon", 3400, 1500),
        theirs("staticcon", 3500, 1650),
        theirs("staticcon", 3250, 1750),
        theirs("turretaalaser", 1700, 3800, count=3),
        theirs("staticcon", 1950, 3800),
    )
    game.order(squad("bombers", "bomber", "strike"))
    game.play_until(lambda: "no_ammo" in game.units("bomberprec")[0].get("states", []), 40)
    assert "no ammo: " in game.text("game_observe")
    game.play_until(lambda: game.killed("staticcon") == 3, 180, step=3)
    game.play_until(lambda: any("no target" in event["text"] for event in game.events_of("order_blocked")), 120, step=3)
    assert len(game.units("bomberprec")) == 2 and len(game.enemies("staticcon")) == 1
    assert "fly to a pad" in game.order({"type": "rearm", "units": "bombers"})["detail"]


def test_artillery_sieges_from_its_range_and_an_ambush_waits(staged):
    game = staged(
        ours("cloakarty", 1200, 500, count=4),
        ours("cloakraid", 1250, 400, count=2),
        ours("cloakriot", 1300, 600),
        ours("staticradar", 2000, 200),
        theirs("turretlaser", 2600, 500),
        theirs("turretlaser", 2650, 650),
        ours("cloakbomb", 500, 1500, count=2),
        ours("staticradar", 150, 2300),
        theirs("cloakskirm", 900, 2900, count=6, second=25, to=(300, 1850)),
    )
    game.order(
        squad("guns", ["cloakarty", "cloakraid", "cloakriot"], "siege", x=2600, z=550),
        squad("trap", "bomb", "ambush", x=500, z=2200),
    )
    game.wait(22)
    first, second = game.units("cloakbomb")
    assert distance(first, second) > 90 and distance(first, {"x": 500, "z": 2200}) < 250
    assert "cloaked" in first["states"] and game.squad("trap")["state"] == "holding"
    game.play_until(
        lambda: game.killed("cloakskirm") or any(foe.get("states") for foe in game.enemies("cloakskirm")), 40
    )
    game.play_until(lambda: game.killed("turretlaser") == 2, 150, step=3)
    assert len(game.squad("guns")["units"]) == 7


def test_transports_ferry_a_squad_and_an_escort_follows(staged):
    game = staged(
        ours("gunshiptrans", 1500, 300, count=2),
        ours("cloakraid", 2000, 500, count=5),
        ours("gunshipraid", 600, 1500, count=2),
    )
    game.order(
        squad("drop", ["transport", "cloakraid"], "ferry", x=3500, z=550),
        squad("cover", "gunshipraid", "escort", at="drop"),
    )
    game.play_until(lambda: "drop" in [event["squad"] for event in game.events_of("squad_arrived")], 180, step=3)
    assert all(unit["x"] > 3050 and not unit.get("states") for unit in game.units("cloakraid"))
    game.play_until(lambda: all(unit["x"] > 3050 for unit in game.units("gunshipraid")), 20)


def test_ships_keep_to_the_sea_and_shell_the_coast(staged):
    game = staged(
        ours("shipskirm", 1500, 1500, count=3),
        ours("cloakriot", 900, 600, count=4),
        theirs("staticcon", 3050, 3050),
    )
    receipt = game.order(squad("land", ["cloakriot", "shipskirm"], "gather"))
    assert "3 shipskirm cannot reach the others" in receipt["warnings"][0] and "4 units" in receipt["detail"]
    game.order(squad("fleet", "shipskirm", "attack", x=3050, z=3050))
    game.play_until(lambda: game.killed("staticcon"), 120, step=3)
    assert not game.events_of("order_blocked")


def test_a_mixed_squad_marches_with_riots_in_front_and_artillery_behind(staged):
    game = staged(
        ours("cloakriot", 900, 400, count=3),
        ours("cloakskirm", 1000, 400, count=4),
        ours("cloakarty", 1100, 400, count=3),
    )
    game.order(squad("main", "army", "attack", x=2900, z=400))

    def mean_x(name):
        return sum(unit["x"] for unit in game.units(name)) / len(game.units(name))

    def passes(x):
        game.play_until(lambda: mean_x("cloakriot") > x, 60)
        return [mean_x(name) for name in ("cloakriot", "cloakskirm", "cloakarty")]

    # They began in the opposite order. The gaps swing at each new order, so no one moment counts.
    riots, skirmishers, artillery = map(statistics.mean, zip(*map(passes, range(2000, 2600, 50)), strict=True))
    assert riots > skirmishers + 30 and skirmishers > artillery + 60


def test_a_minute_of_a_mixed_fight_of_fifty_a_side_is_short_to_read(staged):
    army = {"cloakraid": 18, "cloakskirm": 10, "cloakriot": 6, "cloakarty": 4, "cloakaa": 4, "gunshipraid": 4}
    army |= {"planefighter": 2, "bomberprec": 2}
    game = staged(
        *(ours(name, 900, 300 + 60 * row, count) for row, (name, count) in enumerate(army.items())),
        *(theirs(name, 2700, 200 + 60 * row, count, to=(900, 500)) for row, (name, count) in enumerate(army.items())),
    )
    game.order(squad("main", "army", "attack", x=2700, z=400))
    characters = sum(len(game.text("game_wait", seconds=10, until=[])) for _ in range(6))
    print(f"{characters} characters")
    assert characters <= 4000 and game.observe()["totals"]["killed"] > 2000
