"""Audits each compaction of a session, in one pass over its events."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from outlast.audit.detect.collect import Collector
from outlast.audit.instructions import InstructionFate, fate
from outlast.audit.items import Item, Judgement
from outlast.audit.judge.verdicts import Context
from outlast.audit.symptoms import Symptom, Symptoms
from outlast.transcripts.compaction import Identity, LatestCompaction, identity, is_reply
from outlast.transcripts.events import (
    Boundary,
    Content,
    Event,
    HookContext,
    Instructions,
    Message,
    ToolCall,
    ToolResult,
    Usage,
    text_of,
)

_MOST_WAITING = 4_000_000
_EVENT_CHARACTERS = 200
_PROSE_FILES = (".md", ".mdc", ".mdx", ".txt", ".rst")


class JudgedItem(NamedTuple):
    item: Item
    judgement: Judgement


class Compaction(NamedTuple):
    """The audit of one compaction. It covers what the model still had, so a loss is listed where it happened."""

    trigger: str
    turn: int
    unreadable: str
    findings: tuple[JudgedItem, ...]
    revoked: tuple[Item, ...]
    instructions: tuple[InstructionFate, ...] = ()
    symptoms: tuple[Symptom, ...] = ()
    shortened: int = 0
    """How many messages before it were so long that only their ends were searched."""


def audit(events: Iterable[Event]) -> list[Compaction]:
    auditor = _Auditor()
    for event in events:
        auditor.feed(event)
    return auditor.finish()


class _Auditor:
    def __init__(self) -> None:
        self._collector = Collector()
        # What no compaction follows needs no analysis, so events wait for one while there is room.
        self._waiting: list[Content] = []
        self._waiting_characters = 0
        self._symptoms = Symptoms()
        self._loaded: dict[Identity, Instructions] = {}
        self._audited: list[tuple[Compaction, list[Symptom], set[Identity]]] = []
        self._latest = LatestCompaction()
        self._since_boundary: list[Content] = []

    def feed(self, event: Event) -> None:
        if self._latest.is_open and (isinstance(event, Boundary) or is_reply(event)):
            self._judge()
        self._latest.feed(event)
        if isinstance(event, Boundary | Usage):
            return
        if self._latest.is_open:
            self._since_boundary.append(event)
        else:
            self._follow(event)

    def finish(self) -> list[Compaction]:
        if self._latest.is_open:
            self._judge()
        return [
            compaction._replace(
                instructions=tuple(_later(fate, reloaded) for fate in compaction.instructions),
                symptoms=tuple(symptoms),
            )
            for compaction, symptoms, reloaded in self._audited
        ]

    def _follow(self, event: Content) -> None:
        if isinstance(event, ToolCall):
            self._symptoms.call(event)
        elif isinstance(event, ToolResult):
            self._symptoms.result(event)
        elif isinstance(event, Instructions) and event.timing == "demand":
            self._loaded[identity(event)] = event
            if self._audited:
                self._audited[-1][2].add(identity(event))
        self._waiting.append(event)
        self._waiting_characters += _EVENT_CHARACTERS + len(
            event.command if isinstance(event, ToolCall) else event.text or ""
        )
        if self._waiting_characters > _MOST_WAITING:
            self._collect()

    def _collect(self) -> None:
        for event in self._waiting:
            self._collector.feed(event)
        self._waiting, self._waiting_characters = [], 0

    def _judge(self) -> None:
        boundary, held = self._latest.boundary, self._latest.held()
        assert boundary
        self._collect()
        compaction = Compaction(
            boundary.trigger,
            boundary.turn,
            boundary.unreadable,
            self._findings(boundary, held),
            tuple(self._collector.revoked),
            self._fates(held),
            shortened=self._collector.shortened,
        )
        self._collector.shortened = 0
        self._collector.revoked.clear()
        self._audited.append((compaction, self._symptoms.compacted(boundary.retained), set()))
        for event in self._since_boundary:
            self._follow(event)
        self._since_boundary = []

    def _findings(self, boundary: Boundary, held: list[Content]) -> tuple[JudgedItem, ...]:
        context = Context(
            boundary.summary,
            *(text_of(event) for event in held if _is_prose(event)),
            exact=[text_of(event) for event in held if not _is_prose(event)],
        )
        findings = []
        for item in self._collector.shortlist():
            if not boundary.unreadable:
                findings.append(JudgedItem(item, context.judge(item, self._collector.sentence(item))))
            elif context.quotes(item):
                findings.append(JudgedItem(item, Judgement("kept")))
            else:
                findings.append(JudgedItem(item, Judgement("unknown", f"summary {boundary.unreadable}")))
        self._collector.forget(_not_to_follow(findings))
        return tuple(findings)

    def _fates(self, held: list[Content]) -> tuple[InstructionFate, ...]:
        back = [event for event in held if isinstance(event, Instructions)]
        texts = [text_of(event) for event in held]
        fates = {key: fate(loaded, back, texts) for key, loaded in self._loaded.items()}
        self._loaded = {key: loaded for key, loaded in self._loaded.items() if not fates[key].is_loss}
        return tuple(fates.values())


def _not_to_follow(findings: list[JudgedItem]) -> Iterator[Item]:
    """What is gone, and all but the latest of the items that the summary has merged into one statement."""
    statements = set()
    for finding in reversed(findings):
        statement = finding.item.kind, finding.judgement.basis or finding.item.text
        if finding.judgement.verdict != "kept" or statement in statements:
            yield finding.item
        statements.add(statement)


def _is_prose(event: Content) -> bool:
    if isinstance(event, Instructions):
        return event.timing != "reattached" or event.kind == "skill" or event.path.lower().endswith(_PROSE_FILES)
    return isinstance(event, Message | HookContext)


def _later(fate: InstructionFate, reloaded: set[Identity]) -> InstructionFate:
    return fate._replace(status="reloaded") if fate.is_loss and (fate.kind, fate.name) in reloaded else fate
