"""Suite 2 for `verifiers`: `vf-eval zero-k-verifiers`. It finds a plugin only as a package of its own."""

import asyncio
from collections.abc import Iterator
from typing import Any

import verifiers.v1 as vf
from openai import AsyncOpenAI, DefaultAsyncHttpxClient, OpenAIError
from pydantic import Field
from verifiers.v1.dialects.chat import message_to_wire

from zero_k import aio, suite
from zero_k.game import FRAMES_PER_SECOND, USUAL_SECONDS
from zero_k.player import LONGEST_WAIT_S

__all__ = ["ChatHarness", "ZeroKEnv", "ZeroKTaskset"]


class ZeroKData(vf.TaskData):
    group: str
    skill: str
    settings: dict[str, Any]


class ZeroKTask(vf.Task[ZeroKData]):
    pass


class ZeroKTasksetConfig(vf.TasksetConfig):
    split: suite.Split = "train"
    variants: int | None = None
    """Of each group. Left out, as many as the arena plays."""
    groups: list[str] = []
    """Left out, all of them."""


class ZeroKTaskset(vf.Taskset[ZeroKTask, ZeroKTasksetConfig]):
    def load(self) -> Iterator[ZeroKTask]:
        tasks, wanted = suite.tasks(self.config.split, self.config.variants), set(self.config.groups)
        groups = {task["group"] for task in tasks}
        if unknown := wanted - groups:
            raise ValueError(f"unknown group {min(unknown)!r}; the suite has {', '.join(sorted(groups))}")
        for task in tasks:
            if task["group"] in (wanted or groups):
                yield ZeroKTask(ZeroKData.model_validate({"name": task["id"], **task}), self.config.task)


class ChatHarness(vf.Harness[vf.HarnessConfig]):
    """Asks the model from this process. The library's own harnesses start a program for each of a game's many turns."""

    APPENDS_SYSTEM_PROMPT = SUPPORTS_RESUME = True
    EXECUTES_CODE = NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace[Any, Any, Any],
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: vf.TaskData,
    ) -> vf.ProgramResult:
        system, prompt = self.resolve_prompt(data)
        said = [vf.UserMessage(content=prompt)] if isinstance(prompt, str) else prompt or []
        messages: Any = [{"role": "system", "content": system}] * bool(system) + list(map(message_to_wire, said))
        # The endpoint is the library's own, on loopback, so no proxy is to come between.
        link = DefaultAsyncHttpxClient(trust_env=False)
        async with AsyncOpenAI(base_url=endpoint, api_key=secret, timeout=None, http_client=link) as client:
            try:
                await client.chat.completions.create(model=ctx.model, messages=messages)
            except OpenAIError as why:
                # The library refuses a turn in this way at a limit, and knows when it has.
                return vf.ProgramResult(1, "", str(why))
        return vf.ProgramResult(0, "", "")


class ZeroKEnvConfig(vf.EnvConfig):
    # The model has no tools, so it needs no sandbox, which by default would be a hosted one.
    player: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())
    step_seconds: float = Field(USUAL_SECONDS, ge=1 / FRAMES_PER_SECOND)
    engines: int = Field(4, ge=1)
    """How many games run at once."""
    write_dir: str | None = None
    """Where to keep the games. Left out, a temporary folder."""
    spring_home: str | None = None


class ZeroKEnv(vf.Env[ZeroKEnvConfig]):
    """The model answers each report with commands. The reward is the game's points over 100."""

    def __init__(self, config: ZeroKEnvConfig) -> None:
        super().__init__(config)
        self._engines = asyncio.Semaphore(config.engines)

    async def run(self, task: vf.Task[Any, Any, Any], agents: vf.Agents) -> None:
        config = self.config
        opening = aio.open_manager(config.write_dir, scratch=True, spring_home=config.spring_home)
        async with self._engines, opening as manager:
            game = await manager.start(**task.data.settings)
            task = task.with_data(system_prompt=task.data.system_prompt or await game.manual())
            async with agents.player.interaction(task) as chat:
                while not game.over and not (answer := await chat.turn(game.text)).terminated:
                    await game.step(answer.last_reply, config.step_seconds)
            if not chat.trace.ok:
                return
            # As in the arena, standing orders play on alone once the model has reached a limit.
            while not game.over:
                await game.step(None, LONGEST_WAIT_S)
            game.plain.raise_if_void()
            chat.trace.record_reward("points", suite.points(game.result) / 100)
            chat.trace.info["result"] = game.result
