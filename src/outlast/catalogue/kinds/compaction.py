"""The kinds of record for what a compaction does, and for size limits."""

from typing import ClassVar, Literal

from outlast.catalogue.fields import key, table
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


@table
class Fate:
    """What a compaction does to one kind of content."""

    kind: ClassVar[str] = "fate"

    subject: Subject = key("The row of `compact-matrix` that it belongs to.")
    outcome: Outcome = key(
        "`returns`: gone until its trigger fires again. `lost`: gone for good. `partly-kept`: some stays, as "
        "`detail` says, and predictions count on none. Where evidence is disputed, the worse is predicted."
    )
    detail: str = key("What happens, in a sentence.", minLength=1)
    edits: Literal["at-once", "next-prompt", "after-compaction", "stale"] | None = key(
        "When an edit to the file during a session reaches the model, if known.", None
    )
    remedy: str | None = key("How to make such content last.", None)


@table
class Budget:
    """A size limit. A load that several budgets hold meets those `per = "member"` first."""

    kind: ClassVar[str] = "budget"

    members: tuple[str, ...] = key("It holds all text that has one of these records behind it.", refers_to="any")
    stage: Literal["load", "compaction"] = key("When it applies.")
    per: Literal["member", "total"] = key("Whether each member has the limit to itself.")
    unit: Unit = key("`characters` are UTF-16 units; `tokens` are four of them.")
    limit: int = key("The most that passes whole.", minimum=0)
    limit_setting: str | None = key("A setting that replaces `limit`.", None)
    reserved: int = key("What the harness takes of it for itself; with `cut-middle`, at the end.", 0, minimum=0)
    order: Literal["loaded", "name", "newest-used", "newest-modified"] = key(
        "Who is served first. `name`: record by record as loaded, and each record's skills by name.", "loaded"
    )
    overflow: Literal["cut-end", "cut-middle", "cut-evenly", "skip", "skip-text", "skip-rest", "drop-file"] = key(
        "What happens to a member that does not fit. After `skip`, later ones may still fit; `skip-text` is the "
        "same, but its name stays and is paid for; `drop-file` also drops the rest of its file. `cut-evenly`: the "
        "longest members are all cut to one size. `skip-rest`: nothing fits after it."
    )
    keep: int | None = key("How much of a cut member stays, if not all that fits.", None, minimum=0)
    counts_overhead: bool = key("Whether a skill's name or preamble counts too.", False)
    blank_is_free: bool = key("Whether a member that is only white space costs nothing.", False)
    spent_again: bool = key(
        "With `skip-text`: what each trigger adds has the whole limit to itself, and a compaction shares it out "
        "afresh: first to skills that were invoked, then to what was there at start, then to the rest by name.",
        False,
    )
    effect: Literal["limits", "restores"] = key("`restores`: what fits is kept, in spite of its fate.", "limits")
    rivals: tuple[str, ...] = key("Text that takes room and gains nothing by it.", (), refers_to="any")
    largest: int | None = key("With `restores`: the most characters that a restored member may have.", None)
    larger_is_lost: bool = key("Whether a larger one that wins a place does not even return on its trigger.", False)
    remedy: str | None = key("What to do about a cut.", None)
