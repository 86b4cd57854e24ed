"""`compact-matrix`: how each harness compacts, straight from its records."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

from outlast.base.wording import markdown, one_line
from outlast.catalogue.kinds.compaction import Budget, Fate, Subject
from outlast.catalogue.kinds.harness import Note
from outlast.catalogue.model import Catalogue, Release
from outlast.catalogue.records import Era, Outcome, Record
from outlast.predict.compact import outcome_of
from outlast.report.common.document import json_document
from outlast.report.common.evidence import record_json, tag_of
from outlast.report.common.terminal import Colour, Terminal
from outlast.report.predict.json import catalogue_json
from outlast.report.predict.markdown import prose, table
from outlast.report.predict.matrix import release_name

TITLE = "Compaction Semantics Matrix"
SUBJECTS: tuple[Subject, ...] = get_args(Subject)
TOPICS = ("caveat", "trigger", "mechanism", *SUBJECTS, "limits", "controls", "anchors")

_BRIEF = {"partly-kept": "part", "returns": "again", "unknown": "?"}
_LEGEND = "part: partly kept; again: gone until triggered again; ?: no evidence"
_COLOURS: dict[str, Colour] = {"kept": "green", "lost": "red", "unknown": "dim"}


class Fact(NamedTuple):
    """`outcome` is set for what a compaction does to one kind of content."""

    topic: str
    outcome: Outcome | None
    text: str
    tag: str
    record: Record


def heading(topic: str) -> str:
    return topic.replace("-", " ").replace("on demand", "on-demand").capitalize()


def facts_of(release: Release) -> list[Fact]:
    def fact(topic: str, outcome: Outcome | None, text: str, record: Record, era: Era) -> Fact:
        return Fact(topic, outcome, text, "unknown" if outcome == "unknown" else tag_of(era, release.version), record)

    facts = [fact(r.behaviour.topic, None, r.behaviour.text, r.record, r.era) for r in release.all(Note)]
    facts += (fact(r.behaviour.subject, outcome_of(r), r.behaviour.detail, r.record, r.era) for r in release.all(Fate))
    for record in release.all(Budget):
        rule = record.behaviour
        text = f"{rule.limit:,} {rule.unit if rule.limit != 1 else rule.unit[:-1]}: {record.record.title}."
        facts.append(fact("limits", None, text, record.record, record.era))
    return sorted(facts, key=lambda each: TOPICS.index(each.topic))


def outcomes(facts: Sequence[Fact], subject: str) -> str:
    return (
        "/".join(dict.fromkeys(fact.outcome for fact in facts if fact.topic == subject and fact.outcome)) or "unknown"
    )


def subjects_of(columns: Sequence[Sequence[Fact]]) -> list[Subject]:
    return [subject for subject in SUBJECTS if any(fact.topic == subject for facts in columns for fact in facts)]


def render_json(catalogue: Catalogue, releases: Sequence[Release]) -> str:
    harnesses = [
        {
            "id": release.id,
            "version": release.version,
            "name": release.harness.name,
            "facts": [
                {
                    "topic": fact.topic,
                    "outcome": fact.outcome,
                    "text": fact.text,
                    "record": record_json(release, fact.record),
                }
                for fact in facts_of(release)
            ],
        }
        for release in releases
    ]
    return json_document("compact-matrix", {"catalogue": catalogue_json(catalogue), "harnesses": harnesses})


def _stated(fact: Fact) -> str:
    return f"{fact.outcome + ': ' if fact.outcome else ''}{fact.text} [{fact.tag}]"


def _sections(releases: Sequence[Release], compare: bool) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Titled lists of labelled facts: by topic to compare harnesses, else by harness."""
    columns = [(release_name(release), facts_of(release)) for release in releases]
    if not compare:
        yield from ((name, [(heading(fact.topic), _stated(fact)) for fact in facts]) for name, facts in columns)
        return
    for topic in TOPICS:
        stated = [(name, [_stated(fact) for fact in facts if fact.topic == topic]) for name, facts in columns]
        if any(texts for _, texts in stated):
            silence = [] if topic == "caveat" else ["No evidence. [unknown]"]
            yield heading(topic), [(name, text) for name, texts in stated for text in texts or silence]


def render_text(catalogue: Catalogue, releases: Sequence[Release], terminal: Terminal, *, compare: bool) -> str:
    lines = [terminal.paint(f"{TITLE} (catalogue {one_line(catalogue.version)})", "bold")]
    columns = [facts_of(release) for release in releases]
    if len(releases) > 1:
        labels = [one_line(release.harness.label).ljust(5) for release in releases]
        lines += ["", " ".join([" " * 22, *labels]).rstrip()]
        for subject in subjects_of(columns):
            cells = [outcomes(facts, subject) for facts in columns]
            words = ["mixed" if "/" in cell else _BRIEF.get(cell, cell) for cell in cells]
            painted = (
                terminal.paint(word, _COLOURS.get(cell, "yellow")) + " " * (len(label) - len(word))
                for word, cell, label in zip(words, cells, labels, strict=True)
            )
            lines.append(" ".join([heading(subject).ljust(22), *painted]).rstrip())
        lines += ["", terminal.paint(_LEGEND, "dim")]
    for title, facts in _sections(releases, compare):
        lines += ["", terminal.paint(one_line(title), "bold")]
        lines += (terminal.wrap(f"{label}: {text}", "  ", "      ") for label, text in facts)
    return "\n".join(lines) + "\n"


def render_markdown(catalogue: Catalogue, releases: Sequence[Release], *, compare: bool) -> str:
    columns = [facts_of(release) for release in releases]
    lines = [f"# {TITLE}", "", f"Generated from catalogue {markdown(catalogue.version)}.", ""]
    lines += table(
        ["After a compaction", *(markdown(release_name(release)) for release in releases)],
        ([heading(subject), *(outcomes(facts, subject) for facts in columns)] for subject in subjects_of(columns)),
    )
    for title, facts in _sections(releases, compare):
        lines += [
            "",
            f"## {markdown(title)}",
            "",
            *(f"- **{markdown(label)}**: {prose(text)}" for label, text in facts),
        ]
    return "\n".join(lines) + "\n"
