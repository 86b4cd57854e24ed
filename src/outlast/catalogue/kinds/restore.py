"""The kind of record that says how a hook puts text back into a harness."""

from typing import ClassVar, Literal

import attrs

from outlast.catalogue.fields import key

Action = Literal[
    "inject", "steer", "mark", "deliver", "repeat", "rewrite", "reset", "refresh", "precompact", "sessionend"
]


@attrs.frozen(kw_only=True)
class HookEvent:
    """One of the harness's events, and what outlast does on it."""

    name: str = key("The event, as the harness spells it.")
    action: Action = key(
        "`inject`: answer with the text. `steer`: address the summariser. `mark`: note that a compaction has begun. "
        "`deliver`: answer once for each compaction. `repeat`: answer for every request. `rewrite`: edit every "
        "request. `reset` and `refresh`: write the file that is read. `precompact` and `sessionend`: those hooks."
    )
    matcher: str | None = key("The entry's matcher.", None)


@attrs.frozen(kw_only=True)
class Route:
    """Where a harness's hooks are installed and how their text reaches the model: `HARNESS/restore`."""

    kind: ClassVar[str] = "restore"

    layout: Literal["grouped", "flat", "toml", "plugin", "extension", "script", "read-file"] = key(
        "JSON entries in matcher groups or in plain lists, a TOML list, an OpenCode plugin, a Pi extension, a script "
        "named after its event, or YAML settings that name a file to read."
    )
    user: str = key("The user's settings file, or the folder for a plugin or script.", pattern="^~/")
    project: str = key("The same for a project, from its root. Without it, a project can have no hooks.", "")
    user_sign: str = key(
        "A path whose presence shows that the user has the harness. Skills go in its `skills`.", pattern="^~/"
    )
    project_sign: str = key("The same for a project. Skills go in `skills` in its top folder.", "")
    events: tuple[HookEvent, ...] = key("Every event that a hook uses.", minItems=1)
    cap: int = key("The most that is restored, within the harness's own limit.", minimum=1000)
    unit: Literal["bytes", "utf-16"] = key("What `cap` counts.", "bytes")
    command_key: str = key("The key of an entry's command.", "command")
    event_key: str = key("The key of a TOML entry's event.", "event")
    name_key: str | None = key("The key of a TOML entry's name, where each needs one of its own.", None)
    reply: str | None = key("The dotted key of the text in a JSON answer. Without it, the answer is plain.", None)
    notice: Literal["systemMessage", "system_message", "stderr"] | None = key(
        "How a hook shows the user a line: under this key of its JSON answer, or on stderr for its plugin to show.",
        None,
    )
    transcript: str | None = key(
        "The transcript. `{id}` is the session, and `*` takes the last match by name. A `~/` path is used where the "
        "event names none; any other is relative to the one that it names.",
        None,
    )
    subagent_transcript: str | None = key(
        "A subagent's transcript, in the folder named after the session's. `{id}` is the subagent.", None
    )
    watched: str | None = key(
        "A file, named like `transcript`, that each compaction rewrites. With `signs`, the newest part of a log that "
        "holds them in the transcript's place.",
        None,
    )
    read_file: str | None = key("The file that the harness re-reads, at the project's root.", None)
    signs: tuple[str, ...] = key("Text that a finished compaction adds to the transcript.", ())
    sees_boundary: bool = key("Whether the transcript shows the compaction when the hook runs.", True)
    drops: tuple[Literal["file", "skill"], ...] = key("On-demand instructions that a compaction removes.", ())
    rereads: bool = key("Take instruction files from disk: the transcript has them in tool output, or not.", False)
    delay: str | None = key("When the text arrives, if not in the first request after a compaction.", None)
    advice: tuple[str, ...] = key("What the user must know or do, whichever hook is installed.", ())
    windows_shell: Literal["sh", "powershell", "sh-or-powershell", "powershell-key", "cmd"] = key(
        "What runs a command on Windows. `sh-or-powershell` is Git Bash where that is installed. With "
        "`powershell-key`, an entry has a second command under `powershell`. Nothing is installed for `cmd`.",
        "sh",
    )
    no_restore: str | None = key(
        "Why the restore hook is not installed here. Its events then only serve to find and remove an older one.", None
    )
