"""Decides which of the files that were found load, and which are hidden, excluded or outranked."""

from collections.abc import Iterator
from typing import NamedTuple

from outlast.base.ranges import is_blank, is_utf8, is_utf16, without
from outlast.catalogue.kinds.content import Format, Skills
from outlast.catalogue.kinds.discovery import Discovery, Reads
from outlast.catalogue.records import Applied
from outlast.formats.front_matter import NO_FRONT_MATTER, FrontMatter, read_front_matter
from outlast.formats.globs import GlobTooLargeError, compile_globs, has_wildcard, selects, split_globs
from outlast.formats.markdown import block_comments
from outlast.formats.syntax import OverLimitError, holds
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.limits import may_parse
from outlast.predict.context.trust import allows
from outlast.predict.discovery.search import Found, search
from outlast.predict.discovery.validity import skill_fault
from outlast.predict.loads import Load
from outlast.predict.results import Cause
from outlast.project import paths


class Candidate(NamedTuple):
    """A file that was found. `load` is all of it, and has a cause once the file is ruled out."""

    found: Found
    load: Load
    front_matter: FrontMatter
    name: str
    listed_only: bool = False

    @property
    def stands(self) -> bool:
        return self.load.cause is None


def discover(context: HarnessContext) -> list[Candidate]:
    records = sorted(context.release.all(Discovery), key=lambda record: record.behaviour.rank)
    found = [item for record in records for item in search(context, record)]
    # A project inside the home would otherwise meet the user's own files again among its ancestors.
    own = {item.via for item in found if item.in_home}
    by_record: dict[str, list[Candidate]] = {}
    for item in found:
        if item.in_home or item.via not in own:
            by_record.setdefault(item.record.id, []).append(_examine(context, item))
    picked = {record: list(_pick(context, candidates)) for record, candidates in by_record.items()}
    with_text = {record: _with_text(context, candidates) for record, candidates in picked.items()}
    return _settle_clashes(context, [_hide(context, each, with_text) for group in picked.values() for each in group])


def front_matter_of(context: HarnessContext, file: str, text_format: Applied[Format] | None) -> FrontMatter:
    if text_format is None:
        return NO_FRONT_MATTER
    dialect, skip_bom = text_format.behaviour.front_matter, text_format.behaviour.bom == "skipped"
    return context.snapshot.derived(
        (file, dialect, skip_bom), lambda: read_front_matter(context.snapshot.content(file), dialect, skip_bom=skip_bom)
    )


def unreadable(context: HarnessContext, load: Load) -> Load | None:
    """`load` with the reason, if nothing can be said about its file."""
    data = context.snapshot.read(load.file)
    if data is not None and not is_utf16(data):
        return None
    reason = (
        f"cannot be read: {context.snapshot.unreadable[load.file]}"
        if data is None
        else "is saved as UTF-16 or has NUL bytes, which harnesses garble: save it as UTF-8"
    )
    context.report("unreadable", load.file, 1, reason)
    return load.unknown("unreadable", reason)


def _examine(context: HarnessContext, found: Found) -> Candidate:
    rule = found.record.behaviour
    load = context.whole(found.via, found.record.id)
    text_format = context.release.get(Format, rule.format)
    front_matter = front_matter_of(context, load.file, text_format)
    name = _name(context, found, front_matter)
    refused = _refusal(context, found, load, name) or _over_limit(context, load, front_matter)
    return Candidate(found, refused or load, front_matter, name)


def _over_limit(context: HarnessContext, load: Load, front_matter: FrontMatter) -> Load | None:
    """The limit is outlast's own, so the harness may well parse what lies past it."""
    if not isinstance(front_matter.error, OverLimitError):
        return None
    reason = f"its front matter was not evaluated: {front_matter.error}"
    context.report("unreadable", load.file, front_matter.error.line, reason)
    return load.unknown("unreadable", reason)


