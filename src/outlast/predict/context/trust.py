"""Whether the harness trusts the project."""

from typing import Literal

from outlast.base.values import lookup
from outlast.catalogue.kinds.settings import Trust, TrustNeeded
from outlast.predict.context.settings import SettingsFile
from outlast.predict.context.site import Site
from outlast.project import paths

TrustState = Literal["granted", "refused", "undecided"]


def allows(state: TrustState, needed: TrustNeeded) -> bool:
    return needed == "any" or state == "granted" or (needed == "not-refused" and state == "undecided")


def stored_trust(site: Site, rule: Trust, files: list[SettingsFile], folder: str) -> TrustState:
    """What the user's own settings `files` say of `folder`. A project cannot vouch for itself."""
    states: dict[str, TrustState] = {}
    for file in files:
        if file.record.id == rule.settings:
            states |= _entries(site, rule, lookup(file.table, rule.table) if rule.table else file.table)
    places = {"start": [folder], "ancestors": paths.ancestors(folder)[::-1]}
    nearest_first = [each for place in rule.applies_to for each in places.get(place) or site.folders(place)]
    return next((states[each] for each in nearest_first if each in states), "undecided")


def _entries(site: Site, rule: Trust, table: object) -> dict[str, TrustState]:
    states: dict[object, TrustState] = {}
    if isinstance(table, list):
        states = {path: "granted" for path in table if isinstance(path, str)}
    for path, entry in table.items() if isinstance(table, dict) else ():
        value = lookup(entry, rule.field) if rule.field else entry
        value = str(value).lower() if isinstance(value, bool) else value
        if value in rule.granted or value in rule.refused:
            states[path] = "granted" if value in rule.granted else "refused"
    spelt = {paths.join(site.start, str(path).replace("\\", "/")): state for path, state in states.items()}
    return {site.snapshot.resolve(path) or path: state for path, state in spelt.items()}
