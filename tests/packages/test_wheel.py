"""The wheel under pip and uv, with no index."""

import sys
from pathlib import Path

import pytest
from support import Home

TOOLS = Path(sys.executable).parent


@pytest.fixture
def wheel(release: Path) -> Path:
    (wheel,) = release.glob("*.whl")
    return wheel


def test_pip_installs_the_program_and_the_api(home: Home, wheel: Path) -> None:
    home.out(sys.executable, "-m", "venv", "--without-pip", "environment")
    programs = home.path / "environment/bin"
    python = programs / "python"
    home.out(sys.executable, "-m", "pip", "--python", python, "install", "--no-index", wheel)
    home.check_works(programs / "tomc")
    home.check_works(python, "-m", "tomc")
    assert "pip install" in home.json(programs / "tomc", "upgrade")["error"]["fix"]

    script = home.write("use_api.py", Path(__file__).with_name("use_api.py").read_text())
    home.out(python, script)
    home.out(TOOLS / "mypy", "--strict", "--python-executable", python, script)


def test_the_api_finds_the_program_in_a_target_folder(home: Home, wheel: Path) -> None:
    home.out(sys.executable, "-m", "pip", "install", "--no-index", "--target", "vendor", wheel)
    assert "Postgres" in home.out(sys.executable, "-m", "tomc", "try", folder="vendor")


def test_uvx_runs_it_and_uv_installs_it(home: Home, wheel: Path) -> None:
    home.variables |= {"UV_OFFLINE": "1", "UV_PYTHON": sys.executable}
    uvx = [str(TOOLS / "uvx"), "--find-links", str(wheel.parent), "tomc-memory"]
    home.check_works(*uvx)
    assert "uv tool install" in home.json(*uvx, "setup", "--yes")["error"]["fix"]

    home.out(TOOLS / "uv", "tool", "install", wheel)
    tomc = home.path / ".local/bin/tomc"
    assert home.json(tomc, "setup", "--yes")["data"]["connected"] == ["claude-code"]
    assert "uv tool upgrade" in home.json(tomc, "upgrade")["error"]["fix"]
