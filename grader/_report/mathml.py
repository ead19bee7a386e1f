"""A student's LaTeX as MathML, which browsers draw with no script and no network."""

import html
import re
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from grader._report.wording import printable

LONGEST_FORMULA = 5000

# latex2mathml copies text, links and styles from its input, so only these pass.
_TAGS = frozenset(
    "math mrow mi mn mo mtext mspace mfrac msqrt mroot mstyle mphantom "  # noqa: SIM905
    "msub msup msubsup munder mover munderover mtable mtr mtd".split()
)
_ATTRIBUTES = {
    name: re.compile(values)
    for names, values in {
        "display": "block|inline",
        "stretchy fence accent displaystyle largeop movablelimits": "true|false",
        "form": "prefix|infix|postfix",
        "columnalign": "left|center|right",
        "mathvariant": "[a-z-]{1,24}",
        "width lspace rspace minsize maxsize linethickness": r"[0-4](\.[0-9]{1,4})?(em|ex|pt|px)?",
    }.items()
    for name in names.split()
}
# A few macros that call one another can expand without bound.
_DEFINES_MACRO = re.compile(r"\\(def|newcommand|newenvironment)(?![a-zA-Z])")
_LINE_ENVIRONMENT = re.compile(
    r"\\(begin|end)\{(?:align|aligned|flalign|eqnarray|split|gather|gathered|multline)\*?\}"
)
_WITHOUT_EFFECT = re.compile(
    r"\\(?:begin|end)\{equation\*?\}|\\label\{[^{}]*\}|(?<=\\\\)\[[\d.]+[a-z]{2}\]"
)


def render_formula(latex: str, *, display: bool) -> Markup | None:
    """Safe MathML, or None if `latex` cannot be converted."""
    if len(latex) > LONGEST_FORMULA or _DEFINES_MACRO.search(latex):
        return None
    try:
        tree = convert_to_element(_as_table(latex), display="block" if display else "inline")
        return Markup(_serialise(tree))
    except Exception:  # Malformed input raises anything from IndexError to RecursionError.
        return None


def _as_table(latex: str) -> str:
    """Of the ways to write several lines, the converter lays out only `align*` properly."""
    latex = _LINE_ENVIRONMENT.sub(r"\\\1{align*}", _WITHOUT_EFFECT.sub("", latex))
    if r"\begin" not in latex and r"\\" in latex:
        latex = rf"\begin{{align*}}{latex}\end{{align*}}"
    return latex.replace("&=&", "&=")


def _serialise(element: Element) -> str:
    tag = element.tag if element.tag in _TAGS else "mrow"
    if tag == "msup" and html.unescape("".join(element[1].itertext())) in ("′", "″", "‴"):
        tag = "mrow"  # A prime's glyph is raised already.
    attributes = "".join(
        f' {name}="{value}"'
        for name, value in element.attrib.items()
        if name in _ATTRIBUTES and _ATTRIBUTES[name].fullmatch(value)
    )
    # The converter spells its symbols as character references.
    text = printable(html.unescape(element.text or ""))
    if tag == "mi" and text.isascii() and text.isalpha() and len(text) > 1:
        attributes += ' class="pg-operator"'
    return f"<{tag}{attributes}>{escape(text)}{''.join(map(_serialise, element))}</{tag}>"
