import os
import zipfile
from datetime import UTC, datetime

import pytest

from grader._classroom.intake.layouts import open_download
from grader._errors import UsageError
from tests.classroom import downloads
from tests.classroom.conftest import CLASS

EXPECTED = {student.id: student.files for student in CLASS if student.files}


@pytest.fixture
def read(tmp_path):
    def hand_ins(files, target="download.zip", names=()):
        with open_download(downloads.write(files, tmp_path / target), names=names) as download:
            return {h.student: (h, contents(h)) for h in download.hand_ins}

    return hand_ins


def contents(hand_in):
    return {path: content for path, (content, _attempt) in hand_in.load().files.items()}


def files_of(found):
    return {student: files for student, (_hand_in, files) in found.items()}


@pytest.mark.parametrize("layout", ["canvas", "moodle", "blackboard", "nbgrader", "folders"])
@pytest.mark.parametrize("wrapper", ["", "Homework 3/"])
@pytest.mark.parametrize("target", ["download.zip", "download"])
def test_each_student_gets_their_own_files_under_their_own_names(read, layout, wrapper, target):
    files = {wrapper + name: data for name, data in downloads.LAYOUTS[layout](CLASS).items()}
    for name in list(files):
        folder, _, base = name.rpartition("/")
        files[f"__MACOSX/{folder}/._{base}"] = b"\0"
        files[f"{folder}/.ipynb_checkpoints/{base}".lstrip("/")] = b"old"
    assert files_of(read(files | {".DS_Store": b"\0"}, target)) == EXPECTED


def test_a_download_inside_a_zip(read):
    assert (
        files_of(read({"submissions.zip": downloads.zipped(downloads.canvas(CLASS))})) == EXPECTED
    )


@pytest.mark.parametrize("joint", ["_/", "_"])
def test_moodles_other_forms(read, joint):
    files = {n.replace("_file/", "_file" + joint): c for n, c in downloads.moodle(CLASS).items()}
    assert files_of(read(files)) == EXPECTED


@pytest.mark.parametrize(
    ("file", "student", "name", "late", "own"),
    [
        ("van_der_bergzoë_12_345_hw_3_2.ipynb", "12", "van_der_bergzoë", False, "hw_3_2.ipynb"),
        ("李四_LATE_12_345_作业.ipynb", "12", "李四", True, "作业.ipynb"),
        ("LATE_anon_a1B2c_345_hw.ipynb", "a1B2c", "", True, "hw.ipynb"),
        ("anon_12_345_helpers-2.py", "12", "", False, "helpers.py"),
        ("noone_12_link.html", "12", "noone", False, "link.html"),
    ],
)
def test_canvas_names(read, file, student, name, late, own):
    hand_in, files = read({file: b"x"})[student]
    assert (hand_in.name, hand_in.marked_late, list(files)) == (name, late, [own])


def test_a_canvas_repeat_replaces_the_earlier_module(read):
    files = {"a_1_99_helpers.py": b"old", "a_1_100_helpers-1.py": b"new"}
    assert files_of(read(files)) == {"1": {"helpers.py": b"new"}}


@pytest.mark.parametrize(
    "pattern", ["hw3_2026_0{n}_s{n}.ipynb", "hw3_2026_1{n}_s{n}.py", "2026{n}_3_1_hw.zip"]
)
def test_plain_names_that_look_like_canvas_stay_apart(read, pattern):
    assert len(read({pattern.format(n=n): b"x" for n in range(4)})) == 4


def test_blackboard_attempts_and_underscores(read):
    files = {
        "HW_3_s_01_attempt_2026-03-01-10-00-00.txt": b"Name: Student One (s_01)\n",
        "HW_3_s_01_attempt_2026-03-01-10-00-00_hw.py": b"first",
        "HW_3_s_01_attempt_2026-03-01-10-00-00_data.csv": b"1",
        "HW_3_s_01_attempt_2026-03-02-09-00-00_hw.py": b"second",
        "HW_3_s_02_attempt_2026-03-01-11-00-00.txt": b"Name: Student Two (s_02)\n",
    }
    found = read(files)
    assert files_of(found) == {"s_01": {"hw.py": b"second", "data.csv": b"1"}, "s_02": {}}
    hand_in = found["s_01"][0]
    assert (hand_in.name, hand_in.submitted) == ("Student One", datetime(2026, 3, 2, 9))
    assert hand_in.attempts == 2


