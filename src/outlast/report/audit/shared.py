"""What the three forms of a compaction audit share."""

from collections import Counter
from collections.abc import Iterable

from outlast.audit.compactions import Compaction, JudgedItem
from outlast.audit.items import CONFIDENCES, Item, Kind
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
    "unknown": "may have returned",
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
_SOURCES = {
    "tool": "From earlier tool output:",
    "lead": "From the lead agent's brief:",
    "plan": "From the approved plan:",
    "file": "The instruction file says:",
}
_UNSURE_SOURCES = {"user": "I said earlier:", "lead": "Another agent said:"}
_HEADINGS = {"state": "From the state file", "lead": "From the lead agent's brief", "plan": "From the approved plan"}
_POSSIBLE_RULES = "Possible rules"
_URGENCY: tuple[Kind, ...] = ("constraint", "rejected", "hypothesis", "todo", "decision", "reason", "value")
_EXCERPT_WORDS = 24


def notes(audit: SessionAudit) -> list[str]:
    """Whatever keeps the audit from being complete."""
    found = [f"This session cannot be audited. {audit.unauditable}"] if audit.unauditable else []
    if audit.skipped_lines:
        found.append(f"Skipped {counted(audit.skipped_lines, 'unreadable line')}, which may have held more.")
    if shortened := sum(compaction.shortened for compaction in audit.compactions):
        found.append(f"Only the start and end of {counted(shortened, 'very long message')} were searched.")
    if unread := sum(compaction.without_table for compaction in audit.compactions):
        found.append(
            f"No rules were looked for in {counted(unread, 'message')} in a language that outlast has no table for. "
            "A line that starts RULE: is followed in any language."
        )
    lifts = (words for compaction in audit.compactions for words in compaction.unclear_lifts)
    found += [f"Nothing was lifted by 'LIFT RULE: {words}', which names no one pinned rule." for words in lifts]
    if unseen := sum(fate.status == "unknown" for each in audit.compactions for fate in each.instructions):
        files = counted(unseen, "file or skill", "files or skills")
        found.append(f"The transcript does not show whether {files} returned.")
    judgements = (finding.judgement for compaction in audit.compactions for finding in compaction.findings)
    unknown = Counter(judgement.how for judgement in judgements if judgement.verdict == "unknown")
    found += [f"{counted(count, 'item')} could not be judged: {why}." for why, count in unknown.items()]
    return [*found, *audit.caveats]


def urgency(finding: JudgedItem) -> tuple[int, int, bool, int]:
    """The surest rules first, in order. Of the agent's notes the latest, since early ones go stale."""
    item = finding.item
    is_users = item.role == "user"
    return CONFIDENCES.index(item.confidence), _URGENCY.index(item.kind), not is_users, item.turn * (is_users or -1)


def by_speaker(findings: Iterable[JudgedItem]) -> list[tuple[str, list[JudgedItem]]]:
    """Under a heading for each group. What the user and the agent said comes first, and needs none."""
    groups: dict[str, list[JudgedItem]] = {heading: [] for heading in ("", *_HEADINGS.values(), _POSSIBLE_RULES)}
    for finding in findings:
        item = finding.item
        is_unsure = item.kind == "constraint" and not item.is_rule
        groups[_POSSIBLE_RULES if is_unsure else _HEADINGS.get(item.speaker, "")].append(finding)
    return [(heading, group) for heading, group in groups.items() if group]


def counts(compaction: Compaction) -> dict[str, int]:
    verdicts = Counter(finding.judgement.verdict for finding in compaction.findings)
    return {
        "extracted": len(compaction.findings),
        "survived": verdicts["kept"],
        "dropped": verdicts["dropped"],
        "weakened": verdicts["weakened"],
        "unknown": verdicts["unknown"],
    }


def restore_line(item: Item) -> str:
    """A line to paste back into the session."""
    if item.confidence == "pinned":
        lead_in = "RULE:"
    elif item.kind == "constraint" and item.speaker in _UNSURE_SOURCES and not item.is_rule:
        lead_in = _UNSURE_SOURCES[item.speaker]
    else:
        lead_in = _SOURCES.get(item.speaker) or _LEAD_INS[item.kind]
    return f"{lead_in} {redact(item.wording)}"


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
