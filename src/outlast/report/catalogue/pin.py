"""`catalogue pin`: what the lock now holds, beside what it held."""

import attrs

from outlast.base.wording import one_line
from outlast.catalogue.pinning.pin import LockChange
from outlast.report.common.document import json_document
from outlast.report.common.formats import Formats, View


def _now(value: str, earlier: str | None) -> str:
    return value if earlier in (None, value) else f"{value} (was {earlier})"


def _text(change: LockChange, _: View) -> str:
    file, lock, old = change.file, change.new, change.old
    pin = lock.catalogue
    rows = {"catalogue": _now(pin.version, old.catalogue.version if old else None)}
    rows |= {name: _now(version, old.harnesses.get(name) if old else None) for name, version in lock.harnesses.items()}
    width = max(map(len, rows))
    lines = [one_line(f"Wrote {file}"), *(f"  {name:{width}}  {value}" for name, value in rows.items())]
    if pin.path:
        why = "" if change.is_released else " has not been released, so it"
        lines.append(one_line(f"The catalogue{why} is vendored in {pin.path}. Commit it with the lock."))
    else:
        lines.append("Commit it. Every later outlast has this catalogue too.")
    if not pin.path and old and old.catalogue.path:
        lines.append(one_line(f"{old.catalogue.path} is no longer used, and can be deleted."))
    return "\n".join(lines) + "\n"


def _json(change: LockChange, _: View) -> str:
    body = {"file": change.file, "catalogue": attrs.asdict(change.new.catalogue), "harnesses": change.new.harnesses}
    return json_document("catalogue-pin", body)


FORMATS: Formats[LockChange] = {"text": _text, "json": _json}
