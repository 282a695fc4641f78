"""Plays from the text of each request and nothing else."""

import re

from .server import Answer

SLEEP = ("wake_set_conditions", {"events": ["factory_idle", "builder_idle"], "timeout_s": 15})


def play(request):
    if "write the notes" in request.text:
        return Answer("Plan: mass raiders, then sweep.")
    commands = []
    if commander := re.search(r"commander (\d+) at .*has its free factory to place", request.text):
        buildings = [{"name": "factorycloak"}, {"name": "staticmex", "count": 3}]
        jobs = [{"job": "build", "list": buildings}, "energy", "assist"]
        commands.append({"type": "job", "unit_id": int(commander[1]), "jobs": jobs})
    if factory := re.search(r"IDLE: .*factorycloak (\d+)", request.text):
        commands.append(
            {"type": "produce", "unit_id": int(factory[1]), "mix": [{"name": "cloakraid", "squad": "main"}]}
        )
    if (army := re.search(r"Squad main \(gather\): (\d+) cloakraid", request.text)) and int(army[1]) >= 24:
        commands.append({"type": "squad", "name": "main", "task": "sweep"})
    orders = [("game_command", {"commands": commands})] if commands else []
    return Answer("Voilà: new orders." if commands else "Holding.", [*orders, SLEEP])
