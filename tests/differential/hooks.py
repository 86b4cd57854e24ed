"""Hooks as people write them: on each event, in each file, with output of the right and the wrong shape."""

import json

from tests.differential.draft import CANARY

EVENTS = {
    "claude-code": ("SessionStart",) * 3 + ("UserPromptSubmit", "PreToolUse", "PostToolUse", "PreCompact", "Stop"),
    "codex-cli": ("SessionStart",) * 3 + ("UserPromptSubmit", "PostToolUse", "PreCompact", "Stop"),
    "gemini-cli": ("SessionStart", "BeforeAgent", "AfterTool") * 2 + ("BeforeTool", "PreCompress"),
    "copilot-cli": ("sessionStart", "userPromptSubmitted", "postToolUse") * 2 + ("SessionStart", "preCompact"),
}
_FILES = {
    "claude-code": (
        "{start}/.claude/settings.json",
        "{start}/.claude/settings.local.json",
        "home/.claude/settings.json",
    ),
    "codex-cli": ("repo/.codex/hooks.json", "home/.codex/hooks.json"),
    "gemini-cli": ("{start}/.gemini/settings.json", "home/.gemini/settings.json"),
    "copilot-cli": (
        "repo/.github/hooks/team.json",
        "home/.copilot/hooks/mine.json",
        "repo/.github/copilot/settings.json",
    ),
}
_SWITCHES = {
    "claude-code": {"disableAllHooks": True},
    "gemini-cli": {"hooksConfig": {"enabled": False}},
    "copilot-cli": {"disableAllHooks": True},
}
_CLINE_FOLDERS = ("{start}/.clinerules/hooks", "{start}/.cline/hooks", "home/.cline/hooks")


def _output(draft, event):
    text = f"Staging is frozen. {CANARY}"
    specific = json.dumps({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}})
    flat = json.dumps({"additionalContext": text})
    usual = flat if draft.harness == "copilot-cli" else specific
    return draft.one(usual, usual, usual, text, text, specific, flat, json.dumps({"systemMessage": text}))


def _command(draft, event, folder, spelt):
    """`spelt` is how the command names `folder`."""
    name, output = f"hook{len(draft.files)}", _output(draft, event)
    form = draft.one("cat", "cat", "script", "script", "echo")
    if form == "echo":
        command = f"echo '{output}'"
    elif form == "cat":
        draft.add(f"{folder}/{name}.txt", output)
        command = f"cat {spelt}/{name}.txt"
    else:
        draft.script(f"{folder}/{name}.sh", f"#!/bin/sh\ncat <<'EOF'\n{output}\nEOF\n")
        command = f"{spelt}/{name}.sh"
    return command + ("; exit 1" if draft.maybe(0.08) else "")


def hooks_table(draft, folder="repo/scripts", spelt="{{ROOT}}/repo/scripts"):
    """A `hooks` table whose commands print files that lie in `folder`."""
    table = {}
    for event in draft.some(EVENTS[draft.harness], 1, 3):
        command = _command(draft, event, folder, spelt)
        if draft.harness == "copilot-cli":
            entry = {"type": "command", draft.one("bash", "bash", "command"): command}
        else:
            entry = {"hooks": [{"type": "command", "command": command}]}
            if event == "SessionStart" and draft.maybe(0.5):
                entry["matcher"] = draft.one("startup", "compact", "startup|compact", "*")
        table.setdefault(event, []).append(entry)
    return table


def _add_cline_scripts(draft):
    for event in draft.some(("PreToolUse", "PostToolUse", "TaskStart"), 1, 2):
        output = draft.one(
            *(json.dumps({key: CANARY}) for key in ("contextModification", "context", "message")), CANARY
        )
        folder = draft.one(*_CLINE_FOLDERS).format(start=draft.start)
        draft.script(f"{folder}/{event}", f"#!/bin/sh\necho '{output}'\n")


def add_hooks(draft):
    if not draft.maybe(0.55):
        return
    if draft.harness == "cline":
        _add_cline_scripts(draft)
    for file in draft.some(_FILES.get(draft.harness, ()), 1, 2):
        version = {"version": 1} if "/hooks/" in file else {}
        switch = _SWITCHES.get(draft.harness, {}) if draft.maybe(0.08) else {}
        draft.add_keys(file.format(start=draft.start), {**version, "hooks": hooks_table(draft), **switch})
    draft.approve_hooks = draft.harness == "codex-cli" and draft.maybe(0.8)
