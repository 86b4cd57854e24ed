"""The session that a prediction is about."""

import attrs


@attrs.frozen
class Scenario:
    """`harness` is `ID` or `ID@VERSION`. `start` and `read` are absolute, or relative to the snapshot's root.

    With neither `read` nor `skills`, the session is a long one: all that can load on demand has, and other files
    have taken any slots that would bring it back. With either, even empty, exactly those things happened, reads
    after skills. `trusted` overrides what the harness's settings say about the project and its hooks.
    """

    harness: str
    start: str = "."
    read: tuple[str, ...] | None = attrs.field(default=None, kw_only=True)
    skills: tuple[str, ...] | None = attrs.field(default=None, kw_only=True)
    trusted: bool | None = attrs.field(default=None, kw_only=True)

    @property
    def is_long(self) -> bool:
        return self.read is None and self.skills is None
