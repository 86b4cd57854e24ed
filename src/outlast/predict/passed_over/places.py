"""Files that are of a kind that the harness loads, and lie where it does not look."""

import posixpath
from collections.abc import Iterable
from functools import cached_property

from outlast.catalogue.kinds.conditions import Gap
from outlast.catalogue.kinds.discovery import Discovery, Exclusion
from outlast.catalogue.kinds.settings import Place
from outlast.formats.globs import fixed_folder, has_wildcard, rooted_glob
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.site import PLACE_NAMES, place_name
from outlast.predict.discovery.known_files import matching_anywhere
from outlast.predict.discovery.near_misses import NearMiss, near_misses, near_misses_in
from outlast.predict.discovery.search import Sought, sought
from outlast.predict.passed_over.obstacle import Obstacle
from outlast.predict.passed_over.remedies import if_taken, move
from outlast.project import paths

_MOST_PATTERNS = 3
_TOGETHER = {
    frozenset((PLACE_NAMES["ancestors"], PLACE_NAMES["below"])): "in, above or below the start folder",
    frozenset((PLACE_NAMES["chain"], PLACE_NAMES["off-chain"])): "inside the project",
}
_MOVE_IT = "If this harness needs it, put a copy there, in the form that it expects."
_LINK_IT = "Copy or link it into the project."
_FOR_LETTER_CASE = (
    "Rename the file. As it is, it loads only from a disk that ignores letter case, as on macOS and Windows."
)


def found_from(via: str, pattern: str) -> str | None:
    """The folder from which a search for `pattern` would find `via`, if there is one."""
    fixed = fixed_folder(pattern)
    if fixed == pattern:
        return via[: -len(pattern) - 1] if via.endswith(f"/{pattern}") else None
    folder, found, rest = via.rpartition(f"/{fixed}/")
    return folder if found and rooted_glob(pattern).matches(f"{fixed}/{rest}".split("/")) else None


def moving(context: HarnessContext, miss: NearMiss) -> Obstacle:
    return Obstacle("misnamed", miss.reason, (miss.record,), move(context.snapshot, miss.moved, miss.right))


