"""The kinds of record that describe a harness as a whole."""

from typing import ClassVar, Literal

import attrs

from outlast.catalogue.fields import key
from outlast.catalogue.versions import VERSION_PATTERN

Topic = Literal["trigger", "mechanism", "controls", "anchors", "caveat"]


@attrs.frozen(kw_only=True)
class HomeVariable:
    """An environment variable that moves one of the harness's folders."""

    name: str = key("The variable.")
    replaces: str = key("The folder that its value stands for: `~` or `~/PATH`.", pattern="^~(/|$)")


@attrs.frozen(kw_only=True)
class Harness:
    """A harness's name and folders. Each has exactly one, `HARNESS/harness`. Switched off, it loads nothing."""

    kind: ClassVar[str] = "harness"

    name: str = key("The product's name.")
    label: str = key("A column heading.", maxLength=8)
    release: str = key("The release that is assumed when none is given.", pattern=VERSION_PATTERN)
    package: str | None = key("Where releases come from: `npm:NAME` or `pypi:NAME`.", None, pattern="^(npm|pypi):")
    configured_by: tuple[str, ...] = key("Paths at a repository's root that show that it is in use.", ())
    own_folders: tuple[str, ...] = key("Its folders in the home, as `~/PATH`. Reports may quote files there.", ())
    home_variables: tuple[HomeVariable, ...] = key("Variables that move them; the first that is set wins.", ())
    opt_in: bool = key("Left out of reports unless it is asked for or the root has a `configured_by` path.", False)


@attrs.frozen(kw_only=True)
class Note:
    """A fact for people, shown by `compact-matrix`. It changes no prediction."""

    kind: ClassVar[str] = "note"

    topic: Topic = key("Where it is shown. Every prediction for the harness repeats a `caveat`.")
    text: str = key("One or two sentences.", minLength=1)
