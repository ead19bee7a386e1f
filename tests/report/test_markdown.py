import random
from xml.etree import ElementTree

import pytest

from grader._report.markdown import LONGEST_ANSWER, render_markdown, render_message

ACTIVE_TAGS = {"script", "style", "a", "img", "iframe", "svg", "annotation-xml", "mglyph"}


def parsed(text):
    page = str(render_markdown(text)).replace("<br>", "<br/>").replace("<hr>", "<hr/>")
    return ElementTree.fromstring(f"<div>{page}</div>")


def visible(text):
    return "".join(parsed(text).itertext()).strip()


def assert_inert(tree):
    for element in tree.iter():
        assert element.tag not in ACTIVE_TAGS
        assert not any(name in ("href", "src") or name.startswith("on") for name in element.attrib)
        assert element.get("style", "text-align:").startswith("text-align:")


@pytest.mark.parametrize(
    "text",
    [
        r"So $\frac{a}{b}$ holds.",
        r"So $$\frac{a}{b}$$ holds.",
        r"\(\frac{a}{b}\)",
        r"\[\frac{a}{b}\]",
        "$$\nx\n=\n\n- \\frac{a}{b}\n$$",
        r"Thus \begin{equation}\frac{a}{b}\label{one}\end{equation}",
        "    First,\n    $\\frac{a}{b}$",
        r"所以$\frac{a}{b}$成立",
    ],
)
def test_every_delimiter_gives_mathml(text):
    assert ["".join(part.itertext()) for part in parsed(text).find(".//mfrac")] == ["a", "b"]
    assert not set(visible(text)) & set("$\\")


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{align} a &= b \\ &= c \end{align}",
        r"$$\begin{aligned} a &= b \\[2pt] &= c \end{aligned}$$",
        r"\begin{eqnarray*} a &=& b \\ &=& c \end{eqnarray*}",
        r"$$a = b \\ = c$$",
    ],
)
def test_a_chain_keeps_its_lines(text):
    assert ["".join(row.itertext()) for row in parsed(text).iter("mtr")] == ["a=b", "=c"]


def test_typed_mathematics_keeps_its_stars_and_underscores_while_prose_has_emphasis():
    typed = "g' = a*b*(1+e**(-z))**-2 = f^{(i)}_j x_{j}_k"
    assert visible(typed) == typed
    assert parsed("**Step 1**: go").find(".//strong").text == "Step 1"


def test_code_is_not_mathematics_and_comments_are_not_shown():
    assert visible(r"`$x$` costs \$3 or \$4<!-- answer: a -->") == "$x$ costs $3 or $4"


@pytest.mark.parametrize(
    "text",
    [r"$x^$", r"$\left( x$", "$" + "{" * 2000 + "$", r"$\def\a{\b\b}\def\b{\a\a}\a$"],
    ids=["script", "bracket", "deep", "macro"],
)
def test_bad_latex_is_shown_as_written(text):
    assert visible(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "<script>go()</script><img src=x onerror=go()>",
        "[link](javascript:go()) ![image](picture.png) <file:///picture.png>",
        r"$\text{<script>go()</script>}$ $\text{&lt;script&gt;}$",
        r"$\href{javascript:go()}{x} \style{position:fixed}{x} \class{pg-total}{x}$",
        r'$\color{red" onclick="go()}x \hspace{1em" onclick="go()} \unicode{x3c}$',
    ],
)
def test_nothing_active_gets_through(text):
    assert_inert(parsed(text))


def test_a_message_shows_what_it_quotes_as_code_or_as_a_formula():
    assert render_message("`a<b` & <i>`") == "<code>a&lt;b</code> &amp; &lt;i&gt;`"
    step = r"False: `\frac{a}{b} = 1`."
    assert "<mfrac>" in render_message(step, quotes_latex=True)
    assert "<mfrac>" not in render_message(step)


def test_an_answer_past_the_limit_is_cut_and_not_parsed():
    assert visible("$x$" * 1_000_000) == ("$x$" * LONGEST_ANSWER)[:LONGEST_ANSWER] + "…"


def test_arbitrary_text_gives_well_formed_inert_html():
    pieces = r"""$ $ $$ \( \) \[ \] { } { } ^ _ & \\ * ` ``` < > <!-- --> " | - # x 1 & &#x3c;
        \frac \text \left( \right) \begin{align} \end{align} \begin{cases} \end{cases}
        \href \color \sqrt \hbox"""
    pieces = [*pieces.split(), "\n", "\n\n", " ", "\x020\x03", "\0"]
    draw = random.Random(1)
    for _ in range(500):
        text = "".join(draw.choices(pieces, k=draw.randint(1, 25)))
        assert_inert(parsed(text))
        assert_inert(parsed(f"$${text}$$"))
