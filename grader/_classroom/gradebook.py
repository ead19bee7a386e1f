"""The SQLite file that holds all that is known of a class. Every other output derives from it."""

import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from filelock import FileLock, Timeout

from grader._classroom.records import Outcome, Override, Receipt, Settings
from grader._errors import UsageError
from grader._i18n import _

GRADEBOOK_FORMAT = 1
GRADEBOOK_FILE = "gradebook.sqlite"
_LOCK_FILE = ".lock"
Record = TypeVar("Record")

_SCHEMA = f"""
BEGIN;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE receipts (
    student TEXT PRIMARY KEY, name TEXT NOT NULL, source TEXT NOT NULL, platform TEXT NOT NULL,
    digest TEXT NOT NULL, conditions TEXT NOT NULL, submitted TEXT, marked_late INTEGER NOT NULL
);
CREATE TABLE outcomes (
    student TEXT PRIMARY KEY, digest TEXT NOT NULL, conditions TEXT NOT NULL,
    status TEXT NOT NULL, notes TEXT NOT NULL, report TEXT, figures TEXT
);
CREATE TABLE overrides (
    student TEXT NOT NULL, exercise TEXT NOT NULL, points REAL, why TEXT NOT NULL,
    who TEXT NOT NULL, made TEXT NOT NULL, digest TEXT NOT NULL
);
CREATE TABLE pages (student TEXT PRIMARY KEY, stamp TEXT NOT NULL);
PRAGMA user_version = {GRADEBOOK_FORMAT};
COMMIT;
"""


class Gradebook:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self._database = database

    def settings(self) -> Settings:
        stored = self._database.execute("SELECT name, value FROM settings")
        values = {name: msgspec.json.decode(value) for name, value in stored}
        # Never a small number, which a student might use for the self-check.
        values.setdefault("seed", (1 << 30) + secrets.randbelow(1 << 30))
        return msgspec.convert(values, Settings)

    def register(self, settings: Settings, receipts: Sequence[Receipt], source: str) -> None:
        """Replace what is known of `source`. What came from other sources stays."""
        values = msgspec.structs.asdict(settings).items()
        with self._database as database:
            database.executemany(
                "REPLACE INTO settings VALUES (?, ?)",
                [(name, msgspec.json.encode(value).decode()) for name, value in values],
            )
            database.execute("DELETE FROM receipts WHERE source = ?", (source,))
            known = {row[0] for row in database.execute("SELECT student FROM receipts")}
            for receipt in receipts:
                if receipt.digest or receipt.student not in known:
                    self._put("receipts", receipt)

    def receipts(self) -> list[Receipt]:
        return self._get(Receipt, "SELECT * FROM receipts ORDER BY student")

    def finished(self) -> dict[str, tuple[str, str]]:
        """The digest and conditions of each outcome that was not a fault of ours."""
        query = "SELECT student, digest, conditions FROM outcomes WHERE status != 'grader-error'"
        return {student: (digest, key) for student, digest, key in self._database.execute(query)}

    def unreadable(self) -> set[str]:
        query = "SELECT student FROM outcomes WHERE status = 'unreadable'"
        return {student for (student,) in self._database.execute(query)}

    def record(self, outcome: Outcome) -> None:
        with self._database as database:
            self._put("outcomes", outcome)
            database.execute(
                "UPDATE receipts SET digest = ? WHERE student = ?",
                (outcome.digest, outcome.student),
            )
            database.execute("REPLACE INTO pages VALUES (?, '')", (outcome.student,))

    def outcome(self, student: str) -> Outcome | None:
        """The result for the student's present files, if they have been graded."""
        query = """SELECT outcomes.* FROM outcomes JOIN receipts USING (student, digest, conditions)
                   WHERE student = ?"""
        return next(iter(self._get(Outcome, query, student)), None)

    def overrides(self) -> list[Override]:
        return self._get(Override, "SELECT * FROM overrides ORDER BY rowid")

    def add_override(self, override: Override) -> None:
        with self._database:
            self._put("overrides", override)

    def stamps(self) -> dict[str, str]:
        """What each written report holds beyond the grader's own result."""
        return dict(self._database.execute("SELECT student, stamp FROM pages").fetchall())

    def forget_stamp(self, student: str) -> None:
        with self._database as database:
            database.execute("REPLACE INTO pages VALUES (?, '?')", (student,))

    def set_stamps(self, stamps: dict[str, str]) -> None:
        with self._database as database:
            database.execute("DELETE FROM pages")
            database.executemany("INSERT INTO pages VALUES (?, ?)", stamps.items())

    def _put(self, table: str, record: msgspec.Struct) -> None:
        values: dict[str, Any] = msgspec.to_builtins(record)
        places = ", ".join(f":{name}" for name in values)
        self._database.execute(
            f"REPLACE INTO {table} ({', '.join(values)}) VALUES ({places})", values
        )

    def _get(self, kind: type[Record], query: str, *values: str) -> list[Record]:
        rows = self._database.execute(query, values)
        return [msgspec.convert(dict(row), kind, strict=False) for row in rows]


