"""The kind of record for the changes that `outlast fix` may make for a harness."""

from typing import ClassVar

import attrs

from outlast.catalogue.fields import key


@attrs.frozen(kw_only=True)
class Fix:
    """How a repository can get more of its text to the harness. Scopes and suffixes follow from other records."""

    kind: ClassVar[str] = "fix"

    imports_in: tuple[str, ...] = key(
        "Files that take an `@path` line, relative to the folder that they serve. One that exists is preferred.", ()
    )
    linked_as: str | None = key("For a harness with no imports: the name of its own to give a symlink.", None)
    settings: str | None = key("What reads `settings_in`.", None, refers_to="settings")
    settings_in: tuple[str, ...] = key("The team's settings file, relative to the root; the first, if none exists.", ())
    lists: str | None = key("Its `configured` setting may be given another file.", None, refers_to="discovery")
    list_starts_with: tuple[str, ...] = key("The defaults that a new list has to repeat.", ())
    raises: str | None = key("Its `limit_setting` may be raised.", None, refers_to="budget")
    caveat: str | None = key("What to know about a change to these settings, as a sentence.", None)
