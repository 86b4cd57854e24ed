"""Rules about front matter, and the paths to which it scopes a file."""

import re
from collections.abc import Iterator, Sequence

import attrs

from outlast.catalogue.kinds.content import Format
from outlast.catalogue.kinds.discovery import Discovery
from outlast.findings.losses import loss_finding
from outlast.findings.model import Finding, Rule, Stage, caused_by
from outlast.findings.repository import RepositoryPredictions
from outlast.formats.front_matter import read_front_matter

_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?---[ \t]*\r?\n[A-Za-z][\w-]{0,40}:")
_CLOSING = re.compile(rb"\n---[ \t]*\r?$", re.MULTILINE)


def _unclosed(repository: RepositoryPredictions, found: Sequence[Finding]) -> Iterator[Finding]:
    """Harnesses take such a file for one without front matter, and so ignore every key."""
    told = {(finding.harness, finding.file) for finding in found if finding.rule is MALFORMED_FRONT_MATTER}
    for prediction in repository.predictions:
        release = prediction.release
        parsing = {each.id for each in release.all(Format) if each.behaviour.front_matter != "none"}
        parsing |= {each.id for each in release.all(Discovery) if each.behaviour.format in parsing}
        for span in prediction.spans:
            data, key = repository.snapshot.content(span.file), (release.id, span.file)
            if key in told or parsing.isdisjoint(span.records) or not _OPENING.match(data) or _CLOSING.search(data):
                continue
            told.add(key)
            if repository.ownership.is_ours(span.file):
                yield attrs.evolve(
                    loss_finding(repository.survey, prediction, span, [span.bytes], MALFORMED_FRONT_MATTER),
                    line=1,
                    text=None,
                    ranges=(),
                    message="opens front matter that is never closed, so its keys have no effect",
                    remedy="End it with a line `---`.",
                    explains=(span.file,),
                )


def _is_read_all_the_same(repository: RepositoryPredictions, finding: Finding) -> bool:
    """Whether it is a skill, whose name and description the harness then takes line by line."""
    formats = (repository.catalogue.release(finding.harness).get(Format, record) for record in finding.records)
    is_lenient = any(each.behaviour.front_matter == "yaml-else-lines" for each in formats if each)
    return is_lenient and finding.span is None and finding.file in repository.skill_files


def _says_always(repository: RepositoryPredictions, finding: Finding) -> bool:
    """Whether the file has some harness's switch for loading always, so that no scope was meant."""
    values = read_front_matter(repository.snapshot.content(finding.file), "lines").values
    scopes = (record.behaviour.scope for release in repository.known_releases for record in release.all(Format))
    return any(values.get(scope.always_key) == "true" for scope in scopes if scope and scope.always_key)


DROPPED_FILE = Rule(
    "dropped-file",
    "warning",
    "A harness drops a file because of its front matter.",
    "Fix its front matter.",
    stage=Stage.NEVER_LOADS,
    matches=caused_by("invalid"),
)
FOREIGN_KEY = Rule(
    "foreign-key",
    "warning",
    "Front matter scopes a rule with another tool's key.",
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
    "Front matter cannot be parsed, so its keys may have no effect.",
    "Quote values that hold a colon or start with a star.",
    find=_unclosed,
    is_meant=_is_read_all_the_same,
    is_seen_in_one_session=True,
)
