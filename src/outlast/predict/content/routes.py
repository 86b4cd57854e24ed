"""Every route by which text can reach the model in one session, in the order of loading."""

from collections.abc import Iterator

from outlast.base.ranges import locate
from outlast.catalogue.kinds.content import Skills
from outlast.catalogue.kinds.discovery import Reads
from outlast.catalogue.kinds.settings import Settings, SettingText
from outlast.predict.compact import sent
from outlast.predict.content.expand import expand, usable
from outlast.predict.content.hooks import hook_loads
from outlast.predict.content.skills import invocations, mentioned_files, skill_loads
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.settings import MergedSettings, SettingsFile, settings_files
from outlast.predict.discovery.discover import Candidate, discover
from outlast.predict.loads import AT_START, Load, Trigger


def all_loads(session: HarnessContext) -> list[Load]:
    loads = [*_file_loads(session), *_setting_loads(session), *hook_loads(session), *_read_loads(session)]
    if broken := session.settings.fatal():
        reason = f"the harness does not start until {session.snapshot.display(broken.file)} is mended"
        return [load.citing(broken.record.id).absent("harness-fails", reason) for load in loads]
    return loads


def _candidates(session: HarnessContext) -> list[Candidate]:
    return [usable(session, candidate) for candidate in discover(session)]


def _file_loads(session: HarnessContext) -> Iterator[Load]:
    candidates = _candidates(session)
    skilled = (each for each in candidates if each.stands and each.found.record.behaviour.skills)
    used = invocations(session, [each for each in skilled if not each.listed_only])
    mentioned = [load for each in candidates if each.found.via in used for load in mentioned_files(session, each)]
    if mentioned:
        # They count as reads, which may reveal more even where they fail.
        session.read += [load.via for load in mentioned]
        candidates = _candidates(session)
    yield from (load for load in mentioned if load.ranges)
    for candidate in candidates:
        if not candidate.stands:
            yield candidate.load
        elif skills := session.release.get(Skills, candidate.found.record.behaviour.skills):
            yield from skill_loads(session, candidate, skills, used.get(candidate.found.via))
        else:
            yield from expand(session, candidate)


def _untrusted_settings(session: HarnessContext) -> list[SettingsFile]:
    read = {file.via for file in session.settings.files}
    files = [
        file
        for record in session.release.all(Settings)
        for file in settings_files(session, record, lambda needed: needed != "any")
        if file.via not in read
    ]
    for file in files:
        message = "is read only in a project that you have trusted"
        session.report(
            "unread-settings", file.file, 1, message, *([session.trust_record.id] if session.trust_record else [])
        )
    return files


def _setting_loads(session: HarnessContext) -> Iterator[Load]:
    untrusted = MergedSettings(session, _untrusted_settings(session))
    for record in session.release.all(SettingText):
        for settings in (session.settings, untrusted):
            for text, file in settings.strings(record.behaviour.name).items():
                written = locate(session.snapshot.content(file.file), text)
                load = Load(file.file, file.via, (record.id,), (written,) if written else (), "setting")
                yield (
                    session.untrusted(load)
                    if settings is untrusted
                    else sent(session.release, load, AT_START, record.behaviour.fate)
                )


def _read_loads(session: HarnessContext) -> Iterator[Load]:
    record = session.release.first(Reads)
    if record is None:
        return
    for path in dict.fromkeys(filter(session.snapshot.file_at, session.asked_to_read)):
        load = session.whole(path, record.id)._replace(part="read")
        if why := session.why_unreadable(path):
            yield load.absent("out-of-reach", why)
        else:
            yield sent(session.release, load, Trigger("fired", "when the agent reads it"), record.behaviour.fate)
