"""Finds the places where a harness looks: runs it, creates the folders that it missed, and runs it again."""

import datetime
import os
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

import attrs

from outlast.catalogue.cases import Case, expand, load_cases
from outlast.catalogue.model import Catalogue
from outlast.probe.installation import Installation
from outlast.probe.replay import for_release
from outlast.probe.sandbox.process import ProbeError
from outlast.probe.sandbox.workspace import open_workspace
from outlast.probe.script import open_case
from outlast.probe.trace.known_places import irrelevant_places, known_folders
from outlast.probe.trace.strace import Accesses, read_accesses, strace_command

_MOST_ROUNDS = 4
_LOG = "strace.log"
# Stands in each created folder for a skill, a plugin or whatever else belongs there.
_SAMPLE = "any-name"
# What any program reads there: the C library's files, certificates and the time zone.
_OPERATING_SYSTEM = re.compile(
    r"/etc/(ld\.so|ssl|certs|security|pki|openssl|ca-cert|localtime|timezone|TZ|zoneinfo|resolv|host|nsswitch|gai\.|netsvc|svc\.|"
    r"services|mime|httpd|apache|machine-id|.*[-_](release|version)|profile|bash|inputrc|terminfo|.*malloc|locale|"
    r"git[a-z]+$|config/|rpi-|selinux|fonts|python|gnutls|gcrypt|mtab|fstab|group|passwd)"
)
_IGNORE_FILES = (".gitignore", ".ignore", ".rgignore")
# A name that differs from run to run: it holds the scratch folder's name, an id, a hash or a date.
_VARYING = re.compile(rf"{_SAMPLE}|outlast-[\w-]{{8}}|[0-9a-f]{{8}}|\d{{4}}|^\d+(\.|$)")


def cases_to_trace(catalogue: Catalogue, installation: Installation) -> list[Case]:
    """The catalogue's cases that were traced before, or else a plain project."""
    cases = for_release(load_cases(catalogue, installation.harness), installation.version)
    return [case for case in cases if case.places] or [_plain_case(installation)]


def _plain_case(installation: Installation) -> Case:
    return Case(
        id=f"{installation.harness}/trace",
        version=installation.version,
        date=datetime.date.today(),
        cwd="repo/app",
        read=("repo/app/db/schema.sql",),
        files={"repo/AGENTS.md": "Use pnpm. {{????}}\n", "repo/app/db/schema.sql": "select 1;\n"},
    )


def traced(catalogue: Catalogue, case: Case, installation: Installation, note: Callable[[str], None]) -> Case:
    """The case with the places that the harness looked for and never wrote to.

    A harness names deeper paths only where a folder exists, so each round creates more, first those that records name.
    """
    places: set[str] = set()
    release = catalogue.release(f"{installation.harness}@{installation.version}")
    folders = known_folders(release)
    for _ in range(_MOST_ROUNDS):
        try:
            found = _trace_once(case, installation, folders)
        except ProbeError as error:
            if not places:
                raise
            note(f"The trace may be incomplete: once the folders that it had missed existed, {error}")
            break
        missing = found.missing - found.written
        places |= missing
        wanted = {place for place in missing if "*" not in place and _is_folder(place, found)}
        wanted -= irrelevant_places(release, wanted)  # A harness may refuse a state folder that it did not make.
        if wanted <= folders:
            break
        folders |= wanted
    return attrs.evolve(case, places=tuple(sorted(places)))


def _is_folder(place: str, found: Accesses) -> bool:
    if any(other.startswith(f"{place}/") for other in found.missing):
        return True
    name = os.path.basename(place)
    if place in found.folders:
        return not name.endswith(".md")  # Some try to list a file before they read it.
    return place not in found.files and re.fullmatch("[a-z_-]+", name) is not None


def _trace_once(case: Case, installation: Installation, folders: Collection[str]) -> Accesses:
    with open_workspace(case.cwd, installation.cache) as workspace:
        for name in _folder_names(folders, case):
            workspace.make_folder(name)
        log, layout = workspace.path(_LOG), expand(case, str(workspace.root))
        with open_case(case, layout, workspace, installation, wrapper=strace_command(log)) as run:
            run.say("Hello.")
            run.touch(case.read, case.skills)
        with workspace.path(_LOG).open(encoding="ascii", errors="ignore") as lines:
            accesses = read_accesses(lines, str(workspace.cwd))
        deepest = [workspace.cwd, *(workspace.path(name).parent for name in case.read)]
        project = {each for last in deepest for each in (last, *last.parents) if each.is_relative_to(workspace.root)}
        return accesses.renamed(lambda path: _place(Path(path), workspace.home, project))


def _folder_names(places: Collection[str], case: Case) -> Iterator[str]:
    for place in places:
        leaf = "" if any(other.startswith(f"{place}/") for other in places) else f"/{_SAMPLE}"
        if place.startswith(("~/", "/")):
            names = [f"home{place[1:]}" if place.startswith("~") else f"system{place}"]
        else:
            names = [f"repo/{place}", f"{case.cwd}/{place}"]
        yield from (name + leaf for name in names if not any(f"{name}/".startswith(f"{file}/") for file in case.files))


def _place(path: Path, home: Path, project: Collection[Path]) -> str | None:
    if path.is_relative_to("/etc"):
        return None if _OPERATING_SYSTEM.match(str(path)) else _general(path.relative_to("/"), "/")
    if path.is_relative_to(home):
        return _general(path.relative_to(home), "~/")
    if any(str(path).lower() == str(folder).lower() for folder in project):
        return None  # A test of whether the disk ignores letter case.
    holder = next((folder for folder in path.parents if folder in project), None)
    return _general(path.relative_to(holder), "") if holder else None


def _general(path: Path, prefix: str) -> str | None:
    if {".git", ".gitconfig", "git"}.intersection(path.parts):
        return None
    if path.name in _IGNORE_FILES:
        return path.name  # Sought in every folder on a walk.
    return prefix + "/".join("*" if _VARYING.search(part) else part for part in path.parts)
