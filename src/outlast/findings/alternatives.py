"""The other answers that `why` gives: with other trust or conditions, and in releases that may be the user's."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from outlast.catalogue.model import Catalogue
from outlast.catalogue.versions import version_key
from outlast.predict.context.harness import TRUST_ASSUMED
from outlast.predict.evaluate import predict_all
from outlast.predict.locate import Alternative, Passage, routes_of
from outlast.predict.results import BEST_FIRST, Prediction, Span
from outlast.predict.scenario import Scenario
from outlast.predict.survey import Survey

# Each takes a prediction.
_MOST_EARLIER_RELEASES = 5


def alternatives(survey: Survey, prediction: Prediction, passage: Passage, vias: list[str]) -> Iterator[Alternative]:
    question, release = _Question(survey, prediction, passage, vias), prediction.release
    yield from question.with_other_trust()
    yield from question.with_other_conditions() if len(survey.predictions) == 1 else ()
    if release.is_older and release.is_of_measured_major:
        yield from question.if_changed()
        yield from question.in_usual_release()
    elif release.version == release.harness.release and len(survey.predictions) == 1:
        yield from question.in_earlier_release()


class _Question:
    def __init__(self, survey: Survey, prediction: Prediction, passage: Passage, vias: Sequence[str]) -> None:
        self._survey, self._prediction, self._passage, self._vias = survey, prediction, passage, vias
        self._release, self._scenario = prediction.release, prediction.scenario
        self._routes = routes_of(prediction, passage)

    def _predicted(self, scenario: Scenario, catalogue: Catalogue | None = None) -> Prediction:
        survey, also = self._survey, [self._passage.file, *self._vias]
        return predict_all(catalogue or survey.catalogue, survey.snapshot, [scenario], also=also)[0]

    def _differs(self, other: Prediction) -> bool:
        return {span.verdict for span in self._routes} != {span.verdict for span in routes_of(other, self._passage)}

    def with_other_trust(self) -> Iterator[Alternative]:
        """Trust is often the cause where it is only assumed, and often hides the next cause where it is lacking."""
        is_lacking = any(span.cause in ("untrusted", "unapproved") for span in self._routes)
        is_untrusted = is_lacking or any(each.code == "unread-settings" for each in self._prediction.problems)
        if self._scenario.trusted is None and (is_untrusted or TRUST_ASSUMED in self._prediction.assumptions):
            other = self._predicted(evolve(self._scenario, trusted=is_untrusted))
            if is_lacking or self._differs(other):
                yield Alternative("trust", other)

    def with_other_conditions(self) -> Iterator[Alternative]:
        """Each that was only assumed, and that the passage depends on; or its file, if nothing else is wrong."""
        spans = (span for span in self._prediction.spans if span.file == self._passage.file)
        has_cause = any(span.cause for span in self._routes)
        names = {name for span in (self._routes if has_cause else spans) for name in span.depends_on}
        for condition in (each for each in self._prediction.conditions if each.name in names):
            for choice in [each for each in condition.choices if each != condition.value][:1]:
                supposed = evolve(self._scenario, conditions=(*self._scenario.conditions, (condition.name, choice)))
                yield Alternative("condition", self._predicted(supposed))

    def in_usual_release(self) -> Iterator[Alternative]:
        if self._differs(other := self._predicted(evolve(self._scenario, harness=self._release.id))):
            yield Alternative("usual", other)

    def if_changed(self) -> Iterator[Alternative]:
        """With the later behaviour of each record that changed at an unknown point around this release."""
        catalogue, version = self._survey.catalogue, self._release.version
        begun = {record.id: era for record in self._release.records if (era := record.may_have_begun(version))}
        if not begun:
            return
        records = {name: evolve(catalogue.records[name], eras=(era,)) for name, era in begun.items()}
        other = self._predicted(self._scenario, evolve(catalogue, records={**catalogue.records, **records}))
        routes = routes_of(other, self._passage)
        if [(span.verdict, span.cause) for span in routes[:1]] != [(s.verdict, s.cause) for s in self._routes[:1]]:
            cited = [name for span in (*self._routes, *routes) for name in span.records]
            names = [name for name in cited if name in begun] or list(begun)
            before = min((catalogue.records[name].era_at(version).last_known for name in names), key=version_key)
            yield Alternative("changed", other, (before, max((begun[name].since for name in names), key=version_key)))

    def in_earlier_release(self) -> Iterator[Alternative]:
        """Where the text loads in the usual release, the user may have an older one in which it fares worse."""
        if not self._routes or any(span.cause for span in self._routes):
            return
        names = (name for span in self._routes for name in (*span.records[:1], *reversed(span.records)))
        ends = dict.fromkeys(
            era.last_known
            for record in map(self._survey.catalogue.records.__getitem__, names)
            for era in reversed(record.eras[:-1])
            # What only the oldest release on record did is too long ago to mention.
            if version_key(record.first_known) < version_key(era.last_known) < version_key(self._release.version)
        )
        for version in sorted(list(ends)[:_MOST_EARLIER_RELEASES], key=version_key, reverse=True):
            other = self._predicted(evolve(self._scenario, harness=f"{self._release.id}@{version}"))
            if _worst(routes_of(other, self._passage)) > _worst(self._routes):
                yield Alternative("earlier", other)
                return


def _worst(spans: Sequence[Span]) -> int:
    return max((BEST_FIRST.index(span.verdict) for span in spans), default=0)
