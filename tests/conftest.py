import shutil
from contextlib import ExitStack

import pytest

from harness import ROOT, Game, Manager


@pytest.fixture
def launch(tmp_path):
    """Starts managers on one write-dir. Their engines die with them."""
    with ExitStack() as running:
        yield lambda *flags, **options: running.enter_context(Manager(tmp_path / "w", *flags, **options))


@pytest.fixture
def manager(launch):
    return launch()


@pytest.fixture
def start(manager):
    client = manager.stdio.initialize()
    return lambda **arguments: Game.start(client, **arguments)


@pytest.fixture
def game(start):
    return start()


@pytest.fixture
def install(tmp_path):
    """Puts a renamed copy of the practice game, with these files replaced, in an install of its own."""

    def add(name, files):
        folder = shutil.copytree(ROOT / "game-manager/practice", tmp_path / f"home/games/{name}.sdd")
        renamed = (folder / "modinfo.lua").read_text().replace('"Practice"', f'"{name}"')
        for path, text in {"modinfo.lua": renamed, **files}.items():
            (folder / path).write_text(text)
        return tmp_path / "home"

    return add
