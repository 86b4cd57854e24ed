"""Several harnesses' predictions for one start folder: what the reports are made from."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

import attrs

from outlast.base.ranges import Range, is_utf16, line_at
from outlast.base.wording import one_line
from outlast.catalogue.model import Catalogue, Release
from outlast.predict.evaluate import predict_all
from outlast.predict.results import Prediction
from outlast.predict.scenario import Scenario
from outlast.project import paths
from outlast.project.quoting import may_quote
from outlast.project.snapshot import Snapshot

_QUOTE_WIDTH = 160
_QUOTE_SEARCH_BYTES = 8192
_WORDED_LINE = re.compile(r"^.*?[^\W\d_].*+", re.MULTILINE)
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

    def may_quote(self, file: str) -> bool:
        return may_quote(self.snapshot, file, self._found_by_harness)

    def first_instruction(self, file: str, within: Range) -> tuple[int, str | None]:
        """The number and text of the first line of prose that `within` touches."""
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
    for body in (close + 1, 0):
        if found := _PROSE_LINE.search(text, body) or _WORDED_LINE.search(text, body):
            return line_at(data, begin) + text.count("\n", 0, found.start()), one_line(found[0], _QUOTE_WIDTH)
    return line_at(data, begin), ""


def is_configured(release: Release, snapshot: Snapshot, start: str) -> bool:
    """Whether the project has files that are meant for this harness."""
    folders = [folder for folder in paths.ancestors(start) if paths.is_inside(folder, snapshot.root)]
    return any(
        snapshot.resolve(paths.join(folder, path)) for folder in folders for path in release.harness.configured_by
    )


def survey(
    catalogue: Catalogue, snapshot: Snapshot, scenarios: Sequence[Scenario], *, chosen: bool, also: Iterable[str] = ()
) -> Survey:
    """Unless the harnesses were `chosen`, those that the project configures come first."""

    def is_in_use(scenario: Scenario) -> bool:
        start = paths.join(snapshot.root, scenario.start)
        return chosen or is_configured(catalogue.release(scenario.harness), snapshot, start)

    ordered = sorted(scenarios, key=lambda scenario: not is_in_use(scenario))
    in_use = frozenset(catalogue.release(scenario.harness).id for scenario in scenarios if is_in_use(scenario))
    return Survey(catalogue, snapshot, tuple(predict_all(catalogue, snapshot, ordered, also=also)), in_use)
