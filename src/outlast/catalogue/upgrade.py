"""Brings a record's table to the form that the models take: the newest schema's keys, and every era complete.

Schema 1's keys have other names or shapes than schema 2's, so a table needs no label to say which it uses.
"""

import string
from collections.abc import Callable, Iterator
from typing import Any

Table = dict[str, Any]
# Each rewrites a behaviour in place, and yields the variants that take the place of its switches.
_Upgrade = Callable[[Table], Iterator[Table]]

_CLASH_FLAGS = {
    "pattern_first": "pattern-first",
    "held_back_last": "held-back-last",
    "last_name_wins": "last-name-wins",
    "lists_clashes": "losers-listed",
    "random_winner": "random",
}
_NAME_ONLY = {"listed": [], "description_fallback": "none"}
_SWITCH_EFFECTS: dict[str, Table] = {
    "off": {},
    "name-only": {"changes": _NAME_ONLY},
    "user-only": {"changes": {"user_only": True}},
}


def upgraded(record: Table) -> Table:
    """A copy of `record`. A misshapen one raises AttributeError, LookupError, TypeError or ValueError."""
    upgrade, eras = _UPGRADES.get(record["kind"]), list[Table]()
    for era in map(dict, record["eras"]):
        if "changes" in era and eras and "behaviour" in eras[-1] and "behaviour" not in era:
            era["behaviour"] = eras[-1]["behaviour"] | era.pop("changes")
            era.setdefault("variants", eras[-1].get("variants", []))
        if upgrade and "behaviour" in era:
            era["behaviour"] = behaviour = {**era["behaviour"]}
            era["variants"] = [*upgrade(behaviour), *era.get("variants", ())]
        eras.append(era)
    return record | {"eras": eras}


def _test(origin: str, condition: Table) -> Table:
    origin = "user-setting" if origin == "setting" and condition.get("user_only") else origin
    return {f"{origin}:{condition['name']}": _value(condition["equals"])}


def _value(equals: object) -> object:
    return {"true": True, "false": False}.get(str(equals), equals)


def _switched_off(behaviour: Table) -> Iterator[Table]:
    if "switched_off_by" in behaviour:
        yield {"when": _test("setting", behaviour.pop("switched_off_by"))}


def _discovery(behaviour: Table) -> Iterator[Table]:
    yield from _switched_off(behaviour)
    if flags := [value for flag, value in _CLASH_FLAGS.items() if behaviour.pop(flag, False)]:
        behaviour["clashes"] = flags
    if "bare_names" in behaviour.get("configured", {}):
        behaviour["configured"] = configured = {**behaviour["configured"]}
        if configured.pop("bare_names") and configured["dialect"] == "name":
            configured["dialect"] = "bare-name"
    if not behaviour.pop("linked_files", True):
        behaviour["links"] = "folders-only"
    if behaviour.pop("links_on_read", None) == "inside-root" and behaviour.get("links", "anywhere") == "anywhere":
        yield {"when": {"found": "on-read"}, "changes": {"links": "inside-root"}}
    wanted = "{any-case-name}" if behaviour.pop("selected_in_any_case", False) else "{name}"
    if "selected_by" in behaviour:
        yield {"unless": {f"setting:{behaviour.pop('selected_by')}": wanted}}
    if "folder_setting" in behaviour:
        source = f"setting:{behaviour.pop('folder_setting')}"
        moved = [f"{{{source}}}/{pattern.rpartition('/')[2]}" for pattern in behaviour.get("patterns", ())]
        yield {"when": {source: "*"}, "changes": {"patterns": moved}}
    if isinstance(hiders := behaviour.get("hidden_by"), list):
        behaviour["hidden_by"] = {each["record"]: each["where"] for each in hiders}
        for unless in _distinct([each["unless"] for each in hiders if "unless" in each]):
            others = {each["record"]: each["where"] for each in hiders if each.get("unless") != unless}
            yield {"when": _test("setting", unless), "changes": {"hidden_by": others}}


def _distinct(tables: list[Table]) -> list[Table]:
    return [table for index, table in enumerate(tables) if table not in tables[:index]]


def _format(behaviour: Table) -> Iterator[Table]:
    if "always_by" in behaviour.get("scope", {}):
        behaviour["scope"] = scope = {**behaviour["scope"]}
        scope["always_key"] = scope.pop("always_by")["name"]
    yield from ({"when": _test("front-matter", each)} for each in behaviour.pop("disabled_by", ()))


