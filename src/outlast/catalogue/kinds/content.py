"""The kinds of record for how a file's text is read: front matter, scope, imports and skills."""

from typing import Any, ClassVar, Literal

import attrs

from outlast.catalogue.fields import key
from outlast.catalogue.kinds.settings import TYPES

FrontMatterDialect = Literal[
    "none",
    "yaml",
    "yaml-repaired",
    "yaml-repaired-lf",
    "yaml-colons-quoted",
    "yaml-prose-quoted",
    "yaml-else-lines",
    "yaml-lenient",
    "lines",
    "toml-file",
]
GlobDialect = Literal["gitignore", "rooted", "rooted-or-name"]
ImportDialect = Literal["markdown-text", "outside-backticks", "outside-code"]


@attrs.frozen(kw_only=True)
class Scope:
    """Front matter that holds a file back until the agent reads a matching path."""

    keys: tuple[str, ...] = key("The first of these that is set holds globs: a list, or comma-separated.", minItems=1)
    takes_lists: bool = key("Whether a list counts. If not, the file has no globs.", True)
    dialect: GlobDialect = key(
        "What a glob is compared with.",
        values={
            "gitignore": "as in `.gitignore`, in any letter case, after a final `/**` is dropped",
            "rooted": "the whole path",
            "rooted-or-name": "the file's name if the glob has no slash, else the whole path",
        },
    )
    relative_to: Literal["folder", "root", "start"] = key(
        "Where the globs start.",
        "folder",
        values={"folder": "the one that was searched; for a file in the home, the start folder"},
    )
    reach: Literal["anywhere", "inside-start", "nowhere", "unread"] = key(
        "Where a read must be to count.",
        "anywhere",
        values={
            "nowhere": "the file is only named, until the user attaches a match or the agent asks for it",
            "unread": "the file is only named, until the agent chooses to read it",
        },
    )
    everything: tuple[str, ...] = key(
        "Globs that count as no scope when nothing else is listed, or `reach` is `nowhere`.", ()
    )
    always_key: str | None = key("A front matter key that overrides the scope if it is true.", None)
    without_scope: Literal["loads", "on-request"] = key("What a file with no globs does.", "loads")
    listed: tuple[str, ...] = key("Keys whose values the model sees before the file loads.", ())


@attrs.frozen(kw_only=True)
class Format:
    """A file format: how the text is read before it is sent."""

    kind: ClassVar[str] = "format"

    front_matter: FrontMatterDialect = key(
        "How front matter is parsed.",
        "none",
        values={
            "none": "it is ordinary text",
            "yaml": "as strict YAML",
            "yaml-repaired": "after a failure, troublesome values are quoted, which spoils a block's `|` or `>`",
            "yaml-repaired-lf": "the same, but nothing is repaired in a file with CRLF line ends",
            "yaml-colons-quoted": "after a failure, values with a colon are quoted",
            "yaml-prose-quoted": "so are values that start with a bracket, `@` or a backtick",
            "yaml-else-lines": "after a failure, as `lines`, but lists are lost and a rule's description is not sent",
            "yaml-lenient": "after a failure, wholly as `lines`",
            "lines": "each value is the rest of its key's line",
            "toml-file": "the whole file is TOML keys, and has no body",
        },
    )
    front_matter_sent: bool = key("Whether the model sees it.", False)
    invalid: Literal["no-keys", "file-dropped", "fatal-if-parsed"] = key(
        "What front matter that cannot be parsed does.",
        "no-keys",
        values={"fatal-if-parsed": "the file is dropped; but if it parses and is refused, the harness does not start"},
    )
    bom: Literal["skipped", "hides-front-matter"] = key("What a byte order mark does.", "skipped")
    not_utf8: Literal["sent", "file-dropped"] = key(
        "What other encodings do.", "sent", values={"sent": "the text is sent with its accents garbled"}
    )
    comments: Literal["sent", "blocks-removed"] = key("What happens to HTML comments.", "sent")
    scope: Scope | None = key("How the file is scoped to paths.", None)
    imports: str | None = key("How it pulls in other files.", None, refers_to="imports")


