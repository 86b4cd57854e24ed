"""Realistic layouts that mix several harnesses' files. A harness and a number name one for good."""

import datetime
import functools
import random

from hypothesis import strategies as st

from outlast.catalogue.cases import Case
from tests.differential.draft import Draft
from tests.differential.hooks import add_hooks
from tests.differential.own_files import add_own_files
from tests.differential.parts import add_instructions, add_rules, add_skills
from tests.differential.plugins import add_plugins
from tests.differential.settings import add_settings
from tests.differential.setups import add_setup

_FOLDERS = (
    *("src", "src/api", "src/db/migrations", "tests", "docs", "vendor/lib", "services/Billing"),
    *("packages/web", "packages/web/src/components", "packages/web-admin", "packages/api", "apps/my app"),
)
_SOURCES = ("main.py", "index.ts", "App.tsx", "util.test.ts", "schema.sql")


def _add_tree(draft):
    for leaf in draft.some(_FOLDERS, 2, 4):
        parts = leaf.split("/")
        above = ("/".join(["repo", *parts[:depth]]) for depth in range(1, len(parts) + 1))
        draft.folders += [folder for folder in above if folder not in draft.folders]
    draft.git = draft.maybe(0.85)
    draft.start = "repo" if draft.maybe(0.5) else draft.one(*draft.folders[1:])
    draft.sources = [f"{folder}/{name}" for folder in draft.folders for name in draft.some(_SOURCES, 1, 2)]
    for source in draft.sources:
        draft.add(source, "pass\n")


def _reads(draft):
    reads = draft.some(draft.sources, 0, 7)
    documents = [path for path in draft.files if path.startswith("repo/") and path.endswith(".md")]
    return reads + (draft.some(documents, 1, 1) if draft.maybe(0.12) else [])


_STEPS = (
    *(_add_tree, add_instructions, add_rules, add_skills, add_settings),
    *(add_hooks, add_plugins, add_setup, add_own_files),
)


def layout(harness, version, number):
    chance = random.Random(f"{harness} {number}")
    draft = Draft(harness, chance)
    for add in _STEPS:
        add(draft)
    read = _reads(draft)
    chance.shuffle(read)
    names = [path for path in draft.files if path in read or path not in draft.sources or draft.maybe(0.3)]
    if draft.maybe(0.6):
        chance.shuffle(names)
    elif draft.maybe(0.5):
        names.reverse()
    return Case(
        id=f"{harness}/layout-{number}",
        version=version,
        date=datetime.date.today(),
        git=draft.git,
        cwd=draft.start,
        environment=draft.environment,
        arguments=tuple(draft.arguments),
        approve_hooks=draft.approve_hooks,
        subagent=draft.subagent,
        read=tuple(read),
        skills=() if draft.subagent else tuple(draft.some(dict.fromkeys(draft.skills), 0, 3)),
        files={path: draft.files[path] for path in names},
        symlinks=draft.links,
        not_executable=tuple(draft.not_executable),
    )


def layouts(harness, version):
    """Only the number is drawn. A run takes seconds, so `shrink` cuts a disagreement down, not Hypothesis."""
    return st.integers(0, 2**32).map(functools.partial(layout, harness, version))
