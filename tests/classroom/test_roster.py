import itertools

import pytest

from grader._classroom.matching import Person, match
from grader._classroom.roster import read_roster
from grader._classroom.tables import as_text, read_table
from grader._errors import UsageError
from tests.classroom import downloads
from tests.classroom.conftest import CLASS

PEOPLE = (Person(("007",), "张三"), Person(("12",), "Two, Student"), Person(("13",), "李四"))
ROWS = [["id", "name"], *([person.ids[0], person.name] for person in PEOPLE)]
SHAPES = {
    "clean": ROWS,
    "title rows": [["Machine learning, spring; class 3"], [], ["Students"], *ROWS],
    "padded title": [["Class list", ""], ["", ""], *ROWS],
    "empty rows": [ROWS[0], [], ROWS[1], ["", ""], *ROWS[2:], [], ["", ""]],
    "letter case": [[" Student ID ", "NAME"], *ROWS[1:]],
    "Chinese": [["序号", "学号", "姓名"], *([str(n), *row] for n, row in enumerate(ROWS[1:]))],
    "other order": [["", *reversed(row), ""] for row in ROWS],
    "protected zeros": [ROWS[0], ['="007"', "张三"], ["12.0", "Two, Student"], ["'13", "李四"]],
    "repeats": [*ROWS, *ROWS[:2], ["Total", ""]],
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_a_roster_as_people_save_it(tmp_path, shape, delimiter, encoding):
    path = downloads.save_csv(SHAPES[shape], tmp_path / "roster.csv", encoding, delimiter)
    assert read_roster(path) == PEOPLE


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["Zoë Müller", "José Núñez", "Søren Æbelø", "François"])
def test_western_names(tmp_path, name, encoding):
    path = downloads.save_csv([["id", "name"], ["1", name]], tmp_path / "roster.csv", encoding)
    assert read_roster(path) == (Person(("1",), name),)


@pytest.mark.parametrize("sheet", [downloads.canvas_sheet, downloads.moodle_sheet])
def test_a_platforms_sheet_serves_as_a_roster(tmp_path, sheet):
    people = read_roster(downloads.save_csv(sheet(CLASS), tmp_path / "sheet.csv"))
    assert [(p.label(), p.name) for p in people] == [(s.id, s.name) for s in CLASS]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no header row"),
        (b"17,Student One\n18,Student Two\n", "no header row"),
        (b"id,name\n", "lists no students"),
        (b"id,name\n17,One\n17,Two\n", "line 3: 17 is also the id of One"),
        (b"id,name\n2.02301E+11,One\n", "line 2: Excel has rounded"),
        (b'id,name\n17,"One\n18,Two\n', "quotation mark"),
        (downloads.zipped({"xl/workbook.xml": b""}), "workbook"),
        (b"id\n" + b"1" * 200_000, "not a CSV"),
    ],
    ids=range(8),
)
def test_a_roster_that_will_not_do(tmp_path, content, cause):
    (tmp_path / "roster.csv").write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (Person(("00123",)), Person(("123",))),
        (Person(("AB12",)), Person(("9", "ab12@example.edu"))),
        (Person(("5",), "onezoe"), Person(("77",), "Zoë One")),
        (Person(("zoe_one",)), Person(("77",), "One, Zoe")),
        (Person(("2026017李四作业3",)), Person(("2026017",), "Li Si")),
        (Person(("作业3-李四",)), Person(("77",), "李四")),
    ],
)
def test_the_same_student_under_another_spelling(ours, theirs):
    other = Person(("3",) * len(theirs.ids), "Someone Else")
    assert match([ours], [other, theirs]).partners == {0: 1}


def test_namesakes_are_not_guessed_at():
    namesakes = [Person(("1",), "王伟"), Person(("2",), "王伟")]
    assert match([Person(("90",), "王伟")], namesakes).partners == {}
    assert match([Person(("2",), "王伟")], namesakes).partners == {0: 1}


def test_ids_that_agree_only_by_chance_give_way_to_names():
    participants = [Person(("1",), "Student B"), Person(("2",), "Student A")]
    roster = [Person(("1",), "Student A"), Person(("2",), "Student B")]
    assert match(participants, roster).partners == {0: 1, 1: 0}


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "＝1"])
def test_a_name_is_never_a_formula(name):
    assert as_text(name).startswith("'")
    assert as_text("Anne-Marie") == "Anne-Marie"
    assert as_text("x;=1") == "x;'=1"


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_one_chinese_name_among_english_ones_is_read_exactly(tmp_path, encoding):
    for name in map("".join, itertools.product("王李郭罗", "伟芳堃喆涵")):
        lines = ["id,name", *(f"{n},Student Number" for n in range(30)), f"99,{name}"]
        (tmp_path / "class.csv").write_text("\n".join(lines), encoding=encoding)
        assert read_table(tmp_path / "class.csv")[-1].cells == ["99", name]
