"""The kind of record that says where a harness stores its sessions and how to read them."""

from typing import ClassVar, Literal

import attrs

from outlast.catalogue.fields import key

Strings = tuple[str, ...]


@attrs.frozen(kw_only=True)
class Markers:
    """Short strings that a reader matches, at the start of a text unless stated."""

    injected: Strings = key("Text in the user's role that the harness wrote.", ())
    prompt: Strings = key("What precedes the user's own words in a wrapped prompt, anywhere in it.", ())
    local_commands: Strings = key("Slash commands that are for the harness, not the model.", ())
    summary: Strings = key("A summary in the user's role.", ())
    summary_reply: Strings = key("A summary in the assistant's role.", ())
    acknowledgement: Strings = key("The canned reply that follows a summary.", ())
    automatic: Strings = key("The notice that follows an automatic compaction.", ())
    trailer: Strings = key("A line from which the rest of a summary, plan or refusal is fixed text.", ())
    plan: Strings = key("An approved plan sent as a prompt.", ())
    plan_approved: Strings = key("The tool result that approves a plan.", ())
    plan_text: Strings = key("The line before the plan in that result.", ())
    refusal: Strings = key("The tool result of a call that the user refused.", ())
    refusal_words: Strings = key("What precedes the user's words in that result.", ())
    answer: Strings = key("The tool result that carries the user's answer to a question.", ())
    discovered: Strings = key("The line in a tool result after which instruction files follow.", ())
    instructions: Strings = key("What precedes an instruction file's path.", ())
    skill: Strings = key("A skill's body.", ())
    hook: Strings = key("Context that a hook added.", ())
    session: Strings = key("The line that opens a session, where a file holds several.", ())


@attrs.frozen(kw_only=True)
class ToolNames:
    """The harness's names for the tools that reports tell apart."""

    read: Strings = key("Read a file.", ())
    edit: Strings = key("Write or change a file.", ())
    shell: Strings = key("Run a command.", ())
    skill: Strings = key("Invoke a skill.", ())
    todo: Strings = key("Change the task list.", ())


@attrs.frozen(kw_only=True)
class Allowance:
    """How many of the user's messages fit."""

    size: int = key("Their total size, in `unit`.", minimum=1)
    messages: int | None = key("Their number, where that is limited too.", None, minimum=1)


@attrs.frozen(kw_only=True)
class Retains:
    """What a compaction leaves word for word, beside its summary. With no allowance, no user message is sure to."""

    unit: Literal["characters", "bytes"] = key("Of each `size`.", "characters")
    whole: Allowance | None = key("Within this, every user message stays.", None)
    first: Allowance | None = key("Otherwise the oldest stay, up to the first that does not fit.", None)
    last: Allowance | None = key("And the newest, likewise.", None)
    tail: Literal["none", "last-reply", "recent-turns"] = key("What stays of the end of the conversation.", "none")
    tail_percent: int | None = key("The tail's largest share of the conversation.", None, minimum=1, maximum=100)
    tail_tokens: int | None = key("The tail's largest size.", None, minimum=1)


@attrs.frozen(kw_only=True)
class TranscriptStore:
    """A harness's stored sessions. `HARNESS/transcript` is read by that harness's reader."""

    kind: ClassVar[str] = "transcript"

    folder: str = key("`~/PATH`, moved by the harness's `home_variables`; or `.` for the project's root.")
    folder_variable: str | None = key("A variable whose value replaces `folder`.", None)
    files: Strings = key("Globs for the transcripts in that folder.", minItems=1)
    file_variable: str | None = key("A variable that names one more, absolutely or within the folder.", None)
    shared: bool = key("One file holds several sessions.", False)
    unauditable: str | None = key("Why compactions cannot be audited from this store.", None)
    markers: Markers | None = key("Strings that tell records apart.", None)
    tools: ToolNames | None = key("Tool names by what they do.", None)
    retains: Retains | None = key("What a compaction keeps word for word.", None)