def _skills(behaviour: Table) -> Iterator[Table]:
    lengths = {name: behaviour.pop(f"longest_{name}", None) for name in ("name", "description")}
    if any(lengths.values()):
        behaviour["longest"] = {name: length for name, length in lengths.items() if length}
    types = dict.fromkeys(behaviour.pop("text_keys", ()), "string")
    if types := types | dict.fromkeys(behaviour.pop("flag_keys", ()), "boolean"):
        behaviour["types"] = types
    letters = "ascii-letters" if behaviour.pop("ascii_names", False) else "letters"
    if "name_punctuation" in behaviour or letters != "letters":
        behaviour["name_characters"] = [letters, *behaviour.pop("name_punctuation", string.punctuation + " ")]
    if "user_only_by" in behaviour:
        yield {"when": _test("front-matter", behaviour.pop("user_only_by")), "changes": {"user_only": True}}
    if "listed_when" in behaviour:
        yield {"unless": _test("setting", behaviour.pop("listed_when")), "changes": _NAME_ONLY}
    if sidecar := behaviour.pop("unlisted_by", None):
        source = f"file:{{folder}}/{sidecar['path']}#{sidecar['when']['name']}"
        yield {"when": {source: _value(sidecar["when"]["equals"])}, "changes": _NAME_ONLY}
    if "denied_by" in behaviour:
        yield {"when": {f"setting:{behaviour.pop('denied_by')}.~{{name}}": "deny"}}
    for switch in behaviour.pop("switches", ()):
        yield from ({"when": test} | _SWITCH_EFFECTS[switch.get("effect", "off")] for test in _switch_tests(switch))


def _switch_tests(switch: Table) -> list[Table]:
    source, wanted = f"setting:{switch['name']}", _value(switch.get("equals"))
    if "field" in switch:
        return [{f"{source}.{by}={{{by}}}.{switch['field']}": wanted} for by in ("name", "path")]
    return [{source: "{name}"} if wanted is None else {f"{source}.{{name}}": wanted}]


def _budget(behaviour: Table) -> Iterator[Table]:
    if "limit_setting" in behaviour:
        behaviour["scales_with"] = {f"setting:{behaviour.pop('limit_setting')}": 0}
    if behaviour.pop("spent_again", False) and behaviour["overflow"] == "skip-text":
        behaviour["overflow"] = "skip-text-twice"
    if behaviour.pop("larger_is_lost", False) and behaviour.get("effect") == "restores":
        behaviour["effect"] = "restores-or-loses"
    yield from ()


def _settings(behaviour: Table) -> Iterator[Table]:
    if ":" not in behaviour.get("root_markers", ":"):
        behaviour["root_markers"] = f"user-setting:{behaviour['root_markers']}"
    yield from ()


def _trust(behaviour: Table) -> Iterator[Table]:
    if behaviour.get("applies_to") in ("beneath", "start-or-root"):
        places = ["ancestors"] if behaviour["applies_to"] == "beneath" else ["start", "root"]
        behaviour["applies_to"] = [*places, "main-checkout"] if behaviour.pop("follows_worktree", False) else places
    yield from _switched_off(behaviour)


def _imports(behaviour: Table) -> Iterator[Table]:
    if {"tilde", "absolute"} & behaviour.keys():
        allowed = {"/": behaviour.pop("absolute", True), "~/": behaviour.pop("tilde", False)}
        behaviour["starts"] = [start for start, is_allowed in allowed.items() if is_allowed]
    yield from ()


def _reads(behaviour: Table) -> Iterator[Table]:
    failing = {"outside-git": behaviour.pop("needs_git", False), "spaces": not behaviour.pop("allows_spaces", True)}
    if any(failing.values()):
        behaviour["refuses"] = [name for name, fails in failing.items() if fails]
    yield from ()


def _restore(behaviour: Table) -> Iterator[Table]:
    """The `hooks` and `settings` records say what stops a hook."""
    for name in ("approvals", "off_switch", "refuses"):
        behaviour.pop(name, None)
    yield from ()


def _hooks(behaviour: Table) -> Iterator[Table]:
    if approval := behaviour.pop("approval", None):
        behaviour["approved_by"] = f"user-setting:{approval['table']}.{{name}}.{approval['field']}"
        behaviour["hashed_defaults"] = approval["defaults"]
        yield {"when": {f"user-setting:{approval['table']}.{{name}}.enabled": False}}


def _hook_output(behaviour: Table) -> Iterator[Table]:
    if isinstance(behaviour.get("fires"), list):
        behaviour["fires"] = {each["moment"]: each.get("matches", "") for each in behaviour["fires"]}
    if behaviour.pop("delivered", False):
        behaviour["accepts"] = [f"**.{name}" for name in behaviour.get("needs_key", ())] or ["anything"]
    behaviour.pop("needs_key", None)
    yield from ()


_UPGRADES: dict[str, _Upgrade] = {
    "discovery": _discovery,
    "format": _format,
    "skills": _skills,
    "budget": _budget,
    "settings": _settings,
    "trust": _trust,
    "imports": _imports,
    "reads": _reads,
    "restore": _restore,
    "hooks": _hooks,
    "hook-output": _hook_output,
}
