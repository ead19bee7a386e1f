"""Unpacking one student's files, and choosing among them."""

import io
import zipfile

import pytest

from grader._authoring.assignment import load_assignment
from grader._classroom.intake.choosing import choose_file
from grader._classroom.intake.entries import MOST_BYTES, MOST_FILES
from grader._classroom.intake.hand_in import Parcel
from grader._classroom.intake.layouts import open_download
from grader._classroom.intake.unpacking import unpack
from grader._errors import Unreadable
from tests.classroom.downloads import write, zipped
from tests.classroom.students import CENTRE, NORM, QUIZ, STUBS, notebook

WHOLE, HALF, STARTER = notebook(CENTRE, NORM), notebook(CENTRE), notebook(STUBS, proof="")
MODULE = (CENTRE + NORM).encode()
UNWRITTEN = "def norm(x):\n    'Should return the length.'\n    return None"


def unpacked(files, folder):
    return unpack(Parcel("1", {name: (content, 0) for name, content in files.items()}), folder)


def test_zips_inside_zips(tmp_path):
    inner = zipped({"hw/hw.ipynb": WHOLE, "__MACOSX/hw/._hw.ipynb": b"", ".propgrade/kit": b""})
    files, notes = unpacked({"all.zip": zipped({"hw.ZIP": inner})}, tmp_path)
    assert (list(files), notes) == (["all.zip", "hw.ZIP", "hw/hw.ipynb"], [])
    assert (tmp_path / "hw/hw.ipynb").read_bytes() == WHOLE


def test_a_zip_overwrites_nothing(tmp_path):
    unpacked({"hw.py": b"loose", "old.zip": zipped({"hw.py": b"zipped"})}, tmp_path)
    assert (tmp_path / "hw.py").read_bytes() == b"loose"
    assert (tmp_path / "old/hw.py").read_bytes() == b"zipped"


def test_nothing_is_written_outside_the_folder(tmp_path):
    own = tmp_path / "class" / "own"
    names = ["../a.py", "..\\b.py", f"{tmp_path}/c.py", "x/../../d.py", "C:\\e.py"]
    files, _notes = unpacked({"hw.zip": zipped(dict.fromkeys(names, b"x")), "../f.py": b""}, own)
    written = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(written) == len(files) == 7
    assert all(path.is_relative_to(own) for path in written)


def test_what_is_past_a_limit_is_left_out_and_the_code_is_kept(tmp_path):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("huge.bin", "w") as file:
            for _part in range(200):
                file.write(bytes(MOST_BYTES // 200 + 1))
        for number in range(MOST_FILES + 1):
            archive.writestr(f"{number}.png", "")
        archive.writestr("hw.ipynb", WHOLE)
    files, [note] = unpacked({"hw.zip": buffer.getvalue()}, tmp_path)
    assert "hw.ipynb" in files
    assert "huge.bin" not in files
    assert len(files) == MOST_FILES
    assert "left out" in note


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"not a zip", "not a zip"),
        (zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({})})})}), "inside 3 other"),
        (zipped({"a": b"", "a/b.py": b""}), "a/b.py cannot be unpacked"),
        (zipped({"n" * 300: b""}), "too long"),
    ],
)
def test_a_bad_zip_earns_a_note_and_stops_nothing(tmp_path, content, reason):
    files, [note] = unpacked({"hw.ipynb": WHOLE, "extra.zip": content}, tmp_path)
    assert "hw.ipynb" in files
    assert reason in note


@pytest.mark.parametrize(
    ("files", "chosen", "reason"),
    [
        ({"a.py": MODULE, "z.ipynb": STARTER}, "a.py", "alone has answers"),
        ({"a.ipynb": WHOLE, "z.ipynb": HALF}, "a.ipynb", "most answers"),
        ({"a.ipynb": WHOLE, "z.ipynb": b""}, "a.ipynb", "alone has answers"),
        ({"a.ipynb": notebook("from z import *"), "z.py": MODULE}, "a.ipynb", "most answers"),
        ({"a.py": MODULE, "demo.ipynb": notebook("import a", proof="")}, "a.py", "alone"),
        ({"a.py": MODULE, "test_a.py": b"from a import centre, norm"}, "a.py", "itself"),
        ({"hw (1).ipynb": WHOLE, "hw.ipynb": WHOLE}, "hw (1).ipynb", "comes last"),
        ({"a.txt": MODULE, "plot.py": b"print(1)", "b.txt": b"1 2"}, "a.txt", "alone has answers"),
        ({"a.py": MODULE, "z.ipynb": notebook(CENTRE, UNWRITTEN, proof="")}, "a.py", "most"),
    ],
)
def test_the_choice_of_file_is_explained(tmp_path, files, chosen, reason):
    path, [note] = choose_file(write(files, tmp_path), load_assignment(QUIZ))
    assert path == chosen
    assert note.startswith(f"{chosen} was graded rather than")
    assert reason in note


def test_a_report_beside_the_notebook_leaves_no_doubt(tmp_path):
    folder = write({"hw.ipynb": WHOLE, "report.pdf": b"%PDF-", "old.txt": MODULE}, tmp_path)
    (folder / "link.ipynb").symlink_to("hw.ipynb")
    assert choose_file(folder, load_assignment(QUIZ)) == ("hw.ipynb", [])


def test_nothing_to_choose(tmp_path):
    with pytest.raises(Unreadable, match="no notebook or Python file"):
        choose_file(write({"hw.zip": b""}, tmp_path), load_assignment(QUIZ))


@pytest.mark.parametrize(
    ("earlier", "later", "chosen"),
    [
        ("a_1_99_hw.ipynb", "a_1_100_hw-1.ipynb", "hw-1.ipynb"),
        (
            "Q_a_attempt_2026-03-01-10-00-00_z.ipynb",
            "Q_a_attempt_2026-03-02-10-00-00_b.ipynb",
            "b.ipynb",
        ),
    ],
)
def test_the_latest_attempt_counts_even_if_it_is_worse(tmp_path, earlier, later, chosen):
    with open_download(write({earlier: WHOLE, later: HALF}, tmp_path / "class.zip")) as download:
        files, _notes = unpack(download.hand_ins[0].load(), tmp_path / "own")
    path, [note] = choose_file(tmp_path / "own", load_assignment(QUIZ), files)
    assert path == chosen
    assert "latest attempt" in note