@attrs.frozen(kw_only=True)
class Imports:
    """`@path` references that pull in other files, relative to the file that holds them."""

    kind: ClassVar[str] = "imports"

    dialect: ImportDialect = key(
        "Where a reference counts.",
        values={
            "markdown-text": "in Markdown's text, not its code or HTML",
            "outside-backticks": "between white space, outside backticks",
            "outside-code": "outside fences and code spans, also in brackets or before punctuation",
        },
    )
    hops: int = key("The longest chain of imports that loads.", minimum=1)
    reach: Literal["anywhere", "inside-start", "inside-root", "inside-git"] = key(
        "Where a project's imports may lead.",
        values={"inside-git": "inside the git root; without git, inside the folder of the file that was found"},
    )
    home_reach: Literal["anywhere", "own-folder"] = key("The same for files in the home.", "own-folder")
    starts: tuple[Literal["/", "~/"], ...] = key("How a path that is not relative may start.", ("/",))
    extensions: tuple[str, ...] = key("If given, a target has one of these endings or none.", ())
    before_punctuation: tuple[str, ...] = key(
        "The endings after which a full stop or comma is not taken for part of the path.",
        (),
        only_with={"dialect": ("markdown-text",)},
    )
    relative_to: Literal["link", "target"] = key("Where paths start when the importer is a symlink.", "link")
    escape_scope: bool = key("Whether a scoped file's imports load without waiting for its scope.", False)
    remedy: str | None = key("What to do about an import that is out of reach.", None)


@attrs.frozen(kw_only=True)
class Skills:
    """A kind of skill, command or subagent: how one is named, listed and invoked."""

    kind: ClassVar[str] = "skills"

    named_by: Literal["folder", "front-matter", "path"] = key(
        "Where its name comes from.",
        values={
            "folder": "its folder",
            "front-matter": "its `name` key; else its file if that name is free, else its folder",
            "path": "what the pattern's wildcards matched, joined with colons",
        },
    )
    dashed: str = key("Characters of its `name` key that the harness replaces with `-`.", "")
    needs_front_matter: bool = key("Whether a file without any is dropped.", False)
    required: tuple[str, ...] = key("Keys without which it is dropped.", ())
    longest: dict[str, int] = key("The most characters that `name` or another key may have.", attrs.Factory(dict))
    name_characters: tuple[str, ...] = key(
        "If given, all that a name may hold: single characters, and `letters` or `ascii-letters`, with digits. "
        "`no-capitals` limits the letters to lower case.",
        (),
    )
    types: dict[str, Any] = key(
        "What its keys [must be](conditions.md#what-a-harness-rejects), or it is dropped.",
        attrs.Factory(dict),
        additionalProperties=TYPES,
    )
    listed: tuple[str, ...] = key("Keys whose values the model sees from the start.", ())
    listed_whole: tuple[str, ...] = key("More such keys, which no budget cuts.", ())
    description_fallback: Literal["none", "first-line", "opening-prose"] = key(
        "What is listed in place of those keys.", "none"
    )
    user_only: bool = key("Whether it is not listed, and only the user can invoke it.", False)
    invoked: Literal["body", "description-and-body", "whole", "nothing", "in-subagent", "at-start"] = key(
        "What an invocation adds to this conversation.",
        "body",
        values={
            "in-subagent": "nothing, as the body goes to a subagent",
            "at-start": "none is needed, as the body is sent from the start",
        },
    )
    runs_commands: bool = key("Whether invoking it runs the body's !`commands`, and sends nothing if one fails.", False)
    body_key: str | None = key("The key that holds the body, in a file that is all keys.", None)
    preamble: str = key("Text before the body that counts against budgets. `{folder}` and `{name}` are its own.", "")
    fate: str = key("What compaction does to an invoked skill.", refers_to="fate")
    mentions_fate: str | None = key(
        "The same for files that its body names as `@path`, from the start folder, if an invocation reads them.",
        None,
        refers_to="fate",
    )
