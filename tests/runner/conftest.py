import contextlib
from dataclasses import replace

import pytest

from grader._limits import Limits
from grader._runner.kernel import Environment
from grader._runner.launchers import make_launcher
from grader._runner.session import Session
from grader._submission.reading import read_submission
from tests.submission.files import notebook, saved


@pytest.fixture(scope="module", params=["warm", "portable"])
def environment(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROPGRADE_PORTABLE", "1" if request.param == "portable" else "")
        launcher = make_launcher([])
    with contextlib.closing(launcher):
        yield Environment(launcher, Limits(), confined=launcher.forks, functions=("f", "g"))


@pytest.fixture
def start(environment, tmp_path):
    """Start a notebook of these cells, in which `f` and `g` are graded."""
    with contextlib.ExitStack() as sessions:

        def start(*cells, **changes):
            path = tmp_path / "hw.ipynb"
            path.write_text(saved(notebook(*cells)), encoding="utf-8")
            session = Session(read_submission(path), replace(environment, **changes), ["f", "g"])
            sessions.callback(session.close)
            session.start()
            return session

        yield start
