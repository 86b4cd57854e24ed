"""The kinds of record for which files a harness finds, and which it passes over."""

from typing import ClassVar, Literal

import attrs

from outlast.catalogue.fields import key
from outlast.catalogue.kinds.settings import PLACES, TRUST_NEEDED, Place, TrustNeeded


@attrs.frozen(kw_only=True)
class ConfiguredPatterns:
    """A setting that names more files. They come after `patterns`."""

    name: str = key("The key. Its value is a string or a list.", holds="setting")
    dialect: Literal["name", "bare-name", "path", "glob", "beside", "folder"] = key(
        "What each entry is. All but names may start with `~/`.",
        values={
            "name": "a file's name",
            "bare-name": "the same, but trimmed, and skipped if it holds a slash",
            "path": "a file, or a folder for all beneath it",
            "glob": "a glob",
            "beside": "a file, relative to the settings file",
            "folder": "a folder to search, at any depth, for the first pattern's file name",
        },
    )
    replaces: bool = key("Whether `patterns` no longer count once it is set.", False)

    @property
    def holds_names(self) -> bool:
        return self.dialect in ("name", "bare-name")


@attrs.frozen(kw_only=True)
class Discovery:
    """A search for instruction files: which are found, and when they load."""

    kind: ClassVar[str] = "discovery"

    folders: tuple[Place, ...] = key("Where to search.", values=PLACES, minItems=1)
    patterns: tuple[str, ...] = key(
        "Globs, relative to each folder. One with a source in braces stands for a glob for each of its values.",
        (),
        holds="pattern",
    )
    folders_from: tuple[str, ...] = key(
        "Sources of the `named` folders, relative to the start folder.", (), holds="source"
    )
    configured: ConfiguredPatterns | None = key("A setting that adds patterns.", None)
    skipped_in_main: tuple[str, ...] = key("Patterns that a git worktree does not take from its main checkout.", ())
    main_as_fallback: bool = key("Whether a worktree that lacks a pattern's folder uses its main checkout's.", False)
    ignore_case: bool = key(
        "Whether a file's own name matches in any letter case, on Linux too. "
        "One spelling loads, the exact one if any, unless `pick` is `all-spellings`.",
        False,
    )
    hidden_names: bool = key("Whether wildcards match names that start with a dot.", True)
    pick: Literal["all", "all-spellings", "first", "first-with-text", "first-pattern"] = key(
        "Which of the matches load.",
        "all",
        values={
            "all": "every one",
            "all-spellings": "every one, also those whose names differ only in letter case",
            "first": "the first in each folder",
            "first-with-text": "the first in each folder that is not blank",
            "first-pattern": "all matches of the first pattern that matches anywhere",
        },
    )
    hidden_by: dict[str, Literal["anywhere", "same-folder"]] = key(
        "Records whose files stop these from loading, if they hold any text, each with where they must be.",
        attrs.Factory(dict),
        refers_to="discovery",
    )
    trust: TrustNeeded = key("The trust that the project needs.", "any", values=TRUST_NEEDED)
    excluded_by: str | None = key("A setting that lists globs of absolute paths to leave out.", None, holds="setting")
    ignore_files: tuple[str, ...] = key(
        "Files in gitignore syntax whose matching folders are not searched; with `eager`, files count too.", ()
    )
    links: Literal["anywhere", "inside-start", "inside-root", "folders-only"] = key(
        "Where a symlink may lead.", "anywhere", values={"folders-only": "anywhere, but the file itself may not be one"}
    )
    eager: bool = key("Whether folders that a read would reveal are searched at start instead.", False)
    nearest_first: bool = key("Whether the start folder's files load before those of the folders above.", False)
    namespace: str | None = key("Files that share a namespace and a name clash, and only one loads.", None)
    rank: int = key("Lower ranks load first and win clashes; then the nearer folder; then the earlier pattern.", 0)
    clashes: tuple[
        Literal[
            "pattern-first",
            "outer-first",
            "held-back-last",
            "last-name-wins",
            "dropped-ones-count",
            "losers-listed",
            "always-listed",
            "plugin-prefix",
            "random",
        ],
        ...,
    ] = key(
        "How a clash of names differs from that order.",
        (),
        values={
            "pattern-first": "the earlier pattern counts before the nearer folder",
            "outer-first": "the farther folder wins, not the nearer",
            "held-back-last": "a file that is scoped, or for the user only, always loses",
            "last-name-wins": "within one pattern, the last file by name wins",
            "dropped-ones-count": "a skill that is dropped for its front matter takes its name all the same",
            "losers-listed": "a skill that loses to another such is listed all the same, unless it is held back",
            "always-listed": "the same, whichever skill it loses to",
            "plugin-prefix": "plugins' skills that share a name all load, each as `PLUGIN:NAME`",
            "random": "the winner differs between runs, so it is `unknown` unless they are copies",
        },
    )
    format: str | None = key("How the text is read. Without it, verbatim.", None, refers_to="format")
    skills: str | None = key("Makes each file a skill, listed first and invoked later.", None, refers_to="skills")
    listing_extra: int = key("About how many characters the listing adds to each such description.", 0, minimum=0)
    fate: str = key("What compaction does to text that loaded unasked; for a skill, its listing.", refers_to="fate")
    triggered_fate: str | None = key(
        "The same for text that loaded on a trigger, if different.", None, refers_to="fate"
    )
    remedy: str | None = key("What to do about such a file that is hidden or in the wrong folder.", None)

    @property
    def searches_project(self) -> bool:
        return not {"home", "system", "plugins", "named"}.issuperset(self.folders)


@attrs.frozen(kw_only=True)
class Exclusion:
    """Files that look like instructions and never load. Without patterns: all that no other record finds."""

    kind: ClassVar[str] = "exclusion"

    patterns: tuple[str, ...] = key("Globs, relative to any folder of the project. A file that loads is exempt.", ())
    reason: str = key("Why, as a clause.")
    remedy: str | None = key("What to do about it, as a sentence.", None)
    suffix: str | None = key("The ending that would make such a file load.", None)


@attrs.frozen(kw_only=True)
class Reads:
    """The agent's tool for reading files: what it can reach, and what becomes of the text."""

    kind: ClassVar[str] = "reads"

    fate: str = key("What compaction does to the file's text.", refers_to="fate")
    reach: Literal["anywhere", "inside-start", "inside-root"] = key("Reads elsewhere fail.", "anywhere")
    refuses: tuple[Literal["outside-git", "spaces"], ...] = key(
        "Other reads that fail.",
        (),
        values={
            "outside-git": "all, outside a git repository",
            "spaces": "of a file with a space in its path from the root",
        },
    )
    ignore_files: tuple[str, ...] = key("Files in gitignore syntax whose matches cannot be read.", ())
    ignore_files_at: Literal["start", "root"] = key("Where they are. `.gitignore` also counts below it.", "start")
