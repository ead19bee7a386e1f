import tempfile

import pytest

from grader._engine.grading import Grader
from tests.hand_ins.hand_in import tiny


@pytest.fixture(scope="module")
def graders():
    with Grader(tiny(), 0) as patient, Grader(tiny(hurried=True), 0) as hurried:
        yield {False: patient, True: hurried}


@pytest.fixture
def grade(graders, tmp_path):
    def grade(hand_in):
        return graders[hand_in.hurried].grade(hand_in.write(tmp_path), own_folder=tmp_path)

    return grade


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """The temporary folder of every grader that the test starts."""
    (folder := tmp_path.resolve() / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture(params=["", "1"], ids=["warm", "portable"])
def either_path(request, monkeypatch):
    monkeypatch.setenv("PROPGRADE_PORTABLE", request.param)
