"""Several harnesses' predictions for one start folder: what the reports are made from."""

import re
from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from itertools import chain, islice

import attrs

from outlast.base.ranges import Range, is_utf16, line_at
from outlast.base.wording import one_line
from outlast.catalogue.model import Catalogue, Release
from outlast.formats.front_matter import read_front_matter
from outlast.predict.evaluate import predict_all
from outlast.predict.results import Prediction, Span, best_routes
from outlast.predict.scenario import Scenario
from outlast.project import paths
from outlast.project.quoting import may_quote
from outlast.project.snapshot import Snapshot

_QUOTE_WIDTH = 160
_QUOTE_SEARCH_BYTES = 8192
_WORDED_LINE = re.compile(r"^.*?[^\W\d_].*+", re.MULTILINE)
# Behind any bullet, number or bold label: a verb that gives an order, or a subject and "must".
_RULE = re.compile(
    r"(?i)[\W\d]{0,9}(?:[\w ]{1,30}:\W{1,4})?"
    r"(?:(?:never|always|do not|don['’]t|avoid|prefer|use|keep|run|write|add|follow|make|put|ask|check|read|only|no) "
    r"|(?:\S{1,30} ){1,3}(?:must|should) )"
)
_OPENING_LINES = 25
_ABOUT_THE_FILE = re.compile(r"(?i)\W{0,9}(?:th(?:is|ese) (?:file|document|guide|instruction)|guid(?:ance|elines) for)")
_PROSE_LINE = re.compile(rf"^(?![ \t]*+(?:#|```|<!--)){_WORDED_LINE.pattern}", re.MULTILINE)


@attrs.frozen(slots=False)
class Survey:
    """The predictions for one session. `in_use` are the harnesses asked for, else those that the project configures."""

    catalogue: Catalogue
    snapshot: Snapshot
    predictions: tuple[Prediction, ...]
    in_use: frozenset[str]

    @cached_property
    def _found_by_harness(self) -> frozenset[str]:
        return frozenset[str]().union(*(each.found_by_harness for each in self.predictions))

    @cached_property
    def files(self) -> frozenset[str]:
        """Each real file that is or may be instructions."""
        return frozenset(span.file for prediction in self.predictions for span in prediction.spans)

    def may_quote(self, file: str) -> bool:
        return may_quote(self.snapshot, file, self._found_by_harness)

    def first_instruction(self, file: str, within: Range) -> tuple[int, str | None]:
        """The number and text of the first line of prose that `within` touches, or a whole file's first rule."""
        snapshot = self.snapshot
        number, text = snapshot.derived(("prose", file, within), lambda: _first_prose(snapshot.content(file), within))
        return number, text if text and self.may_quote(file) else None


def _first_prose(data: bytes, within: Range) -> tuple[int, str]:
    """Failing prose, a heading or the like will do, and failing that, front matter."""
    if is_utf16(data):
        return 1, ""
    begin = data.rfind(b"\n", 0, within[0]) + 1
    stop = data.find(b"\n", max(begin, within[1] - 1))
    text = data[begin : min(len(data) if stop < 0 else stop, begin + _QUOTE_SEARCH_BYTES)].decode(
        "utf-8-sig", "replace"
    )
    close = text.find("\n---") if within[0] == 0 and text.startswith("---") else -1
    is_from_the_top = not data[read_front_matter(data, "lines").end : begin].strip()
    for body in (close + 1, 0):
        found = _first_rule(text, body) if is_from_the_top else None
        if found := found or _PROSE_LINE.search(text, body) or _WORDED_LINE.search(text, body):
            return line_at(data, begin) + text.count("\n", 0, found.start()), one_line(found[0], _QUOTE_WIDTH)
    return line_at(data, begin), ""


def _first_rule(text: str, body: int) -> re.Match[str] | None:
    """Files open by saying what they are. A line that asks for something tells the reader more."""
    lines = [
        found
        for found in islice(_PROSE_LINE.finditer(text, body), _OPENING_LINES)
        if not _ABOUT_THE_FILE.match(found[0])
    ]
    if not lines[1:]:
        return next(iter(lines), None)
    prose = (
        line for line in lines if text.count("```", 0, line.start()) % 2 == 0 and not line[0].startswith(("|", "@"))
    )
    first = next(prose, None)
    return first and next((line for line in chain([first], prose) if _RULE.match(line[0])), first)


def telling_routes(spans: Sequence[Span]) -> list[tuple[Range, Span]]:
    """As `best_routes`, but that a skill's body repeats its description does not make up for a cut in the list."""
    listings = [span for span in spans if span.part == "listing"]
    cut = [each for each in best_routes(listings) if each[1].verdict == "cut"] if listings else []
    return cut + [each for each in best_routes(spans) if each not in cut]


def is_configured(release: Release, snapshot: Snapshot, start: str) -> bool:
    """Whether the project has files that are meant for this harness."""
    folders = [folder for folder in paths.ancestors(start) if paths.is_inside(folder, snapshot.root)]
    return any(
        snapshot.resolve(paths.join(folder, path)) for folder in folders for path in release.harness.configured_by
    )


def survey(
    catalogue: Catalogue,
    snapshot: Snapshot,
    scenarios: Sequence[Scenario],
    *,
    chosen: bool | Container[str],
    also: Iterable[str] = (),
) -> Survey:
    """Those in use come first: all if they were `chosen`, or those whose ids were, else those that the project has."""

    def is_in_use(scenario: Scenario) -> bool:
        start = paths.join(snapshot.root, scenario.start)
        release = catalogue.release(scenario.harness)
        return (chosen is True or release.id in chosen) if chosen else is_configured(release, snapshot, start)

    in_use = frozenset(catalogue.release(scenario.harness).id for scenario in scenarios if is_in_use(scenario))
    ordered = sorted(scenarios, key=lambda scenario: catalogue.release(scenario.harness).id not in in_use)
    return Survey(catalogue, snapshot, tuple(predict_all(catalogue, snapshot, ordered, also=also)), in_use)
