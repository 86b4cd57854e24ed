"""Turns the files that load into the text that is sent: front matter, scope, comments, then imports."""

from collections import deque
from collections.abc import Iterator

from outlast.base.ranges import Range, without
from outlast.catalogue.kinds.content import Format, Imports
from outlast.catalogue.records import Applied
from outlast.formats.front_matter import FrontMatter, why_unseen
from outlast.formats.markdown import block_comments
from outlast.predict.compact import sent
from outlast.predict.content.imports import imported, not_followed
from outlast.predict.content.scope import scoped_trigger
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.limits import MAX_COMMENTS, MAX_IMPORTS, at_most, may_parse
from outlast.predict.discovery.candidates import Candidate, front_matter_of, invalidity
from outlast.predict.loads import Load, Trigger
from outlast.project import paths


def usable(context: HarnessContext, candidate: Candidate) -> Candidate:
    """The candidate, ruled out if its front matter is fatal to it or switches it off."""
    rule, front_matter, text_format = candidate.found.record.behaviour, candidate.front_matter, candidate.format
    if not candidate.stands or text_format is None:
        return candidate
    load = candidate.load.citing(text_format.id, rule.skills)
    reason = invalidity(candidate)
    if error := front_matter.error:
        consequence = "drops the file" if reason else "reads it line by line" if front_matter.values else "ignores it"
        message = f"front matter cannot be parsed ({error}), so {context.release.harness.name} {consequence}"
        context.report("malformed-front-matter", load.file, error.line, message, text_format.id)
    if reason:
        unseen = None if front_matter.end else why_unseen(context.snapshot.content(load.file))
        remedy = "Correct its keys." if text_format.behaviour.front_matter == "toml-file" else ""
        load = load.absent("invalid", f"its front matter {unseen}" if unseen else reason, remedy)
    if off := context.conditions.why_off(text_format, load.subject):
        load = off.applied_to(load)
    return candidate._replace(load=load)


def report_unseen_front_matter(context: HarnessContext, candidate: Candidate) -> None:
    """Harnesses take such a file for one without front matter, and so ignore every key."""
    text_format, file = candidate.format, candidate.load.file
    if text_format is None or text_format.behaviour.front_matter == "none" or candidate.front_matter.end:
        return
    if (text_format.behaviour.scope or candidate.skills) and (unseen := why_unseen(context.snapshot.content(file))):
        message = f"its front matter {unseen}, so its keys have no effect"
        remedy = "Begin the file with a line `---`, and end the keys with another."
        context.report("malformed-front-matter", file, 1, message, text_format.id, remedy=remedy)


def send(context: HarnessContext, candidate: Candidate, load: Load, trigger: Trigger) -> Load:
    """`load` with the fate that the candidate's record gives to text that arrives on `trigger`."""
    rule = candidate.found.record.behaviour
    return sent(
        context.conditions, load, trigger, rule.fate if trigger.state == "start" else rule.triggered_fate or rule.fate
    )


def value_ranges(context: HarnessContext, candidate: Candidate, keys: tuple[str, ...]) -> list[Range]:
    """Where the front matter's values for `keys` are written."""
    data, front_matter = context.snapshot.content(candidate.load.file), candidate.front_matter
    ranges = []
    for key in keys:
        if front_matter.values.get(key) and key in front_matter.ranges:
            begin, end = front_matter.ranges[key]
            written = data[begin:end].partition(b" #")[0] if is_commented(context, candidate, key) else data[begin:end]
            ranges.append((begin, begin + len(written.rstrip())))
    return sorted(ranges)


def is_commented(context: HarnessContext, candidate: Candidate, key: str) -> bool:
    """In an unquoted value, YAML takes ` #` for the start of a comment."""
    begin, end = candidate.front_matter.ranges.get(key, (0, 0))
    written = context.snapshot.content(candidate.load.file)[begin:end]
    return b" #" in written and "#" not in str(candidate.front_matter.values.get(key))


