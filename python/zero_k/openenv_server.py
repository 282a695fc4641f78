"""An OpenEnv environment, and its server: `python -m zero_k.openenv_server --scenario posts`."""

import argparse
import socket
import uuid
from functools import partial
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI
from openenv.core.env_server.http_server import create_fastapi_app
from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.types import Action, EnvironmentMetadata, Observation, State
from pydantic import Field

from .episodes import Episodes, Turn
from .game import USUAL_SECONDS

# A client must not name the server's files, nor change the rules that it is scored under.
CLIENT_OPTIONS = ("scenario", "variant", "opponent", "map", "time_limit_s")


class ZeroKAction(Action):
    commands: str | dict[str, Any] | list[dict[str, Any]] = Field(description="Commands, or text with their JSON in it")


class ZeroKObservation(Observation):
    text: str = Field(description="The report. The first has the briefing")
    manual: str | None = Field(default=None, description="A system prompt, which comes with the first report")
    result: dict[str, Any] | None = Field(default=None, description="How the game ended, once it has")


class ZeroKState(State):
    variant: str | None = None


class ZeroKEnvironment(Environment[ZeroKAction, ZeroKObservation, ZeroKState]):
    """One seat, in text. It takes the other arguments of `zero_k.gym.ZeroKEnv`, and has a manager of its own."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, **arguments: Any) -> None:
        super().__init__()
        self._episodes, self._state = Episodes(1, observations="text", actions="text", **arguments), ZeroKState()

    def reset(self, seed: int | None = None, episode_id: str | None = None, **options: Any) -> ZeroKObservation:
        if unknown := options.keys() - set(CLIENT_OPTIONS):
            raise ValueError(f"unknown option {min(unknown)!r}; reset takes seed, {', '.join(CLIENT_OPTIONS)}")
        if Path(str(options.get("scenario"))).suffix:
            raise ValueError("`scenario` is a name here; give a file when you start the server")
        [(text, *_, info)] = self._episodes.reset(seed, options)
        self._state = ZeroKState(episode_id=episode_id or str(uuid.uuid4()), variant=info["variant"])
        return ZeroKObservation(text=text, manual=self._episodes.seats[0].game.manual)

    def step(self, action: ZeroKAction, timeout_s: float | None = None, **_: Any) -> ZeroKObservation:
        [turn] = self._episodes.step([action.commands])
        self._state.step_count += 1
        return _observation(turn)

    @property
    def state(self) -> ZeroKState:
        return self._state

    def get_metadata(self) -> EnvironmentMetadata:
        return EnvironmentMetadata(name="zero_k", description="Command one side of a real-time strategy game, in text")

    def close(self) -> None:
        self._episodes.close()


def _observation(turn: Turn) -> ZeroKObservation:
    text, reward, terminated, truncated, info = turn
    return ZeroKObservation(text=text, reward=reward, done=terminated or truncated, result=info["result"])


def create_app(sessions: int = 4, **arguments: Any) -> FastAPI:
    """At most `sessions` clients play at once, each in a `ZeroKEnvironment(**arguments)`."""
    make = partial(ZeroKEnvironment, **arguments)
    return create_fastapi_app(make, ZeroKAction, ZeroKObservation, sessions, env_name="zero_k", state_cls=ZeroKState)


def main() -> None:
    parser = argparse.ArgumentParser(description="Serves OpenEnv on loopback.", argument_default=argparse.SUPPRESS)
    parser.add_argument("--port", type=int, default=8000, help="0 takes a free one (default: 8000)")
    parser.add_argument("--sessions", type=int, help="how many clients may play at once (default: 4)")
    parser.add_argument("--scenario", help="a name or a file; without one, a whole game is played")
    parser.add_argument("--opponent", help="of a whole game")
    parser.add_argument("--step-seconds", type=float, help=f"game seconds in a step (default: {USUAL_SECONDS})")
    parser.add_argument("--reward", choices=["plain", "shaped"])
    parser.add_argument("--cold", dest="keep_warm", action="store_false", help="load no engine ahead of a reset")
    parser.add_argument("--write-dir", help="where to keep the games (default: a temporary folder)")
    parser.add_argument("--spring-home", help="a Zero-K install")
    arguments = vars(parser.parse_args())
    port = arguments.pop("port")
    try:
        app, listener = create_app(**arguments), socket.create_server(("127.0.0.1", port))
    except (ValueError, OSError, OverflowError) as why:
        parser.error(str(why))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


if __name__ == "__main__":
    main()