def _name(context: HarnessContext, found: Found, front_matter: FrontMatter) -> str:
    skills = context.release.get(Skills, found.record.behaviour.skills)
    named_by = skills.behaviour.named_by if skills else "front-matter"
    declared = front_matter.values.get("name")
    if named_by == "front-matter" and isinstance(declared, str) and declared.strip():
        return declared.strip()
    if named_by == "path":
        fixed = [part for part in found.pattern.split("/") if not has_wildcard(part)]
        matched = found.via.rpartition(f"/{fixed[-1]}/")[2] if fixed else paths.name_of(found.via)
        ending = found.pattern.rpartition("*")[2]
        bare = matched.removesuffix(ending) if ending.startswith(".") else matched.rpartition(".")[0]
        return bare.replace("/", ":")
    by_folder = skills is not None and (named_by == "folder" or not has_wildcard(paths.name_of(found.pattern)))
    return paths.name_of(paths.parent(found.via)) if by_folder else paths.stem_of(found.via)


def _refusal(context: HarnessContext, found: Found, load: Load, name: str) -> Load | None:
    rule = found.record.behaviour
    if not found.in_home and not allows(context.trust, rule.trust):
        return context.untrusted(load)
    if is_excluded(context, rule, load):
        return load.absent("excluded", f"`{rule.excluded_by}` lists it")
    if rule.switched_off_by and context.settings.holds(rule.switched_off_by):
        return load.absent("disabled", f"`{rule.switched_off_by.name}` switches it off")
    if context.is_ignored(found.folder, rule.ignore_files, context.top, is_folder=True):
        return load.absent("excluded", f"{' or '.join(rule.ignore_files)} lists its folder")
    if rule.eager and context.is_ignored(found.via, rule.ignore_files, context.top):
        return load.absent("excluded", f"{' or '.join(rule.ignore_files)} lists it")
    if not rule.linked_files and context.snapshot.kind(_last_step(context, found.via)) == "link":
        return load.absent("out-of-reach", f"{context.snapshot.display(found.via)} is a link: link its folder instead")
    if rule.selected_by and not _is_selected(context, rule, name):
        return load.absent("not-triggered", f"would load if `{rule.selected_by}` were '{name}'")
    reaches = (rule.links,) if found.trigger.state == "start" else (rule.links, rule.links_on_read)
    if load.file != found.via and not found.in_home and not all(context.within(load.file, each) for each in reaches):
        return load.absent("out-of-reach", f"the link {context.snapshot.display(found.via)} leads too far out")
    if found.trigger.state != "start" and (why := context.why_unreadable(paths.child(found.folder, "any file"))):
        reads = context.release.first(Reads)
        return load.citing(reads.id if reads else None).absent("out-of-reach", f"loads only on a read there, and {why}")
    return _undecodable(context, rule, load) or unreadable(context, load)


def _undecodable(context: HarnessContext, rule: Discovery, load: Load) -> Load | None:
    text_format = context.release.get(Format, rule.format)
    if text_format is None or text_format.behaviour.not_utf8 == "sent" or is_utf8(context.snapshot.content(load.file)):
        return None
    reason = f"is not saved as UTF-8, so {context.release.harness.name} skips it"
    context.report("unreadable", load.file, 1, reason, text_format.id)
    return load.citing(text_format.id).absent("unreadable", reason)


def _is_selected(context: HarnessContext, rule: Discovery, name: str) -> bool:
    chosen = context.settings.value(rule.selected_by)
    return chosen == name or (rule.selected_in_any_case and isinstance(chosen, str) and chosen.lower() == name.lower())


def _last_step(context: HarnessContext, via: str) -> str:
    """`via` with the links in its folders resolved."""
    return paths.child(context.snapshot.resolve(paths.parent(via)) or paths.parent(via), paths.name_of(via))


def is_excluded(context: HarnessContext, rule: Discovery, load: Load) -> bool:
    for pattern, file in context.settings.strings(rule.excluded_by).items():
        try:
            globs = compile_globs([pattern], "rooted")
        except GlobTooLargeError as error:
            context.report("unreadable", file.file, 1, f"`{rule.excluded_by}` was not evaluated: {error}")
            continue
        if selects(globs, load.via, "rooted") or selects(globs, load.file, "rooted"):
            return True
    return False


