"""Puts the compare program in a wheel, and its source in a source distribution."""

from __future__ import annotations

import os
import shutil
import subprocess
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
}


class GoBuild(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        source = self.go_source()
        if self.target_name == "sdist":
            build_data["force_include"].update({str(source / p): f"go/{p}" for p in GO_SOURCE})
            return
        build_data["tag"] = "py3-none-" + platform(source)
        build_data["pure_python"] = False
        if version == "editable":
            build(source, Path(self.root, "src/unshuffle/bin/compare"))
            return
        self.folder = tempfile.TemporaryDirectory()
        program = Path(self.folder.name, "compare")
        build(source, program)
        build_data["force_include"][str(program)] = "unshuffle/bin/compare"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if hasattr(self, "folder"):
            self.folder.cleanup()

    def go_source(self) -> Path:
        for folder in (Path(self.root, "go"), Path(self.root, "../..").resolve()):
            if (folder / "cmd/compare").is_dir():
                return folder
        raise RuntimeError("the Go source is missing; build in a whole checkout of Unshuffle")


def platform(source: Path) -> str:
    if shutil.which("go") is None:
        raise RuntimeError("building needs Go on PATH; install it, or install a built wheel")
    target = subprocess.check_output(["go", "env", "GOOS", "GOARCH"], cwd=source, text=True)
    system, processor = target.split()
    if (system, processor) not in PLATFORMS:
        raise RuntimeError(f"Unshuffle does not run on {system}/{processor}; on Windows, use WSL")
    return PLATFORMS[system, processor]


def build(source: Path, program: Path) -> None:
    command = ["go", "build", "-trimpath", "-ldflags=-s", "-o", str(program), "./cmd/compare"]
    subprocess.run(command, cwd=source, env={**os.environ, "CGO_ENABLED": "0"}, check=True)
