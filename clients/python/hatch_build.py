"""Puts the compare program in a wheel with its licence notices, and its source in a source distribution."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

GO_SOURCE = ("go.mod", "go.sum", "benchmarks/suite", "cmd", "framework", "internal", "plugins")
# The program links to no C library, so any Linux will do. Go 1.26 needs macOS 12.
PLATFORMS = {
    ("linux", "amd64"): "manylinux2014_x86_64.musllinux_1_1_x86_64",
    ("linux", "arm64"): "manylinux2014_aarch64.musllinux_1_1_aarch64",
    ("darwin", "amd64"): "macosx_12_0_x86_64",
    ("darwin", "arm64"): "macosx_12_0_arm64",
    ("windows", "amd64"): "win_amd64",
    ("windows", "arm64"): "win_arm64",
}
STAMP = "github.com/unshuffle/unshuffle/internal/version.stamped"
# A source distribution has no git history, so it names its commit in this file.
COMMIT_FILE = "COMMIT"
NOTICE_NAME = re.compile(r"(?i)(third_party_)?(licen[cs]e|notice|copying|patents)(?!.*[.]go$)")
NOTICES_HEAD = """\
Unshuffle's compare program contains the Go modules below, whose notices follow their names.
Their source is unchanged, and `go mod download MODULE@VERSION` fetches it.
It also contains Go's runtime and standard library, which have the notices of golang.org/x/sys.
It is based in part on the work of the FreeType Team.
"""


class GoBuild(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        source = self.go_source()
        self.folder = tempfile.TemporaryDirectory()
        included = build_data["force_include"]
        if self.target_name == "sdist":
            included.update({str(source / part): f"go/{part}" for part in GO_SOURCE})
            included[self.write(COMMIT_FILE, commit(source))] = f"go/{COMMIT_FILE}"
            return
        build_data["tag"] = "py3-none-" + platform(source)
        build_data["pure_python"] = False
        name = "compare" + go(source, "env", "GOEXE").strip()
        if version == "editable":
            build(source, Path(self.root, "src/unshuffle/bin", name))
            return
        program = Path(self.folder.name, name)
        build(source, program)
        included[str(program)] = f"unshuffle/bin/{name}"
        licences = f"unshuffle-{self.metadata.version}.dist-info/licenses"
        included[self.write("NOTICES", notices(source))] = f"{licences}/NOTICES"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()

    def write(self, name: str, text: str) -> str:
        file = Path(self.folder.name, name)
        file.write_text(text, encoding="utf-8")
        return str(file)

    def go_source(self) -> Path:
        for folder in (Path(self.root, "go"), Path(self.root, "../..").resolve()):
            if (folder / "cmd/compare").is_dir():
                return folder
        raise RuntimeError("the Go source is missing; build in a whole checkout of Unshuffle")


def platform(source: Path) -> str:
    if shutil.which("go") is None:
        raise RuntimeError("building needs Go on PATH; install it, or install a built wheel")
    system, processor = go(source, "env", "GOOS", "GOARCH").split()
    if (system, processor) not in PLATFORMS:
        raise RuntimeError(f"Unshuffle does not run on {system}/{processor}")
    return PLATFORMS[system, processor]


def go(source: Path, *arguments: str) -> str:
    environment = {**os.environ, "CGO_ENABLED": "0"}
    command = ["go", *arguments]
    return subprocess.check_output(command, cwd=source, env=environment, encoding="utf-8")


def commit(source: Path) -> str:
    """Is empty for a copy that git archive made, which knows its own."""
    if (source / COMMIT_FILE).exists():
        return (source / COMMIT_FILE).read_text()
    if not (source / ".git").exists():
        return ""
    describe = ["git", "describe", "--always", "--abbrev=12", "--exclude=*", "--dirty=+dirty"]
    return subprocess.check_output(describe, cwd=source, text=True).strip()


def build(source: Path, program: Path) -> None:
    linking = f"-ldflags=-s -X {STAMP}={commit(source)}"
    # Go would take the commit of any checkout in which a source distribution was unpacked.
    go(
        source,
        "build",
        "-trimpath",
        "-buildvcs=false",
        linking,
        "-o",
        str(program),
        "./cmd/compare",
    )


def notices(source: Path) -> str:
    """Gathers those that lie beside each linked package, or above it in its module."""
    form = "{{if and .Module (not .Module.Main)}}{{.Module}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}"
    files: dict[str, set[Path]] = {}
    for line in go(source, "list", "-deps", "-f", form, "./cmd/compare").splitlines():
        module, root, package = line.split("\t")
        folders = [f for f in (Path(package), *Path(package).parents) if f.is_relative_to(root)]
        named = [path for f in folders for path in f.iterdir() if NOTICE_NAME.match(path.name)]
        within = [path for folder in named for path in folder.rglob("*")]
        files.setdefault(module, set()).update(filter(Path.is_file, named + within))
    parts = [NOTICES_HEAD]
    for module, own in sorted(files.items()):
        if not own:
            raise RuntimeError(f"{module} has no licence file, so a wheel cannot carry it")
        for file in sorted(own):
            parts.append(f"==== {module}: {file.name}\n\n{file.read_text('utf-8', 'replace')}")
    return "\n".join(parts)


if __name__ == "__main__":
    # A release's archives carry the same notices. This writes them to the file that is named.
    checkout = Path(__file__).resolve().parents[2]
    Path(sys.argv[1]).write_text(notices(checkout), encoding="utf-8")
