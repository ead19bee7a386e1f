"""Wrong solutions that were written without sight of the declared mistakes."""

import tomllib
from pathlib import Path

import pytest

BLIND = Path(__file__).parent / "blind"
WRONG = tomllib.loads((BLIND / "wrong.toml").read_text(encoding="utf-8"))["wrong"]


@pytest.mark.parametrize("wrong", WRONG, ids=lambda wrong: wrong["id"])
def test_it_is_charged_once_and_never_misnamed(grader_for, tmp_path, wrong):
    correct = (BLIND / f"{wrong['assignment']}.py").read_text(encoding="utf-8")
    (tmp_path / "answers.py").write_text(f"{correct}\n\n{wrong['code']}", encoding="utf-8")
    result = grader_for(wrong["assignment"]).grade(tmp_path / "answers.py")
    lost = [check for check in result.checks() if check.status != "passed"]
    assert {check.function for check in lost} == {wrong["function"]}
    assert {check.mistake for check in lost} == {wrong.get("named")}
