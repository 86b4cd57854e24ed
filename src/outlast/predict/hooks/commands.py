"""What running one hook would do: the text that it prints, or why its script cannot start."""

import os
import re
from collections.abc import Iterator
from itertools import pairwise

import attrs

from outlast.base.ranges import locate, merged
from outlast.base.values import lookup, string
from outlast.catalogue.kinds.hooks import Hooks
from outlast.catalogue.kinds.plugins import Plugins
from outlast.catalogue.model import Release
from outlast.formats.shell import ONE_CAT, Effects, effects, without_quoted
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.sources import Subject
from outlast.predict.hooks.definitions import Hook
from outlast.predict.loads import Load
from outlast.project import paths

_CRLF_SHEBANG = re.compile(rb"#![^\r\n]*+\r\n")
_GIT_ROOT = re.compile(r"\$\(git rev-parse --show-toplevel(?: 2>/dev/null)?(?: \|\| pwd)?\)")
_VARIABLE = re.compile(r"\$\{?(\w++)(?::-[^{}]{0,100}+\}|\})?")
_PATH_END = re.compile(rb"(?<![\w./-])(?>(?:(?<=\$)\w++)?)([\w./-]{1,200}?\.(?:mdc?|txt|sh|py|[cm]?js|ts|ps1|rb))\b")
_MOST_WORDS, _MOST_CODE = 200, 256 * 1024
_SHELL_SCRIPT = re.compile(rb"#![^\n]*\b(?:ba|z|da)?sh\b")


@attrs.frozen
class Printed:
    """Text that a hook plainly prints, and where it is written."""

    load: Load
    text: str
    to_stderr: bool = False


@attrs.frozen
class HookRun:
    """A hook with what it does. `scripts` are the real files that it starts.

    Unless it `is_plain`, it may print more, such as the other real files that it `names`. Unless it `is_certain`, it
    may print less.
    """

    hook: Hook
    does: Effects
    printed: list[Printed]
    scripts: list[str]
    names: list[str]
    is_plain: bool
    is_certain: bool
    exit_code: int

    @property
    def subject(self) -> Subject:
        return {**self.hook.load.subject, "exit-code": self.exit_code, "output": "".join(e.text for e in self.printed)}


def run_of(context: HarnessContext, rule: Hooks, hook: Hook) -> HookRun:
    """Follows a command into the shell scripts that it starts, but no further."""
    snapshot, does = context.snapshot, effects(_GIT_ROOT.sub("${GIT_ROOT}", hook.command))
    started = {_path(context, rule, hook, written): is_direct for written, is_direct in does.runs.items()}
    if does.is_certain and not hook.load.cause:
        checks = ((path, is_direct and rule.needs_execute_bit) for path, is_direct in started.items())
        for reason in filter(None, (_why_not_started(context, *each) for each in checks)):
            hook = hook._replace(load=hook.load.absent("cannot-run", reason))
        hook = _with_split_path(context, rule, hook, does) or hook
        hook = _with_relative_path(context, hook, does) or _with_unset_variable(context, rule, hook, does) or hook
    printed = [
        Printed(hook.load, "".join(texts), texts is does.errors) for texts in (does.prints, does.errors) if texts
    ]
    printed += _shown_files(context, rule, hook, does, hook.load.file)
    scripts, is_certain, exit_code = [], does.is_certain, does.exit_code
    is_plain = does.is_plain and _is_all_placed(context, rule, hook, does)
    if missing := _missing_shown_file(context, rule, hook, does):
        exit_code = 1
        hook = hook if printed or hook.load.cause else hook._replace(load=hook.load.absent("cannot-run", missing))
    words = does.words[:_MOST_WORDS]
    for path in started:
        file = snapshot.file_at(path) if path else None
        if path and file:
            scripts.append(file)
            context.allow_quoting(path, hook.load.file)
        if not (path and file and (path.endswith(".sh") or _SHELL_SCRIPT.match(snapshot.content(file)))):
            is_plain = False
            continue
        inner = effects(snapshot.content(file).decode("utf-8", "replace"))
        is_plain &= inner.is_plain and not inner.runs
        is_certain &= inner.is_certain
        exit_code = exit_code or (inner.exit_code if does.is_certain else 0)
        words += inner.words[:_MOST_WORDS]
        printed += _script_text(context, hook, file, inner)
        printed += _shown_files(context, rule, hook, inner, file)
        is_plain &= _is_all_placed(context, rule, hook, inner)
    named = () if is_plain else (_path(context, rule, hook, word) for word in set(words) if "." in word)
    guessed = [] if is_plain else list(filter(snapshot.file_at, _perhaps_named(context, rule, hook, does, scripts)))
    for path in guessed:
        context.allow_quoting(path, hook.load.file)
    names = sorted(set(filter(None, map(snapshot.file_at, filter(None, (*named, *guessed))))) - set(scripts))
    return HookRun(hook, does, printed, scripts, names, is_plain, is_certain, exit_code)


