"""What only a real Zero-K has. `make test-zero-k` runs these; `make test` does not."""

from harness import Game
from harness.agent import Agent
from harness.game import distance
from harness.stage import INSTALL, ours


def test_a_plate_is_put_beside_its_factory_and_a_beacon_is_placed_by_its_number(staged):
    game = staged(ours("factorycloak", 1500, 400), ours("cloakcon", 900, 700), ours("amphtele", 900, 900), haste=10)
    build = {"type": "build", "units": "cloakcon"}
    assert "and you have none" in game.refusal(build | {"build_def_name": "plateveh"})
    game.order(
        build | {"build_def_name": "platecloak"},
        {"type": "use", "units": "amphtele", "command": "35170", "x": 500, "z": 2500},
    )
    game.play_until(lambda: game.units("platecloak") and game.units("tele_beacon"), 60)
    assert distance(game.unit("platecloak"), game.unit("factorycloak")) < 420
    assert "states" not in game.unit("platecloak") and not game.events_of("command_error")


def test_the_rule_based_player_beats_cai(tmp_path):
    flags = ["--provider=scripted", "--spring-home", INSTALL, "--game=Zero-K", "--map=Practice Duel", "--opponent=CAI"]
    assert "Result: win" in Agent(tmp_path).run("play", *flags, "--dashboard=off", timeout=1500)


def test_chickens_and_a_free_for_all_start(launch):
    client = launch("--spring-home", INSTALL).stdio.initialize()
    game = Game.start(client, game="Zero-K", map="Practice Duel", opponent="Chicken: Hard")
    assert "queen" in game.text("game_observe", view="briefing")
    game.wait(30)
    game.call("game_checkpoint")
    game = game.rewind()
    game.play_until(lambda: any("chicken" in (foe["name"] or "") for foe in game.seen["enemies"]), 600, step=5)
    assert all(foe["role"] != "other" for foe in game.seen["enemies"])
    game.call("game_stop")
    game = Game.start(
        client, game="Zero-K", map="Practice Duel", setup={"enemies": ["CAI", "CAI"], "free_for_all": True}
    )
    assert "free-for-all" in game.text("game_observe", view="briefing") and game.wait(60)["status"] != "over"
