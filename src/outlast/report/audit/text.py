"""A compaction audit for the terminal. Scripts match the `boundary`, `DROPPED` and `restore` lines."""

from collections.abc import Iterator

from outlast.audit.compactions import Compaction, JudgedItem
from outlast.audit.session import SessionAudit
from outlast.base.redact import redact
from outlast.base.wording import counted, one_line
from outlast.report.audit.shared import (
    NO_BOUNDARY,
    STATUSES,
    SYMPTOMS,
    absent_instructions,
    by_kind,
    counts,
    excerpt,
    losses,
    notes,
    restore_line,
    urgency,
)
from outlast.report.common.formats import View
from outlast.report.common.terminal import Colour, Terminal

SCREEN_ROWS = 36

_BOUNDARIES_ON_A_SCREEN = 5
_FOOTER_ROWS = 3
_COLOURS: dict[str, Colour] = {"dropped": "red", "weakened": "yellow", "unknown": "magenta", "kept": "green"}


def render_text(report: SessionAudit, view: View) -> str:
    terminal = view.terminal
    lines = [terminal.paint(one_line(f"{report.session.harness} session {report.session.id}"), "dim")]
    if report.compactions:
        lines.append(terminal.paint(_headline(report), "bold"))
    elif not report.unauditable:
        lines.append(NO_BOUNDARY)
    remarks = "\n".join(terminal.wrap(redact(note)) for note in notes(report)).splitlines()
    if view.everything:
        for number, compaction in enumerate(report.compactions, 1):
            lines += ["", *_whole_boundary(number, compaction, terminal)]
    elif report.compactions:
        lines += _screen(report, terminal, SCREEN_ROWS - len(lines) - len(remarks) - _FOOTER_ROWS)
    return "\n".join([*lines, *remarks]) + "\n"


def _headline(report: SessionAudit) -> str:
    verdicts = {f.item: f.judgement for c in report.compactions for f in c.findings if f.item.kind == "constraint"}
    lost = sum(judgement.is_loss for judgement in verdicts.values())
    unknown = sum(judgement.verdict == "unknown" for judgement in verdicts.values())
    start = f"{counted(len(report.compactions), 'compaction')}."
    if not verdicts:
        return start
    return f"{start} Of your {counted(len(verdicts), 'constraint')}, {lost} lost" + (
        f", {unknown} unknown." if unknown else "."
    )


def _screen(report: SessionAudit, terminal: Terminal, rows: int) -> list[str]:
    """The most urgent losses that fit. Where boundaries are many, those that lost constraints and the latest."""
    numbered = dict(enumerate(report.compactions, 1))
    lost = {number: losses(compaction) for number, compaction in numbered.items()}
    ranked = sorted(numbered, key=lambda n: (all(f.item.kind != "constraint" for f in lost[n]), -n))
    shown = sorted(ranked[:_BOUNDARIES_ON_A_SCREEN])
    heads = {number: _boundary_line(number, numbered[number]) for number in shown}
    tails = {number: _aftermath_in_brief(numbered[number], terminal) for number in shown}
    rows -= sum(_rows([heads[number], *tails[number]], terminal) for number in shown) + 1
    chosen: dict[int, list[JudgedItem]] = {number: [] for number in shown}
    for number, finding in sorted(((n, f) for n in reversed(shown) for f in lost[n]), key=lambda e: urgency(e[1])):
        rows -= _rows(_finding(finding, Terminal(width=terminal.width)), terminal)
        if rows < 0 and any(chosen.values()):
            break
        chosen[number].append(finding)
    lines = [""]
    for number in shown:
        lines += [heads[number], *(line for f in chosen[number] for line in _finding(f, terminal)), *tails[number]]
    rest = [finding for number in numbered for finding in lost[number][len(chosen.get(number, ())) :]]
    return lines + _footer(rest, len(numbered) - len(shown), terminal)


def _footer(rest: list[JudgedItem], other_boundaries: int, terminal: Terminal) -> list[str]:
    parts = [f"{counted(len(rest), 'more loss', 'more losses')} ({by_kind(rest)})"] if rest else []
    parts += [counted(other_boundaries, "other compaction")] if other_boundaries else []
    return ["", terminal.wrap(f"Not shown: {' and '.join(parts)}. --all lists everything.")] if parts else []


def _rows(lines: list[str], terminal: Terminal) -> int:
    return sum(1 + max(0, len(line) - 1) // terminal.width for line in lines)


def _boundary_line(number: int, compaction: Compaction) -> str:
    figures = " ".join(f"{name}={n}" for name, n in counts(compaction).items() if n or name != "unknown")
    trigger = "" if compaction.trigger == "unknown" else f"{compaction.trigger}, "
    return f"boundary {number}: {figures} ({trigger}turn {compaction.turn})"


def _finding(finding: JudgedItem, terminal: Terminal) -> list[str]:
    item, judgement = finding.item, finding.judgement
    label = terminal.paint(judgement.verdict.upper(), _COLOURS[judgement.verdict])
    lines = [f"  {label} [{item.kind}] (turn {item.turn}): {one_line(item.text)}"]
    if not judgement.is_loss:
        return lines
    if judgement.nearest:
        lines.append(terminal.paint(f"    {judgement.how or 'nearest'}: {one_line(excerpt(finding))}", "dim"))
    return [*lines, f"    restore: {one_line(restore_line(item))}"]


def _aftermath_in_brief(compaction: Compaction, terminal: Terminal) -> list[str]:
    groups: dict[str, list[str]] = {}
    for fate in absent_instructions(compaction):
        groups.setdefault(STATUSES[fate.status], []).append(
            _short(fate.name) if fate.kind == "file" else f"skill {fate.name}"
        )
    for symptom in compaction.symptoms:
        groups.setdefault(SYMPTOMS[symptom.kind], []).append(
            _short(symptom.text) if symptom.kind == "file-read-again" else symptom.text
        )
    return [
        "  " + one_line(f"{what} ({len(names)}): {', '.join(names)}", terminal.width - 2)
        for what, names in groups.items()
    ]


def _short(path: str) -> str:
    return "/".join(path.replace("\\", "/").split("/")[-2:])


def _whole_boundary(number: int, compaction: Compaction, terminal: Terminal) -> Iterator[str]:
    yield _boundary_line(number, compaction)
    for finding in sorted(compaction.findings, key=lambda finding: (not finding.judgement.is_loss, urgency(finding))):
        yield from _finding(finding, terminal)
    for item in compaction.revoked:
        yield f"  REVOKED [{item.kind}] (turn {item.turn}): {one_line(item.text)}"
    for fate in compaction.instructions:
        yield f"  {STATUSES[fate.status]}: {fate.kind} {one_line(fate.name)}"
    for symptom in compaction.symptoms:
        yield f"  {SYMPTOMS[symptom.kind]} (turn {symptom.turn}): {one_line(symptom.text)}"
