"""Turn a cell with IPython's syntax into plain Python that has the same line numbers."""

import re
from pathlib import PurePath

from grader._i18n import _
from grader._submission.lines import logical_lines
from grader._submission.model import place
from grader._submission.syntax import compiles

# Cell magics whose body is Python, and line magics that students lose nothing without.
_WRAPPERS = {"time", "timeit", "capture", "prun", "memit", "snakeviz"}
_HARMLESS = _WRAPPERS | {
    *("matplotlib", "config", "load_ext", "reload_ext", "autoreload", "aimport", "autosave"),
    *("precision", "who", "whos", "pwd", "ls", "lsmagic", "history", "xmode", "pdb", "pinfo"),
    *("markdown", "latex", "html", "HTML", "svg", "javascript", "js"),
}
_PYLAB = (
    "import numpy, matplotlib, numpy as np, matplotlib.pyplot as plt; "
    "from matplotlib import mlab, pylab, pyplot; from matplotlib.pylab import *"
)
_QUOTED_CHARACTERS = 60

_CELL_MAGIC = re.compile(r"((?:[ \t]*+(?:#[^\n]*+)?\n)*+)[ \t]*%%(\w+)([^\n]*)\n?(.*)", re.DOTALL)
_LINE_MAGIC = re.compile(r"([\w.,\t ]++=[ \t]*+)?(?:!(?!=)|%%?([A-Za-z]\w*))(.*)", re.DOTALL)
_WITHOUT_PERCENT = re.compile(r"(?:pip3?|conda) +[a-z-]|(?:cd|run|ls|mkdir|matplotlib) +[\w./~'\"]")
_COMMAND = re.compile(r"!|%?(?:pip|conda)")
_HELP = re.compile(r"\?{1,2}[\w*%][\w.*%]*|[\w*%][\w.*%]*\?{1,2}")
_PROMPT = re.compile(r"^(?:>>>|In \[\d+\]:| *\.\.\.:|\.\.\.)(?: |$)", re.MULTILINE)
_ARGUMENT = re.compile(r"\"[^\"]*\"|'[^']*'|\S+")


def plain_python(source: str, cell: int | None) -> tuple[str, list[str]]:
    """The code, and a note for each thing left out that the student may miss."""
    if compiles(source):
        return source, []
    magic = _CELL_MAGIC.match(source)
    if cell is not None and magic and magic[2] not in _WRAPPERS:
        above, name, arguments, body = magic.groups()
        code = _write_file(arguments, body) if name in ("writefile", "file") else ""
        notes = (
            []
            if code or name in _HARMLESS
            else [_skipped(cell, above.count("\n") + 1, f"%%{name}")]
        )
        return above + code + "\n" * source.count("\n", len(above)), notes
    if source.lstrip().startswith((">>> ", "In [")):
        source = _PROMPT.sub("", source)
    code, notes = _without_line_magics(source, cell)
    return _dedented(code), notes


def _without_line_magics(source: str, cell: int | None) -> tuple[str, list[str]]:
    pieces, notes, done, number = [], [], 0, 1
    in_definition = False
    for line in logical_lines(source):
        text = line.text.strip()
        code = _translated(text)
        if not line.margin:
            in_definition = text.startswith(("def ", "async def ", "class "))
        # Without a line that may compute something, a function would be a different one.
        if code == text or (code is None and in_definition and not _COMMAND.match(text)):
            continue
        number += source.count("\n", done, line.start)
        if code is None:
            notes.append(_skipped(cell, number, text))
        # An indented magic may be all that its block holds.
        code = line.margin + (code or "pass") if code or line.margin else ""
        padding = "\n" * (line.text.count("\n") - code.count("\n"))
        pieces += [source[done : line.start], code, padding]
        done, number = line.end, number + line.text.count("\n")
    return "".join(pieces) + source[done:], notes


def _translated(text: str) -> str | None:
    """The Python for one logical line: empty if nothing is needed, None if it cannot be run."""
    if _HELP.fullmatch(text):
        return ""
    is_automatic = _WITHOUT_PERCENT.match(text) and not compiles(text)
    if not (magic := _LINE_MAGIC.match(f"%{text}" if is_automatic else text)):
        return text
    target, name, rest = magic[1] or "", magic[2], magic[3].strip()
    paths = _paths(rest)
    if name == "time" and not _LINE_MAGIC.match(rest):
        return target + rest
    if target:
        return None
    if name == "pylab":
        return _PYLAB
    if name == "cd" and paths:
        return f"__import__('os').chdir({' '.join(paths)!r})"
    if name == "run" and paths and PurePath(paths[0]).suffix in ("", ".py"):
        file = paths[0].removesuffix(".py") + ".py"
        return f"exec(compile({_path(file)}.read_bytes(), {file!r}, 'exec'), globals())"
    return "" if name in _HARMLESS else None


def _paths(arguments: str) -> list[str]:
    words = _ARGUMENT.findall(arguments.partition(" #")[0])
    return [word.strip("\"'") for word in words if not word.startswith("-")]


def _path(file: str) -> str:
    return f"__import__('pathlib').Path({file!r})"


def _write_file(arguments: str, body: str) -> str:
    if not (paths := _paths(arguments)):
        return ""
    file, content = _path(paths[0]), repr((body.removesuffix("\n") + "\n").encode())
    if {"-a", "--append"} & set(arguments.split()):
        content = f"({file}.read_bytes() if {file}.exists() else b'') + {content}"
    folder = f"{file}.parent.mkdir(parents=True, exist_ok=True)"  # `!mkdir` was skipped
    return f"{folder}; {file}.write_bytes({content}); __import__('importlib').invalidate_caches()"


def _dedented(code: str) -> str:
    lines = logical_lines(code)
    if not lines or not (margin := lines[0].margin):
        return code
    dedented = "\n".join(line.removeprefix(margin) for line in code.split("\n"))
    is_uniform = all(line.text.startswith(margin) for line in lines)
    return dedented if is_uniform or compiles(dedented) else code


def _skipped(cell: int | None, line: int, text: str) -> str:
    quoted = text.partition("\n")[0]
    if len(quoted) > _QUOTED_CHARACTERS:
        quoted = quoted[:_QUOTED_CHARACTERS] + "…"
    return _(
        "{place}: `{text}` was skipped, because grading runs only Python and installs nothing.",
        place=place(cell, line),
        text=quoted,
    )
