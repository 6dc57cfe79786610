"""install.ps1 under PowerShell 7 on this system, which has no registry and so no PATH to edit."""

import shutil
from pathlib import Path

import pytest
from support import Build, Home, Mirror, contents

TARGET = "x86_64-pc-windows-msvc"
POWERSHELL = shutil.which("pwsh") or ""

pytestmark = pytest.mark.skipif(not POWERSHELL, reason="PowerShell is not installed")


@pytest.fixture
def tomc(home: Home, mirror: Mirror) -> Path:
    """Where the script puts the program."""
    home.variables |= {
        "LOCALAPPDATA": str(home.path / "Local"),
        "TOMC_RELEASE_URL": mirror.url,
        "POWERSHELL_TELEMETRY_OPTOUT": "1",
        "POWERSHELL_UPDATECHECK": "Off",
    }
    return home.path / "Local/Programs/tomc/tomc.exe"


def install(home: Home, mirror: Mirror) -> int:
    script = mirror.folder / "install.ps1"
    return home.run(POWERSHELL, "-NoProfile", "-File", script, "-NoModifyPath").returncode


def test_it_installs_upgrades_and_never_goes_back(
    home: Home, mirror: Mirror, build: Build, tomc: Path
) -> None:
    for offered, installed in [("9.0.0", "9.0.0"), ("10.0.0", "10.0.0"), ("9.1.0", "10.0.0")]:
        mirror.publish(offered, TARGET, build.posing_as(offered))
        assert install(home, mirror) == 0
        assert home.out(tomc, "--version") == f"tomc {installed}\n"
        # The later runs go by the address that the first has remembered.
        home.variables.pop("TOMC_RELEASE_URL", None)
    assert sorted(file.name for file in tomc.parent.iterdir()) == [".tomc-release-url", "tomc.exe"]
    home.check_works(tomc)


def test_each_failure_has_its_exit_code_and_changes_nothing(
    home: Home, mirror: Mirror, build: Build, tomc: Path
) -> None:
    mirror.publish("9.0.0", TARGET, build.posing_as("9.0.0"))
    assert install(home, mirror) == 0
    before = contents(tomc.parent)

    mirror.publish("10.0.0", TARGET, build.posing_as("10.0.0"), is_intact=False)
    assert install(home, mirror) == 4
    mirror.publish("10.0.0", TARGET, "#!/bin/sh\nexit 1\n")
    assert install(home, mirror) == 5
    (mirror.folder / "SHA256SUMS").unlink()
    assert install(home, mirror) == 3
    assert contents(tomc.parent) == before


def test_a_failure_in_the_one_line_leaves_the_users_session_open(
    home: Home, mirror: Mirror, build: Build, tomc: Path
) -> None:
    mirror.publish("9.0.0", TARGET, build.posing_as("9.0.0"), is_intact=False)
    line = f'try {{ irm {mirror.url}/install.ps1 | iex }} catch {{ "$_" }}; $ErrorActionPreference'
    printed = home.out(POWERSHELL, "-NoProfile", "-Command", line)
    assert "SHA-256" in printed and printed.endswith("Continue\n")
    assert not tomc.exists()
