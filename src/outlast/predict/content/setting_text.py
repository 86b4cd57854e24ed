"""Settings whose values are themselves sent to the model."""

import re
from collections.abc import Iterator

from outlast.base.ranges import locate
from outlast.catalogue.kinds.settings import SettingText
from outlast.catalogue.records import Applied
from outlast.predict.compact import sent
from outlast.predict.context.conditions import Conditions
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.limits import MAX_IMPORTS, at_most
from outlast.predict.context.settings import MergedSettings
from outlast.predict.loads import AT_START, Load
from outlast.project import paths


def setting_loads(context: HarnessContext) -> Iterator[Load]:
    cited = [context.trust_record.id] if context.trust_record else []
    for file in context.untrusted_settings:
        context.report("unread-settings", file.file, 1, "is read only in a project that you have trusted", *cited)
    untrusted = Conditions(context, context.scenario, MergedSettings(context, context.untrusted_settings))
    for record in context.release.all(SettingText):
        for load in _texts(context, context.conditions, record):
            off, rule = context.conditions.why_off(record, load.subject), record.behaviour
            yield off.applied_to(load) if off else sent(context.conditions, load, AT_START, rule.fate)
        yield from map(context.untrusted, _texts(context, untrusted, record))


def _texts(context: HarnessContext, conditions: Conditions, record: Applied[SettingText]) -> Iterator[Load]:
    rule, files = record.behaviour, {file.file: file for file in conditions.settings.files}
    for text, real, entry in conditions.texts(f"setting:{rule.name}"):
        if (file := files.get(real or "")) is None:
            continue
        written = locate(context.snapshot.content(file.file), text)
        subject = {"entry": entry, "place": file.place if file.place in ("home", "system") else "project"}
        load = Load(file.file, file.via, (record.id,), (written,) if written else (), "setting", subject=subject)
        yield load
        for path in at_most(MAX_IMPORTS, _included(rule.includes, text), context, file.file, "references"):
            via = paths.join(paths.parent(file.via), context.with_tilde(path) or path)
            if context.snapshot.file_at(via):
                context.allow_quoting(via, file.file)
                yield context.whole(via, record.id).changed(subject=subject)


def _included(form: str | None, text: str) -> list[str]:
    before, _, after = (form or "").partition("*")
    return re.findall(f"{re.escape(before)}(.{{1,500}}?){re.escape(after)}", text) if form else []
