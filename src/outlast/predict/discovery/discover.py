"""Decides which of the files that were found load, and which are hidden, excluded or outranked."""

from collections.abc import Iterator

from outlast.base.ranges import is_blank, without
from outlast.catalogue.kinds.discovery import Discovery
from outlast.formats.globs import split_globs
from outlast.formats.markdown import block_comments
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.limits import may_parse
from outlast.predict.context.site import place_name
from outlast.predict.discovery.candidates import Candidate, examine, invalidity
from outlast.predict.discovery.search import search
from outlast.predict.results import Cause
from outlast.project import paths


def discover(context: HarnessContext) -> list[Candidate]:
    records = sorted(context.release.all(Discovery), key=lambda record: record.behaviour.rank)
    found = [item for record in records for item in search(context, record)]
    # A project inside the home would otherwise meet the user's own files again among its ancestors.
    own = {item.via for item in found if item.in_home}
    by_record: dict[str, list[Candidate]] = {}
    for item in found:
        if item.in_home or item.via not in own:
            by_record.setdefault(item.record.id, []).append(examine(context, item))
    picked = {record: list(_pick(context, candidates)) for record, candidates in by_record.items()}
    with_text = {record: _with_text(context, candidates) for record, candidates in picked.items()}
    return _settle_clashes(context, [_hide(context, each, with_text) for group in picked.values() for each in group])


def _has_text(context: HarnessContext, candidate: Candidate) -> bool:
    """Whether anything is left once the harness has removed what it does not send."""
    data = context.snapshot.content(candidate.load.file)
    text_format = candidate.format
    if text_format is None:
        return not is_blank(data)
    body = 0 if text_format.behaviour.front_matter_sent else candidate.front_matter.end
    # Only a file that starts and ends with a comment can be nothing else, which spares the others a parser.
    bare = data[body:].strip()
    may_vanish = (
        text_format.behaviour.comments == "blocks-removed" and bare.startswith(b"<!--") and bare.endswith(b"-->")
    )
    if may_vanish and may_parse(context, candidate.load.file, "comments"):
        return not all(is_blank(data[a:b]) for a, b in without((body, len(data)), block_comments(data, body)))
    return not is_blank(bare)


def _with_text(context: HarnessContext, candidates: list[Candidate]) -> dict[str, Candidate]:
    """By folder, a file that loads with some text in it."""
    return {each.found.folder: each for each in reversed(candidates) if each.stands and _has_text(context, each)}


def _hidden(context: HarnessContext, candidate: Candidate, winner: Candidate, cause: Cause = "hidden") -> Candidate:
    if not candidate.stands:
        return candidate
    empty = "" if _has_text(context, winner) else "the empty "
    verb = "hidden by" if cause == "hidden" else "has the same name as"
    reason = f"{verb} {empty}{context.snapshot.display(winner.found.via)}"
    link = f"{paths.relative(candidate.found.via, paths.parent(winner.found.via))})".encode(errors="replace")
    if any(opening + link in context.snapshot.content(winner.load.file) for opening in (b"](", b"](./")):
        reason += ", whose link to it loads nothing"
    return candidate._replace(load=candidate.load.absent(cause, reason))


def _one_spelling(candidates: list[Candidate]) -> dict[str, Candidate]:
    """By path in lower case: the file that is spelt as its pattern is, else the last."""
    exact_last = sorted(candidates, key=lambda each: each.found.via.endswith(f"/{each.found.pattern}"))
    return {each.found.via.lower(): each for each in exact_last}


