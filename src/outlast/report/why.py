"""`why`: whether a passage arrives and stays in each harness, by which route, and how that is known."""

from collections.abc import Iterator, Sequence

from outlast.base.wording import counted, one_line
from outlast.catalogue.kinds.compaction import Fate
from outlast.findings.advice import remedy_for
from outlast.findings.evidence import predates_evidence
from outlast.predict.locate import Explanation, Passage, routes_of
from outlast.predict.results import BEST_FIRST, Prediction, Span, Verdict
from outlast.predict.survey import Survey
from outlast.report.common.document import catalogue_json, json_document
from outlast.report.common.evidence import record_json, release_name, sentence, tag_of
from outlast.report.common.formats import Formats, View
from outlast.report.common.terminal import Terminal
from outlast.report.predict.assumptions import assumptions, dependence, session_in_brief
from outlast.report.predict.json import setup_json, span_json
from outlast.report.predict.matrix import deciding_span
from outlast.report.predict.text import VERDICT_COLOURS

_MOST_OTHER_PLACES = 3
_SCREEN_LINES = 24
_EDITS = {
    "at-once": "An edit shows in the next request.",
    "next-prompt": "An edit shows at the next prompt.",
    "after-compaction": "An edit shows only after a compaction.",
    "stale": "An edit does not show during the session.",
}


def _quote(survey: Survey, passage: Passage) -> str | None:
    return survey.first_instruction(passage.file, passage.bytes)[1] if passage.line else None


def _place(survey: Survey, passage: Passage) -> str:
    return one_line(survey.snapshot.display(passage.file) + (f":{passage.line}" if passage.line else ""))


def _verdict(survey: Survey, prediction: Prediction, passages: Sequence[Passage]) -> Verdict:
    """The best copy counts. Within one, the worst part does."""
    routes = filter(None, (routes_of(prediction, passage) for passage in passages))
    return min((deciding_span(survey, spans).verdict for spans in routes), key=BEST_FIRST.index, default="ignored")


def _one_line_answer(survey: Survey, passages: Sequence[Passage], width: int) -> str:
    """Where the names do not fit, the largest groups of harnesses are counted instead."""
    groups: dict[Verdict, list[Prediction]] = {}
    for prediction in survey.predictions:
        groups.setdefault(_verdict(survey, prediction, passages), []).append(prediction)
    is_repeated = len({each.release.id for each in survey.predictions}) < len(survey.predictions)

    def label(prediction: Prediction) -> str:
        is_spelt_out = is_repeated or len(survey.predictions) <= 2
        name = release_name(prediction.release) if is_spelt_out else prediction.release.harness.label
        routes = (span.records for passage in passages for span in routes_of(prediction, passage))
        is_guess = any(predates_evidence(prediction.release, records) for records in routes)
        return f"{name}, perhaps: that release was not measured" if is_guess else name

    who = {verdict: ", ".join(map(label, groups[verdict])) for verdict in sorted(groups, key=BEST_FIRST.index)}
    for verdict in (None, *sorted(groups, key=lambda each: -len(groups[each]) - (each == "ignored"))):
        if verdict:
            who[verdict] = counted(len(groups[verdict]), "harness", "harnesses")
        answer = "; ".join(f"{each} in {names}" for each, names in who.items())
        if len(answer) < width:
            break
    return f"{answer[0].upper()}{answer[1:]}."


def why_json(explanation: Explanation) -> dict[str, object]:
    survey, passages = explanation

    def answer(prediction: Prediction, passage: Passage) -> dict[str, object]:
        spans, release = routes_of(prediction, passage), prediction.release
        names = dict.fromkeys(name for span in spans for name in span.records)
        return {
            "id": release.id,
            "version": release.version,
            **setup_json(survey, prediction),
            "verdict": _verdict(survey, prediction, [passage]),
            "spans": [span_json(span) for span in spans],
            "records": [record_json(release, survey.catalogue.records[name]) for name in names],
        }

    found = [
        {
            "path": survey.snapshot.display(passage.file),
            "line": passage.line,
            "bytes": passage.bytes,
            "text": _quote(survey, passage),
            "harnesses": [answer(prediction, passage) for prediction in survey.predictions],
        }
        for passage in passages
    ]
    about = {"root": survey.snapshot.root, "catalogue": catalogue_json(survey.catalogue)}
    return {**about, "assumptions": assumptions(survey), "passages": found}


def _text(explanation: Explanation, view: View) -> str:
    (survey, passages), terminal = explanation, view.terminal
    lines = [terminal.paint(_one_line_answer(survey, passages, terminal.width), "bold")]
    if view.everything:
        for passage in passages:
            lines += _heading(survey, passage, terminal)
            for prediction in survey.predictions:
                lines += [
                    "",
                    *_answer(survey, [prediction], passage, terminal),
                    *_evidence(survey, prediction, passage, view),
                ]
        closing = f"Catalogue {survey.catalogue.version}. {' '.join(assumptions(survey))}"
    else:
        lines += _in_brief(survey, passages, view)
        closing = f"{session_in_brief(survey)} --all gives every harness, place and piece of evidence."
    return "\n".join([*lines, "", terminal.paint(terminal.wrap(closing), "dim")]) + "\n"


