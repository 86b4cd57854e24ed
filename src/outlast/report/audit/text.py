"""A compaction audit for the terminal. Scripts match the `boundary`, `DROPPED` and `restore` lines."""

from collections import Counter
from collections.abc import Iterable, Iterator

from outlast.audit.compactions import Compaction, JudgedItem
from outlast.audit.session import SessionAudit
from outlast.base.wording import counted, one_line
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
from outlast.report.common.terminal import Colour, Terminal

MOST_LISTED = 12

_FEW_BOUNDARIES = 5
_NO_RULES = "No firm rule found. To pin one, start a line with RULE:"
_COLOURS: dict[str, Colour] = {"dropped": "red", "weakened": "yellow", "unknown": "magenta", "kept": "green"}


def render_text(audit: SessionAudit, view: View) -> str:
    terminal = view.terminal
    lines = [terminal.paint(one_line(f"{audit.session.harness} session {audit.session.id}"), "dim")]
    if audit.compactions:
        lines.append(terminal.paint(_headline(audit), "bold"))
        lines += _everything(audit, terminal) if view.everything else _sure_losses(audit, terminal)
    elif not audit.unauditable:
        lines.append(NO_BOUNDARY)
    lines += [terminal.wrap(one_line(note)) for note in notes(audit)]
    return "\n".join(lines) + "\n"


def _headline(audit: SessionAudit) -> str:
    start = f"{counted(len(audit.compactions), 'compaction')}."
    judged = [finding for compaction in audit.compactions for finding in compaction.findings if finding.item.is_rule]
    if not judged:
        return start if audit.kinds and "constraint" not in audit.kinds else f"{start} {_NO_RULES}"
    rules = {item.text for item, _ in judged}
    lost = {item.text for item, judgement in judged if judgement.is_loss}
    unknown = {item.text for item, judgement in judged if judgement.verdict == "unknown"} - lost
    ending = f", {len(unknown)} unknown." if unknown else "."
    return f"{start} Of {counted(len(rules), 'pinned or firm rule')}, {len(lost)} lost{ending}"


def _sure_losses(audit: SessionAudit, terminal: Terminal) -> Iterator[str]:
    """What fails the gate. Of many compactions, only the latest and those with something to list are shown."""
    numbered = dict(enumerate(audit.compactions, 1))
    lost = [(number, finding) for number in reversed(numbered) for finding in audit.sure_losses(numbered[number])]
    listed = sorted(lost, key=lambda entry: urgency(entry[1]))[:MOST_LISTED]
    yield ""
    shown = 0
    for number, compaction in numbered.items():
        lines = [*_findings((f for n, f in listed if n == number), terminal), *_absent_files(compaction, terminal)]
        if lines or number == len(numbered) or len(numbered) <= _FEW_BOUNDARIES:
            shown += 1
            yield from (_boundary_line(number, compaction), *lines)
    if rest := _not_shown(audit, [finding for _, finding in listed], len(numbered) - shown):
        yield from ("", terminal.wrap(f"Not shown: {', '.join(rest)}. --all lists everything."))


def _not_shown(audit: SessionAudit, listed: list[JudgedItem], compactions: int) -> list[str]:
    sure = sum(len(audit.sure_losses(compaction)) for compaction in audit.compactions)
    lost = [item for each in audit.compactions for item, judgement in each.findings if judgement.is_loss]
    possible_rules = sum(item.kind == "constraint" and not item.is_rule for item in lost)
    amounts = (
        (sure - len(listed), "more loss", "more losses"),
        (possible_rules, "possible rule lost", "possible rules lost"),
        (len(lost) - sure - possible_rules, "note or value lost", "notes and values lost"),
        (sum(len(each.symptoms) for each in audit.compactions), "step done again", "steps done again"),
        (compactions, "other compaction", "other compactions"),
    )
    return [counted(*amount) for amount in amounts if amount[0]]


def _absent_files(compaction: Compaction, terminal: Terminal) -> Iterator[str]:
    for status, number in Counter(fate.status for fate in compaction.instructions if fate.is_loss).items():
        fates = (fate for fate in compaction.instructions if fate.status == status)
        names = ", ".join(_short(fate.name) if fate.kind == "file" else f"skill {fate.name}" for fate in fates)
        yield "  " + one_line(f"{STATUSES[status]} ({number}): {names}", terminal.width - 2)


def _short(path: str) -> str:
    return "/".join(path.replace("\\", "/").split("/")[-2:])


def _everything(audit: SessionAudit, terminal: Terminal) -> Iterator[str]:
    for number, compaction in enumerate(audit.compactions, 1):
        yield from ("", _boundary_line(number, compaction))
        yield from _findings(sorted(compaction.findings, key=lambda f: (not f.judgement.is_loss, urgency(f))), terminal)
        for item in compaction.revoked:
            yield f"  REVOKED [{item.kind}] (turn {item.turn}): {one_line(item.wording)}"
        for fate in compaction.instructions:
            yield f"  {STATUSES[fate.status]}: {fate.kind} {one_line(fate.name)}"
        for symptom in compaction.symptoms:
            yield f"  {SYMPTOMS[symptom.kind]} (turn {symptom.turn}): {one_line(symptom.text)}"


def _boundary_line(number: int, compaction: Compaction) -> str:
    figures = " ".join(f"{name}={n}" for name, n in counts(compaction).items() if n or name != "unknown")
    trigger = "" if compaction.trigger == "unknown" else f"{compaction.trigger}, "
    return f"boundary {number}: {figures} ({trigger}turn {compaction.turn})"


def _findings(findings: Iterable[JudgedItem], terminal: Terminal) -> Iterator[str]:
    for heading, group in by_speaker(findings):
        if heading:
            yield terminal.paint(f" {heading}:", "bold")
        for finding in group:
            yield from _finding(finding, terminal)


def _finding(finding: JudgedItem, terminal: Terminal) -> Iterator[str]:
    item, judgement = finding
    label = terminal.paint(judgement.verdict.upper(), _COLOURS[judgement.verdict])
    yield f"  {label} [{item.kind}] (turn {item.turn}): {one_line(item.wording)}"
    if judgement.is_loss:
        if judgement.nearest:
            yield terminal.paint(f"    {judgement.how or 'nearest'}: {one_line(excerpt(finding))}", "dim")
        yield f"    restore: {one_line(restore_line(item))}"
