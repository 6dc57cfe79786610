"""A throwaway home, and a release that is served from a folder on loopback."""

import hashlib
import io
import json
import os
import pty
import subprocess
import tarfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
INSTALLERS = ROOT / "installers"
# This only bounds a hang. No test measures speed.
PATIENCE_SECONDS = 600

Word = str | Path


class Home:
    """A home folder outside the checkout, whose commands see nothing of the real environment."""

    def __init__(self, path: Path) -> None:
        self.path = path
        (path / "tmp").mkdir(parents=True)
        self.variables = {
            "HOME": str(path),
            "TMPDIR": str(path / "tmp"),
            # Without this, a keychain's library would look for the real user's session bus.
            "XDG_RUNTIME_DIR": str(path / "tmp"),
            "PATH": "/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "SHELL": "/bin/sh",
        }

    def write(self, name: str, text: str) -> Path:
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        return file

    def put_first_on_path(self, folder: Path) -> None:
        self.variables["PATH"] = f"{folder}:{self.variables['PATH']}"

    def run(self, *line: Word, folder: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            line,
            cwd=self.path / folder,
            env=self.variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
            start_new_session=True,
            check=False,
        )

    def out(self, *line: Word, folder: str = "") -> str:
        """Return the stdout of a command that must succeed."""
        finished = self.run(*line, folder=folder)
        assert finished.returncode == 0, finished.stdout + finished.stderr
        return finished.stdout

    def json(self, *line: Word) -> dict[str, Any]:
        reply: dict[str, Any] = json.loads(self.run(*line, "--json").stdout)
        return reply

    def in_terminal(self, line: str, answers: str) -> str:
        """Run a shell line in a terminal where these answers are typed, and return its screen."""
        process, terminal = pty.fork()
        if process == 0:
            os.chdir(self.path)
            os.execve("/bin/sh", ["sh", "-c", line], self.variables)
        os.write(terminal, answers.encode())
        screen = b""
        try:
            while printed := os.read(terminal, 4096):
                screen += printed
        except OSError:
            # Linux reports the end of a terminal's last program as an error.
            pass
        os.close(terminal)
        os.waitpid(process, 0)
        return screen.decode()

    def check_works(self, *tomc: Word) -> None:
        """Check that this command runs the sample, and hands off a session."""
        assert "[STATE] database = Postgres" in self.out(*tomc, "try")
        request = "Make the upload retry when the proxy drops the connection."
        project = self.write("shop/README", "").parent
        record = {
            "type": "user",
            "uuid": "1",
            "sessionId": "chat",
            "cwd": str(project),
            "message": {"role": "user", "content": request},
        }
        self.write(".claude/projects/shop/chat.jsonl", json.dumps(record) + "\n")
        assert request in self.out(*tomc, "handoff", folder="shop")


@dataclass
class Mirror:
    """A folder of a release's files, its address, and the files that have been asked for."""

    folder: Path
    url: str
    requests: list[str]

    def publish(self, version: str, target: str, program: str, *, is_intact: bool = True) -> None:
        """Replace the release by one whose program is this shell script."""
        name = f"tomc-{version}-{target}"
        member = tarfile.TarInfo(f"{name}/tomc{'.exe' if 'windows' in target else ''}")
        member.mode = 0o755
        member.size = len(program.encode())
        archive = self.folder / f"{name}.tar.gz"
        with tarfile.open(archive, "w:gz") as tar:
            tar.addfile(member, io.BytesIO(program.encode()))
        published = archive.read_bytes() if is_intact else b"another file"
        line = f"{hashlib.sha256(published).hexdigest()}  {archive.name}\n"
        (self.folder / "SHA256SUMS").write_text(line)


@dataclass
class Build:
    """The programs that are packed."""

    folder: Path
    version: str
    target: str

    def posing_as(self, version: str) -> str:
        """Return a shell script that is this `tomc` in all but its version."""
        return (
            "#!/bin/sh\n"
            f'[ "$1" != --version ] || exec echo "tomc {version}"\n'
            f"exec '{self.folder / 'tomc'}' \"$@\"\n"
        )

    def pack(self, out: Path, *kinds: str) -> None:
        # An .rpm takes minutes to compress, and nothing here can install one.
        variables = {**os.environ, "TOMC_BUNDLES": "deb"}
        line: list[Word] = [INSTALLERS / "pack.sh", self.folder, out, *kinds]
        subprocess.run(line, env=variables, check=True)


def contents(folder: Path) -> dict[Path, str]:
    """Return the hash of every file under a folder."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {file: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
