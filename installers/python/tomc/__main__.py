"""`python -m tomc` and `tomc-memory`, which hand over to the `tomc` program."""

import os
import signal
import subprocess
import sys

from tomc._program import program


def main() -> None:
    line = [str(program()), *sys.argv[1:]]
    if sys.platform != "win32":
        os.execv(line[0], line)
    # Windows cannot replace a process. Its console sends Ctrl+C to the program as well.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(line))


if __name__ == "__main__":
    main()