def _is_all_placed(context: HarnessContext, rule: Hooks, hook: Hook, does: Effects) -> bool:
    return all(_path(context, rule, hook, written) for written in does.shows)


def _perhaps_named(
    context: HarnessContext, rule: Hooks, hook: Hook, does: Effects, scripts: list[str]
) -> Iterator[str]:
    """A program puts its paths together, so the end of each is tried from the folders that it may start from."""
    snapshot = context.snapshot
    code = b"\n".join([hook.command.encode(errors="replace"), *map(snapshot.content, scripts)])[:_MOST_CODE]
    folders = [context.start, snapshot.root, *([hook.plugin.folder] if hook.plugin else [])]
    folders += (folder for script in scripts for folder in paths.ancestors(paths.parent(script))[-2:])
    folders += filter(None, (_path(context, rule, hook, to) for word, to in pairwise(does.words) if word == "cd"))
    for end in list(dict.fromkeys(found[1] for found in _PATH_END.finditer(code)))[:_MOST_WORDS]:
        yield from (paths.join(folder, end.decode().lstrip("/")) for folder in dict.fromkeys(folders))


def _with_unset_variable(context: HarnessContext, rule: Hooks, hook: Hook, does: Effects) -> Hook | None:
    """A hook whose script's path begins with a plugin's folder, where nothing is known to set that variable."""
    starts = (found[1] for written in does.runs if (found := _VARIABLE.match(written)) and ":-" not in found[0])
    for variable in () if hook.load.cause else starts:
        if variable in rule.folder_variables or context.conditions.is_set(f"env:{variable}"):
            continue
        if variable in _root_variables(context.release):
            if hook.plugin is None:
                reason, remedy = f"`${variable}` is set only for a plugin's hooks", "Write the script's own path."
                return hook._replace(load=hook.load.absent("cannot-run", reason, remedy))
        elif any(variable in _root_variables(context.catalogue.release(e)) for e in context.catalogue.harness_ids):
            reason = f"`${variable}` is another harness's variable, which this one is not known to set"
            return hook._replace(load=hook.load.unknown("gap", reason))
    return None


def _root_variables(release: Release) -> set[str]:
    return {variable for record in release.all(Plugins) for variable in record.behaviour.root_variables}


def _with_relative_path(context: HarnessContext, hook: Hook, does: Effects) -> Hook | None:
    """A plugin's hook that cannot start because it names its own script as if it ran in the plugin's folder."""
    plugin = hook.plugin
    for written in does.runs if plugin and hook.load.cause == "cannot-run" else ():
        if plugin and "$" not in written and context.snapshot.file_at(path := paths.join(plugin.folder, written)):
            variables = plugin.record.behaviour.root_variables
            remedy = f"Begin the path with `${{{variables[0]}}}/`." if variables else ""
            load = hook.load.absent("cannot-run", f"{written} is looked for in the project, not in the plugin", remedy)
            context.explained[path] = load.changed(file=path, ranges=context.whole(path).ranges)
            return hook._replace(load=load)
    return None


