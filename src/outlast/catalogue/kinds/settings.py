"""The kinds of record for settings files, and for the trust that decides whether a project's are read."""

from typing import Any, ClassVar, Literal

from outlast.catalogue.fields import key, table

Place = Literal[
    "home",
    "root",
    "above-root",
    "main-checkout",
    "start",
    "chain",
    "ancestors",
    "chain-or-ancestors",
    "below",
    "off-chain",
    "same-prefix",
]
TrustNeeded = Literal["any", "not-refused", "granted"]

PLACES = (
    "`home`. `root`: the git root, else the start folder. `above-root`: the folder that holds it. `start`. "
    "`main-checkout`: the one that the root is a git worktree of, if any. "
    "`chain`: the root down to the start. `ancestors`: the start and all above it. `chain-or-ancestors`: the "
    "latter only without git. Searched when a file beneath is read: `below` the start; "
    "`off-chain`, anywhere else under the root; "
    "`same-prefix`, any folder whose path begins like the start's."
)


@table
class Condition:
    """A key with a given value."""

    name: str = key("The key; dots go into nested tables.")
    equals: Any = key("The value.", type=["string", "boolean", "integer"])
    user_only: bool = key("For a setting: whether it counts only in a file in the home.", False)


@table
class Layer:
    """Where one settings file is looked for."""

    folder: Place = key(PLACES)
    path: str = key("A glob, relative to the folder.")
    trust: TrustNeeded = key("The trust that the project needs for this file to be read.", "any")


@table
class Settings:
    """Files that hold settings. Other records name their keys."""

    kind: ClassVar[str] = "settings"

    syntax: Literal["json", "json-comments", "jsonc", "toml", "yaml"] = key("`jsonc` also allows trailing commas.")
    layers: tuple[Layer, ...] = key("Weakest first. Within a layer, the folder nearest the start is strongest.")
    lists: Literal["replace", "join"] = key("What a stronger file's list does to a weaker one's.", "replace")
    bom: Literal["skipped", "malformed"] = key("What a byte order mark does.", "skipped")
    malformed: Literal["skipped", "fatal"] = key("`fatal`: the harness does not start.", "skipped")
    root_markers: str | None = key("A key in the user's file that lists what marks a root, in place of git.", None)


@table
class Trust:
    """How the harness remembers that the user trusts a project."""

    kind: ClassVar[str] = "trust"

    settings: str = key("Where it is stored. Only layers that need no trust count.", refers_to="settings")
    table: str | None = key("The key of a table by path, or of a list of trusted paths; else the whole file.", None)
    field: str | None = key("The key within a path's entry, where entries are tables.", None)
    applies_to: Literal["start-or-root", "beneath"] = key("Which projects an entry's path stands for.")
    follows_worktree: bool = key("Whether the entry for a main checkout stands for its worktrees too.", False)
    granted: tuple[str, ...] = key("Values that grant trust.", ())
    refused: tuple[str, ...] = key("Values that refuse it.", ())
    switched_off_by: Condition | None = key("A user setting under which every project is trusted.", None)
    asks: bool = key("Whether it asks before it starts in a new project; the user is assumed to agree.", False)
    remedy: str = key("How to grant trust.")


@table
class SettingText:
    """A setting whose value is itself sent to the model."""

    kind: ClassVar[str] = "setting-text"

    name: str = key("The key.")
    fate: str = key("What compaction does to it.", refers_to="fate")
