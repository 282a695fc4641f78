"""Squads, programmes and jobs, carried out with no further order."""

import base64
import struct

from harness import distance

FACTORY = {"job": "build", "list": [{"name": "factorycloak"}]}


def squad(**fields):
    return {"type": "squad", "name": "alpha", **fields}


def test_a_programme_and_jobs_run_an_economy_until_cancelled(game):
    mix = [
        {"name": "cloakcon", "keep": 2},
        {"name": "cloakraid", "weight": 2, "squad": "alpha"},
        {"name": "cloakskirm", "weight": 1, "squad": "alpha"},
    ]
    game.order(
        {"type": "job", "units": "commander", "jobs": [FACTORY, "energy", {"job": "expand", "at": "base"}, "assist"]},
        {"type": "default_job", "for": "constructor", "jobs": ["energy", "expand"]},
        {"type": "produce", "mix": mix},
    )
    economy = game.wait(240)["economy"]
    assert len(game.units("mex")) >= 7 and economy["energy"]["income"] >= economy["metal"]["income"]
    assert [unit["jobs"] for unit in game.units("cloakcon")] == [["energy", "expand"]] * 2
    raiders, skirmishers = len(game.units("cloakraid")), len(game.units("cloakskirm"))
    assert skirmishers >= 3 and abs(raiders - 2 * skirmishers) <= 2
    assert len(game.squad("alpha")["units"]) == raiders + skirmishers
    assert "cloakcon keep 2, cloakraid x2 to alpha" in game.text("game_observe", view="orders")

    mex = game.unit("mex")
    game.order(
        {"type": "cancel", "units": ["factory", "cloakcon"], "squad": "alpha"},
        {"type": "job", "units": "commander", "jobs": ["rebuild"]},
        {"type": "self_destruct", "unit_id": mex["id"]},
    )
    game.play_until(
        lambda: any(distance(mex, new) < 16 and new["id"] != mex["id"] for new in game.units("mex")), 150, 5
    )
    assert game.unit("factory")["idle"] and not game.seen["squads"]


def test_units_that_an_old_mix_left_in_the_queue_still_join_their_squad(game):
    game.order(
        {"type": "job", "units": "commander", "jobs": [FACTORY]},
        {"type": "produce", "mix": [{"name": "cloakraid", "squad": "alpha"}]},
    )
    game.play_until(lambda: game.units("cloakraid", finished=False), within_s=30)
    game.order({"type": "produce", "mix": [{"name": "cloakcon"}]})
    game.wait(30)
    assert [unit["squad"] for unit in game.units("cloakraid")] == ["alpha", "alpha"]


def test_a_job_without_work_says_so_once(game):
    game.order({"type": "job", "units": "commander", "jobs": ["reclaim"]})
    game.wait(40)
    [blocked] = game.events_of("order_blocked")
    assert "no safe wreck" in blocked["text"]


def test_a_squad_crosses_the_hills_together_and_a_direct_order_takes_a_unit_out(start):
    game = start(map="Practice Hills", options={"army": 12})
    game.order(squad(units="cloakraid", task="move", at="centre"))
    loner = game.unit("cloakraid")["id"]
    assert "left squad alpha" in game.order({"type": "move", "unit_id": loner, "at": "base"})["warnings"][0]
    assert game.call("game_wait", seconds=90, until=["squad_arrived"])["woke"] == "squad_arrived"
    game.wait(4)
    centre = {"x": 2560, "z": 2560}
    assert [unit["id"] for unit in game.units("cloakraid") if distance(unit, centre) > 500] == [loner]


def test_a_squad_falls_back_at_the_stated_loss(start):
    game = start(options={"army": 10})
    game.order(squad(units="cloakraid", task="attack", at="enemy_base", fall_back_loss=20, min_size=10))
    assert game.note(game.call("game_wait", seconds=120, until=["squad_fell_back"]))["woke"] == "squad_fell_back"
    assert "of its value" in game.events_of("squad_fell_back")[0]["reason"]
    game.play_until(lambda: game.squad("alpha")["state"] == "regrouping", within_s=60)
    assert distance(game.squad("alpha")["pos"], game.seen["base"]) < 900


def test_a_builder_flees_and_goes_back_to_work_and_defenders_keep_their_leash(manager, start):
    game = start(opponent="Seat", options={"army": 12})

    def enemy(*commands):
        assert all(r["ok"] for r in rival.json("game_command", game=game.id + "b", commands=commands)["receipts"])
        rival.begin_tool("game_wait", game=game.id + "b", seconds=3000, until=[])

    rival = manager.participant("rival")
    post = {"x": 400, "z": 1500}
    game.order(
        squad(units="cloakraid", task="defend", radius=300, **post),
        {"type": "job", "units": "commander", "jobs": [{"job": "expand", "at": "centre", "radius": 900}]},
    )
    enemy(
        {"type": "set_fire_state", "units": "all", "state": 0}, {"type": "move", "units": "cloakraid", "at": "centre"}
    )
    game.wait(30)
    enemy({"type": "move", "units": "cloakraid", "at": [game.unit("commander")["x"], game.unit("commander")["z"]]})
    game.play_until(lambda: "fleeing" in game.text("game_observe"), within_s=120)
    enemy({"type": "move", "units": "cloakraid", "at": "base"})
    mexes = len(game.units("mex"))
    game.play_until(lambda: len(game.units("mex")) > mexes, within_s=180, step=5)
    assert all(distance(unit, post) < 400 for unit in game.units("cloakraid"))


def test_a_fight_is_told_in_a_few_lines_and_a_wait_ends_on_value_lost(start):
    game = start(options={"army": 50})
    game.order(squad(units="cloakraid", task="attack", at="enemy_base"))
    report = game.text("game_wait", seconds=120, until=[], value_lost=300)
    assert "woke: value_lost" in report and len(report) < 1000
    assert "Fight at" in report and "lost " in report and "Enemy army seen" in report
    assert len(game.text("game_observe", view="enemies").splitlines()) > 5


def test_every_text_stays_short_at_a_thousand_units(start):
    game = start(options={"army": 1000})
    assert len(game.seen["units"]) == 1001
    game.order(squad(units={"name": "cloakraid", "count": 500}))
    texts = [game.text("game_observe", view=view) for view in ("units", "summary", "orders", "events", "economy")]
    texts += [game.text("game_wait", seconds=1), game.client.text("game_map", format="text")]
    texts.append(game.text("game_command", commands=[{"type": "stop", "unit_id": n} for n in range(1000)]))
    assert max(map(len, texts)) < 8000
    assert "left out" in texts[0] and "select" in texts[0]
    [image, _] = game.client.request("tools/call", {"name": "game_map"})["content"]
    png = base64.b64decode(image["data"])
    assert png.startswith(b"\x89PNG") and min(struct.unpack(">II", png[16:24])) >= 512
