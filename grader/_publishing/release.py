"""The folder that students get: starters, data, a README and the kit for self-checking."""

from hashlib import sha256
from pathlib import Path

import msgspec

from grader._authoring.assignment import Assignment
from grader._errors import UsageError
from grader._i18n import _, speaking
from grader._publishing.kit import write_kit
from grader._publishing.refusals import refuse_kit, writing
from grader._publishing.starter import starter_module, starter_notebook

LEDGER = ".propgrade-release.json"
_SECRETS = ("assignment.toml", "gradebook.sqlite")  # they mark solutions, and a class's grades


class _Ledger(msgspec.Struct):
    """The digest of each file as we last wrote it, which tells ours from someone's edits."""

    format: int = 1
    files: dict[str, str] = {}


def write_release(assignment: Assignment, folder: Path, language: str) -> list[Path]:
    """Write or refresh the release, and return the edited files, which are left as they are."""
    refuse_kit(assignment)
    _refuse_to_mix(assignment, folder)
    contents = _contents(assignment, language)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        write_kit(assignment, folder)
        ledger = _read_ledger(folder)
        for name in ledger.files.keys() - contents.keys():
            _withdraw(folder, name, ledger.files.pop(name))
        kept = []
        for name, content in contents.items():
            path, digest = folder / name, sha256(content).hexdigest()
            if path.exists() and _digest(path) not in (digest, ledger.files.get(name)):
                kept.append(path)
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            ledger.files[name] = digest
        (folder / LEDGER).write_bytes(msgspec.json.encode(ledger))
    return kept


def _refuse_to_mix(assignment: Assignment, folder: Path) -> None:
    if assignment.folder.resolve().is_relative_to(folder.resolve()):
        raise UsageError(
            _(
                "{folder} holds the assignment itself, so students would get its solutions; "
                "choose another folder.",
                folder=folder,
            )
        )
    if folder.resolve().is_relative_to(assignment.folder / "data"):
        raise UsageError(
            _("{folder} is in the assignment's own data; choose another folder.", folder=folder)
        )
    secrets = (file for name in _SECRETS for at in ("", "*/") for file in folder.glob(at + name))
    if secret := next(secrets, None):
        raise UsageError(
            _("Students would get {file} with the kit; choose another folder.", file=secret)
        )


def _contents(assignment: Assignment, language: str) -> dict[str, bytes]:
    texts = {
        f"{assignment.name}.ipynb": starter_notebook(assignment, language),
        f"{assignment.name}.py": starter_module(assignment, language),
        "README.md": _readme(assignment, language),
    }
    data = {n: path.read_bytes() for n, path in assignment.files.items() if n.startswith("data/")}
    return {name: text.encode("utf-8") for name, text in texts.items()} | data


def _readme(assignment: Assignment, language: str) -> str:
    with speaking(language, assignment.folder):
        steps = [
            _("Install propgrade as your instructor describes; it is not on PyPI."),
            _(
                "Write your answers in `{name}.ipynb`, or in `{name}.py` if you prefer a plain "
                "module. Either one holds the whole handout.",
                name=assignment.name,
            ),
            _("In the notebook, run the `check(...)` cell under an exercise to see how it does."),
            _(
                "Save, and run `grade {name}.ipynb` in a terminal. It checks the saved file as "
                "your instructor will, on other cases. Add `--watch` to check on every save.",
                name=assignment.name,
            ),
            _("Hand in that one file, and any file of your own that it uses."),
        ]
        closing = _(
            "Work in this folder, and if you move it, move it whole: the checks are in a hidden "
            "folder inside it."
        )
        numbered = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
        return f"# {_(assignment.title)}\n\n{numbered}\n\n{closing}\n"


def _read_ledger(folder: Path) -> _Ledger:
    try:
        return msgspec.json.decode((folder / LEDGER).read_bytes(), type=_Ledger)
    except (FileNotFoundError, msgspec.DecodeError):
        return _Ledger()  # Then every file that differs counts as edited.


def _withdraw(folder: Path, name: str, digest: str) -> None:
    """Remove a file that is no longer released: it may have become held-out data."""
    path = (folder / name).resolve()
    if path.is_relative_to(folder.resolve()) and path.is_file() and _digest(path) == digest:
        path.unlink()


def _digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()
