"""The detectors and the judge, scored on labelled conversations and on what real harnesses sent."""

import json
import re
from collections import defaultdict
from pathlib import Path

import pytest

from outlast.audit.compactions import audit
from outlast.transcripts.events import Message
from outlast.transcripts.reading import open_transcript
from tests.audit.sessions import conversation, summary
from tests.support import SHARED, needs_shared

LABEL = re.compile(r"\{\{(\w)(\w) (.*?)\}\}")
MEASURES = ("constraint recall", "constraint precision", "recall", "verdict accuracy")


def own_conversations():
    for block in Path(__file__).with_name("conversations.txt").read_text(encoding="utf-8").split("\n=== ")[1:]:
        *turns, last = (line.replace("\\n", "\n") for line in block.strip().splitlines()[1:])
        messages = [Message("user" if line[0] == "U" else "assistant", LABEL.sub(r"\3", line[3:]), 0) for line in turns]
        yield (
            messages,
            last[3:],
            [(kind == "c", verdict == "k", quote) for kind, verdict, quote in LABEL.findall(block)],
        )


def shared_conversations():
    for path in sorted((SHARED / "labelled").glob("*.json")):
        pair = json.loads(path.read_text(encoding="utf-8"))
        labels = [
            (label["kind"] == "constraint", label["verdict"] == "kept", label["quote"]) for label in pair["items"]
        ]
        yield [Message(turn["role"], turn["text"], 0) for turn in pair["turns"]], pair["summary"], labels


def matches(text, quote):
    return quote in text or (text in quote and len(text) >= min(30, len(quote) / 2))


def scores(conversations):
    hits = defaultdict(list)
    for messages, text, labels in conversations:
        findings = audit(conversation(*messages, summary(text)))[0].findings
        rules = [item.text for item, _ in findings if item.kind == "constraint"]
        hits["constraint precision"] += [any(matches(rule, quote) for *_, quote in labels) for rule in rules]
        for is_rule, is_kept, quote in labels:
            found = sorted(
                (f for f in findings if matches(f.item.text, quote)), key=lambda f: abs(len(f.item.text) - len(quote))
            )
            hits["recall"].append(bool(found))
            hits["verdict accuracy"] += [
                f.judgement.verdict == "kept" if is_kept else f.judgement.is_loss for f in found[:1]
            ]
            hits["constraint recall"] += [any(matches(rule, quote) for rule in rules)] if is_rule else []
    return {name: sum(row) / len(row) for name, row in hits.items()}


@pytest.mark.parametrize(
    ("conversations", "floors"),
    [
        (own_conversations, (0.93, 0.95, 0.91, 0.89)),
        pytest.param(shared_conversations, (0.96, 0.71, 0.76, 0.88), marks=needs_shared),
    ],
)
def test_no_score_falls(conversations, floors):
    figures = scores(conversations())
    print({name: round(figure, 2) for name, figure in figures.items()})
    assert {name: figures[name] for name, floor in zip(MEASURES, floors, strict=True) if figures[name] < floor} == {}


def facts_in_next_request(expected):
    """(boundary index, text, whether it was there), from each of the shapes that expected.json has."""
    for index, compaction in enumerate(expected.get("compactions", ())):
        yield from ((index, fact["text"], fact["in_next_request"]) for fact in compaction.get("facts", ()))
    for rule in expected.get("constraints", ()):
        if "verbatim_in_next_request" in rule:
            yield -1, rule["text"], rule["verbatim_in_next_request"]
        states = rule.get("in_next_request") or [state != "omitted" for state in rule.get("after", ())]
        yield from ((index, rule["text"], state) for index, state in enumerate(states))


def recorded_transcript(folder, expected):
    name = (
        expected["transcripts"][-1]["file"] if "transcripts" in expected else expected.get("file") or expected["path"]
    )
    return open_transcript(next(folder.rglob(Path(name).name)), expected.get("session_id"))


@needs_shared
def test_nothing_that_reached_the_next_request_is_reported_lost():
    checked, wrong = 0, []
    for path in sorted(SHARED.glob("transcripts/recorded/*/*/expected.json")):
        expected = json.loads(path.read_text(encoding="utf-8"))
        compactions = audit(recorded_transcript(path.parent, expected).events())
        for index, text, was_there in facts_in_next_request(expected) if compactions else ():
            for item, judgement in compactions[index].findings if was_there and index < len(compactions) else ():
                checked += item.text in text
                if item.text in text and judgement.is_loss:
                    wrong.append((path.parent.name, index, item.text, judgement))
    assert wrong == []
    assert checked > 50


@needs_shared
def test_every_rule_that_claude_code_omitted_is_reported_where_it_went():
    for path in sorted(SHARED.glob("transcripts/recorded/claude-code/*/expected.json")):
        expected = json.loads(path.read_text(encoding="utf-8"))
        if path.parent.name in ("fork", "rewind-interactive"):
            continue  # Their omitted rules were never on the live branch.
        compactions = audit(recorded_transcript(path.parent, expected).events())
        lost = {
            (n, item.text) for n, c in enumerate(compactions) for item, judgement in c.findings if judgement.is_loss
        }
        rules = (rule for rule in expected.get("constraints", ()) if "omitted" in rule["after"])
        assert {(rule["after"].index("omitted"), rule["text"]) for rule in rules} <= lost, path
