"""The npm packages, installed from their tarballs with no registry."""

import json
import shutil
import signal
import subprocess
import tarfile
from pathlib import Path

import pytest
from support import PATIENCE_SECONDS, Build, Home


@pytest.fixture(autouse=True)
def _offline_npm(home: Home) -> None:
    tools = home.path / "tools"
    tools.mkdir()
    # The real folder of Node may hold the user's own assistants.
    node = Path(subprocess.check_output(["node", "-p", "process.execPath"], text=True).strip())
    (tools / "node").symlink_to(node)
    for name in ["npm", "npx"]:
        (tools / name).symlink_to(shutil.which(name, path=node.parent) or shutil.which(name) or "")
    home.put_first_on_path(tools)
    home.put_first_on_path(home.path / "global/bin")
    home.variables |= {"npm_config_offline": "true", "npm_config_prefix": str(home.path / "global")}


def test_it_installs_with_no_script_and_works(home: Home, release: Path) -> None:
    for tarball in release.glob("*.tgz"):
        with tarfile.open(tarball) as tar:
            manifest = tar.extractfile("package/package.json")
            assert manifest is not None and "scripts" not in json.load(manifest)
    home.out("npm", "install", "--global", "--ignore-scripts", *release.glob("*.tgz"))
    home.check_works("tomc")
    assert home.run("tomc", "--no-such-option").returncode == 2
    assert "npm install" in home.json("tomc", "upgrade")["error"]["fix"]

    # The assistant starts the program itself, not Node.
    home.out("tomc", "setup", "--client", "claude-code", "--write")
    command = json.loads((home.path / ".claude.json").read_text())["mcpServers"]["tomc"]["command"]
    assert "/node_modules/tomc-memory-" in command

    # The pipe stays open, so the server's output ends only if the signal reaches it.
    pipe = subprocess.PIPE
    with subprocess.Popen(["tomc", "mcp"], env=home.variables, stdin=pipe, stdout=pipe) as server:
        assert server.stdin is not None and server.stdout is not None
        server.stdin.write(b'{"jsonrpc":"2.0","id":1,"method":"ping"}\n')
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["id"] == 1
        server.terminate()
        assert server.wait(PATIENCE_SECONDS) in [0, -signal.SIGTERM]
        assert server.stdout.read() == b""


def test_a_missing_program_is_named(home: Home, release: Path, build: Build) -> None:
    home.out("npm", "install", "--global", release / f"tomc-memory-{build.version}.tgz")
    finished = home.run("tomc", "try")
    assert finished.returncode == 1 and "--omit=optional" in finished.stderr


def test_npx_runs_it_but_connects_no_assistant_to_its_cache(home: Home, release: Path) -> None:
    npx = ["npx", "--yes", *(f"--package={tarball}" for tarball in release.glob("*.tgz")), "tomc"]
    assert "Postgres" in home.out(*npx, "try")
    refusal = home.json(*npx, "setup", "--client", "codex", "--write")["error"]
    assert "npm install --global" in refusal["fix"]
    assert not (home.path / ".codex").exists()
