"""One run of a hook: its arguments, and the harness's event under common names."""

from __future__ import annotations

import functools
import json
import os
import sys

from outlast.base.locations import (
    expand_home,
)
from outlast.base.values import lookup, string, strings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HOOKS = ("restore", "precompact", "sessionend")
PROJECT_FLAG = "--project"
MAX_EVENT_BYTES = 256 * 1024 * 1024


def hook_of(action: str) -> str:
    return action if action in HOOKS else "restore"


class HookCall:
    """One run of a hook. A plain class, since importing attrs would cost an idle hook more than its work."""

    def __init__(self, action: str, harness: str, options: list[str]) -> None:
        self.action = action
        self.harness = harness
        self.options = options
        self.event: dict[str, Any] = {}
        self.unreadable = ""

    def read_event(self) -> None:
        """Fill `event` from stdin, or say in `unreadable` why not."""
        data = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read(MAX_EVENT_BYTES)
        try:
            event = json.loads(data.decode(json.detect_encoding(data), "replace"))
        except (ValueError, RecursionError):
            event = None
        if isinstance(event, dict):
            self.event = event
        else:
            self.unreadable = "the hook's input is not a JSON object"

    @functools.cached_property
    def route(self) -> dict[str, Any]:
        """The record `HARNESS/restore` as a plain table, with the harness's home variables."""
        from outlast.catalogue.source import bundled_behaviour

        variables = bundled_behaviour(f"{self.harness}/harness").get("home_variables", [])
        return {**bundled_behaviour(f"{self.harness}/restore"), "home_variables": variables}

    @property
    def scope(self) -> str:
        return "project" if PROJECT_FLAG in self.options else "user"

    @property
    def session(self) -> str:
        return self._text("sessionContext.rootSessionId", "conversation_id", "session_id", "sessionId")

    @property
    def cwd(self) -> str:
        roots = strings(self.event.get("workspaceRoots") or self.event.get("workspace_roots"))
        return self._text("cwd") or next(filter(None, roots), os.getcwd())

    @property
    def transcript(self) -> str:
        named = self._named_transcript
        return named if named and self.route.get("transcript", "~")[0] == "~" else self.path("transcript")

    @property
    def _named_transcript(self) -> str:
        return os.path.expanduser(self._text("transcript_path", "transcriptPath"))

    @property
    def is_subagent(self) -> bool:
        """Such an event names the parent's session, whose words and compactions are not the subagent's."""
        if "hookName" in self.event:
            return bool(self.event.get("parent_agent_id"))
        return bool(self.event.get("agent_id"))

    @property
    def subagent_transcript(self) -> str:
        """The subagent's own transcript, where the event is a subagent's and the route says where that lies."""
        agent = self._text("agent_id")
        if not agent or os.path.basename(agent) != agent or "subagent_transcript" not in self.route:
            return ""
        name: str = self.route["subagent_transcript"].replace("{id}", agent)
        return os.path.join(os.path.splitext(self.transcript)[0], name)

    def path(self, key: str) -> str:
        """This session's file that the route names under `key`, if it names one."""
        template: str = self.route.get(key, "")
        if not template or not self.session or os.path.basename(self.session) != self.session:
            return ""
        start, star, rest = (part.replace("{id}", self.session) for part in template.partition("*"))
        if start.startswith("~"):
            start = expand_home(start, self.route["home_variables"])
        elif self._named_transcript:
            start = os.path.normpath(os.path.join(self._named_transcript, start))
        else:
            return ""
        return _last_match(start, rest) if star else start

    def _text(self, *keys: str) -> str:
        return next(filter(None, (string(lookup(self.event, key)) for key in keys)), "")


def _last_match(folder: str, rest: str) -> str:
    """For `folder/*rest`. Importing `glob` would cost an idle hook more than this search."""
    ending, _, below = rest.partition("/")
    names = sorted(os.listdir(folder), reverse=True) if os.path.isdir(folder) else []
    paths = (os.path.normpath(os.path.join(folder, name, below)) for name in names if name.endswith(ending))
    return next(filter(os.path.exists, paths), "")
