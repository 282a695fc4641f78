"""What we make of abilities: refusals, warnings and reports. The doctor checks that each order has its effect."""

from harness.game import distance
from harness.stage import ours, theirs


def states(unit):
    return unit.get("states", [])


def test_a_cloak_hides_and_a_stun_shows(staged):
    game = staged(
        ours("cloakheavyraid", 900, 900),
        ours("cloakassault", 2300, 500, count=2),
        ours("staticshield", 700, 1000),
        theirs("turretemp", 2620, 500),
        theirs("cloakheavyraid", 1400, 300, second=20, to=(420, 420)),
    )
    game.order({"type": "set_fire_state", "units": "cloakassault", "state": 0})
    game.play_until(lambda: "cloaked" in states(game.unit("cloakheavyraid")), 15)
    game.order({"type": "cloak", "units": "cloakheavyraid", "on": False})
    game.play_until(lambda: "cloaked" not in states(game.unit("cloakheavyraid")), 5)
    assert "cannot switch a cloak" in game.refusal({"type": "cloak", "units": "cloakassault", "on": True})
    game.order({"type": "use", "units": "cloakassault", "command": "wait"})
    game.play_until(lambda: game.warned("army_disabled") or "stunned" in states(game.unit("cloakassault")), 30)
    assert "stunned: " in game.text("game_observe") and ", stunned" in game.text("game_observe", view="units")
    game.play_until(lambda: game.unit("staticshield")["shield"] > 100, 10)
    assert "cloakheavyraid" in game.play_until(lambda: game.warned("cloaked_attackers"), 60)[0]
    assert not game.events_of("command_error")


def test_a_set_target_goes_before_a_nearer_one_and_is_no_order(staged):
    game = staged(ours("cloakraid", 1500, 3600), theirs("energysolar", 1600, 3600), theirs("energysolar", 1350, 3600))
    game.order({"type": "set_fire_state", "units": "army", "state": 0}, {"type": "stop", "units": "army"})
    far = min(game.enemies("energysolar"), key=lambda solar: distance(solar, {"x": 1350, "z": 3600}))
    assert "no such weapon" in game.refusal({"type": "manual_fire", "units": "cloakraid", "target_id": far["id"]})
    game.order({"type": "set_target", "units": "cloakraid", "target_id": far["id"]})
    game.play_until(lambda: far["id"] in [event["enemy"] for event in game.events_of("enemy_destroyed")], 60)
    assert game.unit("cloakraid")["idle"] and len(game.enemies("energysolar")) == 1


def test_a_silo_loads_by_itself_and_its_missile_lands(staged):
    game = staged(
        ours("staticnuke", 900, 500),
        ours("staticradar", 1200, 3500),
        theirs("energysolar", 1900, 3500),
        theirs("staticnuke", 1700, 3800),
    )
    assert "staticnuke" in game.warned("superweapon")[0]
    assert "no missile yet" in game.order({"type": "manual_fire", "units": "staticnuke", "at": "H1"})["warnings"][0]
    game.order({"type": "stop", "units": "staticnuke"}, {"type": "stockpile", "units": "staticnuke", "count": 1})
    game.play_until(lambda: game.unit("staticnuke")["stockpile"] == 1, 240, step=10)
    assert "has 1 missile ready" in game.text("game_observe")
    assert game.wait(200) and game.unit("staticnuke")["stockpile"] == 1
    game.order({"type": "manual_fire", "units": "staticnuke", "x": 2150, "z": 3500})
    game.play_until(lambda: game.killed("energysolar"), 90, step=5)
    assert game.unit("staticnuke")["stockpile"] == 0


def test_a_transport_lifts_a_unit_onto_a_tableland(staged):
    game = staged(ours("gunshiptrans", 2000, 500), ours("cloakriot", 2200, 500), ours("striderdante", 1900, 300))
    assert "too large" in game.refusal({"type": "load", "units": "transport", "target_id": "striderdante"})
    game.order({"type": "load", "units": "transport", "target_id": "cloakriot"})
    game.play_until(lambda: "carried" in states(game.unit("cloakriot")), 30)
    game.order({"type": "unload", "units": "transport", "x": 3500, "z": 550})
    game.play_until(lambda: not states(game.unit("cloakriot")) and game.unit("cloakriot")["x"] > 3150, 40)
    assert "terrain blocks" in game.order({"type": "move", "units": "cloakriot", "at": "base"})["warnings"][0]


def test_a_commander_upgrades_with_named_modules_and_keeps_its_jobs(staged):
    game = staged()
    before = game.unit("commander")
    assert "ablative_armor 150" in game.text("game_observe", view="abilities", select="commander")
    assert "ablative_armor" in game.refusal({"type": "upgrade", "modules": ["ablative armour plate"]})
    assert "use upgrade" in game.refusal({"type": "morph", "units": "commander"})
    game.order({"type": "job", "units": "commander", "jobs": ["repair"]}, {"type": "upgrade", "set": "builder"})
    game.play_until(lambda: "morphing" in states(game.unit("commander")), 3)
    game.order({"type": "stop_morph", "units": "commander"})
    game.play_until(lambda: not states(game.unit("commander")), 3)
    weapon = game.text("game_observe", view="abilities").split("(with cost): ")[1].split()[0]
    receipt = game.order({"type": "upgrade", "modules": ["Ablative Armor", weapon]})
    assert f"level 2 with {weapon}, ablative_armor" in receipt["detail"]
    game.play_until(lambda: game.unit("commander")["level"] == 2, 60, step=5)
    after = game.unit("commander")
    assert after["max_health"] == before["max_health"] + 600 and after["jobs"] == ["repair"]
    game.order({"type": "upgrade", "set": "skirmisher"})
    game.play_until(lambda: game.unit("commander")["level"] == 3, 90, step=5)
    assert "adv_targeting" in game.text("game_observe", view="abilities").split("Level 3, with ")[1].split(".")[0]
    assert not game.events_of("command_error") and game.seen["totals"]["lost"] == 0


