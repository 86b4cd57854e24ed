"""One harness's route, for the user or for one project."""

import os

import attrs

from outlast.base.errors import OutlastError
from outlast.base.locations import (
    expand_home,
    project_root,
)
from outlast.catalogue.kinds.content import Skills
from outlast.catalogue.kinds.hooks import Hooks
from outlast.catalogue.kinds.restore import HookEvent, Route
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.records import Grade
from outlast.catalogue.structure import unstructure
from outlast.hooks.install import commands
from outlast.hooks.run.call import hook_of

DEFAULT_HARNESS = "claude-code"


class NoRoute(OutlastError):
    """A harness for which the catalogue describes no hooks, or none for a project."""


@attrs.frozen
class InstallLocation:
    """Where one harness's hooks are installed: in the project at `root`, or with None in the user's settings."""

    harness: str
    name: str
    route: Route
    evidence: Grade
    root: str | None
    home_variables: list[dict[str, str]]
    has_skills: bool
    has_hook_rules: bool
    """Whether the catalogue says which hooks the harness runs."""

    @property
    def scope(self) -> str:
        return "user" if self.root is None else "project"

    @property
    def path(self) -> str:
        if self.root is None:
            return self.in_home(self.route.user)
        return os.path.normpath(os.path.join(self.root, self.route.project))

    @property
    def is_in_use(self) -> bool:
        if self.root is None:
            return os.path.exists(self.in_home(f"{self.route.user_sign}/."))
        return os.path.exists(os.path.join(self.root, self.route.project_sign))

    @property
    def shell(self) -> str:
        return commands.shell_for(self.route.windows_shell)

    @property
    def skills_folder(self) -> str | None:
        if not self.has_skills:
            return None
        if self.root is None:
            return self.in_home(f"{self.route.user_sign}/skills")
        return os.path.join(self.root, self.route.project_sign.partition("/")[0], "skills")

    def why_unavailable(self, hook: str) -> str | None:
        """Why a hook cannot be installed here, if it cannot."""
        if not self.events(hook):
            return f"{self.name} has no event for the {hook} hook."
        if hook == "restore" and self.route.no_restore:
            return f"outlast cannot restore anything in {self.name}. {self.route.no_restore}"
        if self.shell == "cmd":
            return f"The hook for {self.name} needs a POSIX shell, which it does not use on Windows. It works in WSL."
        return None

    def in_home(self, path: str) -> str:
        return expand_home(path, self.home_variables)

    def events(self, hook: str) -> list[HookEvent]:
        return [event for event in self.route.events if hook_of(event.action) == hook]

    def arguments(self, event: HookEvent) -> list[str]:
        return commands.arguments(event.action, self.harness, project=self.root is not None)

    def command(self, event: HookEvent, suffix: str = "") -> str:
        return commands.shell_command(self.arguments(event), self.shell, suffix)


def install_locations(harnesses: list[str] | None, *, project: bool, start: str = ".") -> list[InstallLocation]:
    """For the named harnesses, or for all that have a route."""
    catalogue = load_catalogue()
    root = project_root(start) if project else None
    found = {}
    for release in map(catalogue.release, harnesses or catalogue.harness_ids):
        route = release.first(Route)
        if route is None and harnesses:
            raise NoRoute(
                f"outlast has no hooks for {release.harness.name}, so it cannot restore anything there. "
                "Put lasting rules in an instruction file."
            )
        if route and project and not route.behaviour.project:
            if harnesses:
                raise NoRoute(f"{release.harness.name} reads no hooks from a project. Leave out --project.")
        elif route:
            variables = [unstructure(variable) for variable in release.harness.home_variables]
            found[release.id] = InstallLocation(
                release.id,
                release.harness.name,
                route.behaviour,
                route.era.grade(),
                root,
                variables,
                bool(release.all(Skills)),
                bool(release.all(Hooks)),
            )
    return list(found.values())
