"""`--keep-warm`, and what the engine is spared."""

from pathlib import Path

import pytest

from harness import OPENING, Game, until
from harness.engine import peak_megabytes


@pytest.fixture
def warm(launch):
    manager = launch("--keep-warm", "--autosave-s=0")
    manager.stdio.initialize()
    return manager


def games(manager):
    return sorted(folder.name for folder in (manager.write_dir / "matches").iterdir())


def test_a_start_like_the_last_takes_the_spare_and_no_unused_spare_leaves_a_trace(warm):
    first = Game.start(warm.stdio, options={"scenario": "fight"})
    loaded = until(lambda: len(warm.engines()) == 2 and warm.engines(), "a spare")
    assert [game["game"] for game in warm.stdio.json("game_list")["games"]] == [first.id]
    first.call("game_stop")
    first.finish()
    [spare] = warm.engines()
    second = Game.start(warm.stdio, options={"scenario": "fight"})
    assert spare in loaded and spare in warm.engines() and second.seen["frame"] == first.seen["frame"] < 30
    third = Game.start(warm.stdio, options={"scenario": "hunt"})
    assert third.seen["scenario"]["name"] == "hunt"
    assert warm.close() == 0 and games(warm) == sorted([first.id, second.id, third.id])


def test_a_rewind_takes_the_engine_that_loaded_its_checkpoint_and_no_other(warm):
    game = Game.start(warm.stdio)
    game.order(*OPENING)
    taken = []
    for _ in range(2):
        game.wait(30)
        taken.append(game.call("game_checkpoint"))
    folder = Path(game.seen["record"]).parent
    for rewinds, checkpoint in enumerate([taken[1], taken[1], taken[0]], 1):
        until(lambda: len(warm.engines()) == 3, "one engine in play and two spares")
        game.wait(20)
        seen = game.call("game_rewind", checkpoint=checkpoint["checkpoint"])
        assert 0 <= seen["frame"] - checkpoint["frame"] < 30 and seen["rewinds"] == rewinds
    game.call("game_stop")
    until(lambda: len(warm.engines()) == 1, "only the spare for the next start")
    until(lambda: len(list(folder.glob("engine*"))) == 4, "one folder for each branch")


def test_an_engine_does_not_hold_the_pools_that_it_never_uses(manager, game):
    assert peak_megabytes(manager.engines()[0]) < 600
