"""Where `why` looks for some words that no instruction file has: the files that someone may have taken for one."""

import re
from collections.abc import Iterator
from itertools import islice

from outlast.formats.shell import SCRIPT_ENDINGS
from outlast.predict.content.routes import all_loads
from outlast.predict.context.harness import HarnessContext
from outlast.predict.survey import Survey
from outlast.project import paths
from outlast.project.find import find_files
from outlast.project.snapshot import Snapshot

MAX_NEARBY_FILES = 20_000

_PROSE_ENDINGS = (".md", ".mdc", ".mdx", ".markdown", ".txt", ".rst", "rules")
_SETTINGS_ENDINGS = (".json", ".jsonc", ".toml", ".yaml", ".yml")
_TELLING_WORD = re.compile("setting|hook|conf|skill|agent|command|rule|prompt|plugin|script")
_PRIVATE_WORD = re.compile(r"auth|credential|token|secret|\.env|sessions?/|chats/")


def files_nearby(survey: Survey) -> Iterator[list[str]]:
    """In two rounds: hooks' scripts, the harnesses' own folders and the pages above the root; then the project."""
    snapshot = survey.snapshot
    contexts = [HarnessContext(survey.catalogue, snapshot, each.scenario) for each in survey.predictions]
    releases = [survey.catalogue.release(harness) for harness in survey.catalogue.harness_ids]
    in_home = {folder[2:] for release in releases for folder in release.harness.own_folders}
    tools = {sign.partition("/")[0] for release in releases for sign in release.harness.configured_by} | in_home
    above = [folder for folder in paths.ancestors(snapshot.root)[1:] if folder not in snapshot.left_out]
    holders = list(dict.fromkeys([*reversed(above), *filter(None, [snapshot.home])]))
    folders = [paths.join(folder, tool) for folder in holders for tool in sorted(tools)]
    folders += (paths.join(*at) for context in contexts for own in sorted(in_home) if (at := context.in_home(own)))
    folders += (plugin.folder for context in contexts for plugin in context.plugins)
    own = (via for folder in dict.fromkeys(folders) for via in _beneath(snapshot, folder))
    loose = (via for folder in holders for via in find_files(snapshot, folder, "*") if _is_text(via, is_page=True))
    for context in contexts:
        all_loads(context)
    named = (file for context in contexts for file in context.explained)
    yield list(islice(dict.fromkeys((*named, *loose, *islice(own, MAX_NEARBY_FILES))), MAX_NEARBY_FILES))
    yield list(islice(_in_project(snapshot), MAX_NEARBY_FILES))


def _beneath(snapshot: Snapshot, folder: str) -> Iterator[str]:
    return filter(_is_text, find_files(snapshot, folder, "**"))


def _in_project(snapshot: Snapshot) -> Iterator[str]:
    for folder in snapshot.walk(snapshot.root):
        listed = (paths.child(folder, name) for name in snapshot.listing(folder).others)
        yield from filter(snapshot.file_at, filter(_is_text, listed))


def _is_text(via: str, *, is_page: bool = False) -> bool:
    """Sessions, caches and logins lie in the same folders, and are left unread."""
    name, tail = paths.name_of(via).lower(), "/".join(via.lower().split("/")[-3:])
    if name.endswith(_PROSE_ENDINGS) or is_page:
        return name.endswith(_PROSE_ENDINGS)
    is_code_or_data = name.endswith((*SCRIPT_ENDINGS, *_SETTINGS_ENDINGS)) or "." not in name
    return is_code_or_data and _TELLING_WORD.search(tail) is not None and not _PRIVATE_WORD.search(tail)
