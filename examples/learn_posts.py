"""Learns the family `posts` with Stable-Baselines3 on its train variants, and scores test variants beside chance.

pip install stable-baselines3
python examples/learn_posts.py
"""

import argparse
import json
import statistics
import time

import gymnasium
import numpy as np
import torch
from stable_baselines3 import DQN
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import SubprocVecEnv

POSTS = 3
# In elmos, and in units, to bring each feature to about 1.
FAR, MANY = 2500, 12


def places(things):
    return np.array([(thing["x"], thing["z"]) for thing in things], float).reshape(-1, 2)


class Posts(gymnasium.Wrapper):
    """An action sends the army to one of the posts. For each it sees the enemies that face it, how near they are, and
    how far the army is."""

    def __init__(self, scenario):
        # With an environment for each core, none is free to load ahead.
        super().__init__(gymnasium.make("zero_k.gym:ZeroK-v0", scenario=scenario, keep_warm=False))
        self.action_space = gymnasium.spaces.Discrete(POSTS)
        self.observation_space = gymnasium.spaces.Box(0, 1, (3 * POSTS,))

    def reset(self, *, seed=None, options=None):
        _, info = self.env.reset(seed=seed, options=options)
        seen = info["observation"]
        home, away = places([seen["base"], seen["enemy_base"]])
        self.sideways = np.array([[0, -1], [1, 0]]) @ (away - home)
        masts = places(unit for unit in seen["units"] if unit["name"] == "energypylon")
        self.posts = masts[np.argsort(masts @ self.sideways)].reshape(POSTS, -1, 2).mean(axis=1)
        self.score = seen["scenario"]["score"]
        return self.features(seen), {}

    def step(self, action):
        x, z = self.posts[action]
        order = json.dumps({"type": "fight", "units": "army", "x": x, "z": z})
        _, _, terminated, truncated, info = self.env.step(order)
        seen, before = info["observation"], self.score
        self.score = seen["scenario"]["score"]
        # A mast that has fallen stays down, so nothing is left to learn at 0.
        is_over = terminated or self.score == 0
        return self.features(seen), (self.score - before) / 100, is_over, truncated, {"score": self.score}

    def features(self, seen):
        army = places(unit for unit in seen["units"] if unit["name"] == "cloakriot")
        enemies = places(seen["enemies"])
        faced = np.abs((enemies @ self.sideways)[:, None] - self.posts @ self.sideways).argmin(axis=1)
        rows = []
        for number, post in enumerate(self.posts):
            facing = np.linalg.norm(enemies[faced == number] - post, axis=1)
            way = np.linalg.norm(army.mean(axis=0) - post) if len(army) else FAR
            rows.append([len(facing) / MANY, 1 - facing.min(initial=FAR) / FAR, way / FAR])
        return np.clip(rows, 0, 1).astype(np.float32).ravel()


def learn(scenario, steps, engines, seed):
    envs = SubprocVecEnv([lambda: Monitor(Posts(scenario))] * engines)
    # A step of the game costs far more than one of the network, so each is learned from many times.
    settings = {"train_freq": 1, "gradient_steps": 4 * engines, "target_update_interval": 50, "batch_size": 64}
    settings |= {"learning_starts": 200, "exploration_fraction": 0.5, "exploration_final_eps": 0.1}
    model = DQN("MlpPolicy", envs, learning_rate=1e-3, gamma=0.9, n_steps=2, seed=seed, device="cpu", **settings)
    try:
        return model.learn(steps)
    finally:
        envs.close()


def scores(env, policy, variants):
    for number in range(1, variants + 1):
        (features, _), is_over = env.reset(options={"variant": f"test/{number}"}), False
        while not is_over:
            features, _, terminated, truncated, info = env.step(policy(features))
            is_over = terminated or truncated
        yield info["score"]


def interval(values):
    """The mean with its 95% interval, by the bootstrap, since most scores are 0 or 100."""
    means = np.random.default_rng(0).choice(values, (10_000, len(values))).mean(axis=1)
    return "{:.0f} ({:.0f} to {:.0f})".format(statistics.fmean(values), *np.percentile(means, [2.5, 97.5]))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=1600, help="steps of 15 game seconds to learn from")
    parser.add_argument("--variants", type=int, default=40, help="test variants to score")
    parser.add_argument("--engines", type=int, default=2, help="games to play at once")
    parser.add_argument("--scenario", default="posts", help="or a file with your own version of it")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    torch.set_num_threads(1)

    began = time.monotonic()
    model = learn(given.scenario, given.steps, given.engines, given.seed)
    print(f"Learned from {given.steps} steps in {time.monotonic() - began:.0f} s.", flush=True)
    chance = np.random.default_rng(given.seed)
    with Posts(given.scenario) as env:
        learned = list(scores(env, lambda features: model.predict(features, deterministic=True)[0], given.variants))
        drawn = list(scores(env, lambda _: chance.integers(POSTS), given.variants))
    print(f"Scores on {given.variants} test variants, with 95% intervals:")
    print(f"  learned     {interval(learned)}\n  random      {interval(drawn)}")
    print(f"  difference  {interval(np.subtract(learned, drawn))}")


if __name__ == "__main__":
    main()
