"""The kinds of record for what a behaviour can depend on, and for what the catalogue does not describe."""

from typing import ClassVar

import attrs

from outlast.catalogue.fields import key


@attrs.frozen(kw_only=True)
class Condition:
    """A named fact about a session, such as its model. Variants test it by the record's name."""

    kind: ClassVar[str] = "condition"

    read_from: tuple[str, ...] = key("Sources of its value. The first that is set wins.", (), holds="source")
    default: str | None = key("Its value otherwise. The record's own variants may change this.", None)
    choices: tuple[str, ...] = key(
        "Its usual values. If there are any, `default` is only assumed, and reports say what depends on it.", ()
    )


@attrs.frozen(kw_only=True)
class Gap:
    """Places and options of a harness that the catalogue does not model. Text that they may affect is `unknown`."""

    kind: ClassVar[str] = "gap"

    places: tuple[str, ...] = key(
        "Globs that start `~/` or `/`, or are relative to the start folder or one above it.", (), holds="pattern"
    )
    options: tuple[str, ...] = key(
        "Sources. The gap is in use if one is set and not false, or if a place has a file.", (), holds="source"
    )
    affects: tuple[str, ...] = key(
        "Records whose text is then `unknown`, as the files in `places` are.",
        (),
        refers_to="any",
        only_with={"irrelevant": (False,)},
    )
    irrelevant: bool = key("Whether they are known to change nothing that loads, so that no report names them.", False)
    reason: str = key("What is not modelled, or why it is irrelevant, as a clause.", minLength=1)
