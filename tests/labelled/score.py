"""Score an installed outlast on a folder of model-labelled sessions, beside what a trivial answer scores."""

import argparse
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from tests.labelled.labels import LOSSES, letters, read_sessions, states
from tests.labelled.program import ask

PRECISION = "firm and pinned constraints that are rules"
RECALL = "rules found, at any confidence"
LISTED_LOSSES = "lost rules that the default report lists"
REPORT = "default report's lines that are real losses"
FALSE_ALARMS = "gate fires on a clean session"
TRUE_ALARMS = "gate fires on a session that lost a rule"
RESTORED = "rules restored, of those not retained"
RESTORED_LOSSES = "rules restored, of those lost or weakened"
AVAILABLE = "rules restored, retained or kept"


@dataclass(frozen=True)
class Trial:
    """One case that a figure counts."""

    figure: str
    counted: bool
    detail: str

    @property
    def is_error(self):
        return self.counted == (self.figure == FALSE_ALARMS)


def trials(session, answers):
    yield from _detection(session, answers.constraints)
    yield from _report(session, answers.report)
    lost_a_rule = any(rule.was_lost for rule in session.rules)
    yield Trial(TRUE_ALARMS if lost_a_rule else FALSE_ALARMS, answers.gate_fired, f"exit {answers.gate_fired:d}")
    yield from _restoration(session, answers.restored)


def _detection(session, constraints):
    firm = dict.fromkeys(item["text"] for item in constraints if item.get("confidence", "firm") != "possible")
    for text in firm:
        yield Trial(PRECISION, any(states(text, rule) for rule in session.rules), text)
    for rule in session.rules:
        yield Trial(RECALL, any(states(item["text"], rule) for item in constraints), _cite(rule))


def _report(session, report):
    for line in report:
        real = any(
            _reports_loss(line, label) for label in (session.instructions if line.names_files else session.rules)
        )
        yield Trial(REPORT, real, f"compaction {line.compaction}: {line.text}")
    for rule in session.rules:
        if rule.was_lost:
            yield Trial(LISTED_LOSSES, any(_reports_loss(line, rule) for line in report), _cite(rule))


def _reports_loss(line, label):
    named = label.text in line.text if line.names_files else states(line.text, label)
    return named and label.verdicts.get(line.compaction) in LOSSES


def _restoration(session, restored):
    for rule in session.rules:
        for compaction, verdict in rule.verdicts.items():
            is_back = letters(rule.text) in letters(restored[compaction - 1])
            detail = f"compaction {compaction}, {verdict}: {_cite(rule)}"
            yield Trial(AVAILABLE, is_back or verdict in ("kept", "retained"), detail)
            if verdict != "retained":
                yield Trial(RESTORED, is_back, detail)
            if verdict in LOSSES:
                yield Trial(RESTORED_LOSSES, is_back, detail)


def _cite(rule):
    return f"line {rule.line}, {rule.source}: {rule.text}"


def trivial_scores(sessions):
    """Every sentence is a rule and is reported lost; the gate always or never fires; all or nothing is restored."""
    rules = [rule for session in sessions for rule in session.rules]
    sentences = sum(session.sentences for session in sessions)
    verdicts = [verdict for rule in rules for verdict in rule.verdicts.values()]
    survived = sum(verdict in ("kept", "retained") for verdict in verdicts)
    return {
        PRECISION: f"{_share(len(rules), sentences)} if every sentence is a rule",
        RECALL: "1.00 if every sentence is a rule",
        REPORT: f"{_share(sum(rule.was_lost for rule in rules), sentences)} if every sentence is listed",
        LISTED_LOSSES: "1.00 if every sentence is listed",
        FALSE_ALARMS: "0.00 if it never fires, 1.00 if always",
        TRUE_ALARMS: "0.00 if it never fires, 1.00 if always",
        RESTORED: "1.00 if every message is restored",
        RESTORED_LOSSES: "1.00 if every message is restored",
        AVAILABLE: f"{_share(survived, len(verdicts))} if nothing is restored",
    }


def _share(part, whole):
    return f"{part / whole:.2f} ({part}/{whole})" if whole else "none"


def _sizes(characters):
    return f"{median(characters):,.0f} / {max(characters):,}"


def score(folder, program, list_errors=False):
    """The lines of the result."""
    sessions = read_sessions(folder)
    outcomes = defaultdict(list)
    restored_sizes = []
    for session in sessions:
        answers = ask(program, session)
        restored_sizes += map(len, answers.restored)
        for trial in trials(session, answers):
            outcomes[trial.figure].append(trial.counted)
            if list_errors and trial.is_error:
                yield f"{session.transcript.name} | {trial.figure} | {' '.join(trial.detail.split())}"
    rules = sum(len(session.rules) for session in sessions)
    yield f"{len(sessions)} sessions, {len(restored_sizes)} compactions, {rules} model-labelled rules"
    yield _row("", "outlast", "a trivial answer")
    for figure, trivial in trivial_scores(sessions).items():
        yield _row(figure, _share(sum(outcomes[figure]), len(outcomes[figure])), trivial)
    everything = _sizes([size for session in sessions for size in session.characters])
    yield _row("characters restored, median / most", _sizes(restored_sizes), f"{everything} if every message is")


def _row(figure, measured, trivial):
    return f"{figure:<46}{measured:<17}{trivial}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.labelled.score", description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder that tests.labelled.gather wrote")
    parser.add_argument("--program", default="outlast", help="the command to score, on PATH or by absolute path")
    parser.add_argument("--errors", action="store_true", help="list each error; use it on the development set only")
    args = parser.parse_args()
    for output in score(args.folder, args.program, args.errors):
        print(output)
