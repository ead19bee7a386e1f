import pytest

from grader._submission.reading import read_submission
from tests.submission.files import notebook, saved


@pytest.fixture
def read_file(tmp_path):
    def read_file(name, content, *limits):
        (tmp_path / name).write_bytes(content)
        return read_submission(tmp_path / name, *limits)

    return read_file


@pytest.fixture
def read(read_file):
    return lambda *cells, **meta: read_file("hw.ipynb", saved(notebook(*cells, **meta)).encode())
