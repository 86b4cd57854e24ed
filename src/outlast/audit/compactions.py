"""Audits each compaction of a session, in one pass over its events."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from outlast.audit.detect.collect import Collector
from outlast.audit.detect.firm import is_firm
from outlast.audit.instructions import InstructionFate, Status, fate
from outlast.audit.items import Item, Judgement
from outlast.audit.judge.verdicts import Context
from outlast.audit.symptoms import Symptom, Symptoms
from outlast.base.redact import redact
from outlast.language.message import Sentence, read_message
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
_MOST_RULES_OF_A_FILE = 100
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
    without_table: int = 0
    """How many of the user's messages before it were in a language that has no table."""
    unclear_lifts: tuple[str, ...] = ()


def audit(events: Iterable[Event], written_rules: Iterable[str] = ()) -> list[Compaction]:
    """Nothing says when `written_rules` were written, so they are judged at the latest compaction alone."""
    auditor = _Auditor()
    for event in events:
        auditor.feed(event)
    return auditor.finish([Item("constraint", text, "state", 0, "pinned") for text in written_rules])


class _Auditor:
    def __init__(self) -> None:
        self._collector = Collector()
        # What no compaction follows needs no analysis, so events wait for one while there is room.
        self._waiting: list[Content] = []
        self._waiting_characters = 0
        self._symptoms = Symptoms()
        self._loaded: dict[Identity, Instructions] = {}
        self._gone: dict[Identity, str] = {}
        """The folder and name of each file or skill lost at the latest compaction, to notice the agent reading it."""
        self._audited: list[tuple[Compaction, list[Symptom], set[Identity]]] = []
        self._latest = LatestCompaction()
        self._since_boundary: list[Content] = []
        self._context = Context()

    def feed(self, event: Event) -> None:
        if self._latest.is_open and (isinstance(event, Boundary) or is_reply(event)):
            self._judge()
        self._latest.feed(event)
        if isinstance(event, (Boundary, Usage)):
            return
        if self._latest.is_open:
            self._since_boundary.append(event)
        else:
            self._follow(event)

    def finish(self, written_rules: list[Item]) -> list[Compaction]:
        if self._latest.is_open:
            self._judge()
        if written_rules and self._audited:
            last, symptoms, reloaded = self._audited.pop()
            written = {rule.text: rule for rule in written_rules}
            said = [finding for finding in last.findings if finding.item.text not in written]
            findings = (*self._findings(written.values()), *said)
            self._audited.append((last._replace(findings=findings), symptoms, reloaded))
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
            if self._gone and event.kind in ("read", "shell"):
                self._audited[-1][2].update(key for key, end in self._gone.items() if end in text_of(event))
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
        boundary, held, collector = self._latest.boundary, self._latest.held(), self._collector
        assert boundary
        self._collect()
        self._context = Context(
            boundary.summary,
            *(text_of(event) for event in held if _is_prose(event)),
            exact=[text_of(event) for event in held if not _is_prose(event)],
        )
        findings = self._findings(collector.shortlist())
        collector.forget(_not_to_follow(findings))
        compaction = Compaction(
            boundary.trigger,
            boundary.turn,
            boundary.unreadable,
            (*findings, *self._misquoted(held)),
            tuple(collector.revoked),
            self._fates(boundary, held),
            shortened=collector.shortened,
            without_table=collector.without_table,
            unclear_lifts=tuple(collector.pins.unclear_lifts),
        )
        collector.start_counting()
        self._audited.append((compaction, self._symptoms.compacted(boundary.retained), set()))
        for event in self._since_boundary:
            self._follow(event)
        self._since_boundary = []

    def _findings(self, items: Iterable[Item]) -> tuple[JudgedItem, ...]:
        return tuple(JudgedItem(item, self._judgement(item)) for item in items)

    def _judgement(self, item: Item) -> Judgement:
        boundary = self._latest.boundary
        assert boundary
        if boundary.unreadable:
            is_quoted = self._context.quotes(item)
            return Judgement("kept") if is_quoted else Judgement("unknown", f"summary {boundary.unreadable}")
        return self._context.judge(item, self._collector.sentence(item))

    def _misquoted(self, held: list[Content]) -> Iterator[JudgedItem]:
        """Rules of the standing files that the summary restates wrongly. The model then has both versions."""
        for file in held:
            if isinstance(file, Instructions) and file.timing == "start" and file.text:
                for rule, said in _rules_of_file(file.text):
                    if judgement := self._context.misquotation(rule, said):
                        yield JudgedItem(rule, judgement)

    def _fates(self, boundary: Boundary, held: list[Content]) -> tuple[InstructionFate, ...]:
        back = [event for event in held if isinstance(event, Instructions)]
        texts = [text_of(event) for event in held]
        # A summary that cannot be read may hold anything.
        absent: Status = "missing" if boundary.shows_returns and not boundary.unreadable else "unknown"
        fates = {key: fate(loaded, back, texts, absent) for key, loaded in self._loaded.items()}
        self._gone = {
            key: "/".join(loaded.path.split("/")[-2:])
            for key, loaded in self._loaded.items()
            if loaded.path and fates[key].is_loss
        }
        self._loaded = {key: loaded for key, loaded in self._loaded.items() if fates[key].status == "returned"}
        return tuple(fates.values())


@functools.lru_cache(maxsize=32)
def _rules_of_file(text: str) -> list[tuple[Item, Sentence]]:
    rules = filter(is_firm, read_message(redact(text), "file"))
    return [(Item("constraint", said.text, "file", 0), said) for said in islice(rules, _MOST_RULES_OF_A_FILE)]


def _not_to_follow(findings: Sequence[JudgedItem]) -> Iterator[Item]:
    """What is gone, and all but the latest of the items that the summary has merged into one statement."""
    statements = set()
    for finding in reversed(findings):
        statement = finding.item.kind, finding.item.confidence, finding.judgement.basis or finding.item.text
        if finding.judgement.verdict != "kept" or statement in statements:
            yield finding.item
        statements.add(statement)


def _is_prose(event: Content) -> bool:
    if isinstance(event, Instructions):
        return event.timing != "reattached" or event.kind == "skill" or event.path.lower().endswith(_PROSE_FILES)
    return isinstance(event, Message | HookContext)


def _later(fate: InstructionFate, reloaded: set[Identity]) -> InstructionFate:
    came_later = fate.status != "returned" and (fate.kind, fate.name) in reloaded
    return fate._replace(status="reloaded") if came_later else fate
