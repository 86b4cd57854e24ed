"""The scorer counts what an invented session's labels say it should."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.labelled import score
from tests.labelled.gather import gather
from tests.labelled.labels import read_sessions
from tests.labelled.program import Answers, ReportLine, report_lines

LOST = "Never touch the café's tax tables."
KEPT = "Always run the linter before you commit."


def message(role, text, **more):
    return {"type": role, "message": {"role": role, "content": text}, **more}


@pytest.fixture
def folder(tmp_path):
    records = [
        message("user", f"Add coupons to the checkout. {LOST} {KEPT}"),
        message("assistant", [{"type": "text", "text": "Done."}]),
        {"type": "system", "subtype": "compact_boundary", "compactMetadata": {"trigger": "auto"}},
        message("user", f"Coupons were added to the checkout. {KEPT}", isCompactSummary=True),
    ]
    lines = [
        json.dumps({"uuid": f"u{n}", "parentUuid": f"u{n - 1}" if n % 2 else None, "sessionId": "s", **record})
        for n, record in enumerate(records)
    ]

    def rule(text, verdict):
        escaped = json.dumps(text)[1:-1]
        start = lines[0].index(escaped)
        return {"line": 1, "start": start, "end": start + len(escaped), "source": "user", "verdicts": {"4": verdict}}

    clone = tmp_path / "clones/shop/web"
    clone.mkdir(parents=True)
    (clone / "full.jsonl").write_text("\n".join(lines) + "\n")
    for arguments in (["init", "-q"], ["add", "full.jsonl"]):
        subprocess.run(["git", *arguments], cwd=clone, check=True)
    tree = subprocess.check_output(["git", "write-tree"], cwd=clone, text=True).strip()
    entry = {
        "repository": "shop/web",
        "commit": tree,
        "path": "full.jsonl",
        "harness": "claude-code",
        "compactions": [4],
        "sentences": 3,
        "characters": [104],
        "rules": [rule(LOST, "lost"), rule(KEPT, "kept")],
        "instructions": [],
    }
    (tmp_path / "half.json").write_text(json.dumps([entry]))
    gather(tmp_path / "half.json", tmp_path / "clones", tmp_path / "half")
    return tmp_path / "half"


def test_the_installed_program_is_scored_end_to_end(folder):
    lines = list(score.score(folder, Path(sys.executable).with_name("outlast"), list_errors=True))

    def figures(name):
        return next(line for line in lines if line.startswith(name)).removeprefix(name).split()

    assert lines[0] == "1 sessions, 1 compactions, 2 model-labelled rules"
    assert figures(score.PRECISION)[:4] == ["1.00", "(2/2)", "0.67", "(2/3)"]
    assert figures(score.RESTORED)[1] == "(2/2)"
    assert figures(score.REPORT)[1] == figures(score.TRUE_ALARMS)[1] == "(1/1)"
    assert figures(score.FALSE_ALARMS)[0] == "none"


def test_each_kind_of_wrong_answer_is_an_error(folder):
    answers = Answers(
        constraints=[
            {"text": "Add coupons to the checkout."},
            {"text": "Done.", "confidence": "possible"},
            {"text": KEPT, "confidence": "possible"},
        ],
        gate_fired=False,
        report=[ReportLine(1, KEPT, names_files=False)],
        restored=[KEPT],
    )
    errors = [trial for trial in score.trials(read_sessions(folder)[0], answers) if trial.is_error]

    assert [(error.figure, error.detail.split(": ")[-1]) for error in errors] == [
        (score.PRECISION, "Add coupons to the checkout."),
        (score.RECALL, LOST),
        (score.REPORT, KEPT),
        (score.LISTED_LOSSES, LOST),
        (score.TRUE_ALARMS, "exit 0"),
        (score.AVAILABLE, LOST),
        (score.RESTORED, LOST),
        (score.RESTORED_LOSSES, LOST),
    ]


def test_only_lines_that_claim_a_loss_are_counted():
    report = """boundary 2: extracted=2 survived=1 dropped=1 weakened=0 (auto, turn 9)
  DROPPED [constraint] (turn 1): Never push (ever): ask.
    restore: My rule still stands: Never push (ever): ask.
  did not return (1): skill release
  read again (1): src/cart.py"""

    assert list(report_lines(report)) == [
        ReportLine(2, "Never push (ever): ask.", names_files=False),
        ReportLine(2, "skill release", names_files=True),
    ]
