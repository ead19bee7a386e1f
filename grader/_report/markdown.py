"""A student's Markdown and LaTeX as safe HTML: no raw HTML, no links and no images."""

import re
from functools import cache
from textwrap import dedent

from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from grader._report.mathml import render_formula
from grader._report.wording import printable

LONGEST_ANSWER = 20_000

# As in Jupyter, formulas are lifted out first, so that Markdown never sees their `_`, `*` or `\\`.
# No form runs past another opening of its own kind, which keeps the search linear.
_LIFTED = re.compile(
    r"""
      (?P<code>```.*?```|`[^`\n]+`|\\[$\\])
    | (?P<comment><!--(?:(?!<!--).)*?-->)
    | \$\$(?P<dollars>.+?)\$\$
    | \\\[(?P<brackets>(?:(?!(?<!\\)\\\[).)+?)\\\]
    | (?P<environment>\\begin\{(?P<name>\w+\*?)\}(?:(?!\\begin\{(?P=name)\}).)*?\\end\{(?P=name)\})
    | \$(?P<dollar>(?:(?!\n\n)[^$])+)\$
    | \\\((?P<parentheses>(?:(?!\\\().)+?)\\\)
    | (?<=[A-Za-z0-9)\]}²])(?P<operator>\*\*?|_)(?=[A-Za-z0-9(\[{-])
    """,
    re.DOTALL | re.VERBOSE,
)
_QUOTED = re.compile("`([^`\n]+)`")
# Control characters, which `printable` has removed from the student's own text.
_PLACEHOLDER = re.compile("\x02([0-9]+)\x03")


def render_markdown(text: str) -> Markup:
    if len(text) > LONGEST_ANSWER:
        return Markup("<pre>{}…</pre>").format(printable(text[:LONGEST_ANSWER]))
    lifted: list[Markup] = []

    def lift(found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        if found["comment"]:
            return ""
        lifted.append(_render_lifted(found))
        return f"\x02{len(lifted) - 1}\x03"

    page = _parser().render(_LIFTED.sub(lift, dedent(printable(text))))
    page = _PLACEHOLDER.sub(lambda found: lifted[int(found[1])], page)
    return Markup(page)


def render_message(text: str, *, quotes_latex: bool = False) -> Markup:
    """A message is plain text, but for the code or formulas that it quotes between backticks."""
    parts: list[str] = _QUOTED.split(printable(text))
    for at in range(1, len(parts), 2):
        quoted = parts[at]
        is_latex = quotes_latex and "\\" in quoted
        formula = render_formula(quoted, display=False) if is_latex else None
        parts[at] = formula or Markup("<code>{}</code>").format(quoted)
    return Markup().join(parts)  # which escapes the plain parts


def _render_lifted(found: re.Match[str]) -> Markup:
    if found["operator"]:  # The stars of a typed `a*b*c` are not emphasis.
        return escape(found[0])
    displayed = found["dollars"] or found["brackets"] or found["environment"]
    latex = displayed or found["dollar"] or found["parentheses"]
    formula = render_formula(latex, display=bool(displayed))
    if formula is None:
        return Markup("<code>{}</code>").format(found[0])
    kind = "pg-display" if displayed else "pg-inline"
    return Markup('<span class="{}">{}</span>').format(kind, formula)


@cache
def _parser() -> MarkdownIt:
    rules = "backticks blockquote emphasis escape fence heading hr list newline table"
    return MarkdownIt("zero", {"breaks": True}).enable(rules.split())
