"""Finds the `tomc` program that was installed with this package, and calls it."""

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

PROGRAM_NAME = "tomc.exe" if sys.platform == "win32" else "tomc"

Option = str | int | Path | Sequence[str] | None


class TomcError(Exception):
    """A call that failed. Test `code`, since the wording of `message` and `fix` may change."""

    def __init__(self, code: str, message: str, fix: str = "") -> None:
        super().__init__(code, message, fix)
        self.code = code
        self.message = message
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.message} {self.fix}".strip()


@cache
def program() -> Path:
    """Return the path of the program, which need not be on the PATH."""
    recorded = metadata.files("tomc-memory") or []
    candidates = [Path(str(file.locate())) for file in recorded if file.name == PROGRAM_NAME]
    # `pip install --target` moves the program after it has recorded its place.
    candidates.append(Path(__file__).parent.parent / "bin" / PROGRAM_NAME)
    for candidate in candidates:
        if candidate.is_file():
            return candidate.resolve()
    raise TomcError("not_found", "The tomc program is missing.", "Install tomc-memory again.")


def call(
    command: str,
    options: Mapping[str, Option],
    arguments: Sequence[str],
    text: str = "",
) -> dict[str, Any]:
    """Run a command with `text` as its input, and return the `data` of its JSON reply."""
    # With `=` and `--`, no text of the caller's is taken for an option.
    line = [str(program()), command, "--json", *_spelled(options), "--", *arguments]
    finished = subprocess.run(line, input=text.encode(), capture_output=True, check=False)
    try:
        reply = json.loads(finished.stdout)
    except ValueError:
        message = f"tomc ended with the code {finished.returncode}, and gave no reply."
        raise TomcError("internal", message) from None
    if not reply["success"]:
        error = reply["error"]
        raise TomcError(error["code"], error["message"], error["fix"])
    data: dict[str, Any] = reply["data"]
    # A script must not take a pause for an empty result, or for a saved note.
    if data.get("status") == "paused":
        raise TomcError("paused", data["summary"])
    return data


def _spelled(options: Mapping[str, Option]) -> list[str]:
    words = []
    for name, value in options.items():
        if isinstance(value, str | int | Path):
            words.append(f"--{name}={value}")
        elif value is not None:
            words.extend(f"--{name}={item}" for item in value)
    return words
