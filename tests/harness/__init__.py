"""Drives the built programs from outside, with the standard library alone."""

from .client import Client, RpcError, ToolError
from .game import OPENING, Game, distance
from .manager import ROOT, Manager, program
from .waiting import until

__all__ = ["OPENING", "ROOT", "Client", "Game", "Manager", "RpcError", "ToolError", "distance", "program", "until"]
