"""The .deb, and the files that describe a release."""

import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import INSTALLERS, Build, Home

TARGETS = [
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "aarch64-unknown-linux-gnu",
    "x86_64-unknown-linux-gnu",
]


@pytest.mark.skipif(not shutil.which("dpkg"), reason="this is not Debian or Ubuntu")
def test_the_deb_installs_the_programs(home: Home, build: Build) -> None:
    build.pack(home.path, "desktop")
    (deb,) = home.path.glob("*.deb")
    # This system can meet the package's dependencies.
    home.out("apt-get", "install", "--simulate", "--no-install-recommends", deb)

    root = home.write("root/var/lib/dpkg/status", "").parents[3]
    forced = "--force-depends,not-root,bad-path"
    home.out("dpkg", f"--root={root}", "--log=dpkg.log", forced, "--install", deb)
    home.check_works(root / "usr/bin/tomc")
    home.check_works(root / "usr/bin/tomc-desktop")
    assert (root / "usr/bin/tomc-media").is_file()
    assert home.json(root / "usr/bin/tomc", "upgrade")["error"]["code"] == "forbidden"


def test_one_setting_gives_every_address(tmp_path: Path) -> None:
    packages = [f"tomc-1.2.3-{target}.tar.gz" for target in TARGETS]
    packages += [f"tomc-memory-1.2.3-{target}.dmg" for target in TARGETS[:2]]
    packages += ["tomc-memory-1.2.3-x86_64-pc-windows-msvc.exe"]
    hashes = {name: hashlib.sha256(name.encode()).hexdigest() for name in packages}
    for name in packages:
        (tmp_path / name).write_text(name)
        (tmp_path / f"{name}.sha256").write_text(f"{hashes[name]} *{name}\n")
    variables = {**os.environ, "TOMC_REPOSITORY": "https://example.com/tomc"}
    subprocess.run([INSTALLERS / "index.sh", tmp_path], env=variables, check=True)

    for script in ["install.sh", "install.ps1"]:
        text = (tmp_path / script).read_text()
        assert "'https://example.com/tomc/releases/latest/download'" in text
    names = [
        "tomc.rb",
        "tomc-memory.rb",
        *(file.name for file in (INSTALLERS / "winget").iterdir()),
    ]
    manifests = "".join((tmp_path / name).read_text() for name in names)
    assert "@" not in manifests
    for name in packages:
        assert f'"https://example.com/tomc/releases/download/v1.2.3/{name}"' in manifests
        assert hashes[name] in manifests
    subprocess.run(["shasum", "--check", "--quiet", "SHA256SUMS"], cwd=tmp_path, check=True)


@pytest.mark.parametrize("folder", [".claude-plugin", ".codex-plugin"])
def test_the_plugin_has_the_programs_version(build: Build, folder: str) -> None:
    manifest = json.loads((INSTALLERS / "plugin" / folder / "plugin.json").read_text())
    assert manifest["version"] == build.version
