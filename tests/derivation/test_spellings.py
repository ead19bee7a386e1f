"""Short answers that each try one way of writing, or one way of going wrong."""

import tomllib
from pathlib import Path

import pytest

from grader._derivation.judge import judge
from tests.derivation.proofs import GRADIENT_PROOF, PROOFS, SIGMOID_PROOF

TABLES = tomllib.loads(Path(__file__).with_name("spellings.toml").read_text(encoding="utf-8"))
A_PROOF = {"sigmoid": SIGMOID_PROOF, "gradient": GRADIENT_PROOF}
ALLOWED = {
    "sound": {"passed"},
    "sound-but-hard": {"passed", "review"},
    "unsound": {"failed"},
    "unsound-but-hard": {"failed", "review"},
}


@pytest.mark.parametrize("kind", ALLOWED)
@pytest.mark.parametrize("proof", PROOFS)
def test_status(proof, kind):
    texts = [text.replace("PROOF", A_PROOF[proof]) for text in TABLES[proof][kind]]
    verdicts = {text: judge(PROOFS[proof], text) for text in texts}
    assert verdicts
    assert {text: v.message for text, v in verdicts.items() if v.status not in ALLOWED[kind]} == {}
