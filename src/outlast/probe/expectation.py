"""What the catalogue predicts for the session that the probe really plays."""

from collections.abc import Sequence

import attrs

from outlast.catalogue.cases import Canary, Case, Layout, marks
from outlast.catalogue.model import Catalogue
from outlast.predict.replay import predict_layout
from outlast.predict.results import Presence, Span
from outlast.probe.drivers.registry import driver_for
from outlast.project import paths


@attrs.frozen
class Expectation:
    """A canary's predicted marks, and the records that they rest on."""

    marks: str
    records: tuple[str, ...]


def expectations(catalogue: Catalogue, case: Case, layout: Layout, root: str) -> dict[Canary, Expectation]:
    files = predict_layout(catalogue, case, layout, root).by_file()
    invokes_again = driver_for(case.harness).invokes_skills_again
    found = {}
    for canary in layout.canaries:
        spans = files.get(paths.join(root, canary.path), ())
        ends = (canary.offset, canary.offset + len(canary.token.encode()) - 1)
        first, last = (_expect([s for s in spans if s.bytes[0] <= at < s.bytes[1]], invokes_again) for at in ends)
        # A canary that a cut runs through is not found: of the three marks, the weaker wins.
        weaker = "".join(min(pair, key=".?Y".index) for pair in zip(first.marks, last.marks, strict=True))
        if case.subagent:
            weaker = weaker[:2] + "??"
        found[canary] = Expectation(weaker, tuple(dict.fromkeys(first.records + last.records)))
    return found


def _expect(spans: Sequence[Span], invokes_again: bool) -> Expectation:
    routes = [_presence(span, invokes_again) for span in spans]
    checkpoints = zip(*routes, Presence(), strict=True)
    combined = (True if any(here) else None if None in here else False for here in checkpoints)
    return Expectation(marks(combined), tuple(dict.fromkeys(record for span in spans for record in span.records)))


def _presence(span: Span, invokes_again: bool) -> tuple[bool | None, ...]:
    start, touched, compacted, retouched = span.present
    if span.is_unjudged:
        return None, None, None, None
    if span.verdict == "unknown":
        return start, touched, None, None
    return start, touched, compacted, compacted if span.part == "body" and not invokes_again else retouched
