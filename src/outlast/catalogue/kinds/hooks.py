"""The kinds of record for a project's own hooks, and for which of their output reaches the model."""

from typing import Any, ClassVar, Literal

import attrs

from outlast.catalogue.fields import key
from outlast.catalogue.kinds.settings import TYPES, Layer

Moment = Literal[
    "start", "prompt", "tool", "read", "turn-end", "before-compaction", "after-compaction", "subagent", "other"
]


@attrs.frozen(kw_only=True)
class Hooks:
    """The hooks of a project and its user: where they are defined, and what they need to run."""

    kind: ClassVar[str] = "hooks"

    settings: tuple[str, ...] = key("Files with a `hooks` table, by event.", (), refers_to="settings")
    in_front_matter: tuple[str, ...] = key(
        "What finds skills that may have one too. What those hooks print is `unknown`.", (), refers_to="discovery"
    )
    command_keys: tuple[str, ...] = key("The keys that hold a hook's command.", ("command",))
    scripts: tuple[Layer, ...] = key("Scripts that are named after their event.", ())
    runs_in: Literal["start", "root"] = key("The commands' working folder.", "start")
    folder_variables: tuple[str, ...] = key("Variables that hold that folder.", ())
    needs_execute_bit: bool = key("Whether a script that lacks it cannot run.", True)
    types: dict[str, Any] = key(
        "What the keys of an event's entry [must be](conditions.md#what-a-harness-rejects), or it does not run.",
        attrs.Factory(dict),
        additionalProperties=TYPES,
    )
    approved_by: str | None = key(
        "A source that must hold the hash of a hook's definition. Its `{name}` is `FILE:event:group:index`.",
        None,
        holds="source",
    )
    hashed_keys: tuple[str, ...] = key("If given, the only keys of a definition that are hashed.", ())
    hashed_defaults: dict[str, Any] = key(
        "Keys that the hashed definition has even when the file omits them.", attrs.Factory(dict)
    )
    remedy: str | None = key("How to approve one.", None)


@attrs.frozen(kw_only=True)
class HookOutput:
    """The output of hooks on some events, and whether it reaches the conversation."""

    kind: ClassVar[str] = "hook-output"

    events: tuple[str, ...] = key("The events' names.", minItems=1)
    fires: dict[Moment, str] = key(
        "When they fire, each with the word that a matcher is then compared with, if any.",
        values={"tool": "when the agent reads a file or invokes a skill", "read": "only when it reads a file"},
    )
    accepts: tuple[str, ...] = key(
        "The output that reaches the model: JSON with a given dotted key (`**.KEY` at any depth), or one of these.",
        (),
        values={
            "text": "stdout that is not a JSON object",
            "unbraced": "stdout that does not both begin and end with a brace",
            "prose": "stdout that does not begin with a bracket or brace",
            "anything": "all of stdout",
            "stderr": "stderr, in place of stdout",
        },
    )
    blocks: bool = key("Whether the tool call fails with the hook. It is set by a variant on `exit-code`.", False)
    event_key: str | None = key("A dotted key that must hold the event's name, if its table is there.", None)
    types: dict[str, Any] = key(
        "What the keys of its JSON [must be](conditions.md#what-a-harness-rejects), or the output is dropped. "
        "If given, that JSON must also be one valid object, with nothing else printed.",
        attrs.Factory(dict),
        additionalProperties=TYPES,
    )
    remedy: str | None = key("What to do when output does not arrive or does not return.", None)
