"""The Python package's environments, and the processes behind them."""

import os
from pathlib import Path

import gymnasium

ID = "zero_k.gym:ZeroK-v0"


def make(**arguments):
    return gymnasium.make(ID, **arguments)


def play_out(env, first=""):
    turns = [env.step(first)]
    while not any(turns[-1][2:4]):
        turns.append(env.step(""))
    return turns


def children(pid):
    return [int(child) for task in Path(f"/proc/{pid}/task").glob("*/children") for child in task.read_text().split()]


def managers(parent=None):
    """Those that this process has started, or one of its workers."""
    return [pid for pid in children(parent or os.getpid()) if Path(f"/proc/{pid}/comm").read_text() == "game-manager\n"]
