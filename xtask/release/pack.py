"""Packs one build of the command as an archive, an npm package and a wheel, in dist.

xtask runs it from the repository's root:  pack.py PLATFORM RUST_TARGET WHEEL_TAGS
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DIST = Path("dist").resolve()
LICENCE_NAMES = ("licen", "copying", "notice", "unlicense")


@dataclass
class Build:
    platform: str
    program: Path
    version: str
    description: str
    license: str
    notices: str


def output(*words: str | Path) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def read_build(platform: str, target: str) -> Build:
    metadata = output(*"cargo metadata --locked --format-version 1 --filter-platform".split(), target)
    crates = json.loads(metadata)["packages"]
    # The metadata covers the whole workspace, and the tree only what is linked into the command.
    tree = "cargo tree --locked --package skillpin --edges normal,no-proc-macro --prefix none --target"
    linked = {tuple(line.split()[:2]) for line in output(*tree.split(), target).splitlines()}
    others = [it for it in crates if it["source"] and (it["name"], f"v{it['version']}") in linked]
    own = next(it for it in crates if it["name"] == "skillpin")
    file = "skillpin.exe" if "windows" in target else "skillpin"
    program = Path("target", target, "release", file)
    return Build(platform, program, own["version"], own["description"], own["license"], notices(others))


def notices(crates: list[dict[str, Any]]) -> str:
    """The linked crates' licences, which must be distributed with their code. Each text is given once."""
    users: dict[str, list[str]] = defaultdict(list)
    for crate in crates:
        files = sorted(Path(crate["manifest_path"]).parent.iterdir())
        files = [it for it in files if it.is_file() and it.name.lower().startswith(LICENCE_NAMES)]
        texts = [it.read_text(encoding="utf-8", errors="replace").strip() for it in files]
        for text in texts or [f"Licence: {crate['license']}"]:
            users[text].append(crate["name"])
    return "\n\n".join(f"== {', '.join(names)}\n\n{text}" for text, names in users.items()) + "\n"


def fill(build: Build, program_folder: Path, licence_folder: Path) -> None:
    for folder in (program_folder, licence_folder):
        folder.mkdir(parents=True, exist_ok=True)
    Path(shutil.copy(build.program, program_folder)).chmod(0o755)
    shutil.copy("LICENSE", licence_folder)
    (licence_folder / "THIRD-PARTY-LICENSES").write_text(build.notices, encoding="utf-8")


def archive(build: Build, stage: Path) -> None:
    name = f"skillpin-{build.version}-{build.platform}"
    fill(build, stage / name, stage / name)
    kind = "zip" if build.program.suffix == ".exe" else "gztar"
    shutil.make_archive(str(DIST / name), kind, stage, name, owner="root", group="root")


def npm_package(build: Build, stage: Path) -> None:
    fill(build, stage, stage)
    system, processor = build.platform.split("-")
    manifest = {
        "name": f"@skillpin/cli-{build.platform}",
        "version": build.version,
        "description": f"The skillpin command for {build.platform}. Install `skillpin` to get it.",
        "license": build.license,
        "os": [system],
        "cpu": [processor],
        # Yarn otherwise keeps a package in a zip file, from which no program can run.
        "preferUnplugged": True,
    }
    (stage / "package.json").write_text(json.dumps(manifest, indent=2))
    output("npm", "pack", stage, "--pack-destination", DIST, "--loglevel", "error")


def wheel(build: Build, tags: str, stage: Path) -> None:
    """An installer puts a wheel's scripts on PATH as they are, so no Python runs with the command."""
    info = stage / f"skillpin-{build.version}.dist-info"
    fill(build, stage / f"skillpin-{build.version}.data/scripts", info / "licenses")
    metadata = [
        "Metadata-Version: 2.4",
        "Name: skillpin",
        f"Version: {build.version}",
        f"Summary: {build.description}",
        f"License-Expression: {build.license}",
        *(f"License-File: {file.name}" for file in sorted((info / "licenses").iterdir())),
    ]
    layout = ["Wheel-Version: 1.0", "Generator: xtask", "Root-Is-Purelib: false"]
    layout += [f"Tag: py3-none-{tag}" for tag in tags.split(".")]
    for name, lines in (("METADATA", metadata), ("WHEEL", layout)):
        (info / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    output(sys.executable, "-m", "wheel", "pack", stage, "--dest-dir", DIST)


def checksums(version: str) -> None:
    """Lists this version's archives, as `sha256sum` does. npm and pip check their own packages."""
    patterns = (f"skillpin-{version}-*.tar.gz", f"skillpin-{version}-*.zip")
    files = sorted(file for pattern in patterns for file in DIST.glob(pattern))
    lines = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in files]
    (DIST / "SHA256SUMS").write_text("".join(lines))


def main(platform: str, target: str, tags: str) -> None:
    build = read_build(platform, target)
    with tempfile.TemporaryDirectory() as scratch:
        archive(build, Path(scratch, "archive"))
        npm_package(build, Path(scratch, "npm"))
        wheel(build, tags, Path(scratch, "wheel"))
    checksums(build.version)


if __name__ == "__main__":
    main(*sys.argv[1:])
