"""The kinds of record for what a compaction does, and for size limits."""

from typing import Any, ClassVar, Literal

import attrs

from outlast.catalogue.fields import key
from outlast.catalogue.records import Outcome

Subject = Literal[
    "instructions",
    "on-demand-instructions",
    "memory",
    "output-style",
    "skill-listing",
    "skill-body",
    "plan",
    "user-messages",
    "assistant-messages",
    "tool-output",
    "reasoning",
    "hook-output",
    "background-work",
]
Unit = Literal["bytes", "characters", "lines", "tokens", "files"]

_LIMITS, _RESTORES = {"effect": ("limits",)}, {"effect": ("restores", "restores-or-loses")}


@attrs.frozen(kw_only=True)
class Fate:
    """The effect of a compaction on one kind of content."""

    kind: ClassVar[str] = "fate"

    subject: Subject = key("The row of `compact-matrix` that it belongs to.")
    outcome: Outcome = key(
        "Where the evidence disagrees, the worse is predicted.",
        values={
            "kept": "it stays, or is sent again",
            "partly-kept": "some stays, as `detail` says; predictions count on none",
            "unknown": "nobody has found out",
            "returns": "gone until whatever loaded it happens again",
            "lost": "gone for the rest of the session",
            "no-such-feature": "the harness has no such content",
        },
    )
    detail: str = key("What happens, in a sentence.", minLength=1)
    edits: Literal["at-once", "next-prompt", "after-compaction", "stale"] | None = key(
        "When an edit to the file during a session reaches the model, if known.",
        None,
        values={
            "at-once": "in the next request",
            "next-prompt": "with the user's next message",
            "after-compaction": "after the next compaction",
            "stale": "only in a new session",
        },
    )
    remedy: str | None = key("How to make such content last.", None)


@attrs.frozen(kw_only=True)
class Budget:
    """A size limit. Where several apply to the same text, those for a line come first, then those for a member."""

    kind: ClassVar[str] = "budget"

    members: tuple[str, ...] = key(
        "It applies to all text that one of these records loads or decides.", refers_to="any"
    )
    stage: Literal["load", "compaction"] = key(
        "When it applies.", values={"load": "as text loads", "compaction": "to what a compaction keeps"}
    )
    per: Literal["line", "member", "total"] = key(
        "What it limits.",
        values={
            "line": "each line, which loses its end",
            "member": "each piece of text",
            "total": "all of them together",
        },
    )
    unit: Unit = key("What it counts.", values={"characters": "UTF-16 units", "tokens": "four characters each"})
    limit: int = key("The most that passes whole.", minimum=0)
    scales_with: dict[str, Any] = key(
        "Sources that `limit` and `keep` are proportional to, each with the number at which they are as stated. "
        "With 0, its value replaces the limit.",
        attrs.Factory(dict),
        holds="source",
        additionalProperties={"type": "number", "minimum": 0},
    )
    reserved: int = key(
        "The part that the harness uses itself; with `cut-middle`, at the end.", 0, minimum=0, only_with=_LIMITS
    )
    order: Literal["loaded", "last-loaded", "name", "newest-used", "newest-modified"] = key(
        "Which member gets room first.",
        "loaded",
        values={
            "loaded": "the first to load",
            "last-loaded": "the last to load",
            "name": "record by record as loaded, and each record's skills by name",
            "newest-used": "the one that was used last",
            "newest-modified": "the file that was changed last",
        },
    )
    overflow: Literal[
        "cut-end", "cut-middle", "cut-evenly", "skip", "skip-text", "skip-text-twice", "skip-rest", "drop-file"
    ] = key(
        "What happens to a member that does not fit.",
        values={
            "cut-end": "it loses its end",
            "cut-middle": "it loses its middle",
            "cut-evenly": "the longest members are all cut to one size",
            "skip": "it is left out, and later ones may still fit",
            "skip-text": "as `skip`, but its name stays and takes room",
            "skip-text-twice": "the same, first for each trigger's additions alone, then for all after a compaction: "
            "invoked skills, then what was there at start, then the rest by name",
            "skip-rest": "it is left out, with all later ones",
            "drop-file": "its whole file is left out",
        },
    )
    keep: int | None = key(
        "How much of a cut member stays, if not all that fits.",
        None,
        minimum=0,
        only_with={"overflow": ("cut-end", "cut-middle")},
    )
    counts_overhead: bool = key("Whether a skill's name or preamble counts too.", False)
    blank_is_free: bool = key("Whether a member that is only white space costs nothing.", False)
    effect: Literal["limits", "restores", "restores-or-loses"] = key(
        "What it does.",
        "limits",
        values={
            "limits": "what does not fit is cut",
            "restores": "what fits is kept",
            "restores-or-loses": "the same, but one over `largest` that gets a place never loads again",
        },
    )
    rivals: tuple[str, ...] = key("Text that takes room but is not restored.", (), refers_to="any", only_with=_RESTORES)
    largest: int | None = key("The most characters that a restored member may have.", None, only_with=_RESTORES)
    remedy: str | None = key("What to do about a cut.", None)

    @property
    def limit_setting(self) -> str | None:
        """The setting whose value is the limit itself."""
        same = (source for source, number in self.scales_with.items() if number in (0, self.limit))
        return next((source.removeprefix("setting:") for source in same if source.startswith("setting:")), None)
