"""The few edits that `fix` makes. None touches a line of a person's instructions."""

import io
import json
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile

from outlast.base.files import TextFile
from outlast.base.ranges import BOM, is_blank, is_utf16
from outlast.base.values import lookup
from outlast.catalogue.kinds.settings import Settings
from outlast.fix.pending import PendingChanges, RefusedError
from outlast.formats.edit import settings
from outlast.formats.edit.text import EditError
from outlast.formats.front_matter import read_front_matter
from outlast.project import paths


def _line_end(data: bytes) -> bytes:
    return b"\r\n" if data.partition(b"\n")[0].endswith(b"\r") else b"\n"


def _text_at(pending: PendingChanges, path: str) -> tuple[str, bytes]:
    file = pending.place(path)
    data = pending.read(file) or b""
    if is_utf16(data):
        raise RefusedError(f"{pending.base.display(path)} is saved as UTF-16")
    if b"\0" in data:
        raise RefusedError(f"{pending.base.display(path)} holds NUL bytes, so it may be saved as UTF-16")
    return file, data


def add_import(importer: str, imported: str, pending: PendingChanges) -> None:
    """At the top, where no open code fence or comment can swallow it."""
    file, data = _text_at(pending, importer)
    if not (written := paths.relative(imported, paths.parent(importer))).isprintable():
        raise RefusedError("its name cannot be written in an import")
    end = _line_end(data if b"\n" in data else pending.base.content(pending.base.file_at(imported) or imported))
    top = read_front_matter(data, "lines").end or len(BOM) * data.startswith(BOM)
    head, rest = data[:top], data[top:]
    # The import gets a line of its own: right behind a byte order mark, not every harness sees it.
    if head and not head.endswith(b"\n"):
        head, rest = head + end, rest.removeprefix(end)
    line = b"@" + written.replace(" ", "\\ ").encode() + end
    if line in takewhile(lambda each: each.startswith(b"@"), io.BytesIO(rest)):
        raise RefusedError(f"{pending.base.display(importer)} has that import already")
    gap = b"" if is_blank(rest) or rest.startswith((end, b"@")) else end
    pending.write(file, head + line + gap + rest)


def set_front_matter(path: str, key: str, value: str, pending: PendingChanges) -> None:
    """`value` is as it is to be written. An old value stays as a comment, unless it is a mere switch."""
    file, data = _text_at(pending, path)
    front_matter, end = read_front_matter(data, "lines"), _line_end(data)
    entry = f"{key}: {value}".encode(errors="replace") + end
    if key in front_matter.ranges:
        begin, stop = front_matter.ranges[key]
        begin = data.rfind(b"\n", 0, begin) + 1
        if data[begin:stop].partition(b":")[2].strip() not in (b"", b"true", b"false"):
            entry += b"".join(_commented(line) for line in data[begin:stop].splitlines(keepends=True))
    elif front_matter.end:
        begin = stop = data.rfind(b"\n", 0, front_matter.end - 1) + 1
    else:
        begin = stop = len(BOM) * data.startswith(BOM)
        entry = b"---" + end + entry + b"---" + end
    pending.write(file, data[:begin] + entry + data[stop:])


def _commented(line: bytes) -> bytes:
    return line if line.lstrip()[:1] in (b"", b"#") else b"# " + line


def replace_globs(path: str, key: str, corrections: Mapping[str, str], pending: PendingChanges) -> None:
    file, data = _text_at(pending, path)
    begin, stop = read_front_matter(data, "lines").ranges.get(key, (0, 0))
    position, pieces = begin, [data[:begin]]
    for wrong, right in corrections.items():
        written = wrong.encode(errors="replace")
        if (at := data.find(written, position, stop)) < 0:
            raise RefusedError(f"`{wrong}` is written with escapes")
        pieces += [data[position:at], right.encode(errors="replace")]
        position = at + len(written)
    pending.write(file, b"".join([*pieces, data[position:]]))


def written_globs(globs: Sequence[str], *, quoted: bool) -> str:
    """One comma-separated value, the form that every harness with scopes reads."""
    return json.dumps(",".join(globs), ensure_ascii=False) if quoted else ",".join(globs)


def move(path: str, target: str, pending: PendingChanges) -> None:
    pending.move(pending.place(path), _new_entry(pending, target))


def link(path: str, target: str, pending: PendingChanges) -> None:
    pending.link(_new_entry(pending, path), target)


def _new_entry(pending: PendingChanges, path: str) -> str:
    if pending.base.resolve(path):
        raise RefusedError(f"{pending.base.display(path)} exists already")
    return pending.place(path)


def add_to_list(
    path: str, rule: Settings, key: str, defaults: Sequence[str], item: str, pending: PendingChanges
) -> None:
    def change(text: str, syntax: settings.Syntax) -> str:
        if lookup(settings.load(text, syntax), key) is None:
            return settings.set_value(text, syntax, key.split("."), list(dict.fromkeys([*defaults, item])))
        return settings.append(text, syntax, key.split("."), item)

    _edit_settings(pending, path, rule, change)


def raise_limit(path: str, rule: Settings, key: str, limit: int, pending: PendingChanges) -> None:
    def change(text: str, syntax: settings.Syntax) -> str:
        current = lookup(settings.load(text, syntax), key)
        if type(current) is int and current >= limit:
            raise RefusedError("a settings file in a folder below sets a lower limit")
        return settings.set_value(text, syntax, key.split("."), limit)

    _edit_settings(pending, path, rule, change)


def _edit_settings(
    pending: PendingChanges, path: str, rule: Settings, change: Callable[[str, settings.Syntax], str]
) -> None:
    file, data = _text_at(pending, path)
    saved = TextFile(data)
    syntax: settings.Syntax = rule.syntax if rule.syntax in ("toml", "yaml") else "json"
    if saved.encoding != "utf-8" and syntax != "json":
        raise RefusedError(f"{pending.base.display(path)} must be saved as UTF-8 first")
    try:
        pending.write(file, saved.encode(change(saved.text, syntax)))
    except (EditError, UnicodeEncodeError) as error:
        raise RefusedError(f"{pending.base.display(path)}: {error}") from error
