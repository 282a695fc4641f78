"""Prints zero_k/types.py, from the JSON Schemas of the crate `spec`. `make generate` runs it."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

SCHEMAS = Path(__file__).resolve().parents[1] / "spec/schemas"
NAMES = "stepped step start command listing agent-report catalog array-figure array-column array-layer array-verb"
HINTS = ("format", "minLength", "minimum", "maximum")
HEADER = '"""The messages of game-manager. Made from its schemas by `make generate`."""'
FLAGS = """--input-file-type=jsonschema --output-model-type=typing.TypedDict --target-python-version=3.11
--enum-field-as-literal=all --use-title-as-name --skip-root-model --no-use-closed-typed-dict --formatters=builtin"""


def is_word(choice: dict[str, Any]) -> bool:
    return choice.get("type") == "string" and bool({"const", "enum"} & choice.keys())


def without_hints(part: dict[str, Any]) -> dict[str, Any]:
    """Types cannot say these, and the generator would make an alias for each."""
    return {key: value for key, value in part.items() if key not in HINTS or isinstance(value, dict)}


def tidy(name: str, schema: dict[str, Any]) -> dict[str, Any]:
    """Makes one enum of a choice of words, and names each variant of a tagged union after its tag."""
    choices = schema.get("oneOf", [])
    if choices and all(map(is_word, choices)):
        return {"type": "string", "enum": [word for it in choices for word in it.get("enum") or [it["const"]]]}
    for choice in choices:
        if tag := choice.get("properties", {}).get("type", {}).get("const"):
            choice["title"] = tag.title().replace("_", "") + name
    return schema


def merged() -> dict[str, Any]:
    found: dict[str, Any] = {}
    for file in NAMES.split():
        schema = json.loads((SCHEMAS / f"{file}.json").read_text(), object_hook=without_hints)
        del schema["$schema"]
        for name, part in (schema.pop("$defs", {}) | {schema.pop("title"): schema}).items():
            part = tidy(name, part)
            if found.setdefault(name, part) != part:
                sys.exit(f"two types are named {name}")
    return {"$defs": found}


def run(tool: str, *arguments: str, given: str) -> str:
    return subprocess.check_output(
        [sys.executable, "-m", tool, *arguments], input=given, text=True, cwd=SCHEMAS.parents[1]
    )


code = run("datamodel_code_generator", *FLAGS.split(), f"--custom-file-header={HEADER}", given=json.dumps(merged()))
print(run("ruff", "format", "--line-length=120", "-", given=code), end="")
