"""`outlast.toml`: which harnesses a team uses, what must survive, and what it does not want to hear about."""

import functools
from typing import Any, Literal

import attrs

from outlast.base.files import decode
from outlast.base.ranges import line_at, locate
from outlast.base.values import table
from outlast.catalogue.fields import key
from outlast.formats.globs import Glob, compile_globs, selects
from outlast.project import paths
from outlast.project.snapshot import Snapshot

FILE_NAME = "outlast.toml"

_PATH = "A glob, relative to the root. A folder stands for all beneath it."
_SAMPLE_FOLDERS = (
    *("fixtures", "__fixtures__", "testdata", "test_data", "test-data", "templates", "template", "examples"),
    *("assets", "vendor", "third_party", "third-party"),
)


@attrs.frozen(kw_only=True)
class MustSurvive:
    """Text that has to be in the context after a compaction. Give `path`, `text` or both."""

    path: str | None = key(_PATH, None, minLength=1)
    text: str | None = key("Its words, in any case, spacing or punctuation. One surviving copy is enough.", None)
    harnesses: tuple[str, ...] = key("The ids that it holds for; by default, all that are checked.", ())
    start: str = key("The folder in which the agent starts.", ".", minLength=1)


@attrs.frozen(kw_only=True)
class Ignore:
    """Findings to leave out: those that match every key given."""

    id: str | None = key("A finding's id.", None)
    path: str | None = key(_PATH, None, minLength=1)
    harness: str | None = key("A harness's id.", None)
    reason: str | None = key("For the next reader.", None)


@attrs.frozen(kw_only=True)
class Config:
    """The settings of `outlast check` and `outlast fix`, kept in `outlast.toml` at the repository's root."""

    format_version: int = key("The version of this file's format.", 1, minimum=1, maximum=1)
    harnesses: tuple[str, ...] = key("Each `ID` or `ID@VERSION`; by default, those that the repository configures.", ())
    source: str | None = key("The file that should reach every harness, relative to the root.", None, minLength=1)
    sample_folders: tuple[str, ...] = key("Names of folders whose instructions are not the team's.", _SAMPLE_FOLDERS)
    fail_on_weak_evidence: bool = key("Whether facts that are reported, disputed or unmeasured make errors.", False)
    max_start_tokens: int | None = key("The most tokens that a harness may start with, in any folder.", None, minimum=1)
    conditions: dict[str, Any] = key(
        "What to assume, such as `model`, by condition. A table named after a harness holds for that one alone.",
        attrs.Factory(dict),
    )
    severity: dict[str, Literal["error", "warning", "note"]] = key(
        "Another severity, by finding id.", attrs.Factory(dict)
    )
    must_survive: tuple[MustSurvive, ...] = key("What has to outlast a compaction.", ())
    ignore: tuple[Ignore, ...] = key("Findings to leave out.", ())

    def conditions_for(self, harness: str) -> tuple[tuple[str, str], ...]:
        """As `Scenario` takes them. The harness's own come last, and so win."""
        pairs = (*self.conditions.items(), *table(self.conditions.get(harness.partition("@")[0])).items())
        simple = ((name, value) for name, value in pairs if not isinstance(value, dict))
        return tuple((name, str(value).lower() if isinstance(value, bool) else str(value)) for name, value in simple)

    def ignores(self, code: str, path: str, harness: str) -> bool:
        return any(
            entry.id in (None, code) and entry.harness in (None, harness) and path_matches(entry.path, path)
            for entry in self.ignore
        )


@functools.cache
def path_globs(pattern: str) -> tuple[Glob, ...]:
    bare = pattern.replace("\\", "/").strip("/")
    return compile_globs([bare, f"{bare}/**"], "rooted")


def path_matches(pattern: str | None, path: str) -> bool:
    """No pattern matches every path."""
    return pattern in (None, path) or selects(path_globs(pattern or ""), path, "rooted")


def place_in_settings(snapshot: Snapshot, words: str) -> tuple[str, str, int]:
    """The file, its path and the first line that has these words, for a finding about `outlast.toml`."""
    file = paths.child(snapshot.root, FILE_NAME)
    data = decode(snapshot.content(real)).encode() if (real := snapshot.file_at(file)) else b""
    return file, FILE_NAME, line_at(data, (locate(data, words) or (0, 0))[0])
