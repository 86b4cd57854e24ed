"""What the three forms of a compaction audit share."""

from collections import Counter
from collections.abc import Iterable

from outlast.audit.compactions import Compaction, JudgedItem
from outlast.audit.instructions import InstructionFate
from outlast.audit.items import KINDS, Item, Kind
from outlast.audit.session import SessionAudit
from outlast.base.redact import redact
from outlast.base.wording import counted
from outlast.language.words import likely_languages

NO_BOUNDARY = "No compaction boundary found in this transcript."
SYMPTOMS = {"file-read-again": "read again", "failed-command-retried": "failed command retried"}
STATUSES = {
    "missing": "did not return",
    "cut": "came back cut",
    "reloaded": "had to be loaded again",
    "returned": "returned",
}

_LEAD_INS: dict[Kind, str] = {
    "constraint": "My rule still stands:",
    "decision": "Already decided:",
    "reason": "Bear in mind:",
    "rejected": "Already ruled out:",
    "hypothesis": "Not verified:",
    "value": "Exact value:",
    "todo": "Still open:",
}
_URGENCY: tuple[Kind, ...] = ("constraint", "rejected", "hypothesis", "todo", "decision", "reason", "value")
_EXCERPT_WORDS = 24


def notes(audit: SessionAudit) -> list[str]:
    """Whatever keeps the audit from being complete."""
    found = [f"This session cannot be audited. {audit.unauditable}"] if audit.unauditable else []
    if audit.skipped_lines:
        found.append(f"Skipped {counted(audit.skipped_lines, 'unreadable line')}, which may have held more.")
    if shortened := sum(compaction.shortened for compaction in audit.compactions):
        found.append(f"Only the start and end of {counted(shortened, 'very long message')} were searched.")
    judgements = (finding.judgement for compaction in audit.compactions for finding in compaction.findings)
    unknown = Counter(judgement.how for judgement in judgements if judgement.verdict == "unknown")
    found += [f"{counted(count, 'item')} could not be judged: {why}." for why, count in unknown.items()]
    return [*found, *audit.caveats]


def urgency(finding: JudgedItem) -> tuple[int, bool, int]:
    """The user's constraints first, in order. Of the agent's notes the latest, since early ones go stale."""
    item = finding.item
    return _URGENCY.index(item.kind), item.role != "user", item.turn if item.role == "user" else -item.turn


def losses(compaction: Compaction) -> list[JudgedItem]:
    return sorted((finding for finding in compaction.findings if finding.judgement.is_loss), key=urgency)


def counts(compaction: Compaction) -> dict[str, int]:
    verdicts = Counter(finding.judgement.verdict for finding in compaction.findings)
    return {
        "extracted": len(compaction.findings),
        "survived": verdicts["kept"],
        "dropped": verdicts["dropped"],
        "weakened": verdicts["weakened"],
        "unknown": verdicts["unknown"],
    }


def by_kind(findings: Iterable[JudgedItem]) -> str:
    kinds = Counter(finding.item.kind for finding in findings)
    return ", ".join(f"{kind} {kinds[kind]}" for kind in KINDS if kinds[kind])


def absent_instructions(compaction: Compaction) -> list[InstructionFate]:
    return [fate for fate in compaction.instructions if fate.status != "returned"]


def restore_line(item: Item) -> str:
    """A line to paste back into the session."""
    lead_in = "From earlier tool output:" if item.role == "tool" else _LEAD_INS[item.kind]
    return f"{lead_in} {redact(item.text)}"


def excerpt(finding: JudgedItem) -> str:
    """The nearest passage, or the stretch of a long one that shares most with the item."""
    words = redact(finding.judgement.nearest).split()
    if len(words) <= _EXCERPT_WORDS:
        return " ".join(words)
    language = likely_languages(finding.judgement.nearest)[0]
    wanted = language.terms(finding.item.text)
    shared = [len(wanted & language.terms(word)) for word in words]
    starts = [at for at, count in enumerate(shared) if count] or [0]
    start = max(0, max(starts, key=lambda at: sum(shared[at : at + _EXCERPT_WORDS - 3])) - 3)
    end = start + _EXCERPT_WORDS
    return ("... " if start else "") + " ".join(words[start:end]) + (" ..." if end < len(words) else "")