@pytest.mark.parametrize(("later", "day"), [(".txt", 1), ("_report.PDF", 1), ("_weights.npy", 5)])
def test_a_comment_or_a_report_does_not_make_the_work_late(read, later, day):
    names = ["HW_a_attempt_2026-03-01-10-00-00_hw.py", f"HW_a_attempt_2026-03-05-10-00-00{later}"]
    assert read(dict.fromkeys(names, b"x"))["a"][0].submitted == datetime(2026, 3, day, 10)


def test_blackboard_without_receipts(read):
    files = {f"HW_3_{u}_attempt_2026-03-01-10-00-00_hw.py": b"x" for u in ("ab1", "ab_2")}
    assert read(files).keys() == {"ab1", "ab_2"}


def test_an_nbgrader_course_with_several_assignments(read):
    files = {
        "submitted/a/ps1/hw.ipynb": b"1",
        "submitted/a/ps2/hw.ipynb": b"2",
        "submitted/a/ps2/timestamp.txt": b"2026-03-01 20:15:00.000000 UTC",
        "submitted/b/ps1/hw.ipynb": b"3",
        "source/ps2/hw.ipynb": b"solutions",
    }
    found = read(files, names=["PS2"])
    assert files_of(found) == {"a": {"hw.ipynb": b"2"}, "b": {}}
    assert found["a"][0].submitted == datetime(2026, 3, 1, 20, 15, tzinfo=UTC)
    with pytest.raises(UsageError, match=r"several assignments \(ps1, ps2\)"):
        read(files)


def test_a_folder_of_files(read):
    names = ["ann.ipynb", "ann.py", "Ann.IPYNB", "bo.pdf", "cy.ipynb.json", "marks.xlsx"]
    found = files_of(read(dict.fromkeys(names, b"x")))
    assert {student: list(files) for student, files in found.items()} == {
        "Ann": ["Ann.IPYNB"],
        "ann (2)": ["ann.ipynb", "ann.py"],
        "bo": ["bo.pdf"],
        "cy": ["cy.ipynb.json"],
    }


def test_a_class_of_one(read):
    assert list(read({"ann/hw.ipynb": b"x", "ann/helpers.py": b"x"}, "class")) == ["ann"]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
@pytest.mark.parametrize("name", ["张三", "欧阳修_作业", "李"])
def test_names_in_a_zip_that_does_not_declare_its_encoding(tmp_path, encoding, name):
    raw = name.encode(encoding)
    data = downloads.zipped({"Q" * len(raw) + ".py": b"x"}).replace(b"Q" * len(raw), raw)
    (tmp_path / "class.zip").write_bytes(data)
    with open_download(tmp_path / "class.zip") as download:
        assert [hand_in.student for hand_in in download.hand_ins] == [name]


def test_a_students_link_is_not_followed(read, tmp_path):
    downloads.write({"ann/hw.py": b"secret", "bo/notes.txt": b""}, tmp_path / "class")
    (tmp_path / "class/bo/hw.py").symlink_to("../ann/hw.py")
    os.mkfifo(tmp_path / "class/bo/pipe.py")
    assert files_of(read({}, "class"))["bo"] == {"hw.py": b"../ann/hw.py", "notes.txt": b""}


def test_a_damaged_member_spoils_only_its_own_row(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("ann.py", "intact")
        archive.writestr("bo.py", "before")
    data = (tmp_path / "class.zip").read_bytes().replace(b"before", b"after!")
    (tmp_path / "class.zip").write_bytes(data)
    with open_download(tmp_path / "class.zip") as download:
        ann, bo = (hand_in.load() for hand_in in download.hand_ins)
    assert not ann.problem
    assert "bo.py cannot be read" in bo.problem


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "No such file"), (b"{}", "not a zip"), (downloads.zipped({}), "no submissions")],
)
def test_a_source_that_will_not_do(tmp_path, content, message):
    if content is not None:
        (tmp_path / "class.zip").write_bytes(content)
    with pytest.raises(UsageError, match=message), open_download(tmp_path / "class.zip"):
        pass
