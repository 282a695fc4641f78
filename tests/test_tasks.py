"""What comes of raiding, scouting, fortifying and falling back, in set pieces that leave no doubt of the outcome."""

from harness.game import distance
from harness.stage import ours, theirs


def squad(task, **more):
    return {"type": "squad", "name": "main", "units": "army", "task": task, **more}


def test_a_raid_goes_past_a_guarded_building_and_destroys_those_that_are_bare(staged):
    game = staged(
        ours("cloakraid", 900, 800, count=5),
        theirs("staticcon", 1600, 60),
        theirs("turretlaser", 1700, 100, count=4),
        theirs("staticcon", 2550, 750),
        theirs("staticcon", 2750, 1000),
        # They show all of it from beyond the turrets' range.
        ours("staticradar", 1100, 150),
        ours("staticradar", 2900, 1300),
    )
    game.order(squad("raid"))
    game.play_until(lambda: game.killed("staticcon") == 2, 60)
    assert [spared["z"] < 200 for spared in game.enemies("staticcon")] == [True]
    assert len(game.units("cloakraid")) == 5


def test_scouts_go_round_both_shores_at_once_and_see_every_spot_short_of_the_enemys_base(staged):
    game = staged(ours("cloakraid", 900, 900, count=3))
    game.order(squad("scout"))
    game.wait(20)
    assert {scout["x"] > scout["z"] for scout in game.units("cloakraid")} == {True, False}
    seen = game.wait(50)
    unseen = [spot for spot in seen["metal_spots"] if spot["owner"] == "unseen"]
    assert all(distance(spot, seen["enemy_base"]) < 500 for spot in unseen), unseen


def test_fortify_builds_one_turret_at_each_cluster_and_then_says_that_it_is_done(staged):
    mexes = [(344, 632), (632, 344), (360, 360), (1512, 296), (296, 1512)]
    game = staged(*(ours("staticmex", *spot) for spot in mexes), haste=10)
    game.order({"type": "job", "units": "commander", "jobs": ["fortify"]})
    game.play_until(lambda: game.events_of("order_blocked"), 180, step=5)
    assert "every safe mex has its turrets" in game.events_of("order_blocked")[0]["text"]
    [kind] = [kind for kind in game.call("game_catalog", name="all")["units"] if kind["name"] == "turretlaser"]
    turrets = game.units("turretlaser")
    assert len(turrets) == 3
    assert all(any(distance(mex, turret) < kind["range"] for turret in turrets) for mex in game.units("mex"))


def test_falling_back_on_odds_saves_a_squad_that_would_be_wiped_out(staged):
    def survivors(**limit):
        game = staged(
            ours("cloakraid", 900, 500, count=6),
            theirs("turretlaser", 2600, 500, count=12),
            ours("staticradar", 2050, 100),
        )
        game.order(squad("attack", x=2600, z=500, **limit))
        game.wait(60)
        game.call("game_stop")
        return len(game.units("cloakraid")), [event["reason"][:8] for event in game.events_of("squad_fell_back")]

    assert survivors() == (0, [])
    assert survivors(fall_back_odds=1.3) == (6, ["met odds"])
