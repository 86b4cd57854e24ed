"""What running one hook would do: the text that it prints, and the files that it uses."""

import re
from collections.abc import Iterator

import attrs

from outlast.base.ranges import locate, merged, without
from outlast.catalogue.kinds.hooks import Hooks
from outlast.formats.shell import ONE_CAT, Effects, effects
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.sources import Subject
from outlast.predict.hooks.definitions import Hook
from outlast.predict.hooks.named_paths import NamedPaths
from outlast.predict.hooks.starting import code_when_not_started, not_started
from outlast.predict.loads import Load

_GIT_ROOT = re.compile(r"\$\(git rev-parse --show-toplevel(?: 2>/dev/null)?(?: \|\| pwd)?\)")
_MOST_WORDS = 200
_SHELL_SCRIPT = re.compile(rb"#![^\n]*\b(?:ba|z|da)?sh\b")


@attrs.frozen
class Printed:
    """Text that a hook plainly prints, and where it is written."""

    load: Load
    text: str
    to_stderr: bool = False
    follows_a_file: bool = False


@attrs.frozen
class HookRun:
    """A hook with what it does. `scripts` are the real files that it starts.

    Unless it `is_plain`, it may print more, such as the other real files that it `names`. Unless it `is_certain`, it
    may print less. It `surely_fails` if the harness runs it, and it never ends with 0.
    """

    hook: Hook
    does: Effects
    printed: list[Printed]
    scripts: list[str]
    names: list[str]
    is_plain: bool
    is_certain: bool
    exit_code: int
    surely_fails: bool

    @property
    def subject(self) -> Subject:
        output = "" if self.hook.load.cause == "cannot-run" else "".join(each.text for each in self.printed)
        return {**self.hook.load.subject, "exit-code": self.exit_code, "output": output}


def run_of(context: HarnessContext, rule: Hooks, hook: Hook) -> HookRun:
    """Follows a command into the shell scripts that it starts, but no further."""
    snapshot, does = context.snapshot, effects(_GIT_ROOT.sub("${GIT_ROOT}", hook.command))
    named = NamedPaths(context, rule, hook)
    is_run = not hook.load.cause
    if does.is_certain and is_run:
        hook = hook._replace(load=not_started(context, rule, hook, does, named) or hook.load)
    cannot_start = is_run and hook.load.cause == "cannot-run"
    hook, printed = _commands_output(context, named, hook, does)
    scripts, is_certain, exit_code = [], does.is_certain, does.exit_code
    is_plain = does.is_plain and all(map(named.expanded, does.shows))
    if missing := _missing_shown_file(context, named, hook, does):
        exit_code = 1
        hook = hook if printed or hook.load.cause else hook._replace(load=hook.load.absent("cannot-run", missing))
    words = does.words[:_MOST_WORDS]
    for path in dict.fromkeys(map(named.of, does.runs)):
        file = snapshot.file_at(path) if path else None
        if path and file:
            scripts.append(file)
            context.allow_quoting(path, hook.load.file)
        if not (path and file and (path.endswith(".sh") or _SHELL_SCRIPT.match(snapshot.content(file)))):
            is_plain = False
            continue
        inner = effects(snapshot.content(file).decode("utf-8", "replace"))
        is_plain &= inner.is_plain and not inner.runs and all(map(named.expanded, inner.shows))
        is_certain &= inner.is_certain
        exit_code = exit_code or (inner.exit_code if does.is_certain else 0)
        words += inner.words[:_MOST_WORDS]
        printed += _output(context, named, hook.load.changed(file=file, ranges=context.whole(file).ranges), inner)
    guessed = [] if is_plain else list(named.guessed(does, scripts))
    for path in guessed:
        context.allow_quoting(path, hook.load.file, *scripts)
    written = () if is_plain else (path for word in set(words) if "." in word for path in named.expanded(word))
    names = sorted(set(filter(None, map(snapshot.file_at, (*written, *guessed)))) - set(scripts))
    if cannot_start and does.is_one_command:
        exit_code = code_when_not_started(does)
    is_sure = (does.is_one_command and (cannot_start or is_certain)) or (does.is_certain and does.exit_code != 0)
    surely_fails = is_run and is_sure and exit_code != 0
    return HookRun(hook, does, printed, scripts, names, is_plain, is_certain, exit_code, surely_fails)


def _missing_shown_file(context: HarnessContext, named: NamedPaths, hook: Hook, does: Effects) -> str | None:
    """Why a hook that is one plain `cat` fails, if it does."""
    if not ONE_CAT.fullmatch(hook.command):
        return None
    shown = map(named.of, does.shows)
    missing = (path for path in shown if path and context.is_missing(path))
    return next((f"it shows {context.snapshot.display(path)}, which does not exist" for path in missing), None)


def _commands_output(
    context: HarnessContext, named: NamedPaths, hook: Hook, does: Effects
) -> tuple[Hook, list[Printed]]:
    """A command stands for what it prints, but for words that follow a file, which a limit may cut off."""
    printed = list(_output(context, named, hook.load, does))
    late = [each.load for each in printed if each.follows_a_file and each.load.file == hook.load.file]
    late_ranges = merged(each for load in late for each in load.ranges)
    own = hook.load.holding(piece for each in hook.load.ranges for piece in without(each, late_ranges))
    return hook._replace(load=own), [
        attrs.evolve(each, load=own) if each.load.file == own.file and not each.follows_a_file else each
        for each in printed
    ]


def _output(context: HarnessContext, named: NamedPaths, code: Load, does: Effects) -> Iterator[Printed]:
    """What the command or script in `code` prints, in its order."""
    data, begin = context.snapshot.content(code.file), code.ranges[0][0] if code.ranges else 0

    def words(texts: list[str], **flags: bool) -> Iterator[Printed]:
        if texts:
            ranges = merged(filter(None, (locate(data, text, begin) for text in texts)))
            yield Printed(code.holding(ranges), "".join(texts), **flags)

    by_place: dict[int, list[str]] = {}
    for text, place in zip(does.prints, does.shown_before, strict=True):
        by_place.setdefault(place, []).append(text)
    yield from words(by_place.get(0, []))
    for place, written in enumerate(does.shows, 1):
        yield from _shown_files(context, named, code, written)
        yield from words(by_place.get(place, []), follows_a_file=True)
    yield from words(does.errors, to_stderr=True)
    for written in does.shows_as_errors:
        yield from _shown_files(context, named, code, written, to_stderr=True)


def _shown_files(
    context: HarnessContext, named: NamedPaths, code: Load, written: str, *, to_stderr: bool = False
) -> Iterator[Printed]:
    for path in filter(context.snapshot.file_at, named.expanded(written)):
        context.allow_quoting(path, code.file)
        whole = context.whole(path)
        text = context.snapshot.content(whole.file).decode("utf-8", "replace")
        yield Printed(code.changed(file=whole.file, ranges=whole.ranges), text, to_stderr)
