"""`predict` for a terminal: the table, what matters most, what is ignored, and the assumptions."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from outlast.base.wording import one_line
from outlast.findings.model import Severity
from outlast.predict.results import Verdict
from outlast.predict.survey import Survey
from outlast.report.common.terminal import Colour, Terminal
from outlast.report.predict.matrix import (
    MEANINGS,
    Row,
    assumptions,
    concerns,
    file_rows,
    grouped_rows,
    omissions,
    release_name,
    usual_evidence,
)

VERDICT_COLOURS: dict[Verdict, Colour] = {
    "survives": "green",
    "returns": "yellow",
    "lost": "red",
    "cut": "red",
    "dormant": "cyan",
    "unknown": "magenta",
    "ignored": "dim",
}
SEVERITY_COLOURS: dict[Severity, Colour] = {"error": "red", "warning": "yellow", "note": "cyan"}

# Eight columns of whole verdicts leave no room for a path.
_BRIEF: dict[Verdict, str] = {
    "survives": "stays",
    "returns": "again",
    "dormant": "idle",
    "unknown": "?",
    "ignored": "-",
}
_NARROWEST_PATHS = 20
_MOST_ROWS = 30
_MOST_CONCERNS = 5


def render(survey: Survey, terminal: Terminal, *, everything: bool = False) -> str:
    files = file_rows(survey)
    rows = files if everything else grouped_rows(files)
    title = f"{survey.snapshot.root} (catalogue {survey.catalogue.version})"
    sections = [
        [terminal.paint(one_line(title), "bold")],
        list(_table(survey, rows, terminal, everything)) if rows else ["No instruction files found."],
        list(_concerns(survey, terminal, everything)),
        list(_harnesses(survey, files, terminal, everything)),
        [terminal.paint("Assumptions", "bold"), terminal.wrap(" ".join(assumptions(survey)), "  ")],
    ]
    return "\n\n".join("\n".join(section) for section in sections if section) + "\n"


def shortened(label: str, width: int) -> str:
    """Its last parts, or the start of the one that tells it apart: a name like SKILL.md gives way to its folder."""
    if len(label) <= width:
        return label
    parts = label.replace("/* (", " (").split("/")
    stem = parts[-1].partition(".")[0]
    if len(parts) > 1 and stem.isupper() and stem.isalpha() and len(f".../{parts[-2]}/{parts[-1]}") > width:
        parts[-2:] = [f"{parts[-2]}/"]
    endings = ["/".join(parts), *("/".join(["...", *parts[skipped:]]) for skipped in range(1, len(parts)))]
    return next((ending for ending in endings if len(ending) <= width), f"{endings[-1][: width - 3]}...")


def _table(survey: Survey, rows: Sequence[Row], terminal: Terminal, everything: bool) -> Iterator[str]:
    releases = [prediction.release for prediction in survey.predictions]
    repeated = len({release.id for release in releases}) < len(releases)
    headings = [release.version if repeated else release.harness.label for release in releases]
    longest = max(len(one_line(row.label)) for row in rows)
    is_brief = terminal.width - sum(max(len(heading), 8) + 1 for heading in headings) < min(
        longest, 2 * _NARROWEST_PATHS
    )
    words = {verdict: _BRIEF.get(verdict, verdict) if is_brief else verdict for verdict in MEANINGS}
    widths = [max(len(heading), *map(len, words.values())) for heading in headings]
    room = min(longest, max(_NARROWEST_PATHS, terminal.width - sum(widths) - len(widths)))

    def line(label: str, cells: Sequence[tuple[str, Colour]]) -> str:
        padded = [
            terminal.paint(text, colour) + " " * (w - len(text))
            for (text, colour), w in zip(cells, widths, strict=True)
        ]
        return " ".join([label.ljust(room), *padded]).rstrip()

    yield line("", [(heading, "bold") for heading in headings])
    shown = rows if everything else _most_telling(rows)
    for row in shown:
        label = one_line(row.label)
        if everything and len(label) > room:
            yield label
            label = ""
        yield line(shortened(label, room), [(words[verdict], VERDICT_COLOURS[verdict]) for verdict in row.verdicts])
    if hidden := sum(len(row.files) for row in rows) - sum(len(row.files) for row in shown):
        yield f"and {hidden:,} more files; --all lists them"
    used = {verdict for row in shown for verdict in row.verdicts}
    named = ((f"{words[v]} = {v}" if words[v] != v else v, meaning) for v, meaning in MEANINGS.items() if v in used)
    yield ""
    yield terminal.paint(terminal.wrap("; ".join(f"{word}: {meaning}" for word, meaning in named)), "dim")


def _most_telling(rows: Sequence[Row]) -> list[Row]:
    """In their order, the rows at the root, the groups, and then those that something loads."""
    ranked = sorted(rows, key=lambda row: ("/" in row.label, -len(row.files), set(row.verdicts) == {"ignored"}))
    kept = {row.files for row in ranked[:_MOST_ROWS]}
    return [row for row in rows if row.files in kept]


def _concerns(survey: Survey, terminal: Terminal, everything: bool) -> Iterator[str]:
    every = concerns(survey, everything=everything)
    shown = every if everything else every[:_MOST_CONCERNS]
    if shown:
        yield terminal.paint("What matters most", "bold")
    for number, (finding, others, name) in enumerate(shown, 1):
        place = f"{finding.path}:{finding.line} " if finding.line else ""
        likewise = f" Likewise {others:,} more file{'s' * (others > 1)}." if others else ""
        tag = finding.evidence + ", disputed" * finding.disputed
        headline = f"{name}: {place}{finding.message}.{likewise}" + f" [{tag}]" * bool(finding.records)
        marker = f"{number:>2}. "
        yield (
            terminal.paint(marker, SEVERITY_COLOURS[finding.severity]) + terminal.wrap(headline, marker)[len(marker) :]
        )
        if finding.text:
            yield terminal.paint(f"    > {one_line(finding.text, terminal.width - 6)}", "dim")
        if finding.remedy:
            yield terminal.wrap(finding.remedy, "    ")
    if len(every) > len(shown):
        yield f"    and {len(every) - len(shown)} more; --all lists them"


def _harnesses(survey: Survey, files: Sequence[Row], terminal: Terminal, everything: bool) -> Iterator[str]:
    ignored = {key: list(group) for key, group in groupby(omissions(survey, files), lambda o: id(o.release))}
    for prediction in survey.predictions:
        release = prediction.release
        cost = f"about {prediction.start_tokens:,} tokens at start" if prediction.start_tokens else "nothing at start"
        is_in_use = release.id in survey.in_use or not survey.in_use
        name = one_line(release_name(release))
        summary = terminal.wrap(f"{name}: {cost} [{usual_evidence(prediction)}]", rest="    ")
        yield terminal.paint(name, "bold" if is_in_use else "dim") + summary[len(name) :]
        for omission in ignored.get(id(release), []) if is_in_use or everything else []:
            more = len(omission.paths) - 1
            named = ", ".join(omission.paths) if everything else omission.paths[0] + f" and {more:,} more" * bool(more)
            yield terminal.wrap(f"ignores {named}: {omission.reason}", "  ", "    ")
