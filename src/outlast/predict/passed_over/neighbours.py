"""Files that belong with something that loads, and so are expected to: a skill's pages, links, and scripts."""

import re
from collections.abc import Sequence

from outlast.base.ranges import line_at
from outlast.catalogue.kinds.hooks import Hooks
from outlast.formats.shell import SCRIPT_ENDINGS
from outlast.predict.context.harness import HarnessContext
from outlast.predict.loads import Load
from outlast.predict.passed_over.obstacle import Obstacle
from outlast.project import paths

_LONGEST_PATH = 300
_PATH_BEFORE = re.compile(rb"@?[\w./~\\-]*+\Z")
_MOST_MENTIONS = 100
_NO_IMPORT = "one in code, in a comment, in a skill or joined to other text is sent as it stands"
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
    sent = dict.fromkeys(load.file for load in loads if load.part in ("text", "body") and any(load.present))
    for file in filter(context.may_quote, sent):
        data = context.snapshot.content(file)
        for found in list(re.finditer(re.escape(name.encode(errors="replace")), data))[:_MOST_MENTIONS]:
            before = _PATH_BEFORE.search(data[max(0, found.start() - _LONGEST_PATH) : found.start()])
            written = (before[0].decode() if before else "") + name
            path = context.with_tilde(written.removeprefix("@")) or name
            if via in (paths.join(folder, path) for folder in (paths.parent(file), context.snapshot.root)):
                place = f"{display(file)}:{line_at(data, found.start())}"
                if data.strip() == written.encode(errors="replace"):
                    reason = (
                        f"{display(file)} holds only its path: it is a symlink that was checked out or copied as text"
                    )
                    return Obstacle("not-searched", reason, remedy="Make the link anew, with git's `core.symlinks` on.")
                if written.startswith("@"):
                    return Obstacle("not-searched", f"the `@` at {place} is no import: {_NO_IMPORT}")
                return Obstacle("not-searched", f"{place} names it, but a link or a mention loads nothing")
    return None


def script_without_hook(context: HarnessContext, via: str) -> Obstacle | None:
    if not via.endswith(SCRIPT_ENDINGS) and ("/hooks/" not in via.lower() or "." in paths.name_of(via)):
        return None
    harness, name = context.release.harness.name, paths.name_of(via).encode(errors="replace")
    record = context.conditions.first(Hooks)
    if record is None:
        return Obstacle("not-searched", f"no record says that {harness} runs hook scripts", remedy=_PUT_IN_A_FILE)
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
