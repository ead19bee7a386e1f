import pytest

from tests.engine.solutions import MOMENTS, write


@pytest.fixture
def grade(grader_for, tmp_path):
    return lambda changes, **options: grader_for(MOMENTS).grade(write(tmp_path, changes), **options)
