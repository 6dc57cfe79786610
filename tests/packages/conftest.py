"""Packs the programs once for all the tests, and gives each test a home and a mirror."""

import os
import shutil
import subprocess
import threading
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from support import INSTALLERS, Build, Home, Mirror


@pytest.fixture(scope="session")
def build(tmp_path_factory: pytest.TempPathFactory) -> Build:
    folder = tmp_path_factory.mktemp("programs")
    for name in ["tomc", "tomc-desktop", "tomc-media"]:
        built = Path(os.environ["TOMC_BINARIES"]) / name
        if built.exists():
            # A debug build's symbols would only make the packing slow.
            subprocess.run(["strip", "-o", folder / name, built], check=True)
    version = Home(tmp_path_factory.mktemp("home")).out(folder / "tomc", "--version").split()[1]
    target = subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()
    return Build(folder, version, target)


@pytest.fixture(scope="session")
def release(build: Build, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("release")
    build.pack(folder, "archive", "npm", "wheel")
    subprocess.run([INSTALLERS / "index.sh", folder], check=True)
    return folder


@pytest.fixture
def home(tmp_path: Path) -> Iterator[Home]:
    home = Home(tmp_path / "Ana's 主页")
    yield home
    # Most homes hold a copy of the program, and pytest would keep them all.
    shutil.rmtree(home.path, ignore_errors=True)


@pytest.fixture
def mirror(release: Path, tmp_path: Path) -> Iterator[Mirror]:
    folder = tmp_path / "mirror"
    shutil.copytree(release, folder, ignore=shutil.ignore_patterns("*.tgz", "*.whl", "*.tar.gz"))
    for archive in release.glob("*.tar.gz"):
        (folder / archive.name).symlink_to(archive)
    requests: list[str] = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
            requests.append(self.path.lstrip("/"))

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield Mirror(folder, f"http://127.0.0.1:{server.server_port}", requests)
        server.shutdown()