def _has_text(context: HarnessContext, candidate: Candidate) -> bool:
    """Whether anything is left once the harness has removed what it does not send."""
    data = context.snapshot.content(candidate.load.file)
    text_format = context.release.get(Format, candidate.found.record.behaviour.format)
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
    pick = candidates[0].found.record.behaviour.pick
    first = min(candidates, key=lambda each: each.found.pattern_index)
    winners: dict[str, Candidate] = {}
    spellings = _one_spelling(candidates) if candidates[0].found.record.behaviour.ignore_case else {}
    for each in candidates:
        if pick == "first-pattern":
            winner = each if each.found.pattern_index == first.found.pattern_index else first
        elif pick == "first" or (pick == "first-with-text" and _has_text(context, each)):
            winner = winners.setdefault(each.found.folder, each)
        elif spellings:
            winner = spellings[each.found.via.lower()]
        else:
            winner = each
        yield each if winner is each else _hidden(context, each, winner)


def _hide(context: HarnessContext, candidate: Candidate, with_text: dict[str, dict[str, Candidate]]) -> Candidate:
    for hider in candidate.found.record.behaviour.hidden_by:
        if hider.unless and context.settings.holds(hider.unless):
            continue
        rivals = with_text.get(hider.record, {})
        winner = (
            rivals.get(candidate.found.folder) if hider.where == "same-folder" else next(iter(rivals.values()), None)
        )
        if winner is not None:
            return _hidden(context, candidate, winner)
    return candidate


def is_user_only(candidate: Candidate, rule: Skills) -> bool:
    condition = rule.user_only_by
    return condition is not None and holds(candidate.front_matter.values, condition.name, condition.equals)


def _is_held_back(context: HarnessContext, candidate: Candidate) -> bool:
    rule = candidate.found.record.behaviour
    text_format, skills = context.release.get(Format, rule.format), context.release.get(Skills, rule.skills)
    scope = text_format.behaviour.scope if text_format else None
    is_scoped = scope is not None and any(split_globs(candidate.front_matter.values.get(key)) for key in scope.keys)
    return is_scoped or (skills is not None and is_user_only(candidate, skills.behaviour))


def _settle_clashes(context: HarnessContext, candidates: list[Candidate]) -> list[Candidate]:
    def precedence(position: int) -> tuple[int, ...]:
        found = candidates[position].found
        rule = found.record.behaviour
        order = -position if rule.last_name_wins else position
        late = found.trigger.state != "start" or (rule.held_back_last and _is_held_back(context, candidates[position]))
        return late, rule.rank, found.pattern_index * rule.pattern_first, -len(found.folder), found.pattern_index, order

    settled = list(candidates)
    winners: dict[tuple[str, str], Candidate] = {}
    for position in sorted(range(len(candidates)), key=precedence):
        each = candidates[position]
        namespace = each.found.record.behaviour.namespace
        if namespace and each.stands and invalidity(context, each) is None:
            winner = winners.setdefault((namespace, each.name.lower()), each)
            if winner is each:
                continue
            if each.found.record.behaviour.lists_clashes and not _is_held_back(context, each):
                settled[position] = each._replace(listed_only=True)
            else:
                settled[position] = _hidden(context, each, winner, "name-taken")
    return settled


def invalidity(context: HarnessContext, candidate: Candidate) -> str | None:
    """Why the harness throws the file away after reading it, if it does."""
    rule, front_matter = candidate.found.record.behaviour, candidate.front_matter
    text_format, skills = context.release.get(Format, rule.format), context.release.get(Skills, rule.skills)
    if front_matter.error and text_format and text_format.behaviour.invalid == "file-dropped":
        return f"its front matter cannot be parsed ({front_matter.error})"
    return skill_fault(skills.behaviour, candidate.name, front_matter) if skills else None
