"""The environment whose opponent comes from a pool."""

from collections import Counter
from contextlib import closing

import gymnasium
import pytest

pytestmark = pytest.mark.usefixtures("python_user")
ID = "zero_k.self_play:SelfPlay-v0"
RESIGN = '{"type": "resign"}'


def resign(observation):
    return RESIGN


def test_results_are_kept_for_each_ai_and_each_snapshot():
    shown = []
    with gymnasium.make(ID, opponents=["NullAI"], time_limit_s=15) as env:
        pool = env.unwrapped
        info = env.reset()[1]
        assert info["opponent"] == info["observation"]["opponent"] == "NullAI"
        assert env.step(RESIGN)[1:4] == (-1, True, False) and env.step("")[1] == 0

        pool.add_opponent("first", lambda text: shown.append(text) or RESIGN)
        pool.set_weight("NullAI", 0)
        ours, info = env.reset()
        theirs, checkpoint = pool.opponent_game.text, pool.game.checkpoint()
        assert info["opponent"] == "first" and env.step("")[1] == 1 and shown == [theirs] != [ours]
        env.reset(options={"checkpoint": checkpoint, "opponent": "first"})
        assert env.step("")[1] == 1

        env.reset(options={"opponent": "NullAI"})
        assert env.step("")[3]
        assert pool.results == {"NullAI": Counter(loss=1, draw=1), "first": Counter(win=2)}


def test_a_vector_draws_by_its_seed_and_takes_snapshots_as_it_runs():
    def drawn(seed):
        return list(envs.reset(seed=seed)[1]["opponent"])

    with closing(gymnasium.make_vec(ID, 2, "async", opponents={f"old {n}": resign for n in range(50)})) as envs:
        assert drawn(1) == drawn(1) != drawn(3)
        envs.call("add_opponent", "new", resign, 1e12)
        assert drawn(1) == ["new"] * 2 and list(envs.step(("", ""))[1]) == [1, 1]
        assert [results["new"] for results in envs.get_attr("results")] == [Counter(win=1)] * 2


def test_the_pool_says_what_is_wrong():
    with gymnasium.make(ID, opponents={"old": resign}) as env:
        pool = env.unwrapped
        mistakes = {
            "has 'old' already": lambda: pool.add_opponent("old", resign),
            "a number from 0": lambda: pool.add_opponent("new", resign, float("nan")),
            "unknown opponent 'olf'; the pool has old$": lambda: pool.reset(options={"opponent": "olf"}),
            "name the `opponent`": lambda: pool.reset(options={"checkpoint": "g1-c1"}),
            "takes no `scenario`": lambda: gymnasium.make(ID, scenario="fight"),
            "no opponent with a weight": lambda: pool.set_weight("old", 0) or pool.reset(),
        }
        for cause, mistake in mistakes.items():
            with pytest.raises(ValueError, match=cause):
                mistake()
        with pytest.raises(TypeError, match="a name and a function"):
            pool.add_opponent(resign)
