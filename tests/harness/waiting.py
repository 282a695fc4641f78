import time

PATIENCE = 120


def until(condition, what):
    """Returns the first true value of `condition`, for things that send no signal."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value
