"""Several harnesses' predictions for one start folder: what the reports are made from."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import attrs

from outlast.catalogue.model import Catalogue, Release
from outlast.escape import one_line
from outlast.predict.evaluate import predict_all
from outlast.predict.results import Prediction
from outlast.predict.scenario import Scenario
from outlast.predict.site import Site
from outlast.project import paths
from outlast.project.snapshot import Snapshot
from outlast.project.text import Range, line_at

_QUOTE_WIDTH = 160
_QUOTE_SEARCH_BYTES = 8192


@attrs.frozen(slots=False)
class Survey:
    """`in_use` are the ids of the harnesses that were asked for, or else that the repository configures."""

    catalogue: Catalogue
    snapshot: Snapshot
    predictions: tuple[Prediction, ...]
    in_use: frozenset[str]

    @cached_property
    def _sites(self) -> list[Site]:
        return [Site(prediction.release, self.snapshot, self.snapshot.root) for prediction in self.predictions]

    def may_quote(self, file: str) -> bool:
        return any(site.may_quote(file) for site in self._sites)

    def first_instruction(self, file: str, within: Range) -> tuple[int, str | None]:
        """The number and text of the first line of prose that `within` touches."""
        data = self.snapshot.content(file)
        begin = data.rfind(b"\n", 0, within[0]) + 1
        first = line_at(data, begin)
        stop = data.find(b"\n", max(begin, within[1] - 1))
        lines = data[begin : len(data) if stop < 0 else stop][:_QUOTE_SEARCH_BYTES].decode("utf-8-sig", "replace")
        worded = [(n, line) for n, line in enumerate(lines.split("\n"), first) if any(map(str.isalpha, line))]
        if data.startswith((b"---", b"\xef\xbb\xbf---")) and within[0] == 0 and (close := lines.find("\n---")) > 0:
            worded = [(n, line) for n, line in worded if n > first + lines.count("\n", 0, close + 1)] or worded
        prose = [(n, line) for n, line in worded if not line.lstrip().startswith(("#", "```", "<!--"))]
        number, text = (prose or worded or [(first, "")])[0]
        return number, one_line(text, _QUOTE_WIDTH) if text and self.may_quote(file) else None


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
