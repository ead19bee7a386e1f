"""Which files student code may open. Landlock only allows, so hiding means granting the rest."""

import os
import site
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

Access = Literal["list", "read", "write"]

PROGRAMS = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store")
FONTS = ("/etc/fonts", "/var/cache/fontconfig", "~/.fonts", "~/.local/share/fonts")
SETTINGS = (
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/timezone", "/etc/os-release"),
    *("/etc/passwd", "/etc/group", "/etc/nsswitch.conf", "/etc/ssl/openssl.cnf"),
    *("/etc/mime.types", "/etc/apache2/mime.types", "/etc/httpd/conf/mime.types"),
    *("/etc/matplotlibrc", "/etc/debian_version"),
)
HARDWARE = (
    *("/dev/zero", "/dev/random", "/dev/urandom"),
    *("/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat"),
    *("/sys/devices/system/cpu", "/sys/fs/cgroup"),  # joblib counts the cores there
)


def grants(
    readable: Sequence[str], writable: Sequence[str], hidden: Sequence[str]
) -> Iterator[tuple[str, Access]]:
    """Paths without symbolic links, each with the access to all that lies beneath it."""
    secrets = _resolved(hidden)
    system = map(os.path.expanduser, (*PROGRAMS, *FONTS, *SETTINGS, *HARDWARE))
    for path in _resolved([*system, *_python(), *readable]):
        yield from _around(secrets, path, "read")
    for path in _resolved([os.devnull, *writable]):
        yield from _around(secrets, path, "write")


def _python() -> list[str]:
    """Not all of sys.path: an editable install puts a whole project there, solutions and all."""
    prefixes = [sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix]
    installed = [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    worker = str(Path(__file__).parents[1])
    folders = [*prefixes, *site.getsitepackages(), *installed, sys.executable, worker]
    return [folder for folder in folders if folder not in ("", "/")]


def _resolved(paths: Iterable[str]) -> set[str]:
    return {os.path.realpath(path) for path in set(paths)}


def _around(secrets: set[str], path: str, access: Access) -> Iterator[tuple[str, Access]]:
    if path in secrets:
        return
    beneath = path.rstrip("/") + "/"
    inside = {secret for secret in secrets if secret.startswith(beneath)}
    if not inside:
        yield path, access
        return
    try:
        with os.scandir(path) as entries:
            children = [entry.path for entry in entries if not entry.is_symlink()]
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return
    yield path, "list"  # Python lists a folder in order to import from it
    for child in children:
        yield from _around(inside, child, access)
