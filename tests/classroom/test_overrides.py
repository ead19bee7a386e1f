import json

import pytest

from grader._classroom.overriding import set_points
from grader._errors import UsageError
from tests.classroom.downloads import grades


def report(folder, student):
    return json.loads((folder / "reports" / f"{student}.json").read_text(encoding="utf-8"))


def test_an_override_settles_a_review_and_can_be_withdrawn(copy_of, run_grade):
    folder = copy_of("canvas")
    before = {path: path.read_bytes() for path in folder.glob("reports/*")}
    run = run_grade("override", folder, "4103", "proof", "2", "--why", "Fine <i>in prose</i>")
    assert run.returncode == 0
    assert "4103 now has 10 of 10 points" in run.stdout
    assert grades(folder)["4103"] == ("graded", "10")
    settled = report(folder, "4103")
    assert (settled["score"], settled["exercises"][2]["checks"][0]["status"]) == (10, "passed")
    assert "Fine &lt;i&gt;in prose" in (folder / "reports/4103.html").read_text(encoding="utf-8")

    first, second, _score = set_points(folder, "Student No003", "proof", "auto", "Wrong student")
    assert first.endswith("proof = 2 (Fine <i>in prose</i>)")
    assert second.endswith("proof = auto (Wrong student)")
    assert grades(folder)["4103"] == ("review", "8")
    assert {path: path.read_bytes() for path in folder.glob("reports/*")} == before


def test_an_unreadable_file_has_a_score_only_when_every_exercise_has(copy_of):
    folder = copy_of("canvas")
    set_points(folder, "4104", "centre", "4", "Read on paper")
    assert set_points(folder, "4104", "norm", "2,5", "Read on paper")[-1].endswith("too: proof.")
    assert grades(folder)["4104"] == ("unreadable", "")
    set_points(folder, "4104", "proof", "0", "Read on paper")
    assert grades(folder)["4104"] == ("graded", "6.5")
    assert report(folder, "4104")["score"] == 6.5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("9", "proof", "1", "why"), "not the id or name"),
        (("4100", "essay", "1", "why"), "choose from centre, norm, proof"),
        (("4100", "proof", "3", "why"), "from 0 to 2"),
        (("4100", "proof", "nan", "why"), "from 0 to 2"),
        (("4100", "proof", "1", " "), "needs a reason"),
    ],
)
def test_a_bad_override_changes_nothing(copy_of, arguments, cause):
    folder = copy_of("canvas")
    before = (folder / "gradebook.sqlite").read_bytes()
    with pytest.raises(UsageError, match=cause):
        set_points(folder, *arguments)
    assert (folder / "gradebook.sqlite").read_bytes() == before
