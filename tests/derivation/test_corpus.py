"""Whole derivations, sound and unsound. Run with -s to see how many get each status."""

from collections import Counter

import pytest

from grader._derivation.judge import judge
from tests.derivation.proofs import PROOFS, corpus


@pytest.fixture(scope="module", params=["corpus", "blind"])
def judged(request):
    entries = corpus(request.param)
    verdicts = [judge(PROOFS[entry["proof"]], entry["text"]) for entry in entries]
    pairs = list(zip(entries, verdicts, strict=True))
    counts = Counter(("sound" if e["sound"] else "unsound", v.status) for e, v in pairs)
    print(request.param, sorted(counts.items()))
    return pairs


def test_no_unsound_derivation_earns_full_marks(judged):
    assert [e["name"] for e, verdict in judged if not e["sound"] and verdict.credit == 1] == []


def test_no_sound_derivation_is_marked_wrong(judged):
    sound = {entry["name"]: verdict for entry, verdict in judged if entry["sound"]}
    assert {name: v for name, v in sound.items() if v.status not in ("passed", "review")} == {}


def test_nine_in_ten_sound_derivations_need_no_review(judged):
    statuses = [verdict.status for entry, verdict in judged if entry["sound"]]
    assert statuses.count("passed") >= 0.9 * len(statuses) > 0


def test_the_fault_is_named_and_quoted(judged):
    for entry, verdict in judged:
        outcome = verdict.mistake or verdict.status
        assert outcome == entry.get("expect", outcome), entry["name"]
        assert entry.get("quotes", "") in verdict.message, entry["name"]