def _heading(survey: Survey, passage: Passage, terminal: Terminal) -> list[str]:
    quote = _quote(survey, passage)
    return ["", terminal.paint(_place(survey, passage), "bold"), *([terminal.wrap(quote, "> ")] if quote else [])]


def _in_brief(survey: Survey, passages: Sequence[Passage], view: View) -> list[str]:
    """The first place, for the harnesses in use, worst first and as far as a screen goes."""
    first, *others = passages
    lines, alike = _heading(survey, first, view.terminal), dict[object, list[Prediction]]()
    in_use = [each for each in survey.predictions if each.release.id in survey.in_use] or survey.predictions
    for each in sorted(in_use, key=lambda each: -BEST_FIRST.index(_verdict(survey, each, [first]))):
        survives = _verdict(survey, each, [first]) == "survives" and len(in_use) > 1
        alike.setdefault(tuple(span.via for span in routes_of(each, first)[:1]) if survives else id(each), []).append(
            each
        )
    closing = []
    if others:
        named = [f"{_place(survey, passage)}" for passage in others[:_MOST_OTHER_PLACES]]
        more = f" and {len(others) - len(named):,} more" if others[len(named) :] else ""
        closing = ["", view.terminal.wrap(f"Also in {', '.join(named)}{more}. The best copy counts.")]
    answers = [list(_answer(survey, group, first, view.terminal)) for group in alike.values()]
    if len(survey.predictions) == 1:
        answers[0] += _evidence(survey, in_use[0], first, view)
    lines.append("")
    for position, answer in enumerate(answers):
        least = len(answers) - position - 1
        fits = "\n".join([*lines, *answer, *closing]).count("\n") + least < _SCREEN_LINES - 6
        lines += answer if fits or not position else answer[:1]
    return lines + closing


def _answer(survey: Survey, group: Sequence[Prediction], passage: Passage, terminal: Terminal) -> Iterator[str]:
    """For one harness, or for several in which the passage survives by the same route."""
    spans = routes_of(group[0], passage)
    verdicts = dict.fromkeys(span.verdict for span in spans) or {"ignored": None}
    painted = ", ".join(terminal.paint(verdict, VERDICT_COLOURS[verdict]) for verdict in verdicts)
    names = ", ".join(release_name(each.release) if len(group) == 1 else each.release.harness.name for each in group)
    tags = ", ".join(dict.fromkeys(_tag(span) for each in group for span in routes_of(each, passage)))
    yield f"{terminal.paint(terminal.wrap(names), 'bold')}: {painted}" + (f" [{tags}]" if tags else "")
    stories = [_story(survey, group, span, with_lines=len(verdicts) > 1) for span in spans]
    stories += [
        f"This depends on {dependence(each, name)}"
        for each in group
        for span in routes_of(each, passage)
        for name in span.depends_on
    ]
    yield from (terminal.wrap(story, "  ") for story in dict.fromkeys(stories))


def _tag(span: Span) -> str:
    return f"{span.evidence} on other releases" if span.extrapolated and span.evidence != "unknown" else span.evidence


def _evidence(survey: Survey, prediction: Prediction, passage: Passage, view: View) -> Iterator[str]:
    """The records behind the answer. Without `--all`, only those that settled it show any evidence."""
    release, spans, terminal = prediction.release, routes_of(prediction, passage), view.terminal
    for name in dict.fromkeys(name for span in spans for name in span.records):
        era = survey.catalogue.records[name].era_at(release.version)
        yield terminal.paint(f"  {name} [{tag_of(era, release.version)}]", "dim")
        brief = (era.evidence[0], *era.disputes()[:1]) if name == spans[0].deciding_record else ()
        items = era.evidence if view.everything else dict.fromkeys(brief)
        yield from (terminal.paint(terminal.wrap(sentence(item), "    ", "      "), "dim") for item in items)


def _story(survey: Survey, group: Sequence[Prediction], span: Span, *, with_lines: bool) -> str:
    release, route = group[0].release, f" through {span.via}" if span.via != span.path else ""
    subject = {"listing": "The description", "body": "The body"}.get(span.part, "It")
    subject += f" (lines {span.lines[0]}-{span.lines[1]})" if with_lines else ""
    is_loss = span.verdict not in ("survives", "dormant") and not span.is_markup
    remedy = (remedy_for(survey.snapshot, release, span) if is_loss else None) or ""
    if span.cause == "subagent-only":
        remedy = "Ask about that one with --subagent NAME."
    if span.cause:
        outcome = {"cut": "is cut:", "dormant": "", "unknown": "may not load:"}.get(span.verdict, "does not load:")
        return f"{subject} {outcome} {span.reason}. {remedy}"
    fates = [fate.behaviour for name in span.records if (fate := release.get(Fate, name))] if len(group) == 1 else []
    after = " ".join(f"At a compaction: {fate.detail} {_EDITS.get(fate.edits or '', '')}" for fate in fates)
    return f"{subject} loads {span.trigger}{route}. {after} {remedy}"


FORMATS: Formats[Explanation] = {"text": _text, "json": lambda result, _: json_document("why", why_json(result))}
