"""The session that a prediction is about."""

import attrs


@attrs.frozen
class Scenario:
    """A session to predict. `harness` is `ID` or `ID@VERSION`. Paths are absolute or relative to the root.

    With neither `read` nor `skills`, the session is a long one: every on-demand file has loaded, and none is among
    the recent files that a compaction restores. With either, even empty, exactly those things happened, reads
    after skills. `trusted` overrides what the harness's settings say about the project and its hooks.

    `conditions` are pairs of a condition or source and its value, such as `("window", "200000")`; a later
    pair wins. `arguments` are the harness's own. With `subagent`, the prediction is about that one's requests.
    """

    harness: str
    start: str = "."
    read: tuple[str, ...] | None = attrs.field(default=None, kw_only=True)
    skills: tuple[str, ...] | None = attrs.field(default=None, kw_only=True)
    trusted: bool | None = attrs.field(default=None, kw_only=True)
    conditions: tuple[tuple[str, str], ...] = attrs.field(default=(), kw_only=True)
    arguments: tuple[str, ...] = attrs.field(default=(), kw_only=True)
    subagent: str | None = attrs.field(default=None, kw_only=True)

    @property
    def is_long(self) -> bool:
        return self.read is None and self.skills is None
