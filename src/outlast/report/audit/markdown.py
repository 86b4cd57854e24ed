"""A whole compaction audit as Markdown."""

from collections.abc import Iterator

from outlast.audit.compactions import Compaction, JudgedItem
from outlast.audit.items import Item
from outlast.audit.session import SessionAudit
from outlast.base.wording import code_span, markdown
from outlast.report.audit.shared import (
    NO_BOUNDARY,
    STATUSES,
    SYMPTOMS,
    by_speaker,
    counts,
    excerpt,
    notes,
    restore_line,
    urgency,
)
from outlast.report.common.formats import View

_SECTIONS = {"dropped": "Dropped", "weakened": "Weakened", "unknown": "Unknown", "kept": "Survived"}
_ALWAYS_SHOWN = ("dropped", "kept")


def render_markdown(report: SessionAudit, view: View) -> str:
    blocks = ["# Compaction Audit", f"Session {code_span(report.session.id)} of {report.session.harness}."]
    if not report.compactions and not report.unauditable:
        blocks.append(NO_BOUNDARY)
    blocks += [markdown(note) for note in notes(report)]
    for number, compaction in enumerate(report.compactions, 1):
        blocks += _boundary(number, compaction)
    return "\n\n".join(blocks) + "\n"


def _boundary(number: int, compaction: Compaction) -> Iterator[str]:
    yield f"## Boundary {number}"
    figures = ", ".join(f"{count} {name}" for name, count in counts(compaction).items())
    yield f"After turn {compaction.turn}, trigger {compaction.trigger}: {figures}."
    findings = sorted(compaction.findings, key=urgency)
    for verdict, title in _SECTIONS.items():
        entries = []
        for heading, group in by_speaker(finding for finding in findings if finding.judgement.verdict == verdict):
            entries += [f"\n#### {heading}\n"] if heading else []
            entries += map(_finding, group)
        yield from _section(title, entries or (["None."] if verdict in _ALWAYS_SHOWN else []))
    yield from _section("Revoked by the user", [_item(item) for item in compaction.revoked])
    yield from _section(
        "Instruction files and skills",
        [f"- {fate.kind} {code_span(fate.name)} {STATUSES[fate.status]}" for fate in compaction.instructions],
    )
    yield from _section(
        "Symptoms",
        [f"- {SYMPTOMS[s.kind]} (turn {s.turn}): {code_span(s.text)}" for s in compaction.symptoms],
    )


def _section(title: str, entries: list[str]) -> list[str]:
    return [f"### {title}", "\n".join(entries).lstrip()] if entries else []


def _item(item: Item) -> str:
    return f"- **{item.kind}** (turn {item.turn}): {markdown(item.wording)}"


def _finding(finding: JudgedItem) -> str:
    lines = [_item(finding.item)]
    if finding.judgement.is_loss:
        if finding.judgement.nearest:
            lines.append(f"  - {finding.judgement.how or 'nearest'}: {markdown(excerpt(finding))}")
        lines.append(f"  - restore: {code_span(restore_line(finding.item))}")
    return "\n".join(lines)