def test_terraforming_closes_and_opens_ways(staged):
    # Changed ground is known where it is seen, and a mound hides its far side from its builders.
    lookout = ours("cloakriot", 2250, 850)
    game = staged(ours("cloakcon", 2800, 620, count=8), ours("cloakraid", 2000, 300), lookout, haste=10)

    def is_cut_off(x, z):
        receipt = game.order({"type": "move", "units": "cloakraid", "x": x, "z": z})
        game.order({"type": "stop", "units": "cloakraid"})
        return "warnings" in receipt

    def shape(**order):
        game.order({"type": "terraform", "units": "cloakcon", **order})
        game.wait(2)
        game.play_until(lambda: all(unit["idle"] for unit in game.units("cloakcon")), 180, step=5)
        game.wait(9)

    assert is_cut_off(3500, 550)
    shape(shape="ramp", x=2800, z=450, to=[3250, 450], radius=64)
    game.order({"type": "move", "units": "cloakraid", "x": 3300, "z": 450})
    game.play_until(lambda: game.unit("cloakraid")["x"] > 3250, 40)
    assert game.wait(9) and not is_cut_off(3500, 550) and not is_cut_off(2500, 700)
    shape(shape="raise", x=2500, z=700, radius=100, height=60)
    assert is_cut_off(2500, 700)
    shape(shape="restore", x=2500, z=700, radius=200)
    assert not is_cut_off(2500, 700)
    shape(shape="bury", x=2300, z=300, radius=100)
    assert is_cut_off(2300, 300)
    shape(shape="level", x=2300, z=300, radius=200, height=100)
    assert not is_cut_off(2300, 300)
    shape(shape="wall", x=2700, z=0, to=[2700, 250], height=100)
    assert "needs `to`" in game.refusal({"type": "terraform", "units": "cloakcon", "shape": "wall", "at": "base"})
    build = {"type": "build", "units": "cloakcon", "build_def_name": "turretlaser", "x": 2736, "z": 128}
    assert "(2736,128)" not in game.order(build)["detail"] and not game.events_of("command_error")


def test_builders_find_vents_and_water_and_a_hub_follows_a_programme(staged):
    game = staged(ours("cloakcon", 900, 500), ours("cloakcon", 1000, 1000), ours("striderhub", 500, 1200), haste=10)
    briefing = game.text("game_observe", view="briefing")
    assert (
        "% water" in briefing and "V1 C1 (1112,408)" in briefing and "factoryship (ship): the nearest sea" in briefing
    )
    assert "~" in game.text("game_map", format="text")
    steam, sailor = (unit["id"] for unit in sorted(game.units("cloakcon"), key=lambda unit: unit["z"]))
    build = {"type": "build", "build_def_name": "energygeo"}
    assert "the nearest free one is V" in game.refusal(build | {"units": steam, "at": "A5"})
    dock = {"type": "build", "units": sailor, "build_def_name": "factoryship"}
    assert "deep water, as at" in game.refusal(dock | {"at": "A1"})
    game.order(
        build | {"units": steam, "at": "V1"},
        dock | {"x": 1350, "z": 1350},
        {"type": "produce", "units": "striderhub", "mix": [{"name": "striderdante", "keep": 2}]},
    )
    game.play_until(lambda: game.units("energygeo") and game.units("factoryship"), 90, step=5)
    game.order({"type": "produce", "units": "factoryship", "mix": [{"name": "skirmisher", "keep": 2}]})
    game.play_until(lambda: len(game.units("shipskirm")) == len(game.units("striderdante")) == 2, 180, step=5)
    assert not game.events_of("command_error")


def test_an_order_goes_first_or_is_skipped_and_listed_commands_are_used(staged):
    game = staged(ours("cloakskirm", 900, 500), theirs("cloakraid", 3800, 3800))
    go = {"type": "move", "units": "cloakskirm"}
    game.order(go | {"x": 2400, "z": 500}, go | {"x": 900, "z": 1300, "first": True})
    assert game.wait(5) and game.unit("cloakskirm")["z"] > 700 and game.unit("cloakskirm")["x"] < 1000
    game.order({"type": "skip", "units": "cloakskirm"})
    assert game.wait(5) and game.unit("cloakskirm")["x"] > 1100

    use = {"type": "use", "units": "cloakskirm"}
    assert "that is the command fight" in game.refusal(use | {"command": "Fight"})
    assert "`value` only after" in game.refusal(use | {"command": "Wait", "value": 1234})
    assert "no enemy 1234" in game.refusal(use | {"command": "Wait", "target_id": 1234})
    game.order(use | {"command": "wait"})
    held = game.wait(2) and game.unit("cloakskirm")
    assert game.wait(3) and distance(game.unit("cloakskirm"), held) < 10
    game.order(use | {"command": "wait"})
    assert game.wait(3) and distance(game.unit("cloakskirm"), held) > 100
    assert "ff" in game.order(use | {"command": "36214", "state": "off"})["detail"].split("set to")[1]
    assert game.wait(1) and not game.events_of("command_error")
