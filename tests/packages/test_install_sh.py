"""install.sh and `tomc upgrade`, against a release on loopback."""

import json
import subprocess
from pathlib import Path

import pytest
from support import Build, Home, Mirror, contents

NEWER = "10.0.0"


def install_line(mirror: Mirror, *arguments: str) -> str:
    words = " ".join(arguments)
    return f"curl -fsS {mirror.url}/install.sh | TOMC_RELEASE_URL={mirror.url} sh -s -- {words}"


@pytest.fixture
def tomc(home: Home, mirror: Mirror) -> Path:
    home.out("sh", "-c", install_line(mirror))
    return home.path / ".local/bin/tomc"


def test_one_line_installs_a_program_that_a_new_shell_finds(home: Home, mirror: Mirror) -> None:
    printed = home.out("sh", "-c", install_line(mirror))
    home.check_works("sh", "-c", '. ~/.profile && tomc "$@"', "sh")
    next_command = printed.splitlines()[-1].removeprefix("Next: ")
    assert "tomc setup --client claude-code" in home.out("sh", "-c", next_command)

    profile = (home.path / ".profile").read_text()
    mirror.requests.clear()
    home.out("sh", "-c", install_line(mirror))
    assert mirror.requests == ["install.sh", "SHA256SUMS"]
    assert (home.path / ".profile").read_text() == profile
    assert not list((home.path / "tmp").glob("tmp.*"))


def test_in_a_terminal_it_goes_on_to_setup(home: Home, mirror: Mirror) -> None:
    settings = home.write(".codex/config.toml", "")
    screen = home.in_terminal(install_line(mirror), answers="y\nn\nn\n\n")
    assert "Everything works." in screen
    assert ".local/bin/tomc" in settings.read_text()


def test_it_takes_a_folder_and_can_leave_the_profile_alone(home: Home, mirror: Mirror) -> None:
    home.out("sh", "-c", install_line(mirror, "--no-modify-path", "programs"))
    assert (home.path / "programs/tomc").is_file()
    assert not (home.path / ".profile").exists()


def test_the_archive_installs_with_no_network(home: Home, release: Path) -> None:
    (archive,) = release.glob("*.tar.gz")
    home.out("tar", "-xzf", archive)
    home.out(home.path / archive.name.removesuffix(".tar.gz") / "install.sh")
    home.check_works(home.path / ".local/bin/tomc")


def test_a_wrong_hash_installs_nothing(home: Home, mirror: Mirror, build: Build) -> None:
    mirror.publish(NEWER, build.target, build.posing_as(NEWER), is_intact=False)
    finished = home.run("sh", "-c", install_line(mirror))
    assert finished.returncode == 4 and "SHA-256" in finished.stderr
    assert contents(home.path) == {}


def test_on_macos_it_links_to_the_app(home: Home, mirror: Mirror, build: Build) -> None:
    uname = home.write("fakes/uname", "#!/bin/sh\necho Darwin\n")
    uname.chmod(0o755)
    home.put_first_on_path(uname.parent)
    home.variables["SHELL"] = "/bin/zsh"
    app = home.write("Applications/TOMC Memory.app/Contents/MacOS/tomc", build.posing_as(NEWER))
    app.chmod(0o755)
    home.out("sh", "-c", install_line(mirror))
    assert home.out("sh", "-c", ". ~/.zshrc && tomc --version") == f"tomc {NEWER}\n"
    assert mirror.requests == ["install.sh"]


def test_running_it_again_upgrades(home: Home, mirror: Mirror, build: Build, tomc: Path) -> None:
    mirror.publish(NEWER, build.target, build.posing_as(NEWER))
    home.out("sh", "-c", install_line(mirror))
    assert home.out(tomc, "--version") == f"tomc {NEWER}\n"


def test_upgrade_replaces_a_program_that_an_assistant_is_running(
    home: Home, mirror: Mirror, build: Build, tomc: Path
) -> None:
    mirror.publish(NEWER, build.target, build.posing_as(NEWER))
    pipe = subprocess.PIPE
    with subprocess.Popen([tomc, "mcp"], env=home.variables, stdin=pipe, stdout=pipe) as server:
        upgraded = home.json(tomc, "upgrade")["data"]
        reply, _ = server.communicate(b'{"jsonrpc":"2.0","id":1,"method":"ping"}\n')
    assert json.loads(reply)["result"] == {}
    assert (upgraded["previous_version"], upgraded["version"]) == (build.version, NEWER)
    assert home.out(tomc, "--version") == f"tomc {NEWER}\n"
    home.check_works(tomc)


@pytest.mark.parametrize(
    ("fault", "code"),
    [("hash", "file_unusable"), ("program", "not_found"), ("system", "not_found")],
)
def test_a_faulty_upgrade_changes_nothing(
    home: Home, mirror: Mirror, build: Build, tomc: Path, fault: str, code: str
) -> None:
    program = "#!/bin/sh\nexit 1\n" if fault == "program" else build.posing_as(NEWER)
    target = "another-system" if fault == "system" else build.target
    mirror.publish(NEWER, target, program, is_intact=fault != "hash")
    before = contents(tomc.parent)
    assert home.json(tomc, "upgrade")["error"]["code"] == code
    assert contents(tomc.parent) == before


def test_upgrade_never_goes_back(home: Home, mirror: Mirror, build: Build, tomc: Path) -> None:
    mirror.publish("0.0.9", build.target, build.posing_as("0.0.9"))
    assert home.json(tomc, "upgrade")["data"]["version"] == build.version


def test_a_mirror_is_remembered_only_if_it_works(home: Home, mirror: Mirror, tomc: Path) -> None:
    (mirror.folder / "near").symlink_to(mirror.folder)
    assert home.json(tomc, "upgrade", "--from", f"{mirror.url}/near/")["success"]
    failure = home.json(tomc, "upgrade", "--from", f"{mirror.url}/gone")["error"]
    assert failure["code"] == "not_found" and "404" in failure["message"]
    mirror.requests.clear()
    home.check_works(tomc)
    assert mirror.requests == []
    home.out(tomc, "upgrade")
    assert mirror.requests == ["near/SHA256SUMS"]


@pytest.mark.parametrize(
    ("program", "record", "command"),
    [
        ("brew/Cellar/tomc/1/bin/tomc", "brew/README", "brew upgrade"),
        (".cargo/bin/tomc", ".cargo/.crates.toml", "cargo install"),
        ("pipx/tomc-memory/bin/tomc", "pipx/tomc-memory/pipx_metadata.json", "pipx upgrade"),
    ],
)
def test_upgrade_defers_to_a_package_manager(
    home: Home, build: Build, program: str, record: str, command: str
) -> None:
    home.write(record, "")
    installed = home.path / program
    installed.parent.mkdir(parents=True)
    installed.hardlink_to(build.folder / "tomc")
    (home.path / "link").symlink_to(installed)
    assert command in home.json(home.path / "link", "upgrade")["error"]["fix"]
