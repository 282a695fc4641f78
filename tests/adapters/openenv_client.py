"""Run in OpenEnv's environment: its checks of a server, then a model's episode through its own clients."""

import asyncio
import json
import os
import sys

from openenv.cli._validation import validate_running_environment
from openenv.core.generic_client import GenericEnvClient
from openenv.core.llm_client import OpenAIClient


async def main(url, model_url):
    refusals, rewards = [], []
    async with GenericEnvClient(base_url=url) as env:
        for options in ({"scenario": "mine.toml"}, {"setup": {}}, {"variant": "exam/1"}):
            try:
                await env.reset(**options)
            except RuntimeError as why:
                refusals.append(str(why))
        turn = await env.reset(variant="test/1")
        model = OpenAIClient(model_url, None, "stand-in", os.environ["MODEL_KEY"], turn.observation["manual"])
        while not turn.done:
            turn = await env.step({"commands": await model.complete(turn.observation["text"])})
            rewards.append(turn.reward)
        played = {"rewards": rewards, "result": turn.observation["result"], "state": await env.state()}
    print(json.dumps(played | {"refusals": refusals, "checks": validate_running_environment(url, 60)}))


asyncio.run(main(*sys.argv[1:]))
