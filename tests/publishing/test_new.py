import pytest

from grader._authoring.assignment import load_assignment
from grader._errors import UsageError
from grader._publishing.scaffold import write_assignment


def test_a_new_assignment_passes_verify_as_it_stands(run_grade, tmp_path):
    assert run_grade("new", "week 3", cwd=tmp_path).returncode == 0
    verified = run_grade("verify", "week 3", cwd=tmp_path)
    assert verified.returncode == 0, verified.stdout + verified.stderr


@pytest.mark.parametrize(("folder", "name"), [("Week 3 (ML)", "week-3-ml"), ("作业", "homework")])
def test_the_name_comes_from_the_folder(tmp_path, folder, name):
    write_assignment(tmp_path / folder)
    assert load_assignment(tmp_path / folder).name == name


def test_nothing_is_overwritten(tmp_path):
    checks = tmp_path / "checks.py"
    checks.write_text("mine")
    for target in (tmp_path, checks):
        with pytest.raises(UsageError, match="not an empty folder"):
            write_assignment(target)
    with pytest.raises(UsageError, match="cannot be written"):
        write_assignment(checks / "below")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
