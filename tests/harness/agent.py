"""A zk-agent process in a folder of its own."""

import json
import subprocess

from .manager import private_environment, program


class Agent:
    def __init__(self, folder, environment=None):
        self.folder = folder
        self.environment = private_environment(folder) | {"OPPONENT": "NullAI"} | (environment or {})

    def start(self, *arguments):
        return subprocess.Popen(
            [program("zk-agent"), *map(str, arguments)],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(self, *arguments, code=0, timeout=300):
        return self.finish(self.start(*arguments), code, timeout)

    def finish(self, process, code=0, timeout=300):
        try:
            output = process.communicate(timeout=timeout)[0]
        finally:
            process.kill()
        assert process.returncode == code, output
        return output

    def steps(self):
        return [json.loads(line) for line in self.run("log", "--json").splitlines() if line]

    def record(self, game="g1"):
        path = self.folder / ".spring-loom/matches" / game / "record.jsonl"
        return [json.loads(line) for line in path.read_text().splitlines()]
