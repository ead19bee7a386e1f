import pytest

from tests.submission.files import texts


@pytest.mark.parametrize(
    ("source", "code", "notes"),
    [
        ("%matplotlib inline\nx = 1", "\nx = 1", 0),
        ("%time x = f(1)", "x = f(1)", 0),
        ("x = %time f(1,\n  2)", "x = f(1,\n  2)", 0),
        ("%timeit -n 3 f(1)", "", 0),
        ("%%time\nx = 1", "\nx = 1", 0),
        ("# title\n%%capture out\n!ls\nx = 1", "# title\n\n\nx = 1", 1),
        ("%%timeit -n 1\n%%time\nx = 1", "\n\nx = 1", 0),
        ("!pip install a \\\n  b\nx = 1", "\n\nx = 1", 1),
        ("%pip install a\npip install b", "\n", 2),
        ('!echo (it\'s """\n%ls\nx = 1', "\n\nx = 1", 1),
        ("a, b = !ls\nc = %sx ls", "\n", 2),
        ("np.exp?\n??np.exp", "\n", 0),
        ("if colab:\n    !pip install a\nx = 1", "if colab:\n    pass\nx = 1", 1),
        ("%%bash\nx=1\necho $x\n", "\n\n\n", 1),
        ("%%html\n<b>x</b>", "\n", 0),
        ("%run other.ipynb", "", 1),
        ("    x = 1\n# note\n    %ls\n    y = 2", "x = 1\n# note\npass\ny = 2", 0),
        (" import os\nx = 1", "import os\nx = 1", 0),
        (">>> if x:\n...     y = 1", "if x:\n    y = 1", 0),
    ],
)
def test_magics_become_plain_python_on_the_same_lines(read, source, code, notes):
    submission = read(source)
    assert (submission.cells[0].code, len(submission.notes)) == (code, notes)
    assert submission.cells[0].source == source


@pytest.mark.parametrize(
    "code",
    ["s = '''\n%time\n!ls\nwhy?\n'''", "x = (a\n%b\n!= c)", "x = a \\\n%b", "x = a %b", "cd = ls"],
)
def test_what_only_looks_like_a_magic_is_untouched(read, code):
    assert texts(read(f"%ls\n{code}")) == [code]


def test_a_note_says_where_and_notes_are_few(read, read_file):
    assert read("", "x = 1\n!wget a").notes[0].startswith("Cell 2, line 2: `!wget a` was skipped")
    notes = read_file("hw.py", b"!ls\n" * 100).notes
    assert notes[1].startswith("Line 2:") and notes[8:] == ("92 more such lines were skipped.",)


def test_files_are_written_and_run(read, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my work").mkdir()
    submission = read(
        "%cd my work",
        "%%writefile helper.py\nx = '梯\\'度'",
        "%%writefile -a helper.py\ny = 2\n",
        "%run -i helper",
    )
    namespace = {}
    for code in texts(submission):
        exec(code, namespace)
    assert (namespace["x"], namespace["y"]) == ("梯'度", 2)
    assert [path.name for path in tmp_path.rglob("*.py")] == ["helper.py"]
