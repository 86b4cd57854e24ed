"""Rules about symlinks among the instructions, and about Markdown links to local files."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from outlast.base.wording import one_line
from outlast.findings.lines import text_lines
from outlast.findings.model import Finding, Rule
from outlast.findings.repository import RepositoryPredictions
from outlast.findings.symlinks import written_target
from outlast.formats.globs import escape
from outlast.project import paths
from outlast.project.find import find_files
from outlast.project.tracked import may_be_absent

_MOST_LINKS = 1000
_CODE = re.compile(r"`[^`]{0,400}`")
# A path with no scheme, placeholder or space in it. An image is no instruction.
_LINK = re.compile(r"(?<![!\w\]])\[[^\[\]]{1,200}\]\(([\w./%@+-]{1,400})(?:#[^\s()]{0,200})?\)")
_FILE_OR_FOLDER = re.compile(r"\.[A-Za-z]\w{0,7}$|/$")
_PLACEHOLDER = re.compile(r"(?:^|/)(?:path/to|\.\.\.)/|^(?:www\.|[\w-]+\.(?:com|org|io|dev|net)\b)")


def _links_as_text(repository: RepositoryPredictions, _: Sequence[Finding]) -> Iterator[Finding]:
    snapshot = repository.snapshot
    for path in repository.places:
        if (target := written_target(snapshot, path)) and repository.ownership.is_ours(path):
            shown = snapshot.display(target)
            message = f"holds only the path of {shown}: it is a symlink that was checked out or copied as text"
            yield Finding(LINK_AS_TEXT, path, snapshot.display(path), 1, message, explains=(path, target))


def _dead_links(repository: RepositoryPredictions, _: Sequence[Finding]) -> Iterator[Finding]:
    snapshot, survey = repository.snapshot, repository.survey
    for file, vias in repository.sent_texts.items():
        if b"](" not in snapshot.content(file) or not (survey.may_quote(file) and repository.ownership.is_ours(file)):
            continue
        folders = [*map(paths.parent, (file, *vias)), repository.ownership.owner(file), snapshot.root]
        for link, line in dict(islice(_local_links(repository, file), _MOST_LINKS)).items():
            targets = list(dict.fromkeys(paths.join(folder, link.lstrip("/")) for folder in folders))
            if paths.is_inside(targets[0], snapshot.root) and not any(map(snapshot.resolve, targets)):
                yield from _dead_link(repository, file, line, link, targets[0])


def _local_links(repository: RepositoryPredictions, file: str) -> Iterator[tuple[str, int]]:
    for line in text_lines(repository.snapshot, file):
        if b"](" in line.words:
            links = map(_unquoted, _LINK.findall(_CODE.sub("code", line.words.decode(errors="replace"))))
            files = (link for link in links if _FILE_OR_FOLDER.search(link) and not _PLACEHOLDER.search(link))
            yield from ((link, line.number) for link in files if link.isprintable())


def _dead_link(repository: RepositoryPredictions, file: str, line: int, link: str, target: str) -> Iterator[Finding]:
    snapshot = repository.snapshot
    if target in snapshot.checkout.files or may_be_absent(snapshot, target):
        return
    message = f"links to {one_line(link)}, which does not exist"
    if others := find_files(snapshot, paths.parent(target), escape(paths.name_of(target)), ignore_case=True):
        message = (
            f"links to {one_line(link)}, which is {paths.name_of(others[0])}: that works only where case is ignored"
        )
    yield Finding(DEAD_LINK, file, snapshot.display(file), line, message, subject=link)


LINK_AS_TEXT = Rule(
    "link-as-text",
    "warning",
    "A symlink was checked out as a file that holds its target, as git does where `core.symlinks` is off.",
    "Turn on git's `core.symlinks` and check it out again. If it was committed as text, make the link anew.",
    find=_links_as_text,
    is_seen_in_one_session=True,
)
DEAD_LINK = Rule(
    "dead-link",
    "warning",
    "Instructions send the agent to a local file that does not exist.",
    "Correct the link, or remove it.",
    find=_dead_links,
    # Skills are often written for other projects, and their links are then examples.
    is_meant=lambda repository, finding: finding.file in repository.skill_files,
)


def _unquoted(link: str) -> str:
    if "%" not in link:
        return link
    from urllib.parse import unquote  # Slow to import, and seldom needed.

    return unquote(link)
