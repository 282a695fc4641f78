"""The forecast beside the engine: in the practice game, or in the Zero-K install that STAGE_HOME names.

As a program, it stages fights and writes them down, for the forecast to be fitted to.
"""

import argparse
import json
import math
import statistics
import tempfile
from pathlib import Path

from harness import Manager, fights, stage

from .common import Row, compare, timed

GAME = "Zero-K" if stage.INSTALL else "Practice"
# The forecast was fitted to the fights of seed 1.
HELD_OUT_SEED, HELD_OUT = 2, 300
FIFTY = {
    "ours": {"cloakraid": 25, "cloakskirm": 15, "cloakriot": 10},
    "theirs": {"cloakraid": 22, "cloakskirm": 20, "cloakassault": 8},
}


def on_stage(armies, work):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with Manager(folder / "manager", "--spring-home", fights.home(folder, armies), "--autosave-s=0") as manager:
            return work(manager.stdio.initialize())


def catalogue():
    return on_stage([FIFTY], lambda client: fights.catalogue_of(fights.start(client, GAME)))


def staged(armies, **how):
    return on_stage(armies, lambda client: fights.played(client, GAME, armies, **how))


def ask(game, fight):
    return game.call("game_forecast", units=fights.listed(fight["ours"]), against=fights.listed(fight["theirs"]))


def wilson(right, count):
    middle, spread = right + 1.92 / count, 1.96 * math.sqrt(right * (1 - right) / count + 0.96 / count**2)
    return tuple((middle + side * spread) / (1 + 3.84 / count) for side in (-1, 1))


def accuracy(_manager):
    units = catalogue()
    played = staged(fights.drawn(units, HELD_OUT_SEED, HELD_OUT))

    def forecasts(client):
        game = fights.start(client, GAME)
        return [ask(game, fight) for fight in played]

    told = on_stage([FIFTY], forecasts)
    began = [[fights.worth(army, units) for army in fights.armies(fight)] for fight in played]
    won = [
        fight["left"][0] / ours > fight["left"][1] / theirs for fight, (ours, theirs) in zip(played, began, strict=True)
    ]

    def right(guesses):
        return statistics.mean(guess == truth for guess, truth in zip(guesses, won, strict=True))

    def errors(guesses):
        rows = zip(guesses, played, began, strict=True)
        return [
            sum(abs(a - b) for a, b in zip(left, fight["left"], strict=True)) / sum(costs)
            for left, fight, costs in rows
        ]

    def by_law(power):
        return errors([max(a**power - b**power, 0) ** (1 / power) for a, b in (costs, costs[::-1])] for costs in began)

    ours, cost_sum = right(it["win_chance"] > 0.5 for it in told), right(a > b for a, b in began)
    label = f"Winner forecast rightly, of {len(played)} fights in {GAME}"
    yield Row(label, f"{ours:.0%}", f"{cost_sum:.0%}", ours, least=0.9, interval=wilson(ours, len(played)))
    ours = errors([a - it["metal_lost"], b - it["metal_killed"]] for it, (a, b) in zip(told, began, strict=True))
    cost_sum = min(by_law(1), by_law(2), key=sum)
    ratio = sum(ours) / sum(cost_sum)
    residuals = [a - ratio * b for a, b in zip(ours, cost_sum, strict=True)]
    margin = 1.96 * statistics.stdev(residuals) / len(ours) ** 0.5 / statistics.mean(cost_sum)
    means = (f"{statistics.mean(it):.1%}" for it in (ours, cost_sum))
    yield Row("Error in the metal that survives", *means, ratio, most=0.5, interval=(ratio - margin, ratio + margin))


def speed(_manager):
    """The call also tries each kind of help, and each of the enemy's kinds left out."""

    def one_round(client):
        game = fights.start(client, GAME)
        game.wait(2)
        _, asking = timed(lambda: [ask(game, FIFTY) for _ in range(50)])
        _, playing = timed(lambda: fights.play(game))
        return playing * 1000, asking * 1000 / 50

    rounds = on_stage([FIFTY], lambda client: [one_round(client) for _ in range(5)])
    yield compare("The engine playing 50 against 50, against a call of `game_forecast`", rounds, "ms", least=1000)


def tactics(_manager):
    """Our squads against plain fight orders, by the share of their metal that each side has left."""
    units = catalogue()
    armies = fights.drawn(units, HELD_OUT_SEED, HELD_OUT)

    def leads(**how):
        shares = (
            [left / fights.worth(army, units) for left, army in zip(it["left"], fights.armies(it), strict=True)]
            for it in staged(armies, **how)
        )
        return [ours - theirs for ours, theirs in shares]

    usual = leads(is_led=True)
    others = {
        "plain fight orders": leads(),
        "the game's own kiting": leads(is_led=True, tuning={"kiting": 0}),
        "the game's own aim": leads(is_led=True, tuning={"focus": 0}),
    }
    for name, other in others.items():
        gains = [a - b for a, b in zip(usual, other, strict=True)]
        gain, margin = statistics.mean(gains), 1.96 * statistics.stdev(gains) / len(gains) ** 0.5
        means = (f"{statistics.mean(it):+.3f}" for it in (usual, other))
        yield Row(
            f"A squad's lead in metal left, against {name}",
            *means,
            gain,
            least=0,
            interval=(gain - margin, gain + margin),
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("count", type=int)
    chosen = parser.parse_args()
    print(json.dumps(staged(fights.drawn(catalogue(), chosen.seed, chosen.count))))
