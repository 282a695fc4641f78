"""Searches suite 2's training variants for the best answer that is given at 0:00 and reads nothing.

It is the cross-entropy method. Each game draws every part of the answer at random, and after each round the chances
move towards the parts that scored best. The answer goes to `answer.json`, and `play.py` gives it in the arena.
"""

import argparse
import json
import math
import multiprocessing
import random
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

import zero_k
from zero_k import suite

Orders = list[dict[str, Any]]
Choice = dict[str, str]

# A lead of this many points makes a part e times as likely.
TEMPERATURE = 8
TASKS: dict[str, dict[str, Any]] = {
    "protect": {"task": "protect"},
    "protect the front": {"task": "protect", "at": "front", "radius": 2000},
    "sweep": {"task": "sweep"},
    "sweep with care": {"task": "sweep", "fall_back_odds": 1.2, "avoid_threats": True},
    "raid": {"task": "raid", "fall_back_odds": 1.2, "avoid_threats": True},
    "scout": {"task": "scout"},
    "attack the base": {"task": "attack", "at": "enemy_base", "avoid_threats": True},
    "hold the centre": {"task": "defend", "at": "centre", "radius": 1500},
    "hold the front": {"task": "line", "at": "front"},
}
FIRST = {"job": "build", "list": [{"name": "factorycloak"}, {"name": "staticmex", "count": 3}]}
JOBS: dict[str, list[Any]] = {
    "open": [FIRST, "capacity", "expand", "energy", "radar", "assist"],
    "expand": ["expand", "rebuild", "energy", "assist"],
    "assist": ["assist"],
    "fortify": ["fortify", "expand"],
    "fortify the front": [{"job": "fortify", "at": "front", "radius": 1500}, "assist"],
}
MIXES = {
    "raiders": {"raider": 1},
    "skirmishers": {"skirmisher": 1},
    "riots": {"riot": 1},
    "the help's": {"raider": 3, "skirmisher": 3, "riot": 1},
    "with anti-air": {"raider": 3, "skirmisher": 3, "riot": 1, "anti_air": 2},
}


def squads(role: str, tasks: list[str]) -> dict[str, Orders]:
    # The first order stands also if there is no such unit yet.
    name = {"type": "squad", "name": f"{role}_squad"}
    return {"wait": []} | {task: [name | TASKS[task], name | {"units": role}] for task in tasks}


def jobs(role: str) -> dict[str, Orders]:
    home = [
        {"type": "squad", "name": f"{role}_squad", "units": role, "task": "move", "at": "base", "avoid_threats": True}
    ]
    return {"go home": home} | {name: [{"type": "job", "units": role, "jobs": work}] for name, work in JOBS.items()}


def programme(shares: dict[str, int]) -> Orders:
    mix = [{"name": role, "weight": weight, "squad": f"{role}_squad"} for role, weight in shares.items()]
    return [{"type": "produce", "mix": mix}, {"type": "job", "units": "caretaker", "jobs": ["assist"]}]


PARTS: dict[str, dict[str, Orders]] = {
    **{role: squads(role, list(TASKS)) for role in ("raider", "riot", "skirmisher", "assault", "anti_air")},
    "fighter": squads("fighter", ["scout"]),
    "commander": jobs("commander"),
    "constructor": jobs("constructor"),
    "mix": {name: programme(shares) for name, shares in MIXES.items()},
}


def orders_of(choice: Choice) -> Orders:
    return [order for part, option in choice.items() for order in PARTS[part][option]]


@cache
def manager() -> zero_k.Manager:
    return zero_k.Manager(scratch=True)


def play(game: tuple[suite.Task, Choice]) -> float:
    task, choice = game
    playing = manager().start(**task["settings"])
    playing.step(orders_of(choice), seconds=3600)
    return suite.points(playing.result)


def leads(played: list[tuple[suite.Task, Choice, float]]) -> dict[tuple[str, str], float]:
    """What each option scored beyond the mean of the same family. One with few games is drawn towards none."""
    by_family, by_option = defaultdict[str, list[float]](list), defaultdict[tuple[str, str], list[float]](list)
    for task, _, points in played:
        by_family[task["group"]].append(points)
    for task, choice, points in played:
        for option in choice.items():
            by_option[option].append(points - fmean(by_family[task["group"]]))
    return defaultdict(float, {option: sum(own) / (len(own) + 20) for option, own in by_option.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--variants", type=int, default=16, help="of each family, in each round")
    arguments, dice = parser.parse_args(), random.Random(1)
    tasks = [task for task in suite.tasks("train", arguments.variants) if task["skill"] != "whole_games"]
    played: list[tuple[suite.Task, Choice, float]] = []

    def draw(known: dict[tuple[str, str], float], sharpness: float) -> Choice:
        def chances(part: str) -> list[float]:
            return [math.exp(known[part, option] * sharpness / TEMPERATURE) for option in PARTS[part]]

        return {part: dice.choices(list(options), chances(part))[0] for part, options in PARTS.items()}

    with multiprocessing.Pool() as pool:
        for number in range(arguments.rounds):
            known = leads(played)
            games = [(task, draw(known, 2 * number)) for task in tasks]
            scores = pool.map(play, games, chunksize=1)
            played += [(*game, points) for game, points in zip(games, scores, strict=True)]
            print(f"Round {number + 1}: {len(games)} games, with a mean of {fmean(scores):.1f}", flush=True)
    known = leads(played)
    best = {part: max(options, key=lambda option, part=part: known[part, option]) for part, options in PARTS.items()}
    print(json.dumps(best, indent=2))
    lines = ",\n".join(json.dumps(order) for order in orders_of(best))
    Path(__file__).with_name("answer.json").write_text(f"[\n{lines}\n]\n")


if __name__ == "__main__":
    main()