class Places:
    """Where one harness looks, by which each file that it did not find is told where it would have to be."""

    def __init__(self, context: HarnessContext) -> None:
        self._context, self._display, searches = context, context.snapshot.display, sought(context)
        self.in_project = [each for each in searches if place_name(each.place) == "project"]
        self._in_home = [each for each in searches if each.place == "home"]
        self._by_kind: dict[str, dict[str, None]] = {}
        for each in (*self.in_project, *self._in_home):
            for kind in _kinds(each.pattern):
                self._by_kind.setdefault(kind, {})[self._spelt(each)] = None

    def _home_path(self, pattern: str) -> str | None:
        located = self._context.in_home(pattern)
        return located and paths.join(*located)

    def _spelt(self, search: Sought) -> str:
        if search.place != "home":
            return search.pattern
        return self._display(path) if (path := self._home_path(search.pattern)) else f"~/{search.pattern}"

    @cached_property
    def nearly_in_home(self) -> dict[str, NearMiss]:
        misses: dict[str, NearMiss] = {}
        for each in self._in_home:
            if located := self._context.in_home(each.pattern):
                misses |= near_misses_in(self._context.snapshot, *located, each.record)
        return misses

    def indexed(self) -> dict[str, Obstacle]:
        """For all of the project's files at once, from the index of its names."""
        context, snapshot, obstacles = self._context, self._context.snapshot, dict[str, Obstacle]()
        for record in context.release.all(Exclusion):
            rule = record.behaviour
            obstacle = Obstacle("misnamed" if rule.suffix else "not-searched", rule.reason, (record.id,))
            for via in (via for pattern in rule.patterns for via in matching_anywhere(snapshot, pattern)):
                instead = rule.suffix and if_taken(snapshot, via, posixpath.splitext(via)[0] + rule.suffix)
                obstacles[via] = obstacle._replace(remedy=instead or "")
        matched: dict[str, list[Sought]] = {}
        for each in reversed(self.in_project):
            discovery = context.release.get(Discovery, each.record)
            is_exact = "/" not in each.pattern and not (discovery and discovery.behaviour.ignore_case)
            for via in matching_anywhere(snapshot, each.pattern):
                if not is_exact or paths.name_of(via) == each.pattern:
                    matched.setdefault(via, []).insert(0, each)
                # In a tool's folder, it is a command or a rule that happens to have this name.
                elif "/." not in paths.parent(via).removeprefix(snapshot.root):
                    reason = f"the name must be spelt {each.pattern}"
                    remedy = if_taken(snapshot, via, paths.child(paths.parent(via), each.pattern)) or _FOR_LETTER_CASE
                    obstacles[via] = Obstacle("misnamed", reason, (each.record,), remedy)
        obstacles |= {via: _out_of_reach(searches) for via, searches in matched.items()}
        for via, miss in (near_misses(context.release, snapshot) | self.nearly_in_home).items():
            if via not in obstacles or obstacles[via].cause != "misnamed":
                obstacles[via] = moving(context, miss)
        return obstacles

    def outside_project(self, via: str) -> Obstacle | None:
        context, home = self._context, self._context.snapshot.home
        for each in self._in_home:
            right = self._home_path(each.pattern)
            if home and right and found_from(via, each.pattern) == home and right != paths.join(home, each.pattern):
                return self._moved(via, each, right)
        searches = [each for each in self.in_project if found_from(via, each.pattern) is not None]
        if not searches:
            return None
        obstacle, folders = _out_of_reach(searches), {found_from(via, each.pattern) or "/" for each in searches}
        if home and (home in folders or paths.relative(via, home).startswith(".")) and paths.is_inside(via, home):
            own, remedy = self._users_own(via)
            return obstacle._replace(reason=f"{obstacle.reason}. In the home, it looks for {own}", remedy=remedy)
        ends_at_root = any(each.place in ("root", "chain", "chain-or-ancestors") for each in searches)
        if ends_at_root and any(paths.is_inside(context.top, folder) for folder in folders):
            remedy = if_taken(context.snapshot, via, paths.join(context.top, searches[0].pattern)) or _LINK_IT
            return obstacle._replace(reason=f"{obstacle.reason}, and {self._the_root()}", remedy=remedy)
        return obstacle

    def only_in_main_checkout(self, via: str, obstacle: Obstacle) -> Obstacle | None:
        """A worktree has only what is committed on its branch."""
        main, snapshot = self._context.main, self._context.snapshot
        if not main or obstacle.cause != "out-of-reach" or not paths.is_inside(via, main):
            return None
        here = paths.join(snapshot.root, paths.relative(via, main))
        if paths.is_inside(via, snapshot.root) or snapshot.resolve(here):
            return None
        reason = "it is in the main checkout, and this git worktree does not have it"
        return obstacle._replace(reason=reason, remedy="Link it into the worktree, or commit it if the team shares it.")

    def _moved(self, via: str, search: Sought, right: str) -> Obstacle:
        context = self._context
        variables = (each for each in context.release.harness.home_variables if context.snapshot.environ.get(each.name))
        name = next(each.name for each in variables if f"~/{search.pattern}".startswith(f"{each.replaces}/"))
        reason = f"`{name}` is set, so it looks for {self._display(right)} instead"
        remedy = if_taken(context.snapshot, via, right) or f"Link it there, or unset `{name}`."
        return Obstacle("out-of-reach", reason, (search.record,), remedy)

    def _users_own(self, via: str) -> tuple[str, str]:
        """What the harness looks for in the home, and a remedy: the same kind of file, else the user's instructions."""
        alike = [each for each in self._in_home if not _kinds(each.pattern).isdisjoint(_kinds(via))]
        plain = sorted(self._in_home, key=lambda each: (each.pattern.count("/"), has_wildcard(each.pattern)))
        fates = {each.id: each.behaviour.fate for each in self._context.release.all(Discovery)}
        texts = [each for each in plain if not self._is_for_skills(each)]
        texts = [each for each in texts if fates[each.record] == fates[texts[0].record]]
        own = _either(map(self._spelt, alike or texts), 2)
        if not own:
            return "no such file", _LINK_IT
        if has_wildcard((alike or texts)[0].pattern):
            return own, "Link or copy it there."
        files = [
            path for each in alike or texts if not has_wildcard(each.pattern) if (path := self._home_path(each.pattern))
        ]
        # Of names that hide one another, the longer is the override, which would hide what the user writes later.
        usual = min(files, key=lambda path: len(paths.name_of(path)), default=via)
        return own, f"Add its text to {self._display(next(filter(self._context.snapshot.file_at, files), usual))}."

    def _is_for_skills(self, search: Sought) -> bool:
        record = self._context.release.get(Discovery, search.record)
        return record is not None and record.behaviour.skills is not None

    def _the_root(self) -> str:
        context, snapshot = self._context, self._context.snapshot
        if context.top != (snapshot.root if snapshot.has_git else context.start):
            return f"the settings make {paths.name_of(context.top)}/ the root"
        if context.main:
            return f"the root is the worktree {paths.name_of(context.top)}/, not its main checkout"
        if snapshot.has_git:
            return f"the search ends at {paths.name_of(context.top)}/, which has a .git of its own"
        return "with no git repository, the start folder is the root"

    def in_wrong_form(self, via: str) -> Obstacle | None:
        """For a file in a folder that is searched, but not for such a name or at that depth."""
        for searches in (self.in_project, self._in_home):
            by_folder: dict[str, list[Sought]] = {}
            for each in searches:
                if (folder := fixed_folder(each.pattern)) not in ("", each.pattern):
                    by_folder.setdefault(folder, []).append(each)
            for folder, within in by_folder.items():
                held_in = f"/{folder}/" if searches is self.in_project else f"{self._home_path(folder)}/"
                if held_in in via and all(found_from(via, each.pattern) is None for each in within):
                    wanted = _either(each.pattern[len(folder) + 1 :] for each in within)
                    reason = f"in {folder}, it looks only for {wanted}"
                    return Obstacle("not-searched", reason, (within[0].record,), "Rename or move the file to match.")
        return None

    def not_instructions(self, via: str) -> Obstacle | None:
        """For a file in a folder that the harness is known to use for something else."""
        for record in self._context.conditions.all(Gap):
            for place in record.behaviour.places if record.behaviour.irrelevant else ():
                folder = place.removesuffix("**")
                held_in = f"{self._home_path(folder[2:])}/" if folder.startswith("~/") else f"/{folder}"
                if folder != place and held_in in via:
                    reason = f"the files in {folder} do not load by themselves: {record.behaviour.reason}"
                    return Obstacle(
                        "not-searched", reason, (record.id,), "Put what must always hold in a file that loads."
                    )
        return None

    def in_other_folder(self, via: str) -> Obstacle | None:
        """For a file whose name, ending or folder is one that the harness looks for elsewhere."""
        kinds = sorted(_kinds(via.removeprefix(self._context.snapshot.root)), key=lambda kind: kind.endswith("/"))
        patterns = next(filter(None, map(self._by_kind.get, kinds)), None)
        if patterns is None:
            return None
        own = [each for each in patterns if each.startswith(("~", "../"))]
        shown = [*[each for each in patterns if each not in own][:_MOST_PATTERNS], *own[:1]]
        reason = (
            f"it is not where {self._context.release.harness.name} looks for such files: {_either(shown, len(shown))}"
        )
        is_invoked = any(each.pattern in shown and self._is_for_skills(each) for each in self.in_project)
        remedy = _MOVE_IT if is_invoked or paths.name_of(via).count(".") > 1 else ""
        if is_invoked and paths.stem_of(via).isupper():
            is_users = own and not paths.is_inside(via, self._context.snapshot.root)
            remedy = f"Link its folder into {fixed_folder(own[0] if is_users else shown[0])}."
        return Obstacle("not-searched", reason, remedy=remedy)

    def _is_in_own_folder(self, via: str) -> bool:
        harness, root = self._context.release.harness, self._context.snapshot.root
        if paths.is_inside(via, root):
            return any(f"/{sign}/" in via.removeprefix(root) for sign in harness.configured_by)
        owns = filter(None, (self._home_path(each[2:]) for each in harness.own_folders))
        return any(paths.is_inside(via, folder) for folder in owns)

    def in_untraced_folder(self, via: str) -> Obstacle | None:
        """Only for a harness that was traced do the records say what else its folders hold."""
        if not self._is_in_own_folder(via) or any(e.behaviour.irrelevant for e in self._context.release.all(Gap)):
            return None
        return Obstacle(
            "gap", f"no record says what {self._context.release.harness.name} does with this file of its own"
        )

    def in_home_by_other_name(self, via: str) -> Obstacle | None:
        snapshot = self._context.snapshot
        if not self._in_home or paths.is_inside(via, snapshot.root) or not self._is_in_own_folder(via):
            return None
        for each in self._in_home:
            if (right := self._home_path(each.pattern)) and right.lower() == via.lower():
                remedy = if_taken(snapshot, via, right) or _FOR_LETTER_CASE
                return Obstacle("misnamed", f"the name must be spelt {self._display(right)}", (each.record,), remedy)
        own, remedy = self._users_own(via)
        return Obstacle("not-searched", f"in the home, it looks for {own}, and not for this file", remedy=remedy)


def _out_of_reach(searches: list[Sought]) -> Obstacle:
    reason = f"such a file loads only {where(each.place for each in searches)}"
    return Obstacle("out-of-reach", reason, tuple(dict.fromkeys(each.record for each in searches)))


def where(places: Iterable[Place]) -> str:
    named = dict.fromkeys(PLACE_NAMES[place] for place in places)
    return _TOGETHER.get(frozenset(named)) or ", or ".join(named)


def _either(patterns: Iterable[str], most: int = _MOST_PATTERNS) -> str:
    return " or ".join(list(dict.fromkeys(patterns))[:most])


def _kinds(path: str) -> set[str]:
    """What marks the kind of a path or pattern: its name, an ending of its own, and a folder such as `rules/`."""
    *folders, name = path.split("/")
    ending = name[name.index(".") :] if "." in name[1:] else ""
    kinds = set() if has_wildcard(name) else {name}
    kinds |= {ending} if ending.count(".") > 1 or ending == ".mdc" else set()
    inner = [each for each in folders if each and not each.startswith(".") and not has_wildcard(each)]
    return kinds | {f"{each.lower().removesuffix('s')}/" for each in inner[-1:]}
