"""Logs the files and packages that a script uses. internal/plugin/uses describes the log."""

import functools
import importlib.util
import os
import sys
from typing import Any

LOG = os.path.join(os.path.dirname(os.path.abspath(__file__)), "uses.log")
PACKAGE_FOLDERS = ("site-packages", "dist-packages")
INSTALLATION = (
    os.path.dirname(os.path.realpath(os.__file__)) + os.sep,
    *(
        os.path.realpath(os.path.join(sys.base_prefix, folder)) + os.sep
        for folder in ("bin", "DLLs", "etc", "include", "lib", "lib64", "Library", "share", "ssl")
    ),
)
WRITING = os.O_WRONLY | os.O_RDWR

seen_modules: "set[str]" = set()


def log(verb: str, value: str, name: str) -> None:
    # The log is opened each time, since a script may close descriptors that it does not know.
    with open(LOG, "ab", buffering=0) as file:
        file.write(os.fsencode(f"{verb} {value} {name}\0"))


@functools.cache
def is_installed(path: str) -> bool:
    real = os.path.realpath(path)
    in_packages = any(folder in PACKAGE_FOLDERS for folder in real.split(os.sep))
    return in_packages or real.startswith(INSTALLATION)


def own_path(file: Any) -> "str | None":
    """The absolute path of a file, unless it belongs to the interpreter or to us."""
    if not isinstance(file, (str, bytes, os.PathLike)):
        return None
    name = os.fsdecode(file)
    if not name or name == LOG or name.startswith("<") or "\0" in name:
        return None
    # Removing ".." from the text would go wrong after a link to a folder.
    climbs = os.pardir in name.replace("/", os.sep).split(os.sep)
    path = os.path.realpath(name) if climbs else os.path.abspath(name)
    if os.path.basename(os.path.dirname(path)) == "__pycache__":
        if not path.endswith(".pyc"):
            return None
        path = importlib.util.source_from_cache(path)
    return None if is_installed(path) else path


def note_read(file: Any, verb: str = "read") -> None:
    path = own_path(file)
    if path is None:
        return
    try:
        modified = repr(os.stat(path).st_mtime)
    except OSError:
        modified = "-"
    log(verb, modified, path)


def note_open(file: Any, mode: "str | None", flags: int) -> None:
    # With "r+" the old contents may be read, so that counts as reading.
    if flags & WRITING and "r" not in (mode or ""):
        path = own_path(file)
        if path is not None:
            log("wrote", "-", path)
    elif mode is not None:
        note_read(file)


def note_command(words: Any, folder: Any) -> None:
    """Counts a program that the script runs, and its arguments, where they are files."""
    if isinstance(words, (str, bytes, os.PathLike)):
        words = [words]
    for word in words:
        for part in {os.fsdecode(word), *os.fsdecode(word).split()}:
            path = os.path.join(os.fsdecode(folder or ""), part)
            if os.path.isfile(path):
                note_read(path, "passed")


def audit(event: str, arguments: "tuple[Any, ...]") -> None:
    try:
        if event == "open":
            note_open(*arguments)
        elif event == "import":
            note_read(arguments[1])  # Only an extension module has its file here.
        elif event == "ctypes.dlopen" and os.path.dirname(str(arguments[0])):
            note_read(arguments[0])
        elif event == "subprocess.Popen":
            note_command(arguments[1], arguments[2])
        elif event == "os.system":
            note_command(arguments[0], None)
    except (TypeError, ValueError, FileNotFoundError):
        pass  # The call has a bad argument, and will say so itself.


@functools.cache
def follow() -> None:
    """Starts logging in this process, once."""
    log("package", sys.version.split()[0], "Python")
    sys.addaudithook(audit)


@functools.cache
def distributions(folder: str) -> "dict[str, str]":
    """The versions that the installer recorded in a folder of packages, by name."""
    versions = {}
    for entry in os.listdir(folder):
        stem, extension = os.path.splitext(entry)
        name, _, version = stem.partition("-")
        if extension == ".dist-info":
            versions[name.lower()] = version
    return versions


def note_package(name: str, file: str, stated_version: Any) -> None:
    folder = os.path.dirname(file)
    if os.path.basename(file).startswith("__init__."):
        folder = os.path.dirname(folder)
    if os.path.basename(folder) not in PACKAGE_FOLDERS:
        return
    version = distributions(folder).get(name.lower(), stated_version)
    if isinstance(version, str):
        log("package", "_".join(version.split()), name)


def note_modules() -> None:
    """Logs the installed packages imported since the last call, and modules that no hook saw."""
    if len(sys.modules) == len(seen_modules):
        return
    modules = sys.modules.copy()
    for name in modules.keys() - seen_modules:
        try:
            # An ordinary lookup would make a lazy module load.
            attributes = object.__getattribute__(modules[name], "__dict__")
        except AttributeError:
            continue
        file = attributes.get("__file__")
        if not isinstance(file, str) or not os.path.isabs(file):
            continue
        if not is_installed(file):
            note_read(file)
        elif "." not in name:
            note_package(name, file, attributes.get("__version__"))
    seen_modules.clear()
    seen_modules.update(modules)
