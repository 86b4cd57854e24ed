"""`predict` for a terminal: the table, what matters most, what is ignored, and the assumptions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from outlast.base.wording import counted, one_line
from outlast.findings.model import Severity
from outlast.findings.session import Forecast
from outlast.predict.results import Verdict
from outlast.predict.survey import Survey
from outlast.report.common.evidence import release_name
from outlast.report.common.formats import View
from outlast.report.common.terminal import Colour, Terminal
from outlast.report.predict.assumptions import assumptions, uncertainties
from outlast.report.predict.matrix import (
    MEANINGS,
    Row,
    concerns,
    errors_in_brief,
    file_rows,
    grouped_rows,
    omissions,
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

_NARROWEST_PATHS = 28
_CELL = max(map(len, MEANINGS))
_MOST_ROWS = 30
_MOST_CONCERNS = 5


def render(forecast: Forecast, view: View) -> str:
    (terminal, everything), survey = view, forecast.survey
    files = file_rows(survey)
    title = f"{survey.snapshot.root} (catalogue {survey.catalogue.version})"
    errors = errors_in_brief(forecast)
    sections = [
        [terminal.paint(one_line(title), "bold"), *([terminal.paint(terminal.wrap(errors), "red")] if errors else [])],
        list(_tables(survey, files, view)) if files else ["No instruction files found."],
        list(_concerns(forecast, terminal, everything)),
        list(_harnesses(survey, files, terminal, everything)),
        [
            terminal.paint("Assumptions", "bold"),
            terminal.wrap(" ".join(assumptions(survey, with_uncertainties=False)), "  "),
        ],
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


def _tables(survey: Survey, files: list[Row], view: View) -> Iterator[str]:
    """Harnesses that do not fit go into a further table, or are left to `--all` if the repository does not use them."""
    terminal, releases = view.terminal, [prediction.release for prediction in survey.predictions]
    room = min(_NARROWEST_PATHS, max(len(one_line(row.label)) for row in files))
    fitting = max(1, (terminal.width - room) // (_CELL + 1))
    needed = len(releases) if view.everything else max(fitting, sum(each.id in survey.in_use for each in releases))
    rows = [row._replace(spans=row.spans[:needed]) for row in files]
    rows = rows if view.everything else _most_telling(grouped_rows(rows))
    repeated = len({release.id for release in releases}) < len(releases)
    headings = [release.version if repeated else release.harness.label for release in releases[:needed]]
    for first in range(0, len(headings), fitting):
        yield from _table(headings, rows, slice(first, first + fitting), view)
        yield ""
    used = {verdict for row in rows for verdict in row.verdicts}
    key = "; ".join(f"{verdict}: {meaning}" for verdict, meaning in MEANINGS.items() if verdict in used)
    yield terminal.paint(terminal.wrap(key), "dim")
    unlisted = len(files) - sum(len(row.files) for row in rows)
    more = [counted(unlisted, "more file")] if unlisted else []
    if more := more + [release.harness.name for release in releases[needed:]]:
        yield terminal.paint(terminal.wrap(f"--all also shows {', '.join(more)}."), "dim")


def _table(headings: list[str], rows: Sequence[Row], columns: slice, view: View) -> Iterator[str]:
    terminal, widths = view.terminal, [max(len(heading), _CELL) for heading in headings[columns]]
    room = min(max(len(one_line(row.label)) for row in rows), terminal.width - sum(widths) - len(widths))

    def line(label: str, cells: Sequence[tuple[str, Colour]]) -> str:
        sized = zip(cells, widths, strict=True)
        padded = [terminal.paint(text, colour) + " " * (width - len(text)) for (text, colour), width in sized]
        return " ".join([label.ljust(room), *padded]).rstrip()

    short_labels = Counter(shortened(one_line(row.label), room) for row in rows)
    yield line("", [(heading, "bold") for heading in headings[columns]])
    for row in rows:
        label = one_line(row.label)
        if len(label) > room and (view.everything or row.is_split or short_labels[shortened(label, room)] > 1):
            yield label
            label = ""
        yield line(shortened(label, room), [(verdict, VERDICT_COLOURS[verdict]) for verdict in row.verdicts[columns]])


def _most_telling(rows: Sequence[Row]) -> list[Row]:
    """In their order, the rows at the root, the groups, and then those that something loads."""
    ranked = sorted(rows, key=lambda row: ("/" in row.label, -len(row.files), set(row.verdicts) == {"ignored"}))
    kept = {row.files for row in ranked[:_MOST_ROWS]}
    return [row for row in rows if row.files in kept]


def _concerns(forecast: Forecast, terminal: Terminal, everything: bool) -> Iterator[str]:
    every = concerns(forecast, everything=everything)
    shown = every if everything else every[:_MOST_CONCERNS]
    if shown:
        yield terminal.paint("What matters most", "bold")
    for number, concern in enumerate(shown, 1):
        first, finding, marker = concern.first, concern.first.finding, f"{number:>2}. "
        place = f"{finding.path}:{finding.line} " if finding.line else ""
        headline = terminal.wrap(
            f"{first.names or 'Any harness'}: {place}{first.message}.{concern.likewise}{first.tag}", marker
        )
        yield terminal.paint(marker, SEVERITY_COLOURS[finding.severity]) + headline.removeprefix(marker)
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
            first, *others = omission.paths
            named = f"{first} and {len(others):,} more" if others and not everything else ", ".join(omission.paths)
            yield terminal.wrap(f"ignores {named}: {omission.reason}", "  ", "    ")
        for sentence in uncertainties(survey, prediction) if is_in_use or everything else []:
            yield terminal.wrap(sentence, "  ", "    ")
