"""Where `why` looks for some words that no instruction file has: the files that someone may have taken for one."""

import re
from collections.abc import Iterator
from itertools import islice

from outlast.predict.content.routes import all_loads
from outlast.predict.context.harness import HarnessContext
from outlast.predict.discovery.known_files import vocabulary
from outlast.predict.hooks.definitions import SCRIPT_ENDINGS
from outlast.predict.survey import Survey
from outlast.project import paths
from outlast.project.find import find_files
from outlast.project.quoting import is_redirected
from outlast.project.snapshot import Snapshot

MAX_NEARBY_FILES = 20_000

_PROSE_ENDINGS = (".md", ".mdc", ".mdx", ".markdown", ".txt", ".rst", "rules")
_SETTINGS_ENDINGS = (".json", ".jsonc", ".toml", ".yaml", ".yml")
_TELLING_WORD = re.compile("setting|hook|conf|skill|agent|command|rule|prompt|plugin|script")
_PRIVATE_WORD = re.compile(r"auth|credential|token|secret|\.env|sessions?/|chats/")


def files_nearby(survey: Survey) -> Iterator[list[str]]:
    """In two rounds: hooks' scripts, the harnesses' own folders and their names above the root; then the project."""
    snapshot = survey.snapshot
    contexts = [HarnessContext(survey.catalogue, snapshot, each.scenario) for each in survey.predictions]
    for context in contexts:
        all_loads(context)
    named = [
        file
        for context in contexts
        for file in (
            *context.explained,
            *(each.file for each in (*context.settings.files, *context.untrusted_settings)),
        )
        if context.may_quote(file)
    ]
    around = () if survey.catalogue.untrusted else _around_project(survey, contexts)
    yield [*named, *islice(around, MAX_NEARBY_FILES)]
    yield list(islice(_in_project(snapshot), MAX_NEARBY_FILES))


def _around_project(survey: Survey, contexts: list[HarnessContext]) -> Iterator[str]:
    snapshot = survey.snapshot
    harnesses = [survey.catalogue.release(harness).harness for harness in survey.catalogue.harness_ids]
    in_home = sorted({folder[2:] for each in harnesses for folder in each.own_folders})
    signs = sorted({sign.partition("/")[0] for each in harnesses for sign in each.configured_by})
    names = (each for each in (*signs, *vocabulary(survey.catalogue, snapshot).patterns) if "/" not in each)
    stems = {name.lower().lstrip(".").partition(".")[0].removesuffix("s") for name in names}
    above = [folder for folder in paths.ancestors(snapshot.root)[1:] if folder not in snapshot.left_out]
    holders = list(dict.fromkeys([*reversed(above), *filter(None, [snapshot.home, contexts[0].main])]))
    for via in (via for folder in holders for via in find_files(snapshot, folder, "*")):
        name = paths.name_of(via).lower()
        is_known = name in signs or name.lstrip(".").partition(".")[0].removesuffix("s") in stems
        if is_known and name.endswith(_PROSE_ENDINGS) and not is_redirected(snapshot, via):
            yield via
    folders = [paths.join(folder, tool) for folder in holders for tool in (*signs, *in_home)]
    for tool in (sign for sign in signs if snapshot.home and sign.startswith(".")):
        folders.append(f"{snapshot.home}/.config/{tool[1:]}")
        others = snapshot.listing(snapshot.home).folders if snapshot.home else ()
        folders += (f"{snapshot.home}/{name}" for name in others if name.startswith((f"{tool}-", f"{tool}_")))
    for context in contexts:
        folders += (paths.join(*located) for own in in_home if (located := context.in_home(own)))
        folders += (each.folder for each in context.plugins if each.named_in in (None, *context.users_files))
    for folder in dict.fromkeys(folders):
        found = filter(_is_text, find_files(snapshot, folder, "**"))
        yield from (via for via in found if not is_redirected(snapshot, via))


def _in_project(snapshot: Snapshot) -> Iterator[str]:
    for folder in snapshot.walk(snapshot.root):
        listed = (paths.child(folder, name) for name in snapshot.listing(folder).others)
        yield from (via for via in listed if _is_text(via) and snapshot.kind(via) == "file")


def _is_text(via: str) -> bool:
    """Sessions, caches and logins lie in the same folders, and are left unread."""
    name, tail = paths.name_of(via).lower(), "/".join(via.lower().split("/")[-3:])
    if name.endswith(_PROSE_ENDINGS):
        return True
    is_code_or_data = name.endswith((*SCRIPT_ENDINGS, *_SETTINGS_ENDINGS)) or "." not in name
    return is_code_or_data and _TELLING_WORD.search(tail) is not None and not _PRIVATE_WORD.search(tail)
