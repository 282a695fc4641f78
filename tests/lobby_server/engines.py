"""Engine processes that cannot outlive the server."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.engine import give_ca_bundle

SETTINGS = (
    "HangTimeout=-1\nServerSleepTime=1\nTextureMemPoolSize=16\nWorkerThreadCount=1\nUseLuaMemPools=0\n"
    "LogFlushLevel=0\nAllowSpectatorJoin=0\nSound=0\nROAM=0\n"
)


def find(program):
    path = shutil.which(program, path=os.environ["PATH"] + ":/usr/games")
    if not path:
        raise FileNotFoundError(f"{program} is not installed")
    return path


class Engines:
    def __init__(self, folder, data_dirs):
        self.folder, self.data_dirs = Path(folder).absolute(), data_dirs
        self.processes = []
        # The death signal comes when the thread that spawned the engine ends, so one thread spawns them all.
        self._parent = ThreadPoolExecutor(1)

    def dedicated(self, script):
        return self._spawn("spring-dedicated", self._home("host"), script)

    def headless(self, name, script):
        home = self._home(name)
        return self._spawn("spring-headless", home, script, "--write-dir", home)

    def _home(self, name):
        home = self.folder / f"{name}-{len(self.processes) + 1}"
        give_ca_bundle(home)
        (home / "springsettings.cfg").write_text(SETTINGS)
        return home

    def _spawn(self, program, home, script, *flags):
        (home / "script.txt").write_text(script)
        command = [find(program), *flags, "--config", home / "springsettings.cfg", home / "script.txt"]
        with open(home / "output.txt", "wb") as output:
            process = self._parent.submit(
                subprocess.Popen,
                [find("setpriv"), "--pdeathsig", "KILL", *command],
                env={"HOME": str(home), "SPRING_DATADIR": ":".join(map(str, self.data_dirs))},
                cwd=home,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            ).result()
        self.processes.append(process)
        return process

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()
        self._parent.shutdown()
