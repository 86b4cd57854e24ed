"""Keys in a harness's settings that were meant as one that changes what loads, and are not it."""

from collections.abc import Iterator
from itertools import islice

from outlast.base.ranges import line_at
from outlast.base.values import lookup
from outlast.catalogue.kinds.compaction import Budget
from outlast.catalogue.kinds.conditions import Gap
from outlast.catalogue.kinds.discovery import Discovery
from outlast.catalogue.kinds.settings import SettingText
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.limits import MAX_SETTING_ENTRIES
from outlast.predict.context.spelling import plainly

_DEEPEST_KEY = 4


def leaves(node: object, key: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], object]]:
    """Each value that is no table, with the names that lead to it."""
    if isinstance(node, dict) and len(key) < _DEEPEST_KEY:
        for name, value in node.items():
            yield from leaves(value, (*key, str(name)))
    elif key:
        yield key, node


def report_misplaced_keys(context: HarnessContext) -> None:
    """Those in another table, letter case or form. A name of one plain word, such as `read`, may mean anything."""
    files = [file for file in context.settings.files if context.may_quote(file.file)]
    known = (
        {plainly(name): (name, record) for name, record in _keys(context) if not name.isalpha() or not name.islower()}
        if files
        else {}
    )
    # Tables such as profiles hold whole settings of their own.
    options = (
        option for gap in context.release.all(Gap) if not gap.behaviour.irrelevant for option in gap.behaviour.options
    )
    nesting = {option.removeprefix("setting:").partition(".")[0] for option in options} if known else set()
    for file in files if known else ():
        for key, _ in islice(leaves(file.table), MAX_SETTING_ENTRIES):
            name, record = known.get(plainly("".join(key))) or known.get(plainly(key[-1])) or ("", "")
            if name and lookup(file.table, name) is None and nesting.isdisjoint((key[0], key[0].removesuffix("s"))):
                data = context.snapshot.content(file.file)
                line, written = line_at(data, max(0, data.find(key[-1].encode(errors="replace")))), ".".join(key)
                message = f"{context.release.harness.name} ignores `{written}`"
                context.report(
                    "misplaced-key", file.file, line, message, record, target=name, remedy=how_to_write(key, name)
                )


def how_to_write(key: tuple[str, ...], name: str) -> str:
    if key == (name,):
        return f"Write `{name}` as one table inside another, not as one key with dots."
    return (
        f"Move `{name}` to the top level." if ".".join(key).endswith(f".{name}") else f"The key must be spelt `{name}`."
    )


def _keys(context: HarnessContext) -> Iterator[tuple[str, str]]:
    release = context.release
    named = [(each.behaviour.limit_setting, each.id) for each in release.all(Budget)]
    named += [(each.behaviour.name, each.id) for each in release.all(SettingText)]
    for each in release.all(Discovery):
        configured = each.behaviour.configured
        named += [(each.behaviour.excluded_by, each.id), (configured.name if configured else None, each.id)]
    return ((name, record) for name, record in named if name and not {"*", "{"} & set(name))
