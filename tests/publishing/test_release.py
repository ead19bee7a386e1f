import shutil

import pytest

from grader._authoring.assignment import load_assignment
from grader._errors import UsageError
from grader._publishing.release import write_release

SQUARED = """
def distances(A, B):
    return [[sum((a - b) ** 2) for b in B] for a in A]
"""


@pytest.fixture
def private(template, tmp_path):
    folder = shutil.copytree(template, tmp_path / "private")
    for name, text in {"data/open.csv": "1,2", "held-out/closed.csv": "31415,92653"}.items():
        (folder / name).parent.mkdir()
        (folder / name).write_text(text)
    return folder


def test_a_kit_holds_no_solution_hidden_check_or_held_out_data(private, tmp_path):
    write_release(load_assignment(private), tmp_path / "kit", "en")
    released = b"".join(p.read_bytes() for p in (tmp_path / "kit").rglob("*") if p.is_file())
    secrets = ["X.std(axis=0)", "X.var(axis=0)", "math.dist", "student(B, A)", "31415,92653"]
    kept = b"".join(p.read_bytes() for p in private.rglob("*") if p.is_file())
    assert all(secret.encode() in kept for secret in secrets)
    assert [secret for secret in secrets if secret.encode() in released] == []
    assert (tmp_path / "kit/data/open.csv").read_text() == "1,2"


def test_a_kit_passes_correct_work_and_names_a_mistake(
    template, template_kit, grader_for, tmp_path
):
    correct = grader_for(template_kit).grade(template / "styles/loops.py")
    assert (correct.score, correct.max_score) == (8, 8)
    assert [item.points for item in correct.unchecked] == [2]

    (tmp_path / "flawed.py").write_text(SQUARED)
    flawed = grader_for(template_kit).grade(tmp_path / "flawed.py")
    assert [check.mistake for check in flawed.checks() if check.status == "failed"] == ["squared"]


def test_releasing_again_keeps_edits_and_withdraws_what_has_become_held_out(private, tmp_path):
    kit = tmp_path / "kit"
    write_release(load_assignment(private), kit, "en")
    (kit / "scaling.py").write_text("# my answers")
    (private / "data/open.csv").rename(private / "held-out/open.csv")
    (private / "handout.md").write_text("A corrected handout.")

    assert write_release(load_assignment(private), kit, "en") == [kit / "scaling.py"]
    assert (kit / "scaling.py").read_text() == "# my answers"
    assert "A corrected handout." in (kit / "scaling.ipynb").read_text()
    assert not (kit / "data/open.csv").exists()


def test_a_release_never_becomes_part_of_the_data(private):
    with pytest.raises(UsageError, match="own data"):
        write_release(load_assignment(private), private / "data/kit", "en")


def test_a_release_never_lands_around_the_solutions(private):
    for folder in (private, private.parent):
        with pytest.raises(UsageError, match="holds the assignment itself"):
            write_release(load_assignment(private), folder, "en")


@pytest.mark.parametrize("secret", ["gradebook.sqlite", "next/assignment.toml"])
def test_a_kit_is_not_written_beside_grades_or_solutions(template, tmp_path, secret):
    (tmp_path / "next").mkdir()
    (tmp_path / secret).touch()
    with pytest.raises(UsageError, match=f"Students would get .*{secret}"):
        write_release(load_assignment(template), tmp_path, "en")


def test_a_kit_cannot_be_released_again(template_kit, tmp_path):
    with pytest.raises(UsageError, match="is a student kit"):
        write_release(load_assignment(template_kit), tmp_path / "again", "en")


def test_the_command_releases_in_chinese(run_grade, template, tmp_path):
    assert run_grade("release", template, "--out", tmp_path, "--lang", "zh").returncode == 0
    for name in ("README.md", "scaling.py", "scaling.ipynb"):
        assert "运行" in (tmp_path / name).read_text(encoding="utf-8")
