import pytest

from tests.submission.files import Markdown

A, B = "<!-- answer: a -->", "<!-- answer: b -->"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([f"Question\n{A}\nx = 1"], {"a": "x = 1"}),
        ([f"{A} one {B} two"], {"a": "one", "b": "two"}),
        (["<!--Answer：a-->\nx = 1"], {"a": "x = 1"}),
        ([f"x = 1\n{A}\n<!-- write here -->"], {"a": "x = 1"}),
        ([f"{A}\n<!-- write here -->", "x = 1"], {"a": "x = 1"}),
        ([f"### Your answer\n{A}", "x = 1"], {"a": "x = 1"}),
        ([A, "## Next exercise\ntext"], {"a": ""}),
        ([A, "<!-- exercise: b -->\ntext"], {"a": ""}),
        ([A, f"{B} two"], {"a": "", "b": "two"}),
        ([f"{A} one {B}"], {"a": "one", "b": ""}),
        ([f"{A} old", f"{A} new", A], {"a": "new"}),
        ([f"Write below `{A}` in a cell."], {}),
        ([f"Write it so:\n```\n{A}\nx = 1\n```\n"], {}),
        ([f"{A} `x = 1`", f"Keep `the line {A}`."], {"a": "`x = 1`"}),
    ],
)
def test_the_text_of_each_marker(read, cells, expected):
    assert read(*map(Markdown, cells)).answers == expected


def test_code_is_no_answer_unless_a_magic_makes_it_text(read):
    assert read(Markdown(A), "x = 1", Markdown("later")).answers == {"a": ""}
    assert read(f"%%markdown\n{A}\nx = 1").answers == {"a": "x = 1"}