def _variables(context: HarnessContext, rule: Hooks, hook: Hook) -> dict[str, str]:
    folder = hook.meant_for or (context.start if rule.runs_in == "start" else context.snapshot.root)
    values = dict.fromkeys((*rule.folder_variables, "PWD"), folder) | {"HOME": "~", "GIT_ROOT": context.snapshot.root}
    if hook.plugin:
        values |= dict.fromkeys(hook.plugin.record.behaviour.root_variables, hook.plugin.folder)
    return values


def _with_split_path(context: HarnessContext, rule: Hooks, hook: Hook, does: Effects) -> Hook | None:
    """A hook whose script is in a folder with a space in its path, and that does not quote it."""
    bare = without_quoted(hook.command)
    for name, folder in _variables(context, rule, hook).items():
        is_expanded = any(found[1] == name for found in _VARIABLE.finditer(bare)) and name in "".join(does.runs)
        if " " in folder and does.runs and (is_expanded or f"{folder}/" in bare):
            reason = "its script's path has a space and is not in quotes, so the shell splits it"
            return hook._replace(load=hook.load.absent("cannot-run", reason, "Put the path in double quotes."))
    return None


def _path(context: HarnessContext, rule: Hooks, hook: Hook, written: str) -> str | None:
    """The absolute path that a word of the command means, if that can be told."""
    values = _variables(context, rule, hook)
    folder = paths.join(values["PWD"], string(lookup(dict(hook.load.subject), "hook.cwd")))
    spelt = _VARIABLE.sub(lambda found: values.get(found[1], found[0]), written)
    path = context.with_tilde(spelt)
    return paths.join(folder, path) if path and not re.search(r"[$`%*?{\[\\]", path) else None


def _missing_shown_file(context: HarnessContext, rule: Hooks, hook: Hook, does: Effects) -> str | None:
    """Why a hook that is one plain `cat` fails, if it does."""
    if not ONE_CAT.fullmatch(hook.command):
        return None
    shown = (_path(context, rule, hook, written) for written in does.shows)
    missing = (path for path in shown if path and context.is_missing(path))
    return next((f"it shows {context.snapshot.display(path)}, which does not exist" for path in missing), None)


def _why_not_started(context: HarnessContext, path: str | None, is_direct: bool) -> str | None:
    snapshot = context.snapshot
    if path and context.is_missing(path):
        return f"its script {snapshot.display(path)} does not exist"
    file = snapshot.file_at(path) if path and is_direct else None
    if file and not snapshot.source.is_executable(file):
        return f"its script {snapshot.display(file)} is not executable: run `chmod +x` on it"
    if file and os.name != "nt" and _CRLF_SHEBANG.match(snapshot.content(file)):
        return f"its script {snapshot.display(file)} has Windows line ends, which spoil its first line"
    return None


def _script_text(context: HarnessContext, hook: Hook, file: str, does: Effects) -> Iterator[Printed]:
    data = context.snapshot.content(file)
    for texts in filter(None, (does.prints, does.errors)):
        ranges = merged(filter(None, (locate(data, text) for text in texts)))
        yield Printed(hook.load.changed(file=file, ranges=tuple(ranges)), "".join(texts), texts is does.errors)


def _shown_files(context: HarnessContext, rule: Hooks, hook: Hook, does: Effects, named_in: str) -> Iterator[Printed]:
    for written in (*does.shows, *does.shows_as_errors):
        if (path := _path(context, rule, hook, written)) and context.snapshot.file_at(path):
            context.allow_quoting(path, named_in)
            whole = context.whole(path)
            text = context.snapshot.content(whole.file).decode("utf-8", "replace")
            yield Printed(hook.load.changed(file=whole.file, ranges=whole.ranges), text, written not in does.shows)
