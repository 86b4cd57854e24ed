"""`why` for a terminal: the answer in one line, then each harness's story and the evidence."""

from collections.abc import Iterator, Sequence

from outlast.base.wording import one_line
from outlast.predict.locate import Explanation, Passage, routes_of
from outlast.predict.results import BEST_FIRST, Prediction
from outlast.predict.survey import Survey
from outlast.report.common.evidence import release_name, sentence, tag_of
from outlast.report.common.formats import View
from outlast.report.common.terminal import Terminal
from outlast.report.predict.assumptions import assumptions, session_in_brief
from outlast.report.predict.text import VERDICT_COLOURS
from outlast.report.why.answer import in_one_line, quote_of, verdict_on
from outlast.report.why.story import story, tag_for

_MOST_OTHER_PLACES = 3
_SCREEN_LINES = 24


def render(explanation: Explanation, view: View) -> str:
    (survey, passages, _), terminal = explanation, view.terminal
    lines = [terminal.paint(in_one_line(explanation, terminal.width), "bold")]
    if view.everything:
        for passage in passages:
            lines += _heading(survey, passage, terminal)
            for prediction in survey.predictions:
                lines += [
                    "",
                    *_answer(explanation, [prediction], passage, terminal),
                    *_evidence(survey, prediction, passage, view),
                ]
        closing = f"Catalogue {survey.catalogue.version}. {' '.join(assumptions(survey))}"
    else:
        lines += _in_brief(explanation, view)
        closing = f"{session_in_brief(survey)} --all gives every harness, place and piece of evidence."
    return "\n".join([*lines, "", terminal.paint(terminal.wrap(closing), "dim")]) + "\n"


def _heading(survey: Survey, passage: Passage, terminal: Terminal) -> list[str]:
    quote = quote_of(survey, passage)
    return ["", terminal.paint(_place(survey, passage), "bold"), *([terminal.wrap(quote, "> ")] if quote else [])]


def _in_brief(explanation: Explanation, view: View) -> list[str]:
    """One place, for the harnesses in use, worst first and as far as a screen goes."""
    survey, passages, _ = explanation
    in_use = [each for each in survey.predictions if each.release.id in survey.in_use] or survey.predictions
    first = passages[0]
    if not in_use[1:]:
        first = min(passages, key=lambda each: BEST_FIRST.index(verdict_on(survey, in_use[0], [each])))
    others = [each for each in passages if each != first]
    lines, alike = _heading(survey, first, view.terminal), dict[object, list[Prediction]]()
    for each in sorted(in_use, key=lambda each: -BEST_FIRST.index(verdict_on(survey, each, [first]))):
        survives = verdict_on(survey, each, [first]) == "survives" and len(in_use) > 1
        told = tuple(story(explanation, each, first, with_fates=False)) if survives else id(each)
        alike.setdefault(told, []).append(each)
    closing = []
    if others:
        named = [f"{_place(survey, passage)}" for passage in others[:_MOST_OTHER_PLACES]]
        more = f" and {len(others) - len(named):,} more" if others[len(named) :] else ""
        closing = ["", view.terminal.wrap(f"Also in {', '.join(named)}{more}. The best copy counts.")]
    answers = [list(_answer(explanation, group, first, view.terminal)) for group in alike.values()]
    if len(survey.predictions) == 1:
        answers[0] += _evidence(survey, in_use[0], first, view)
    lines.append("")
    for position, answer in enumerate(answers):
        least = len(answers) - position - 1
        fits = "\n".join([*lines, *answer, *closing]).count("\n") + least < _SCREEN_LINES - 6
        lines += answer if fits or not position else answer[:1]
    return lines + closing


def _place(survey: Survey, passage: Passage) -> str:
    return one_line(survey.snapshot.display(passage.file) + (f":{passage.line}" if passage.line else ""))


def _answer(
    explanation: Explanation, group: Sequence[Prediction], passage: Passage, terminal: Terminal
) -> Iterator[str]:
    """For one harness, or for several in which the passage survives by the same route."""
    spans = routes_of(group[0], passage)
    verdicts = dict.fromkeys(span.verdict for span in spans) or {"ignored": None}
    painted = ", ".join(terminal.paint(verdict, VERDICT_COLOURS[verdict]) for verdict in verdicts)
    names = ", ".join(release_name(each.release) if len(group) == 1 else each.release.harness.name for each in group)
    tags = ", ".join(dict.fromkeys(tag_for(each.release, span) for each in group for span in routes_of(each, passage)))
    is_open = any(each.supposes == "changed" for each in explanation.alternatives[group[0].scenario])
    is_open |= any(span.known_from and span.verdict not in ("unknown", "ignored") for span in spans)
    perhaps = "perhaps " if is_open else ""
    yield f"{terminal.paint(terminal.wrap(names), 'bold')}: {perhaps}{painted}" + (
        f" [{tags}]" if tags not in ("", "unknown") else ""
    )
    sentences = story(explanation, group[0], passage, with_fates=len(group) == 1)
    yield from (terminal.wrap(each, "  ") for each in dict.fromkeys(sentences))


def _evidence(survey: Survey, prediction: Prediction, passage: Passage, view: View) -> Iterator[str]:
    """The records behind the answer. Without `--all`, only those that settled it show any evidence."""
    release, spans, terminal = prediction.release, routes_of(prediction, passage), view.terminal
    for name in dict.fromkeys(name for span in spans for name in span.records):
        era = survey.catalogue.records[name].era_at(release.version)
        known_from = release.known_from([name])
        tag = f"{era.grade()} from {known_from}" if known_from else tag_of(era, release.version)
        yield terminal.paint(f"  {name} [{tag}]", "dim")
        brief = (era.evidence[0], *era.disputes()[:1]) if name == spans[0].deciding_record else ()
        items = era.evidence if view.everything else dict.fromkeys(brief)
        yield from (terminal.paint(terminal.wrap(sentence(item), "    ", "      "), "dim") for item in items)
