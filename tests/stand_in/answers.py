"""Parts for a stand-in's answers."""

from .server import Answer

RESIGN = ("game_command", {"commands": [{"type": "resign"}]})


def sleep(seconds, *events):
    return ("wake_set_conditions", {"events": events, "timeout_s": seconds})


def order(*commands):
    return ("game_command", {"commands": commands})


def in_turn(*answers):
    """These answers, then resignation."""
    return lambda request: answers[request.number] if request.number < len(answers) else Answer("", [RESIGN, sleep(60)])
