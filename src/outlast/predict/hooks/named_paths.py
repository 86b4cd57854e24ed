"""Where the paths in a hook's command and scripts lead."""

import re
from collections.abc import Iterator
from itertools import pairwise

from outlast.base.values import lookup, string
from outlast.catalogue.kinds.hooks import Hooks
from outlast.formats.shell import Effects
from outlast.predict.context.harness import HarnessContext
from outlast.predict.hooks.definitions import Hook
from outlast.project import paths

VARIABLE = re.compile(r"\$\{?(\w++)(?::-[^{}]{0,100}+\}|\})?")

_PATH_END = re.compile(rb"(?<![\w./-])(?>(?:(?<=\$)\w++)?)([\w./-]{1,200}?\.(?:mdc?|txt|sh|py|[cm]?js|ts|ps1|rb))\b")
_WILDCARD_NAME = re.compile(r"(?!.*\*\*)[\w .-]*+[*?][\w .*?-]*+")
_MOST_PATHS, _MOST_CODE = 200, 256 * 1024


class NamedPaths:
    """For one hook. `variables` has those whose folders are known."""

    def __init__(self, context: HarnessContext, rule: Hooks, hook: Hook) -> None:
        self._context, self._hook, root = context, hook, context.snapshot.root
        folder = hook.meant_for or (context.start if rule.runs_in == "start" else root)
        self._folder = paths.join(folder, string(lookup(dict(hook.load.subject), "hook.cwd")))
        self.variables = dict.fromkeys(rule.folder_variables, folder) | {"HOME": "~", "GIT_ROOT": root}
        if hook.plugin:
            self.variables |= dict.fromkeys(hook.plugin.record.behaviour.root_variables, hook.plugin.folder)

    def of(self, written: str) -> str | None:
        """The absolute path that a word means, if that can be told."""
        path = self._context.with_tilde(VARIABLE.sub(lambda found: self.variables.get(found[1], found[0]), written))
        return paths.join(self._folder, path) if path and not re.search(r"[$`%*?{\[\\]", path) else None

    def expanded(self, written: str) -> list[str]:
        """The paths that a word means, with wildcards in its last part. Empty if they cannot be told."""
        before, slash, name = written.rpartition("/")
        if not _WILDCARD_NAME.fullmatch(name):
            return list(filter(None, [self.of(written)]))
        context, folder = self._context, self.of(before + slash or ".")
        if folder is None or not self._may_list(folder):
            return []
        found = context.find(folder, name, hidden_names=False)
        return found if len(found) <= _MOST_PATHS else []

    def _may_list(self, folder: str) -> bool:
        """Neither a repository's hooks nor its links may have the names in a folder outside it listed."""
        snapshot = self._context.snapshot
        if paths.is_inside(folder, snapshot.root):
            return paths.is_inside(snapshot.resolve(folder) or folder, snapshot.root)
        return self._hook.load.file in self._context.users_files

    def guessed(self, does: Effects, scripts: list[str]) -> Iterator[str]:
        """A program puts its paths together, so the end of each is tried from the folders that it may start from."""
        hook, snapshot = self._hook, self._context.snapshot
        code = b"\n".join([hook.command.encode(errors="replace"), *map(snapshot.content, scripts)])[:_MOST_CODE]
        folders = [self._folder, snapshot.root, *([hook.plugin.folder] if hook.plugin else [])]
        folders += (folder for script in scripts for folder in paths.ancestors(paths.parent(script))[-2:])
        folders += [path for word, to in pairwise(does.words) if word == "cd" if (path := self.of(to))][:1]
        for end in list(dict.fromkeys(found[1] for found in _PATH_END.finditer(code)))[:_MOST_PATHS]:
            tried = (paths.join(folder, end.decode().lstrip("/")) for folder in dict.fromkeys(folders))
            yield from filter(snapshot.file_at, tried)
