"""The source keeps to the layout that docs/architecture.md describes."""

import graphlib
import re
from collections import defaultdict

import pytest

from harness import ROOT

CRATES = ["spec", "sai-bridge", "game-manager", "app"]


def code_of(file):
    """Without its comments, strings and unit tests."""
    text = file.read_text().split("#[cfg(test)]\nmod tests {")[0]
    return re.sub(r"""'(?:\\.|[^\\'])'|"(?:\\.|[^\\"])*"|//[^\n]*""", "", text, flags=re.S)


def modules(crate):
    """Each module's code, by its path."""
    source, found = ROOT / crate / "src", {}
    for file in source.rglob("*.rs"):
        path = file.relative_to(source).with_suffix("").parts
        if "tests" not in path:
            path = path[:-1] if path[-1] in ("mod", "lib", "main") else path
            found[path] = found.get(path, "") + code_of(file)
    return found


def paths_in(code):
    """Every path that it names, with `a::{b, c}` as two."""
    group = re.compile(r"((?:\w+::)+)\{([^{}]*)\}")

    def spread(match):
        return ", ".join(match[1] + item.strip() for item in match[2].split(",") if item.strip())

    while group.search(code):
        code = group.sub(spread, code)
    return [tuple(path.split("::")) for path in re.findall(r"(?<![\w:])\w+(?:::\w+)+", code)]


def home_of(path, here, crate):
    """The module that defines what `path` names, or None if it is another crate's."""
    for step in path:
        if step in ("crate", "super", "self"):
            here = {"crate": (), "super": here[:-1], "self": here}[step]
        elif (*here, step) in crate:
            here = (*here, step)
        elif step == path[0]:
            return None
        else:
            imports = paths_in(" ".join(re.findall(r"\buse ([^;]+);", crate[here])))
            imported = next((named for named in imports if named[-1] == step), None)
            return home_of(imported, here, crate) if imported else here
    return here


@pytest.mark.parametrize("name", CRATES)
def test_no_module_imports_in_a_circle(name):
    """A module counts as one with all that is inside it."""
    crate, uses = modules(name), defaultdict(set)
    for user, code in crate.items():
        for used in filter(None, (home_of(path, user, crate) for path in paths_in(code))):
            fork = next((depth for depth, pair in enumerate(zip(user, used, strict=False)) if len(set(pair)) > 1), None)
            if fork is not None:
                uses["::".join(user[: fork + 1])].add("::".join(used[: fork + 1]))
    assert uses
    graphlib.TopologicalSorter(uses).prepare()


def test_the_game_has_no_io_and_no_clock():
    outside = re.compile(r"\b(std::(fs|io|net|process|thread|time|env)|tokio|chrono|mlua|crate::(?!game\b)\w+)")
    game = {path: code for path, code in modules("game-manager").items() if path[:1] == ("game",)}
    named = {(path, "::".join(name)) for path, code in game.items() for name in paths_in(code)}
    assert game and not {(path, name) for path, name in named if outside.match(name)}
