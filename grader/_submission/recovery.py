"""Cut code that does not compile into stretches, so that an error costs only its own.

A function is never cut short in a way that could change what it does: lines that may have slipped
out of it stay with it, and it counts as broken.
"""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from grader._submission.lines import Line, logical_lines
from grader._submission.syntax import FUNCTIONS, compiles, parse

Block = list[Line]

_CLAUSE = re.compile(r"(?:else|elif|except|finally)\b")
_COMPOUND = re.compile(r"\s*(?:@|(?:async|def|class|if|elif|else|for|while|try|with)\b)")
_DECORATED = re.compile(r"\s*(?:@|(?:async|def|class)\b)")
_DEFINITION = re.compile(r"\s*(?:async\s+)?(?:def|class)\b\s*(\w*)")
_BROKEN_HEADER = re.compile(r"[\w ]++[(（].*[:：]\s*(?:#.*)?$")
_GAP = re.compile(r"\n[ \t]*\n")
_RESULT = re.compile(r"(?:^|:)\s*+(?:return|yield)\b")


def stretches(code: str) -> Iterator[tuple[int, int]]:
    """The start and end of each top-level statement, whether it compiles or not."""
    blocks = _blocks(logical_lines(code))
    for block in _with_slipped_lines(code, blocks):
        if len(block) == 1 and block[0].semicolons and not _COMPOUND.match(block[0].text):
            yield from _between_semicolons(block[0])
        elif cut := _stray_tail(code, block):
            yield block[0].start, block[cut - 1].end
            yield block[cut].start, block[-1].end
        else:
            yield block[0].start, block[-1].end


def _text(code: str, block: Block) -> str:
    return code[block[0].start : block[-1].end]


def _blocks(lines: list[Line]) -> list[Block]:
    blocks: list[Block] = []
    for line in lines:
        if blocks and _continues(blocks[-1], line):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _continues(block: Block, line: Line) -> bool:
    first, last = block[0], block[-1]
    if last.text.lstrip().startswith("@") and _DECORATED.match(line.text):
        return True
    if line.indent:
        return len(block) > 1 or not compiles(first.text)
    if _CLAUSE.match(line.text):
        return bool(_COMPOUND.match(first.text)) and not _DECORATED.match(first.text)
    # The rest of a call or list whose bracket was never closed.
    is_item = line.text[0] in "([" or line.text.rstrip().endswith(",") or _open_brackets(line) < 0
    return is_item and (last.text.rstrip().endswith(",") or _open_brackets(last) > 0)


def _open_brackets(line: Line) -> int:
    return sum(map(line.text.count, "([{")) - sum(map(line.text.count, ")]}"))


def _with_slipped_lines(code: str, blocks: list[Block]) -> list[Block]:
    """Join a function with the lines after it that only lost their indentation."""
    joined: list[Block] = []
    unfinished: int | None = None  # the latest function, if more of it could follow
    for block in blocks:
        if not block[0].indent and any(_DEFINITION.match(line.text) for line in block):
            is_open = _DECORATED.match(block[0].text) and not _is_finished(code, block)
            unfinished = len(joined) if is_open else None
        elif unfinished is not None and _has_slipped(code, block, joined, unfinished):
            for later in [*joined[unfinished + 1 :], block]:
                joined[unfinished] += later
            del joined[unfinished + 1 :]
            if block[-1].text.lstrip().startswith("return"):
                unfinished = None
            continue
        joined.append(block)
    return joined


def _has_slipped(code: str, block: Block, before: list[Block], at: int) -> bool:
    function, head = before[at], block[0]
    is_compound = _COMPOUND.match(head.text)
    if _DEFINITION.match(head.text) or (_BROKEN_HEADER.match(head.text) and not is_compound):
        return False
    if compiles(_text(code, block)):
        return False
    if _has_result(block):
        return True
    # With no `return` to go by: the body's indentation resumes, with no gap or after one line.
    if not 0 < _body_indent(function) <= block[-1].indent or _calls(block, function):
        return False
    if head.indent:
        return len(before) - at <= 2 or not _GAP.search(code, function[-1].end, head.start)
    opens_a_block = is_compound or head.text.rstrip().endswith(":")
    return len(before) - at == 1 and not (opens_a_block and _GAP.match(code, function[-1].end))


def _body_indent(block: Block) -> int:
    return next((line.indent for line in block if line.indent), 0)


def _has_result(block: Block) -> bool:
    return any(_RESULT.search(line.text) for line in block)


def _calls(block: Block, function: Block) -> bool:
    """A call of the function marks these lines as a demo of it."""
    header = _DEFINITION.match(function[0].text)
    return header is not None and any(
        re.search(rf"(?<![\w.]){header[1]}\(", line.text) for line in block
    )


def _is_finished(code: str, block: Block) -> bool:
    """Whether this is a whole function in which no further line could ever be reached."""
    tree = parse(_text(code, block))
    if not isinstance(tree, ast.Module):
        return False
    node = tree.body[-1]
    if isinstance(node, ast.ClassDef):
        node = node.body[-1]
    return isinstance(node, FUNCTIONS) and _always_leaves(node.body)


def _always_leaves(body: list[ast.stmt]) -> bool:
    endings = [body]
    while endings:
        match endings.pop():
            case [*_, ast.Return() | ast.Raise()]:
                pass
            case [*_, ast.If() as branch]:
                endings += [branch.body, branch.orelse]
            case [*_, ast.With() as context]:
                endings.append(context.body)
            case [*_, ast.Try() as attempt]:
                endings += [attempt.orelse or attempt.body, *(h.body for h in attempt.handlers)]
            case _:
                return False
    return True


def _stray_tail(code: str, block: Block) -> int | None:
    """Where lines begin that are indented too little, and plainly not part of the function."""
    body = _body_indent(block)
    cut = next((at for at, line in enumerate(block) if 0 < line.indent < body), None)
    if cut is None:
        return None
    head, tail = block[:cut], block[cut:]
    if _has_result(tail) and not _DECORATED.match(tail[0].text):
        return None
    return cut if _is_finished(code, head) or _calls(tail[:1], head) else None


def _between_semicolons(line: Line) -> Iterator[tuple[int, int]]:
    for before, end in pairwise([line.start - 1, *line.semicolons, line.end]):
        text = line.text[before + 1 - line.start : end - line.start]
        yield end - len(text if before < line.start else text.lstrip()), end
