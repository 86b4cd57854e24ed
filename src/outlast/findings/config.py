"""`outlast.toml`: which harnesses a team uses, what must survive, and what it does not want to hear about."""

import functools
from typing import Literal

import attrs

from outlast.catalogue.fields import key
from outlast.formats.globs import Glob, compile_globs, selects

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
    fail_on_weak_evidence: bool = key("Whether community-reported, disputed or unknown facts make errors.", False)
    severity: dict[str, Literal["error", "warning", "note"]] = key(
        "Another severity, by finding id.", attrs.Factory(dict)
    )
    must_survive: tuple[MustSurvive, ...] = key("What has to outlast a compaction.", ())
    ignore: tuple[Ignore, ...] = key("Findings to leave out.", ())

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
