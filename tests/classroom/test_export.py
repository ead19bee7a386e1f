import pytest

from grader._classroom.exports.filling import write_export
from grader._classroom.overriding import set_points
from grader._errors import UsageError
from tests.classroom.conftest import CLASS
from tests.classroom.downloads import (
    SHEETS,
    canvas_sheet,
    expected_import,
    load_csv,
    moodle_sheet,
    save_csv,
)


@pytest.fixture
def export(copy_of, tmp_path):
    def exported(layout, platform, rows, column=None, **saving):
        folder = tmp_path / "quiz" if (tmp_path / "quiz").exists() else copy_of(layout)
        sheet = rows and save_csv(rows, tmp_path / "sheet.csv", **saving)
        messages = write_export(folder, platform, sheet, column)
        return load_csv(folder / f"{platform}-import.csv"), "\n".join(messages)

    return exported


@pytest.mark.parametrize("platform", SHEETS)
@pytest.mark.parametrize("layout", ["canvas", "moodle", "blackboard", "nbgrader"])
def test_from_any_layout_to_either_sheet(export, layout, platform):
    rows, said = export(layout, platform, SHEETS[platform][0](CLASS))
    assert rows == expected_import(CLASS, platform)
    assert "having no score (2): 4104, 4107" in said
    assert "settles the review (1): 4103" in said


@pytest.mark.parametrize("platform", SHEETS)
@pytest.mark.parametrize(("encoding", "delimiter"), [("gbk", ";"), ("utf-16", "\t")])
def test_a_sheet_that_excel_saved(export, platform, encoding, delimiter):
    header, *rest = SHEETS[platform][0](CLASS)
    header[:2] = map(str.upper, header[:2])
    saved = [["Homework 3"], [], header, *rest[:3], [""] * len(header), *rest[3:]]
    rows, _said = export(platform, platform, saved, encoding=encoding, delimiter=delimiter)
    assert rows == expected_import(CLASS, platform)


def test_a_canvas_sheet_that_went_through_pandas(export):
    header, possible, *lines = canvas_sheet(CLASS)
    saved = [["", *header], ["0", *possible], *(["1", n, f"{i}.0", *rest] for n, i, *rest in lines)]
    assert export("canvas", "canvas", saved)[0] == expected_import(CLASS, "canvas")


def test_a_worksheet_in_another_language_with_other_full_marks(export):
    header = ["ID", "Name", "Gruppe", "Bewertung", "Bestwertung", "Zuletzt geändert"]
    lines = [[f"Teilnehmer/in{s.id}", s.name, "1", "", "25,00", "-"] for s in CLASS]
    rows, said = export("moodle", "moodle", [header, *lines], delimiter=";")
    assert [row[3] for row in rows] == ["Bewertung", "25", "15", "7.5", "", "", "25", "15", ""]
    assert "scaled from 10 points to the sheet's 25" in said


def test_what_the_sheet_already_holds_is_kept_unless_there_is_a_score(export):
    sheet = canvas_sheet(CLASS)
    sheet[2][-1], sheet[3][-1], sheet[6][-1], sheet[4][0] = "EX", "1", "7", "=1+1"
    rows, _said = export("canvas", "canvas", sheet)
    assert (rows[2][-1], rows[3][-1], rows[6][-1], rows[4][0]) == ("EX", "6", "7", "'=1+1")


def test_a_namesake_does_not_get_the_grade_of_someone_who_left(export):
    sheet = canvas_sheet(CLASS)
    sheet[2][1] = "9999"
    rows, said = export("canvas", "canvas", sheet)
    assert rows[2][-1] == ""
    assert "Not found in the sheet (1): 4100" in said


def test_the_column_is_never_guessed(export):
    sheet = canvas_sheet(CLASS)
    sheet[0][-1] = "Week 3 (71)"
    with pytest.raises(UsageError, match=r"--column one of: Essay \(70\); Week 3 \(71\)"):
        export("canvas", "canvas", sheet)
    assert export("canvas", "canvas", sheet, "week 3")[0][2][-2:] == ["4.50", "10"]


def test_a_settled_review_is_exported(export, copy_of):
    set_points(copy_of("moodle"), "4103", "proof", "1.5", "Terse")
    assert export("moodle", "moodle", moodle_sheet(CLASS))[0][4][4] == "9.5"


def test_without_a_sheet_for_canvas(export):
    rows, _said = export("canvas", "canvas", None)
    assert rows[:2] == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "A short quiz"],
        ["Student No000", "4100", "", "", "", "10"],
    ]
    with pytest.raises(UsageError, match="did not come from Moodle"):
        export("canvas", "moodle", None)


def test_without_a_sheet_for_moodle(export):
    rows, _said = export("moodle", "moodle", None)
    assert rows[2] == ["Participant 4101", "学生001", "6", "10", "-"]
    with pytest.raises(UsageError, match="does not know Moodle's participant numbers"):
        export("moodle", "canvas", None)


@pytest.mark.parametrize(
    ("platform", "rows", "cause"),
    [
        ("canvas", moodle_sheet(CLASS), "lacks the columns"),
        ("moodle", canvas_sheet(CLASS), "Moodle worksheet"),
        ("canvas", [row[:5] for row in canvas_sheet(CLASS)], "no column for an assignment"),
        ("canvas", canvas_sheet(CLASS)[:2], "None of the graded students"),
        ("canvas", canvas_sheet([*CLASS, CLASS[0]]), "lists 4100 twice"),
        ("sakai", None, "choose canvas or moodle"),
    ],
)
def test_a_sheet_that_will_not_do(export, platform, rows, cause):
    with pytest.raises(UsageError, match=cause):
        export("canvas", platform, rows)
