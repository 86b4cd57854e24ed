"""The kinds of record for a project's own hooks, and for which of their output reaches the model."""

from typing import Any, ClassVar, Literal

import attrs

from outlast.catalogue.fields import key
from outlast.catalogue.kinds.settings import Layer

Moment = Literal["start", "prompt", "tool", "before-compaction", "after-compaction", "other"]


@attrs.frozen(kw_only=True)
class Approval:
    """The user's approval of a hook: a hash of its definition, stored under `FILE:event:group:index`."""

    table: str = key("The setting that holds approvals.")
    field: str = key("The key of the hash within an entry.")
    defaults: dict[str, Any] = key("Keys that the hashed definition has even when the file omits them.")


@attrs.frozen(kw_only=True)
class Hooks:
    """The hooks of a project and its user: where they are defined, and what they need to run."""

    kind: ClassVar[str] = "hooks"

    settings: tuple[str, ...] = key("Files with a `hooks` table, by event.", (), refers_to="settings")
    command_keys: tuple[str, ...] = key("The keys that hold a hook's command.", ("command",))
    scripts: tuple[Layer, ...] = key("Scripts that are named after their event.", ())
    runs_in: Literal["start", "root"] = key("The commands' working folder.", "start")
    folder_variables: tuple[str, ...] = key("Variables that hold that folder.", ())
    approval: Approval | None = key("What a hook needs before it runs.", None)
    remedy: str | None = key("How to approve one.", None)


@attrs.frozen(kw_only=True)
class Firing:
    """One occasion on which an event fires."""

    moment: Moment = key("When.")
    matches: str | None = key("What a hook's matcher is compared with then.", None)


@attrs.frozen(kw_only=True)
class HookOutput:
    """The output of hooks on some events, and whether it reaches the conversation."""

    kind: ClassVar[str] = "hook-output"

    events: tuple[str, ...] = key("The events' names.", minItems=1)
    fires: tuple[Firing, ...] = key("When they fire.")
    delivered: bool = key("Whether any output is added to the conversation.")
    needs_key: tuple[str, ...] = key("If given, output counts only as JSON with one of these keys.", ())
    remedy: str | None = key("What to do when output does not arrive or does not return.", None)
