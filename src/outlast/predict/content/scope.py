"""When a file loads, given the paths that its front matter scopes it to."""

import contextlib
from itertools import dropwhile

from outlast.base.ranges import line_at
from outlast.catalogue.kinds.content import Format, GlobDialect
from outlast.catalogue.records import Applied
from outlast.formats.globs import GlobTooLargeError, compile_globs, respellings, split_globs
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.spelling import resembles
from outlast.predict.discovery.candidates import Candidate
from outlast.predict.discovery.known_files import vocabulary
from outlast.predict.loads import Trigger
from outlast.project import paths
from outlast.project.find import files_in_scope, selects_any


def scoped_trigger(
    context: HarnessContext, candidate: Candidate, text_format: Applied[Format] | None
) -> Trigger | None:
    """The trigger that the front matter sets, or None if the file loads as soon as it is found."""
    if text_format is None:
        return None
    scope, values = text_format.behaviour.scope, candidate.front_matter.values
    if scope and scope.always_key and str(values.get(scope.always_key)).lower() == "true":
        return None
    _report_misspelt_switch(context, candidate, text_format)
    key = _scope_key(context, candidate, text_format)
    if scope is None or key is None:
        if scope and scope.without_scope == "on-request":
            return _on_request(context, "when the agent or the user asks for it")
        return None
    written = split_globs(values[key])
    # Where no glob is compared with a read, none can take away from one that covers everything.
    if (any if scope.reach == "nowhere" else all)(glob in scope.everything for glob in written):
        return None
    if scope.reach == "nowhere" or scope.reach == "unread":
        attached = f", or the user attaches {', '.join(written)}" if scope.reach == "nowhere" else ""
        return _on_request(context, f"when the agent asks for it{attached}")
    found, file, line = candidate.found, candidate.load.file, _line_of(context, candidate, key)
    try:
        globs = compile_globs(written, scope.dialect)
    except GlobTooLargeError as error:
        context.report("unreadable", file, line, f"`{key}` was not evaluated: {error}")
        return Trigger("waiting", f"when a file matching its `{key}` is read")
    own = context.start if found.in_home else found.folder
    base = {"root": context.snapshot.root, "start": context.start, "folder": own}[scope.relative_to]
    trigger = context.read_matching(base, globs, scope.dialect, written)
    if trigger.happens and not context.within(base, scope.reach):
        trigger = context.read_matching_inside_start(base, globs, scope.dialect, trigger)
    if trigger.happens and found.trigger.state == "fired" and not context.scenario.is_long:
        # A read counts only once the file has been found.
        since = dropwhile(lambda path: not paths.is_inside(path, found.folder), context.read)
        if not selects_any(globs, since, base, scope.dialect):
            trigger = trigger._replace(state="second-round")
    if trigger.state == "unmatched" and not found.in_home:
        context.report(
            "glob-matches-nothing",
            file,
            line,
            f"`{key}: {', '.join(written)}` matches no file",
            text_format.id,
            target=", ".join(written),
            remedy=_respelling(context, base, written[0], scope.dialect),
        )
    return trigger if found.trigger.happens else found.trigger


def _report_misspelt_switch(context: HarnessContext, candidate: Candidate, text_format: Applied[Format]) -> None:
    scope, values = text_format.behaviour.scope, candidate.front_matter.values
    right = scope.always_key if scope else None
    for key in values if right and right not in values else ():
        if right and isinstance(key, str) and resembles(key, right):
            message, line = f"{context.release.harness.name} ignores `{key}`", _line_of(context, candidate, key)
            context.report(
                "misplaced-key",
                candidate.load.file,
                line,
                message,
                text_format.id,
                remedy=f"The key must be spelt `{right}`.",
            )


def _scope_key(context: HarnessContext, candidate: Candidate, text_format: Applied[Format]) -> str | None:
    """The key that scopes the file. Without one, any that was meant to is reported."""
    scope, values = text_format.behaviour.scope, candidate.front_matter.values
    key = next((key for key in scope.keys if split_globs(values.get(key))), None) if scope else None
    if scope is None or key is None:
        report_foreign_key(context, candidate, text_format)
    elif isinstance(values[key], list) and not scope.takes_lists:
        message = f"{context.release.harness.name} ignores `{key}` as a list: write one string, with commas"
        line = _line_of(context, candidate, key)
        context.report("foreign-key", candidate.load.file, line, message, text_format.id, target=key)
        return None
    return key


def _respelling(context: HarnessContext, base: str, glob: str, dialect: GlobDialect) -> str:
    for other in dict.fromkeys(each for each in respellings(glob) if each != glob):
        with contextlib.suppress(GlobTooLargeError):
            if any(files_in_scope(context.snapshot, base, compile_globs([other], dialect), dialect)):
                return f"Write `{other}`, which does."
    return ""


def _on_request(context: HarnessContext, when: str) -> Trigger:
    return Trigger("fired" if context.scenario.is_long else "waiting", when)


def _line_of(context: HarnessContext, candidate: Candidate, key: str) -> int:
    return line_at(context.snapshot.content(candidate.load.file), candidate.front_matter.ranges.get(key, (0, 0))[0])


def report_foreign_key(context: HarnessContext, candidate: Candidate, text_format: Applied[Format]) -> None:
    scope, values = text_format.behaviour.scope, candidate.front_matter.values
    if candidate.found.record.behaviour.skills:
        return
    known = vocabulary(context.catalogue, context.snapshot).scope_keys
    for key in sorted(key for key in values if isinstance(key, str) and any(resembles(key, each) for each in known)):
        if split_globs(values[key]):
            own = f"; its key is `{scope.keys[0]}`" if scope else ""
            message = f"{context.release.harness.name} ignores `{key}`, so this file is not scoped{own}"
            context.report(
                "foreign-key",
                candidate.load.file,
                _line_of(context, candidate, key),
                message,
                text_format.id,
                target=key,
            )
