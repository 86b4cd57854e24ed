"""Every route by which text can reach the model in one session, in the order of loading."""

from collections.abc import Iterator

from attrs import evolve

from outlast.base.ranges import locate
from outlast.catalogue.kinds.content import Skills
from outlast.catalogue.kinds.discovery import Reads
from outlast.catalogue.kinds.settings import SettingText
from outlast.predict.compact import sent
from outlast.predict.content.expand import expand, usable
from outlast.predict.content.hooks import hook_loads
from outlast.predict.content.skills import invocations, mentioned_files, skill_loads
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.settings import MergedSettings, SettingsFile, every_settings_file
from outlast.predict.discovery.discover import Candidate, discover
from outlast.predict.loads import AT_START, Load, Trigger


def all_loads(context: HarnessContext) -> list[Load]:
    loads = [*_file_loads(context), *_setting_loads(context), *hook_loads(context), *_read_loads(context)]
    return list(map(context.unless_broken, loads))


def _candidates(context: HarnessContext) -> list[Candidate]:
    return [usable(context, candidate) for candidate in discover(context)]


def _file_loads(context: HarnessContext) -> Iterator[Load]:
    candidates = _candidates(context)
    skilled = (each for each in candidates if each.stands and each.found.record.behaviour.skills)
    used = invocations(context, [each for each in skilled if not each.listed_only])
    mentioned = [load for each in candidates if each.found.via in used for load in mentioned_files(context, each)]
    if mentioned:
        # They count as reads, which may reveal more even where they fail.
        context.read += [load.via for load in mentioned]
        candidates = _candidates(context)
    yield from (load for load in mentioned if load.ranges)
    for candidate in candidates:
        if not candidate.stands:
            yield candidate.load
        elif skills := context.release.get(Skills, candidate.found.record.behaviour.skills):
            yield from skill_loads(context, candidate, skills, used.get(candidate.found.via))
        else:
            yield from expand(context, candidate)


def _untrusted_settings(context: HarnessContext) -> list[SettingsFile]:
    files = [file for file in every_settings_file(context) if not context.trusts(file)]
    for file in files:
        message = "is read only in a project that you have trusted"
        context.report(
            "unread-settings", file.file, 1, message, *([context.trust_record.id] if context.trust_record else [])
        )
    return files


def _setting_loads(context: HarnessContext) -> Iterator[Load]:
    untrusted = MergedSettings(context, _untrusted_settings(context))
    for record in context.release.all(SettingText):
        for settings in (context.settings, untrusted):
            for text, file in settings.strings(record.behaviour.name).items():
                written = locate(context.snapshot.content(file.file), text)
                load = Load(file.file, file.via, (record.id,), (written,) if written else (), "setting")
                yield (
                    context.untrusted(load)
                    if settings is untrusted
                    else sent(context.release, load, AT_START, record.behaviour.fate)
                )


def _read_loads(context: HarnessContext) -> Iterator[Load]:
    record = context.release.first(Reads)
    if record is None:
        return
    for path in dict.fromkeys(filter(context.snapshot.file_at, context.asked_to_read)):
        load = evolve(context.whole(path, record.id), part="read")
        if why := context.why_unreadable(path):
            yield load.absent("out-of-reach", why)
        else:
            yield sent(context.release, load, Trigger("fired", "when the agent reads it"), record.behaviour.fate)
