"""The zip to upload to Gradescope."""

import secrets
import stat
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec

from grader._authoring.assignment import Assignment
from grader._errors import UsageError
from grader._i18n import _, speaking
from grader._publishing.gradescope import results
from grader._publishing.gradescope.settings import SETTINGS_FILE, Settings
from grader._publishing.gradescope.wheel import own_wheel
from grader._publishing.refusals import refuse_kit, writing

_SCRIPTS = ("setup.sh", "run_autograder")
_UNIX = 3


def write_autograder(
    assignment: Assignment, target: Path, *, language: str, memory_mb: int, minutes: int
) -> None:
    refuse_kit(assignment)
    if target.suffix.lower() != ".zip":
        raise UsageError(_("Gradescope takes a zip file; give --out a name that ends in .zip."))
    settings = Settings(
        seed=secrets.randbelow(2**31), language=language, memory_mb=memory_mb, minutes=minutes
    )
    contents = _contents(assignment, settings)
    with writing(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        with ZipFile(target, "w") as archive:
            for name, content in contents.items():
                archive.writestr(_entry(name), content, ZIP_DEFLATED)


def _contents(assignment: Assignment, settings: Settings) -> dict[str, bytes]:
    wheel_name, wheel = own_wheel()
    with speaking(settings.language):
        not_graded = results.not_graded()
    return {
        **{name: _script(name, settings) for name in _SCRIPTS},
        **{f"assignment/{name}": path.read_bytes() for name, path in assignment.files.items()},
        SETTINGS_FILE: msgspec.json.encode(settings),
        "not-graded.json": not_graded,
        "requirements.txt": _requirements(assignment),
        wheel_name: wheel,
    }


def _script(name: str, settings: Settings) -> bytes:
    # Read as text, so that a checkout on Windows leaves no carriage returns in a shell script.
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    text = text.replace("@PYTHON@", f"{sys.version_info.major}.{sys.version_info.minor}")
    return text.replace("@SECONDS@", str(settings.deadline_seconds)).encode()


def _requirements(assignment: Assignment) -> bytes:
    own = assignment.folder / "requirements.txt"
    return own.read_bytes() if own.is_file() else b""


def _entry(name: str) -> ZipInfo:
    entry = ZipInfo(name)
    entry.create_system = _UNIX  # or a zip written on Windows would have no modes
    entry.external_attr = (stat.S_IFREG | (0o755 if name in _SCRIPTS else 0o644)) << 16
    return entry
