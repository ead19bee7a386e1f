"""Reads a list of students: a roster, a platform's own sheet, or a list of extensions."""

import re
from dataclasses import dataclass
from pathlib import Path

from grader._classroom.matching import Person
from grader._classroom.tables import Row, find_column, folded, read_table
from grader._errors import UsageError
from grader._i18n import _

_PARTICIPANT = ("identifier", "标识符")
_IDS = (
    *_PARTICIPANT,
    *("studentid", "studentnumber", "studentno", "学号", "学生学号", "学生编号", "id", "idnumber"),
    *("sid", "uid", "userid", "canvasid", "participantid", "sisuserid", "sisloginid", "username"),
    *("用户名", "login", "loginid", "netid", "email", "emailaddress", "邮箱", "电子邮件地址"),
)
_NAMES = ("name", "fullname", "studentname", "姓名", "学生姓名", "全名")
_EITHER = ("student", "学生")  # Canvas's heading for the name, and ours for the id
_GIVEN, _FAMILY = ("firstname", "givenname", "名"), ("lastname", "surname", "familyname", "姓")
_NOT_STUDENTS = {"pointspossible", "studenttest", "teststudent", "total", "合计", "总计"}
_ROUNDED = re.compile(r"[0-9](?:[.,][0-9]+)?E\+[0-9]+", re.IGNORECASE)


@dataclass(frozen=True)
class ClassList:
    header: Row
    rows: list[tuple[Person, Row]]


def read_roster(path: Path) -> tuple[Person, ...]:
    people = dict.fromkeys(person for person, _row in read_class_list(path).rows)
    if not people:
        raise UsageError(_("{file} lists no students; check its name.", file=path))
    return tuple(people)


def read_class_list(path: Path) -> ClassList:
    rows = read_table(path)
    header = max(rows, key=_known_headings, default=None)
    if header is None or not _known_headings(header):
        raise UsageError(
            _(
                "{file} has no header row that names the students' column; head it “id” (or "
                "“student”, “username”, “email”, “name”).",
                file=path,
            )
        )
    below = [row for row in rows if row.line > header.line and row.cells != header.cells]
    listed = [(person_in(row, header, path), row) for row in below]
    listed = [(person, row) for person, row in listed if _is_student(person, row)]
    names: dict[tuple[str, ...], str] = {}
    for person, row in listed:
        if any(person.ids) and names.setdefault(person.ids, person.name) != person.name:
            raise UsageError(
                _(
                    "{file}, line {line}: {student} is also the id of {name}; correct one of them.",
                    file=path,
                    line=row.line,
                    student=person.label(),
                    name=names[person.ids],
                )
            )
    return ClassList(header, listed)


def _known_headings(row: Row) -> int:
    return len({*map(folded, row.cells)} & {*_IDS, *_NAMES, *_EITHER, *_GIVEN, *_FAMILY})


def _is_student(person: Person, row: Row) -> bool:
    is_remark = row.cells[0].startswith("#") and not any(row.cells[1:])
    labels = {folded(person.name), folded(row.cells[0])}
    return bool(folded(person.label())) and not is_remark and labels.isdisjoint(_NOT_STUDENTS)


def whole_id(text: str) -> str:
    """A spreadsheet may have made 17.0 of an id."""
    return re.sub(r"^([0-9]+)[.,]0{1,2}$", r"\1", text)


def person_in(row: Row, header: Row, path: Path) -> Person:
    def cell(names: tuple[str, ...]) -> str | None:
        column = find_column(header, names)
        return None if column is None else row.cells[column]

    ids = {heading: text for heading in _IDS if (text := cell((heading,))) is not None}
    name = cell(_NAMES)
    if name is None and (parts := [text for text in (cell(_GIVEN), cell(_FAMILY)) if text]):
        name = "".join(reversed(parts)) if cell(("姓",)) else " ".join(parts)
    if (either := cell(_EITHER)) is not None:
        if name is None and ids.keys() - {"email", "emailaddress"}:
            name = either
        else:
            ids = {"student": either} | ids
    if any("\n" in text or "\r" in text for text in (name or "", *ids.values())):
        raise UsageError(
            _(
                "{file}, line {line}: an id or a name runs over several lines; look for a "
                "quotation mark that is not closed.",
                file=path,
                line=row.line,
            )
        )
    for heading, text in ids.items():
        if _ROUNDED.fullmatch(text):
            raise UsageError(
                _(
                    "{file}, line {line}: Excel has rounded an id to {text}; format the column as "
                    "text and enter the ids again.",
                    file=path,
                    line=row.line,
                    text=text,
                )
            )
        if heading in _PARTICIPANT:
            text = re.sub(r"^(?:Participant|参与者|参与人)\s*", "", text, flags=re.IGNORECASE)
        ids[heading] = whole_id(text)
    return Person(tuple(ids.values()), name or "")