def _pick(context: HarnessContext, candidates: list[Candidate]) -> Iterator[Candidate]:
    rule = candidates[0].found.record.behaviour
    pick = rule.pick
    first = min(candidates, key=lambda each: (each.load.cause == "disabled", each.found.pattern_index))
    winners: dict[str, Candidate] = {}
    spellings = _one_spelling(candidates) if rule.ignore_case and pick != "all-spellings" else {}
    for each in candidates:
        if each.load.cause == "disabled":
            winner = each  # A file that is switched off hides no other.
        elif pick == "first-pattern":
            winner = each if each.found.pattern_index == first.found.pattern_index else first
        elif pick == "first" or (pick == "first-with-text" and _has_text(context, each)):
            winner = winners.setdefault(each.found.folder, each)
        elif spellings:
            winner = spellings[each.found.via.lower()]
        else:
            winner = each
        yield each if winner is each else _hidden(context, each, winner)


def _hide(context: HarnessContext, candidate: Candidate, with_text: dict[str, dict[str, Candidate]]) -> Candidate:
    for record, where in candidate.found.record.behaviour.hidden_by.items():
        rivals = with_text.get(record, {})
        winner = rivals.get(candidate.found.folder) if where == "same-folder" else next(iter(rivals.values()), None)
        if winner is not None:
            return _hidden(context, candidate, winner)
    return candidate


def _is_held_back(candidate: Candidate) -> bool:
    scope = candidate.format.behaviour.scope if candidate.format else None
    is_scoped = scope is not None and any(split_globs(candidate.front_matter.values.get(key)) for key in scope.keys)
    return is_scoped or (candidate.skills is not None and candidate.skills.behaviour.user_only)


def _differ(context: HarnessContext, one: Candidate, other: Candidate) -> bool:
    return context.snapshot.content(one.load.file) != context.snapshot.content(other.load.file)


def _by_chance(context: HarnessContext, candidate: Candidate, rival: Candidate) -> Candidate:
    harness, shown = context.release.harness.name, context.snapshot.display(rival.found.via)
    reason = f"has the same name as {shown}, and {harness} picks one by chance"
    return candidate._replace(load=candidate.load.unknown("name-taken", reason))


def _prefixed(candidate: Candidate) -> Candidate:
    plugin = candidate.found.plugin
    return candidate._replace(name=f"{plugin.subject['plugin']}:{candidate.name}") if plugin else candidate


def _settle_clashes(context: HarnessContext, candidates: list[Candidate]) -> list[Candidate]:
    def precedence(position: int) -> tuple[int, ...]:
        found = candidates[position].found
        rule = found.record.behaviour
        order = -position if "last-name-wins" in rule.clashes else position
        late = found.trigger.state != "start" or (
            "held-back-last" in rule.clashes and _is_held_back(candidates[position])
        )
        pattern = found.pattern_index if "pattern-first" in rule.clashes else 0
        # Only the project's folders lie one inside another. All others count as farther out, in their own order.
        depth = len(found.folder) if place_name(found.place) == "project" else 0
        return late, rule.rank, pattern, depth if "outer-first" in rule.clashes else -depth, found.pattern_index, order

    settled, positions = list(candidates), {id(each): position for position, each in enumerate(candidates)}
    winners: dict[tuple[str, str], Candidate] = {}
    for position in sorted(range(len(candidates)), key=precedence):
        each = candidates[position]
        rule = each.found.record.behaviour
        if rule.namespace and each.stands and ("dropped-ones-count" in rule.clashes or invalidity(each) is None):
            winner = winners.setdefault((rule.namespace, each.name.lower()), each)
            if winner is each:
                continue
            clashes = set(rule.clashes) & set(winner.found.record.behaviour.clashes)
            if "random" in clashes and _differ(context, each, winner):
                settled[position] = _by_chance(context, each, winner)
                settled[positions[id(winner)]] = _by_chance(context, winner, each)
            elif "plugin-prefix" in clashes and _prefixed(each).name != _prefixed(winner).name:
                settled[position], settled[positions[id(winner)]] = _prefixed(each), _prefixed(winner)
            elif ("losers-listed" in clashes or "always-listed" in rule.clashes) and not _is_held_back(each):
                settled[position] = each._replace(listed_only=True)
            else:
                settled[position] = _hidden(context, each, winner, "name-taken")
    return settled
