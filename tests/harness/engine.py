"""The engine on its own, without the manager: for replays and for baselines."""

import functools
import os
import re
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from .waiting import PATIENCE, until

ENGINE = shutil.which("spring-headless", path=os.environ["PATH"] + ":/usr/games")
CA_BUNDLE = Path("/etc/ssl/certs/ca-certificates.crt")
STARTED, PLAYING, GAME_OVER = 0, 2, 3


def give_ca_bundle(home):
    """Without a fresh one in its home, an engine downloads one."""
    (home / ".spring").mkdir(parents=True, exist_ok=True)
    (home / ".spring/cacert.pem").write_bytes(CA_BUNDLE.read_bytes() if CA_BUNDLE.exists() else b"# none\n")


@functools.cache
def version():
    with tempfile.TemporaryDirectory() as home:
        give_ca_bundle(Path(home))
        said = subprocess.check_output([ENGINE, "--version"], env={"HOME": home}, cwd=home, text=True)
    return re.search(r" (\d\S*)", said)[1]


def is_recoil():
    return int(version().split(".")[0]) > 2000


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except OSError:
        return False


def cpu_seconds(pid):
    tasks = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9


def peak_megabytes(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


class BareEngine:
    """`like` is the folder of an engine that the manager ran; `{port}` in `script` is the autohost's."""

    def __init__(self, folder, like, script, data_dirs, environment=None, is_patient=False):
        self.folder = Path(folder)
        # The CA bundle in there keeps the engine from fetching one.
        shutil.copytree(like / ".spring", self.folder / ".spring", ignore=shutil.ignore_patterns("cache"))
        shutil.copy(like / "springsettings.cfg", self.folder)
        if is_patient:
            settings = self.folder / "springsettings.cfg"
            settings.write_text(re.sub(r"ServerSleepTime\s*=\s*\d+", "ServerSleepTime=250", settings.read_text()))
        self.autohost = socket.socket(type=socket.SOCK_DGRAM)
        self.autohost.bind(("127.0.0.1", 0))
        self.autohost.settimeout(PATIENCE)
        (self.folder / "script.txt").write_text(script.replace("{port}", str(self.autohost.getsockname()[1])))
        self.process = subprocess.Popen(
            [
                ENGINE,
                *("--write-dir", folder, "--config", self.folder / "springsettings.cfg", self.folder / "script.txt"),
            ],
            env={"HOME": str(folder), "SPRING_DATADIR": ":".join(map(str, data_dirs))} | (environment or {}),
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def hear(self, kind):
        while True:
            datagram, self.server = self.autohost.recvfrom(2048)
            if datagram[0] == kind:
                return datagram

    def log(self):
        path = self.folder / "infolog.txt"
        return path.read_text(errors="replace") if path.exists() else ""

    def say(self, *lines):
        for line in lines:
            self.autohost.sendto(line.encode(), self.server)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.autohost.close()


def winners_of_replay(path, folder, data_dirs, environment=None, is_patient=True):
    """On a busy machine an impatient server may find no viewer yet, and quit."""
    shutil.copy(path, Path(folder) / "game.sdfz")
    script = (
        "[GAME]{DemoFile=game.sdfz;IsHost=1;OnlyLocal=1;MyPlayerName=Viewer;"
        "HostIP=127.0.0.1;HostPort=0;AutohostIP=127.0.0.1;AutohostPort={port};}"
    )
    with BareEngine(folder, Path(path).parents[1], script, data_dirs, environment, is_patient) as engine:
        engine.hear(STARTED)
        until(lambda: "[f=00000" in engine.log(), "the first frame")
        engine.say("/setmaxspeed 500", "/setminspeed 500")
        return list(engine.hear(GAME_OVER)[3:])
