"""Rules about front matter, and the paths to which it scopes a file."""

from outlast.catalogue.kinds.content import Format
from outlast.findings.model import Finding, Rule, Stage, caused_by
from outlast.findings.repository import RepositoryPredictions
from outlast.formats.front_matter import read_front_matter


def _is_read_all_the_same(repository: RepositoryPredictions, finding: Finding) -> bool:
    """Whether it is a skill, whose name and description the harness then takes line by line."""
    formats = (repository.catalogue.release(finding.harness).get(Format, record) for record in finding.records)
    is_lenient = any(each.behaviour.front_matter == "yaml-else-lines" for each in formats if each)
    return is_lenient and finding.remedy == finding.rule.remedy and finding.file in repository.skill_files


def _says_always(repository: RepositoryPredictions, finding: Finding) -> bool:
    """Whether the file has some harness's switch for loading always, so that no scope was meant."""
    values = read_front_matter(repository.snapshot.content(finding.file), "lines").values
    scopes = (record.behaviour.scope for release in repository.known_releases for record in release.all(Format))
    return any(values.get(scope.always_key) == "true" for scope in scopes if scope and scope.always_key)


DROPPED_FILE = Rule(
    "dropped-file",
    "warning",
    "A harness drops a file because of its front matter, or of its plugin's manifest.",
    "Fix its front matter.",
    stage=Stage.NEVER_LOADS,
    matches=caused_by("invalid"),
    is_moot=lambda repository, finding: (finding.harness, finding.file) in repository.malformed_settings,
)
FOREIGN_KEY = Rule(
    "foreign-key",
    "warning",
    "Front matter scopes a rule with another tool's key, or a misspelt one.",
    "Add the harness's own key, unless the file is meant to load always.",
    is_fixable=True,
    is_moot=_says_always,
)
GLOB_MATCHES_NOTHING = Rule(
    "glob-matches-nothing",
    "warning",
    "A rule is scoped to files that do not exist.",
    "Correct the glob, or delete the rule if its files are gone.",
    is_fixable=True,
)
MALFORMED_FRONT_MATTER = Rule(
    "malformed-front-matter",
    "warning",
    "Front matter cannot be parsed, is not closed or is not first in its file, so its keys may have no effect.",
    "Quote values that hold a colon or start with a star.",
    is_meant=_is_read_all_the_same,
)
