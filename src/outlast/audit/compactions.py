"""Audits each compaction of a session, in one pass over its events."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from outlast.audit.detect.collect import Collector
from outlast.audit.instructions import InstructionFate, fate, identity
from outlast.audit.items import Item, Judgement
from outlast.audit.judge.verdicts import Context
from outlast.audit.symptoms import Symptom, Symptoms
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
    """`findings` has what was still in the context before it: a loss is listed once, where it happened."""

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
        self._standing: dict[tuple[str, str], Instructions] = {}
        self._loaded: dict[tuple[str, str], Instructions] = {}
        self._audited: list[tuple[Compaction, list[Symptom], set[tuple[str, str]]]] = []
        # A harness puts files and hook output back up to the model's next reply, so judging waits for that.
        self._boundary: Boundary | None = None
        self._since_boundary: list[Content] = []

    def feed(self, event: Event) -> None:
        if isinstance(event, Usage):
            return
        if isinstance(event, Boundary):
            self._judge()
            self._boundary = event
        elif self._boundary and not _is_reply(event):
            self._since_boundary.append(event)
        elif isinstance(event, Instructions) and event.timing == "reattached":
            # Some stores record these just ahead of the summary.
            self._since_boundary.append(event)
        else:
            if self._boundary:
                self._judge()
            self._follow(event)

    def finish(self) -> list[Compaction]:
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
        elif isinstance(event, Instructions):
            self._load(event)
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

    def _load(self, instructions: Instructions) -> None:
        if instructions.timing == "start":
            self._standing[identity(instructions)] = instructions
        elif instructions.timing == "demand":
            self._loaded[identity(instructions)] = instructions
            if self._audited:
                self._audited[-1][2].add(identity(instructions))

    def _judge(self) -> None:
        boundary, later = self._boundary, self._since_boundary
        if boundary is None:
            return
        self._boundary, self._since_boundary = None, []
        put_back = [event for event in later if _was_put_back(event)]
        for event in put_back:
            self._follow(event)
        self._collect()
        held = list(dict.fromkeys((*boundary.retained, *put_back, *self._standing.values())))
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
        for event in later:
            if not _was_put_back(event):
                self._follow(event)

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


def _is_reply(event: Content) -> bool:
    return isinstance(event, ToolCall) or (isinstance(event, Message) and event.role == "assistant")


def _was_put_back(event: Content) -> bool:
    return isinstance(event, HookContext) or (isinstance(event, Instructions) and event.timing != "demand")


def _is_prose(event: Content) -> bool:
    if isinstance(event, Instructions):
        return event.timing != "reattached" or event.kind == "skill" or event.path.lower().endswith(_PROSE_FILES)
    return isinstance(event, Message | HookContext)


def _later(fate: InstructionFate, reloaded: set[tuple[str, str]]) -> InstructionFate:
    return fate._replace(status="reloaded") if fate.is_loss and (fate.kind, fate.name) in reloaded else fate