@contextmanager
def open_gradebook(folder: Path, *, create: bool = False) -> Iterator[Gradebook]:
    """Holds the folder's lock, which the system releases even if we are killed."""
    path = folder / GRADEBOOK_FILE
    with ExitStack() as stack:
        try:
            is_new = not folder.exists()
            if not path.is_file():
                if not create:
                    raise _no_gradebook(folder)
                _make_room(folder)
            stack.enter_context(FileLock(folder / _LOCK_FILE, timeout=1))
            if is_new:
                stack.callback(_remove_if_unused, folder)
        except Timeout:
            raise UsageError(
                _("Another command is using {folder}; wait for it to finish.", folder=folder)
            ) from None
        except OSError as error:
            raise UsageError(
                _(
                    "{path} cannot be written ({reason}); choose another place.",
                    path=folder,
                    reason=error.strerror,
                )
            ) from None
        try:
            database = stack.enter_context(closing(sqlite3.connect(path)))
            database.row_factory = sqlite3.Row
            _prepare(database, path)
            gradebook = Gradebook(folder, database)
            if not create and gradebook.settings().paper is None:
                raise _no_gradebook(folder)
            yield gradebook
        except (sqlite3.Error, msgspec.DecodeError) as error:
            raise UsageError(
                _(
                    "The gradebook {file} cannot be used ({reason}); check the disk, restore a "
                    "copy, or choose a new folder.",
                    file=path,
                    reason=error,
                )
            ) from None


def _make_room(folder: Path) -> None:
    """With no gradebook beside them, files under our outputs' names are someone's own."""
    for name in ("grades.csv", "index.html", "reports"):
        if (folder / name).exists():
            raise UsageError(
                _(
                    "{file} exists, and no gradebook lies beside it; move it, or give --out a "
                    "new folder.",
                    file=folder / name,
                )
            )
    folder.mkdir(parents=True, exist_ok=True)


def _remove_if_unused(folder: Path) -> None:
    """A first run that was refused leaves nothing behind."""
    with suppress(OSError, sqlite3.Error):
        with closing(sqlite3.connect(folder / GRADEBOOK_FILE)) as database:
            if database.execute("SELECT 1 FROM settings").fetchone():
                return
        for name in (GRADEBOOK_FILE, _LOCK_FILE):
            (folder / name).unlink()
        folder.rmdir()


def _no_gradebook(folder: Path) -> UsageError:
    return UsageError(_("{folder} holds no gradebook; run `grade batch` first.", folder=folder))


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    [found] = database.execute("PRAGMA user_version").fetchone()
    if found > GRADEBOOK_FORMAT:
        raise UsageError(
            _(
                "{file} has format {found}, from a newer propgrade; upgrade to use it.",
                file=path,
                found=found,
            )
        )
    if found == 0:
        if database.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise sqlite3.DatabaseError(_("another program wrote it"))
        database.executescript(_SCHEMA)
