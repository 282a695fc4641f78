"""The package, the clients' configuration, and the command line."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import tomllib
from pathlib import Path

import pytest

from harness import ROOT, Client, program
from harness.manager import TARGET, private_environment

NOBODY = 65534


def run(*command, code=0, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_the_package_plays_a_game_for_another_user_without_the_checkout():
    """It packs the binaries under test, where `make package` packs a release build."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "release").mkdir()
        for binary in ("game-manager", "zk-agent"):
            shutil.copy(program(binary), folder / "release")
        packer = [TARGET / "cargo-tools/bin/cargo-deb", "--package=game-manager", "--no-build", "--fast", "--quiet"]
        run(*packer, "--output", folder / "made.deb", cwd=ROOT, env=os.environ | {"CARGO_TARGET_DIR": name})
        fields = run("dpkg-deb", "--field", folder / "made.deb")
        assert "Recommends: spring" in fields and "libstdc++6" in fields
        run("dpkg-deb", "--extract", folder / "made.deb", folder / "root")
        shutil.rmtree(folder / "release")

        (folder / "home").mkdir()
        (folder / "home").chmod(0o777)
        folder.chmod(0o755)
        if os.geteuid() == 0:
            enter, drop = ["unshare", "--mount"], f"setpriv --reuid={NOBODY} --regid={NOBODY} --clear-groups"
        else:
            enter, drop = ["unshare", "--user", "--map-root-user", "--mount"], f"unshare --user --map-user={NOBODY}"
        inside = f"mount -t tmpfs none \"$0\" && exec {drop} sh -c 'id -u && zk-agent play'"
        environment = {"PATH": f"{folder}/root/usr/bin:/usr/bin:/bin", "HOME": str(folder / "home")}
        output = run(*enter, "sh", "-c", inside, ROOT, cwd=folder / "home", env=environment)
        assert output.startswith(f"{NOBODY}\n") and "Result: win" in output


@pytest.fixture
def configure(tmp_path):
    def install(client, *flags, code=0):
        command = [program("game-manager"), "mcp-install", "--client", client, *flags]
        return run(*command, code=code, cwd=tmp_path, env=private_environment(tmp_path))

    return install


@pytest.mark.parametrize(
    "client, file",
    [
        ("claude-code", ".mcp.json"),
        ("Claude-Desktop", ".config/Claude/claude_desktop_config.json"),
        ("codex", ".codex/config.toml"),
    ],
)
def test_the_configuration_that_is_written_starts_a_manager(configure, tmp_path, client, file):
    assert "--stdio" in configure(client) and not (tmp_path / file).exists()
    configure(client, "--write", "--", "--write-dir", 'my "games"')
    text = (tmp_path / file).read_text()
    configure(client, "--write")
    assert (tmp_path / file).read_text() == text
    server = (tomllib.loads(text)["mcp_servers"] if client == "codex" else json.loads(text)["mcpServers"])["zero-k"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([server["command"], *server["args"]], cwd=tmp_path, env={}, **pipes) as manager:
        assert "Practice" in Client(manager.stdout, manager.stdin.write, None).initialize().text("game_list")
        manager.stdin.close()
        manager.wait()
    assert (tmp_path / 'my "games"').is_dir()


def test_what_else_is_in_a_configuration_is_left_as_it_was(configure, tmp_path):
    other = '{"command":   "x", "n": 12345678901234567890123, "s": "\\u00e9"}'
    ours = '{"command": "cargo", "args": ["run"], "env": {"A": "b"}}'
    (tmp_path / "real.json").write_text(
        f'\ufeff{{"z": 1.50,\r\n"mcpServers": {{"other": {other}, "zero-k": {ours}}}, "a": []}}'
    )
    (tmp_path / "real.json").chmod(0o640)
    (tmp_path / ".mcp.json").symlink_to("real.json")
    configure("claude-code", "--write")
    text = (tmp_path / "real.json").read_text()
    assert other in text and '"z": 1.50' in text and list(json.loads(text)) == ["z", "mcpServers", "a"]
    assert json.loads(text)["mcpServers"]["zero-k"] == {
        "command": str(program("game-manager").resolve()),
        "args": ["--stdio"],
        "env": {"A": "b"},
    }
    assert (tmp_path / ".mcp.json").is_symlink() and (tmp_path / "real.json").stat().st_mode & 0o777 == 0o640

    old = '# Mine.\nmodel = "m"   # so\n\n[mcp_servers.other]\ncommand = "x"\n'
    (tmp_path / "c.toml").write_text(old)
    configure("codex", "--write", "--file", "c.toml")
    assert (tmp_path / "c.toml").read_text().startswith(old)

    for client, torn in [
        ("codex", 'key = "sk-secret'),
        ("claude-code", '{"key": "sk-secret",}'),
        ("claude-code", "[]"),
    ]:
        (tmp_path / "torn").write_text(torn)
        said = configure(client, "--write", "--file", "torn", code=2)
        assert "is left as it was" in said and "line 1" in said and "sk-secret" not in said
        assert (tmp_path / "torn").read_text() == torn


@pytest.mark.parametrize("name", ["game-manager", "zk-agent"])
def test_every_command_has_help_a_version_and_refuses_a_wrong_flag(name, tmp_path):
    top = run(program(name), "--help", cwd=tmp_path)
    commands = re.findall(r"^  ([a-z-]+) ", top.split("Commands:")[1].split("\n\n")[0], re.MULTILINE)
    assert "Exit codes" in top and len(commands) > 4
    for command in [[], *([command] for command in commands if command != "help")]:
        assert not re.search(
            r"^ +(--|<)\S+( <\S+>)? *$", run(program(name), *command, "-h").replace("\n          ", " "), re.MULTILINE
        )
        assert re.fullmatch(r"\S+ \d+\.\d+\.\d+\n", run(program(name), *command, "--version"))
        assert "--nonsense" in run(program(name), *command, "--nonsense", code=2, cwd=tmp_path)
