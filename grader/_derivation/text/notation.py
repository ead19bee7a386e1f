"""The marks, commands and words that people write mathematics with."""

import math
import re
import unicodedata
from collections.abc import Callable
from itertools import groupby


def _table(**kinds: str) -> dict[str, str]:
    return {spelling: kind for kind, spellings in kinds.items() for spelling in spellings.split()}


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# A BREAK ends a formula. A GAP ends it unless an operator beside the gap says that it goes on.
KINDS = _table(
    EQUALS=r"= == := =: ≡ ≜ ≔ ≈ \equiv \triangleq \coloneqq \approx",
    PLUS="+",
    MINUS="- − – ‐ ‑",
    TIMES=r"* · ⋅ × ∙ • ∗ ⊙ ∘ @ \cdot \times \ast \odot \circ \bullet \cdotp",
    OVER=r"/ ÷ ⁄ ∕ \div ⊘ \oslash",
    BAR=r"\over",
    POWER="^ **",
    PRIME=r"' ′ ’ ‘ \prime",
    OPEN=r"( [ { 【 〔 \{ \lbrack \lbrace ⟨ \langle",
    CLOSE=r") ] } 】 〕 \} \rbrack \rbrace ⟩ \rangle",
    NORM=r"‖ || \| \lVert \rVert \Vert",
    COMMA=", ;",
    DOTS=r"... .. ⋯ ··· \dots \cdots \ldots \vdots",
    FRAC=r"\frac \dfrac \tfrac \cfrac",
    D=r"∂ \partial",
    NABLA=r"∇ \nabla",
    SUM=r"Σ ∑ \sum \Sigma sum Sum SUM",
    GAP=r"\quad \qquad & && \hfill",
    LINE=r"\\ \newline \cr <br> <br/>",
    BREAK=r"""
        . : ? ! 。 、 " “ ” 「 」 — # // % < > <= >= != ≠ ≤ ≥ ∈ ∀ ∴ ∵ ∎ □ ■ ✓ ✔ ✅ ◻ -- ---
        ← → ⇒ ⇐ ⇔ ⟹ ⟸ ⟺ ⟵ ⟶ <- <-- -> --> => ==> <=>
        \leftarrow \rightarrow \Leftarrow \Rightarrow \Leftrightarrow \longleftarrow \gets \to
        \longrightarrow \Longrightarrow \Longleftarrow \Longleftrightarrow \implies \iff \in
        \therefore \because \forall \ne \neq \le \leq \ge \geq \lt \gt \square \blacksquare \Box
        \qed \checkmark \colon""",
    NOTHING=r"""
        ~ \, \; \: \! \left \right \big \Big \bigg \Bigg \bigl \bigr \Bigl \Bigr \biggl \biggr
        \Biggl \Biggr \displaystyle \textstyle \limits \nolimits \nonumber \notag \rm \bf \it
        \boxed \cancel \bcancel \underline \thinspace \enspace \space \small \large \Large""",
    # The command goes, and so does its first argument.
    ASIDE=r"\tag \label \color \textcolor \hspace \vspace \phantom \overset \underset \stackrel",
    # The command and its braces go, and what is inside them stays.
    FONT=r"""
        \text \textrm \textbf \textit \mbox \intertext \mathrm \mathbf \mathit \mathsf \mathcal
        \mathbb \mathscr \boldsymbol \bm \vec \operatorname""",
    LABELLED=r"\xlongequal \xrightarrow \xRightarrow \xleftarrow",
    BRACE=r"\underbrace \overbrace",
)

FUNCTIONS: dict[str, Callable[[float], float]] = {
    "exp": math.exp,
    "log": math.log,
    "ln": math.log,
    "sqrt": math.sqrt,
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "sinh": math.sinh,
    "cosh": math.cosh,
    "tanh": math.tanh,
    "sech": lambda x: 1 / math.cosh(x),
    "diag": float,  # A diagonal matrix multiplies as its diagonal does, element by element.
}
ARRAY_FUNCTIONS = _set("dot matmul mean")

GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθκλμνξπρστφχψω"
} | {"varphi": "φ", "varepsilon": "ε", "vartheta": "θ", "ell": "l", "Theta": "Θ"}

# Names for the two ends of the claim.
LEFT_SIDE = _set("LHS lhs derivative gradient grad 左边 左式 左端 左侧")
RIGHT_SIDE = _set("RHS rhs 右边 右式 右端 右侧")

# Words that could pass for a product of letters.
SHORT_WORDS = _set(
    """add all also am an and any are as at be but by can did do due each end fact few fit fix for
    get go had half has hat he her here him his if in is it its last law left let lets may me my new
    next no not now nth of ok on one or our out per plan put say see set sign since so step than
    that the them then they this thus tip to true two up us use via was way we what when why will
    with wrt yet you"""
)
OPERATOR_WORDS = _set("times plus minus over divided multiplied squared 乘 乘以 除以 加上 减去")
# After these, "A = B" may well mean "the derivative of A = B".
PREPOSITIONS = _set("of to wrt w.r.t. w.r.t")
# After these, a formula is said to equal the one before it.
EQUATING = (
    *("equals", "equal to", "simplifies to", "reduces to", "becomes", "written as", "which is"),
    *("is exactly", "is just", "is precisely", "等于", "化简为", "化简得", "即", "就是", "正是"),
)
# Before the claim, these say whether it is being relied on or only announced.
ASSUMING = _set("assum suppos since because know 假设 假定 因为 由于 已知")
ANNOUNCING = _set(
    """claim show prove proof want need goal aim target task problem question exercise theorem
    verif derive derivation 证 求 目标 命题 推导 题"""
)

_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
# What Python makes of \frac, \right, \times and the like in a string without the prefix r.
_ESCAPED = re.compile(
    r"[\a\x08\f\v](?=[a-z])|\r(?=ight)|\t(?=ext|imes|heta|op\b|frac|anh|herefore)|\n(?=abla|onumber|otag)"
)
_ESCAPES = dict(zip("\a\b\f\v\r\t\n", "abfvrtn", strict=True))


def cleaned(text: str) -> str:
    """Without comments, and without the escapes of Markdown and of Python."""
    text = _COMMENT.sub("", text).replace("\\_", "_").replace("\\*", "*")
    return _ESCAPED.sub(lambda found: "\\" + _ESCAPES[found[0]], text)


def normalised(text: str) -> tuple[str, list[int]]:
    """Plain characters (`e⁻ᶻ` becomes `e^{-z}`), and the place in `text` that each came from."""
    pieces: list[tuple[str, int]] = []
    for script, group in groupby(enumerate(text), key=lambda pair: _script(pair[1])):
        run = [(_plain(character), place) for place, character in group]
        pieces += [(script + "{", run[0][1]), *run, ("}", run[-1][1])] if script else run
    places = [place for piece, place in pieces for _character in piece]
    return "".join(piece for piece, _place in pieces), places


def _plain(character: str) -> str:
    is_label = unicodedata.decomposition(character).startswith("<circle>")  # ① is no number
    return "#" if is_label else unicodedata.normalize("NFKC", character)


def _script(character: str) -> str:
    return {"<super>": "^", "<sub>": "_"}.get(
        unicodedata.decomposition(character).split(" ")[0], ""
    )
