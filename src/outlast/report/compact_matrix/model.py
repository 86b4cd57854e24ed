"""How each harness compacts, straight from its records."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

from outlast.base.wording import counted
from outlast.catalogue.kinds.compaction import Budget, Fate, Subject
from outlast.catalogue.kinds.harness import Note
from outlast.catalogue.model import Catalogue, Release
from outlast.catalogue.records import Era, Outcome, Record
from outlast.predict.compact import outcome_of
from outlast.report.common.evidence import tag_of

SUBJECTS: tuple[Subject, ...] = get_args(Subject)
TOPICS = ("caveat", "trigger", "mechanism", *SUBJECTS, "limits", "controls", "anchors")
LEGEND = "returns: gone until it is loaded again. n/a: the harness has no such thing. unknown: no evidence."

_HEADINGS = {"anchors": "Where to put what must last"}


class Fact(NamedTuple):
    """One statement about a harness. It has an `outcome` if it says what a compaction does to a kind of content."""

    topic: str
    outcome: Outcome | None
    text: str
    tag: str
    record: Record
    era: Era

    @property
    def word(self) -> str:
        return "n/a" if self.outcome == "no-such-feature" else self.outcome or ""


class Column(NamedTuple):
    """The facts about one release of a harness."""

    release: Release
    facts: list[Fact]

    def about(self, topic: str) -> list[Fact]:
        return [fact for fact in self.facts if fact.topic == topic]

    def outcome(self, subject: str) -> str:
        """As a table's cell."""
        return "/".join(dict.fromkeys(fact.word for fact in self.about(subject))) or "unknown"


class CompactionMatrix(NamedTuple):
    """Harnesses side by side. With `compare`, their facts are listed by topic and not by harness."""

    catalogue: Catalogue
    columns: list[Column]
    compare: bool

    @property
    def subjects(self) -> list[Subject]:
        return [subject for subject in SUBJECTS if any(column.about(subject) for column in self.columns)]


def compaction_matrix(catalogue: Catalogue, releases: Sequence[Release], *, compare: bool = False) -> CompactionMatrix:
    return CompactionMatrix(catalogue, [Column(release, _facts_of(release)) for release in releases], compare)


def heading(topic: str) -> str:
    return _HEADINGS.get(topic) or topic.replace("-", " ").replace("on demand", "on-demand").capitalize()


def _facts_of(release: Release) -> list[Fact]:
    def fact(topic: str, outcome: Outcome | None, text: str, record: Record, era: Era) -> Fact:
        tag = "unknown" if outcome == "unknown" else tag_of(era, release.version)
        return Fact(topic, outcome, text, tag, record, era)

    facts = [fact(r.behaviour.topic, None, r.behaviour.text, r.record, r.era) for r in release.all(Note)]
    facts += (fact(r.behaviour.subject, outcome_of(r), r.behaviour.detail, r.record, r.era) for r in release.all(Fate))
    for record in release.all(Budget):
        rule = record.behaviour
        text = f"{counted(rule.limit, rule.unit.removesuffix('s'))}: {record.record.title}."
        facts.append(fact("limits", None, text, record.record, record.era))
    return sorted(facts, key=lambda each: TOPICS.index(each.topic))
