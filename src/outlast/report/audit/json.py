"""A whole compaction audit as JSON: schemas/audit-compact.schema.json."""

from outlast.audit.compactions import Compaction, JudgedItem
from outlast.audit.items import Item
from outlast.audit.session import SessionAudit
from outlast.base.redact import redact
from outlast.report.audit.shared import counts, notes, restore_line
from outlast.report.common.document import json_document
from outlast.report.common.formats import View


def render_json(report: SessionAudit, view: View) -> str:
    body = {
        "harness": report.session.harness,
        "session": report.session.id,
        "transcript": report.path,
        "unauditable": report.unauditable,
        "skipped_lines": report.skipped_lines,
        "caveats": [redact(caveat) for caveat in report.caveats],
        "notes": [redact(note) for note in notes(report)],
        "boundaries": [_boundary(compaction) for compaction in report.compactions],
    }
    return json_document("audit-compact", body)


def _boundary(compaction: Compaction) -> dict[str, object]:
    return {
        "trigger": compaction.trigger,
        "turn": compaction.turn,
        "summary": compaction.unreadable or "readable",
        "counts": counts(compaction),
        "items": [_finding(finding) for finding in compaction.findings],
        "revoked": [_item(item) for item in compaction.revoked],
        "instructions": [fate._asdict() | {"name": redact(fate.name)} for fate in compaction.instructions],
        "symptoms": [symptom._asdict() | {"text": redact(symptom.text)} for symptom in compaction.symptoms],
    }


def _item(item: Item) -> dict[str, object]:
    entry = {"kind": item.kind, "text": redact(item.text), "role": item.role, "turn": item.turn}
    entry |= {"speaker": item.speaker, "confidence": item.confidence}
    return entry | {"asked": redact(item.asked)} if item.asked else entry


def _finding(finding: JudgedItem) -> dict[str, object]:
    judgement = finding.judgement
    entry = _item(finding.item) | {"verdict": judgement.verdict}
    if judgement.how:
        entry["how"] = judgement.how
    if judgement.is_loss:
        entry |= {"nearest": redact(judgement.nearest) or None, "restore": restore_line(finding.item)}
    return entry
