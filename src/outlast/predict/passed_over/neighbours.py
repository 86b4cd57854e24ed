"""Files that belong with something that loads, and so are expected to: a skill's pages, links, and scripts."""

import re
from collections.abc import Sequence
from itertools import islice

from outlast.catalogue.kinds.compaction import Fate
from outlast.catalogue.kinds.hooks import Hooks
from outlast.formats.globs import rooted_glob
from outlast.predict.context.harness import HarnessContext
from outlast.predict.hooks.definitions import SCRIPT_ENDINGS
from outlast.predict.loads import Load
from outlast.predict.passed_over.obstacle import Obstacle
from outlast.project import paths

_PATH = re.compile(r"@?[\w./~\\*${}-]{1,300}+")
_HOME = re.compile(r"^\$\{?HOME\}?")
_MOST_MENTIONS = 100
_PUT_IN_A_FILE = "Put its text in a file that loads."


def in_a_skill(context: HarnessContext, loads: Sequence[Load], via: str) -> Obstacle | None:
    for load in loads:
        folder = paths.parent(load.via)
        is_its_own = load.part == "body" and paths.stem_of(load.via).isupper() and folder != context.snapshot.root
        if is_its_own and any(via.startswith(f"{each}/") for each in (folder, paths.parent(load.file))):
            name = paths.name_of(load.via)
            reason = (
                f"of the skill in {context.snapshot.display(folder)}, only {name} loads: the agent may read the rest"
            )
            return Obstacle("not-searched", reason, load.records[:1], f"Put what must hold in {name}.")
    return None


def only_mentioned(context: HarnessContext, loads: Sequence[Load], via: str) -> Obstacle | None:
    display, name = context.snapshot.display, paths.name_of(via)
    for problem in sorted(context.problems):
        is_about_it = problem.code == "broken-import" and paths.name_of(problem.target.rstrip(".,;:)")) == name
        if is_about_it and context.may_quote(problem.file):
            reason = f"at {display(problem.file)}:{problem.line}, {problem.message}"
            return Obstacle("import-not-followed", reason, problem.records, "Correct that path.")
    sent = (load for load in loads if any(load.present) or load.cause == "subagent-only")
    parts = {load.file: load.part for load in sent if load.part in ("text", "body") and context.may_quote(load.file)}
    obstacles = (_mention(context, file, via, is_body=part == "body") for file, part in parts.items())
    return next(filter(None, obstacles), None)


def _mention(context: HarnessContext, file: str, via: str, *, is_body: bool) -> Obstacle | None:
    text, shown = context.snapshot.content(file).decode("utf-8", "replace"), context.snapshot.display(file)
    name = paths.name_of(via)
    words = (found for found in _PATH.finditer(text) if found[0][0] == "@" or name in found[0])
    for found in islice(words, _MOST_MENTIONS):
        written = found[0].removeprefix("@").rstrip(".")
        path = context.with_tilde(_HOME.sub("~", written.replace("\\", "/"))) or written
        targets = [paths.join(folder, path) for folder in (paths.parent(file), context.snapshot.root)]
        place = f"{shown}:{len(text[: found.end()].splitlines())}"
        if via in targets and text.strip() == written:
            reason = f"{shown} holds only its path: it is a symlink that was checked out or copied as text"
            return Obstacle("not-searched", reason, remedy="Make the link anew, with git's `core.symlinks` on.")
        if via in targets and found[0][0] != "@":
            return Obstacle("not-searched", f"{place} names it, but a link or a mention loads nothing")
        if via in targets:
            return Obstacle("not-searched", f"the `@` at {place} is no import: {_why_no_import(written, is_body)}")
        globs = (rooted_glob(each if "*" in each else f"{each}/*") for each in targets if written.strip("./"))
        if found[0][0] == "@" and any(glob.matches(via.split("/")) for glob in globs):
            return Obstacle(
                "not-searched", f"the `@` at {place} names a folder or a glob, and an import takes one file"
            )
    return None


def _why_no_import(written: str, is_body: bool) -> str:
    if is_body:
        return "in a skill or an agent, it is sent as it stands"
    if "\\" in written or "$" in written:
        return "its path may have no backslash or variable"
    return "one in code, in a comment or joined to other text is sent as it stands"


def script_without_hook(context: HarnessContext, via: str) -> Obstacle | None:
    if not via.endswith(SCRIPT_ENDINGS) and ("/hooks/" not in via.lower() or "." in paths.name_of(via)):
        return None
    harness, name = context.release.harness.name, paths.name_of(via).encode(errors="replace")
    record = context.conditions.first(Hooks)
    if record is None:
        fates = (each.behaviour for each in context.conditions.all(Fate))
        if any((fate.subject, fate.outcome) == ("hook-output", "no-such-feature") for fate in fates):
            return Obstacle("not-searched", f"{harness} has no hooks that run scripts", remedy=_PUT_IN_A_FILE)
        return Obstacle("gap", f"no record says whether {harness} runs hook scripts")
    for file in context.hook_files:
        if name in context.snapshot.content(file):
            reason = f"{context.snapshot.display(file)} names it, but by a path that may not lead here"
            return Obstacle("gap", reason, (record.id,))
    if layers := [each for each in record.behaviour.scripts if each.folder != "home"]:
        reason = (
            f"a hook must be named after its event, and be in {' or '.join(paths.parent(each.path) for each in layers)}"
        )
        return Obstacle("not-searched", reason, (record.id,), "Move it there.")
    reason = f"no hook that {harness} reads starts it: a script does not run just for being in a folder"
    return Obstacle("not-searched", reason, (record.id,), "Name it in a hook's command.")
