"""Why a hook's script cannot start."""

import re

from outlast.catalogue.kinds.hooks import Hooks
from outlast.catalogue.kinds.plugins import Plugins
from outlast.catalogue.model import Release
from outlast.formats.shell import Effects, without_quoted
from outlast.predict.context.harness import HarnessContext
from outlast.predict.hooks.definitions import Hook
from outlast.predict.hooks.named_paths import VARIABLE, NamedPaths
from outlast.predict.loads import Load
from outlast.project import paths

_CRLF_SHEBANG = re.compile(rb"#![^\r\n]*+\r\n")
_NOT_FOUND = 127
_WITHOUT_SCRIPT = {"python": 2, "python3": 2, "perl": 2, "sh": _NOT_FOUND, "bash": _NOT_FOUND, "zsh": _NOT_FOUND}


def not_started(context: HarnessContext, rule: Hooks, hook: Hook, does: Effects, named: NamedPaths) -> Load | None:
    """The hook's load with the cause, if one of the scripts that it is sure to start will not."""
    if _is_split(hook, does, named):
        reason = "its script's path has a space and is not in quotes, so the shell splits it"
        return hook.load.absent("cannot-run", reason, "Put the path in double quotes.")
    for written, is_direct in does.runs.items():
        if fault := _fault(context, named.of(written), is_direct and rule.needs_execute_bit):
            return _meant_for_plugin(context, hook, written) or hook.load.absent("cannot-run", fault)
        if unset := _with_unset_variable(context, hook, written, named):
            return unset
    return None


def code_when_not_started(does: Effects) -> int:
    """What one command exits with when its script cannot start. Some harnesses take 2 for a refusal."""
    return _NOT_FOUND if any(does.runs.values()) else _WITHOUT_SCRIPT.get(does.words[0], 1)


def _is_split(hook: Hook, does: Effects, named: NamedPaths) -> bool:
    bare = without_quoted(hook.command)
    unquoted = {found[1] for found in VARIABLE.finditer(bare)}
    starts = {found[1] for written in does.runs if (found := VARIABLE.match(written))}
    return any(
        name in starts & unquoted or (f"{folder}/" in bare and folder.partition(" ")[0] in does.runs)
        for name, folder in named.variables.items()
        if " " in folder
    )


def _fault(context: HarnessContext, path: str | None, is_direct: bool) -> str | None:
    snapshot = context.snapshot
    if path and context.is_missing(path):
        return f"its script {snapshot.display(path)} does not exist"
    file = snapshot.file_at(path) if path and is_direct else None
    if file and not snapshot.source.is_executable(file):
        return f"its script {snapshot.display(file)} is not executable: run `chmod +x` on it"
    if file and not paths.is_on_windows(file) and _CRLF_SHEBANG.match(snapshot.content(file)):
        return f"its script {snapshot.display(file)} has Windows line ends, which spoil its first line"
    return None


def _meant_for_plugin(context: HarnessContext, hook: Hook, written: str) -> Load | None:
    """For a plugin's hook that names its own script as if it ran in the plugin's folder."""
    plugin = hook.plugin
    if not plugin or "$" in written or not context.snapshot.file_at(path := paths.join(plugin.folder, written)):
        return None
    variables = plugin.record.behaviour.root_variables
    remedy = f"Begin the path with `${{{variables[0]}}}/`." if variables else ""
    load = hook.load.absent("cannot-run", f"{written} is looked for in the project, not in the plugin", remedy)
    context.explained[path] = load.changed(file=path, ranges=context.whole(path).ranges)
    return load


def _with_unset_variable(context: HarnessContext, hook: Hook, written: str, named: NamedPaths) -> Load | None:
    """For a path that begins with a plugin's folder, where nothing is known to set that variable."""
    found = VARIABLE.match(written)
    if not found or ":-" in found[0] or found[1] in named.variables or context.conditions.is_set(f"env:{found[1]}"):
        return None
    if found[1] in _root_variables(context.release) and hook.plugin is None:
        reason = f"`${found[1]}` is set only for a plugin's hooks"
        return hook.load.absent("cannot-run", reason, "Write the script's own path.")
    if any(found[1] in _root_variables(context.catalogue.release(each)) for each in context.catalogue.harness_ids):
        return hook.load.unknown("gap", f"`${found[1]}` is a variable that this harness is not known to set here")
    return None


def _root_variables(release: Release) -> set[str]:
    return {variable for record in release.all(Plugins) for variable in record.behaviour.root_variables}