def expand(context: HarnessContext, candidate: Candidate) -> Iterator[Load]:
    text_format = candidate.format
    scoped = scoped_trigger(context, candidate, text_format)
    trigger = scoped or candidate.found.trigger
    listed = []
    if scoped and text_format and text_format.behaviour.scope and candidate.found.trigger.state == "start":
        keys = () if candidate.front_matter.error else text_format.behaviour.scope.listed
        listed = value_ranges(context, candidate, keys)
        yield send(context, candidate, candidate.load.holding(listed, "listing"), candidate.found.trigger)
    text, *removed = _stripped(context, candidate.load, candidate.front_matter, text_format, listed)
    yield send(context, candidate, text.remarking(*_in_tools_folder(context, candidate)), trigger)
    yield from removed
    imports = (
        context.conditions.get(Imports, text_format.behaviour.imports, candidate.load.subject) if text_format else None
    )
    if imports is None:
        yield from not_followed(context, candidate.load)
    else:
        arrival = candidate.found.trigger if imports.behaviour.escape_scope else trigger
        yield from _with_imports(context, candidate, text_format, imports, arrival)


def _in_tools_folder(context: HarnessContext, candidate: Candidate) -> Iterator[str]:
    """Such a file is taken for the instructions of that folder, whose files the agent seldom reads."""
    found = candidate.found
    if found.trigger.state != "start" and paths.name_of(found.folder).startswith(".") and "/" not in found.pattern:
        right = context.snapshot.display(paths.join(found.folder, f"../{paths.name_of(found.via)}"))
        yield f"It is not looked for in {paths.name_of(found.folder)}/ at start: for that, it must be {right}."


def _with_imports(
    context: HarnessContext,
    top: Candidate,
    text_format: Applied[Format] | None,
    imports: Applied[Imports],
    trigger: Trigger,
) -> Iterator[Load]:
    """Breadth first, so that each file is met at its fewest hops, and only once however imports loop."""
    seen, pending = {top.load.file}, deque([(top.load, top.front_matter, 0)])
    while pending:
        importer, importer_front_matter, hops = pending.popleft()
        for load in imported(context, top.found, importer, importer_front_matter.end, imports, hops + 1):
            if load.file in seen:
                continue
            if len(seen) > MAX_IMPORTS:
                context.report("unreadable", top.load.file, 1, f"imports over {MAX_IMPORTS:,} files; no more were read")
                return
            seen.add(load.file)
            if load.cause:
                yield load.changed(via=top.load.via)
                continue
            front_matter = front_matter_of(context, load.file, text_format)
            text, *removed = _stripped(context, load.changed(via=top.load.via), front_matter, text_format, [])
            yield send(context, top, text, trigger)
            yield from removed
            pending.append((load, front_matter, hops + 1))


def _stripped(
    context: HarnessContext,
    load: Load,
    front_matter: FrontMatter,
    text_format: Applied[Format] | None,
    listed: list[Range],
) -> list[Load]:
    """What is sent of a file, followed by what is removed from it."""
    if text_format is None:
        return [load]
    data, rule = context.snapshot.content(load.file), text_format.behaviour
    body = 0 if rule.front_matter_sent else front_matter.end
    comments: list[Range] = []
    if rule.comments == "blocks-removed" and b"<!--" in data and may_parse(context, load.file, "comments"):
        found = context.snapshot.derived(("comments", load.file, body), lambda: block_comments(data, body))
        comments = at_most(MAX_COMMENTS, found, context, load.file, "comments")
    if not body and not comments:
        return [load.holding(without((0, len(data)), ()))]
    return [
        load.holding(without((body, len(data)), comments)),
        load.holding(without((0, body), listed)).absent("front-matter", "front matter is not sent"),
        load.holding(comments).absent("comment", "a comment that stands alone is not sent"),
    ]
