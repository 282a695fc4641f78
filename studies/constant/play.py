"""Gives the answer that `search.py` found, once, and reads nothing."""

from pathlib import Path

import zero_k

ANSWER = Path(__file__).with_name("answer.json").read_text()

zero_k.play(lambda _: zero_k.Answer(ANSWER, seconds=3600))
