"""Chooses the reason for each file that no route reaches. That it is not looked for at all comes last."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from outlast.catalogue.kinds.discovery import Exclusion
from outlast.formats.globs import Glob
from outlast.predict.context.harness import HarnessContext
from outlast.predict.loads import Load
from outlast.predict.passed_over.later_releases import only_in_later_releases
from outlast.predict.passed_over.neighbours import in_a_skill, only_mentioned, script_without_hook
from outlast.predict.passed_over.obstacle import Obstacle
from outlast.predict.passed_over.places import Places
from outlast.predict.passed_over.plugins import PluginFiles
from outlast.predict.passed_over.settings import as_settings, idle_entries, named_by_other_key
from outlast.project import paths

_NO_RECORD = "no record says that it looks for this file"


class PassedOver:
    """The reasons of one harness, which has the `loads`."""

    def __init__(self, context: HarnessContext, loads: Sequence[Load]) -> None:
        self._context, self._loads = context, loads
        self._places, self._plugins = Places(context), PluginFiles(context)
        self._later = only_in_later_releases(context)

    def own_files(self) -> list[str]:
        """Files outside the project's index that were plainly meant for this harness, so that reports list them."""
        later = (load.file for load in self._later if load.part != "hook")
        return [*self._places.nearly_in_home, *self._plugins.not_taken(self._places.in_project), *later]

    def loads(self, vias: Sequence[str], asked: Collection[str]) -> list[Load]:
        """One for each of `vias`. Reasons that take long to find are sought only for those that were `asked` about."""
        context, file_at = self._context, self._context.snapshot.file_at
        hooks = [load for load in self._later if load.part == "hook" and load.file == file_at(load.via)]
        known = {load.file: load for load in self._later} | context.explained
        general = [record for record in context.release.all(Exclusion) if not record.behaviour.patterns]
        records = tuple(record.id for record in general)
        otherwise = Obstacle("not-searched", general[0].behaviour.reason if general else _NO_RECORD)
        # Of a file's several paths, one that nearly works gives the best reason.
        nearly = {file_at(via): via for via, obstacle in self._indexed.items() if obstacle.cause == "misnamed"}
        files = set(map(file_at, asked))
        quiet = [load for load in context.quiet_hooks if load.file in files]
        loads = [*hooks, *(load if context.may_quote(load.file) else load.discreet() for load in quiet)]
        told = {load.file for load in loads}
        for via in (via for via in vias if file_at(via) not in told):
            is_asked, via = via in asked, nearly.get(file_at(via), via)
            load = context.whole(via)
            if load.file in known and not self._is_excluded(via, load):
                loads.append(known[load.file])
                continue
            obstacle = next(filter(None, self._obstacles(via, is_asked)), otherwise)
            obstacle = self._places.only_in_main_checkout(via, obstacle) or obstacle
            if obstacle.cause == "gap":
                loads.append(load.citing(*obstacle.records).unknown("gap", obstacle.reason))
            else:
                load = load.citing(*obstacle.records or records)
                loads.append(load.absent(obstacle.cause, obstacle.reason, obstacle.remedy))
        return loads

    def _is_excluded(self, via: str, load: Load) -> bool:
        """A record about this very file says more than that a later release has it."""
        records = (
            self._indexed[via].records if via in self._indexed and load.file not in self._context.explained else ()
        )
        return any(self._context.release.get(Exclusion, record) for record in records)

    @cached_property
    def _indexed(self) -> dict[str, Obstacle]:
        return self._places.indexed()

    @cached_property
    def _idle_entries(self) -> list[tuple[Glob, Obstacle]]:
        return idle_entries(self._context)

    def _obstacles(self, via: str, is_asked: bool) -> Iterator[Obstacle | None]:
        """The most telling first."""
        context, places, loads = self._context, self._places, self._loads
        is_outside = not paths.is_inside(via, context.snapshot.root)
        if is_asked and context.snapshot.read(context.whole(via).file) == b"":
            yield Obstacle("not-searched", "it is empty", remedy="Write the text in it.")
        if is_asked or any(file.via == via for file in context.settings.files):
            yield as_settings(context, via)
        yield next((obstacle for glob, obstacle in self._idle_entries if glob.matches(via.split("/"))), None)
        yield self._indexed.get(via)
        if is_asked:
            yield in_a_skill(context, loads, via)
            yield self._plugins.if_installed(via)
            yield script_without_hook(context, via)
        yield self._plugins.in_use(via) or self._plugins.idle(via)
        if is_outside:
            yield places.outside_project(via)
        if is_asked:
            yield places.in_wrong_form(via) or only_mentioned(context, loads, via) or places.not_instructions(via)
            yield named_by_other_key(context, via)
        yield places.in_other_folder(via) or places.in_untraced_folder(via) or places.in_home_by_other_name(via)
