"""The kinds of record for settings files, and for the trust that decides whether a project's are read."""

from typing import Any, ClassVar, Literal

import attrs

from outlast.catalogue.fields import key

Place = Literal[
    "home",
    "system",
    "plugins",
    "named",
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
ByteOrderMark = Literal["skipped", "malformed", "marks-utf-16"]
TrustNeeded = Literal["any", "not-refused", "granted"]

_TYPE = "(string|boolean|number|list|table)"
TYPES = {
    "anyOf": [
        {"type": "string", "pattern": f"^{_TYPE}(-or-{_TYPE})*(-or-null)?$"},
        {"type": "array", "items": {"type": "string"}},
    ]
}
PLACES: dict[Place, str] = {
    "home": "the user's home",
    "system": "the top of the file system, for managed files",
    "plugins": "each plugin's folder",
    "named": "the folders that `folders_from` gives",
    "root": "the git root, else the start folder",
    "above-root": "the folder that holds the root",
    "main-checkout": "the checkout that the root is a git worktree of, if any",
    "start": "the folder where the agent starts",
    "chain": "from the root down to the start folder",
    "ancestors": "the start folder and all above it",
    "chain-or-ancestors": "`chain` in a git repository, else `ancestors`",
    "below": "a folder below the start folder, once a file in it is read",
    "off-chain": "any folder under the root that is not in `chain`, likewise",
    "same-prefix": "any folder whose path begins like the start folder's, likewise",
}
TRUST_NEEDED: dict[TrustNeeded, str] = {
    "any": "none",
    "not-refused": "the user has not marked it untrusted",
    "granted": "the user has marked it trusted",
}


@attrs.frozen(kw_only=True)
class Layer:
    """One place where a settings file is looked for."""

    folder: Place = key("Where to look.", values=PLACES)
    path: str = key("A glob, relative to the folder. It may have sources in braces.", holds="pattern")
    trust: TrustNeeded = key("The trust that the project needs for this file to be read.", "any", values=TRUST_NEEDED)


@attrs.frozen(kw_only=True)
class Settings:
    """Files that hold settings. Other records name their keys."""

    kind: ClassVar[str] = "settings"

    syntax: Literal["json", "json-comments", "jsonc", "toml", "yaml"] = key(
        "How they are written.", values={"json-comments": "JSON with comments", "jsonc": "with trailing commas too"}
    )
    layers: tuple[Layer, ...] = key("Weakest first. Within a layer, the folder nearest the start is strongest.")
    lists: Literal["replace", "join"] = key("What a stronger file's list does to a weaker one's.", "replace")
    bom: ByteOrderMark = key(
        "What a byte order mark does.",
        "skipped",
        values={"marks-utf-16": "it is skipped, and little-endian UTF-16 that starts with one is read"},
    )
    malformed: Literal["skipped", "fatal", "drops-plugin"] = key(
        "What a file that cannot be parsed does.",
        "skipped",
        values={
            "skipped": "it is ignored",
            "fatal": "the harness does not start",
            "drops-plugin": "nothing of its plugin loads",
        },
    )
    root_markers: str | None = key("A source that lists what marks a root, in place of git.", None, holds="source")
    variables_in: str | None = key("The key of a table that sets environment variables.", None)
    types: dict[str, Any] = key(
        "What its keys [must be](conditions.md#what-a-harness-rejects), or a file counts as malformed.",
        attrs.Factory(dict),
        additionalProperties=TYPES,
    )


@attrs.frozen(kw_only=True)
class Trust:
    """The harness's record of which projects the user trusts. Switched off, it trusts all."""

    kind: ClassVar[str] = "trust"

    settings: str = key("Where it is stored. Only layers that need no trust count.", refers_to="settings")
    table: str | None = key("The key of a table by path, or of a list of trusted paths; else the whole file.", None)
    field: str | None = key("The key within a path's entry, where entries are tables.", None)
    applies_to: tuple[Literal["start", "root", "ancestors", "main-checkout"], ...] = key(
        "The folders whose entry counts for a session. The first with one decides.",
        values={"ancestors": "the start folder and all above it, nearest first"},
        minItems=1,
    )
    granted: tuple[str, ...] = key("Values that grant trust.", ())
    refused: tuple[str, ...] = key("Values that refuse it.", ())
    asks: bool = key("Whether it asks before it starts in a new project; the user is assumed to agree.", False)
    remedy: str = key("How to grant trust.")


@attrs.frozen(kw_only=True)
class SettingText:
    """A setting whose value is itself sent to the model."""

    kind: ClassVar[str] = "setting-text"

    name: str = key("The key. Variants can test the table around it as `entry:KEY`.", holds="setting")
    includes: str | None = key("How the text names a file that is sent in its place, with `*` for the path.", None)
    fate: str = key("What compaction does to it.", refers_to="fate")
