"""Codex CLI, as an app server, over JSON-RPC."""

import json
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from outlast.probe.drivers.base import DUMMY_KEY, MODEL_URL, Driver
from outlast.probe.model.protocols import Json, Reply, ScriptedCall, nested_strings
from outlast.probe.model.server import Kind, Request
from outlast.probe.sandbox.workspace import Workspace

_SETTINGS = (
    'model_provider="scripted"',
    f'model_providers.scripted={{name="scripted",base_url="{MODEL_URL}/v1",wire_api="responses",'
    'env_key="SCRIPTED_KEY",request_max_retries=0,stream_max_retries=0}',
    "check_for_update_on_startup=false",
    'otel.metrics_exporter="none"',
    *(f"{name}.enabled=false" for name in ("analytics", "feedback")),
)
_KINDS: dict[str, Kind] = {"compaction": "summary", "memory": "side", "prewarm": "side"}


class CodexCli(Driver):
    program = "codex"
    signature = "codex-cli"
    mode = "app server"
    usual_tokens = 1000
    full_tokens = 1_000_000
    resumes = True

    _thread = ""
    _opened_in: object = None
    _calls = 0
    _picked: Sequence[Json] = ()

    @staticmethod
    def environment(workspace: Workspace) -> dict[str, str]:
        return {"SCRIPTED_KEY": DUMMY_KEY}

    @staticmethod
    def classify(request: Request) -> Kind:
        metadata = request.headers.get("x-codex-turn-metadata", "").replace(" ", "")
        if kind := re.search(r'"request_kind":"(\w+)"', metadata):
            return _KINDS.get(kind[1], "main")
        newest = "".join(nested_strings(request.body.get("input", [])[-1:]))
        return "summary" if "CONTEXT CHECKPOINT COMPACTION" in newest or not request.body.get("tools") else "main"

    def prepare(self, resume: bool) -> list[str]:
        return [*(word for setting in _SETTINGS for word in ("-c", setting)), "app-server"]

    def call(self, method: str, parameters: Json) -> Json:
        self._calls += 1
        self.process.send({"id": self._calls, "method": method, "params": parameters})
        answer = self.process.receive(lambda line: line.get("id") == self._calls and "method" not in line, method)
        if "result" not in answer:
            raise self.process.failure(f"refused {method}")
        return dict(answer["result"])

    def connect(self) -> None:
        client = {"name": "outlast", "version": "0"}
        self.call("initialize", {"clientInfo": client, "capabilities": {"experimentalApi": True}})
        self.process.send({"method": "initialized"})

    def _open_thread(self) -> str:
        """As late as possible, so that hooks can be approved first."""
        if self._opened_in is not self.process:
            # Asking for write access here would save the project as trusted.
            options = {"cwd": str(self.workspace.cwd), "approvalPolicy": "never", "sandbox": "read-only"}
            if self._thread:
                self.call("thread/resume", {"threadId": self._thread, **options})
            else:
                self._thread = self.call("thread/start", options)["thread"]["id"]
            self._opened_in = self.process
        return self._thread

    def approve_hooks(self) -> None:
        """What a user does in `/hooks`."""
        for hook in self.call("hooks/list", {"cwds": [str(self.workspace.cwd)]})["data"][0]["hooks"]:
            state = {hook["key"]: {"trusted_hash": hook["currentHash"]}}
            edit = {"keyPath": "hooks.state", "mergeStrategy": "upsert", "value": state}
            self.call("config/batchWrite", {"edits": [edit], "reloadUserConfig": True})

    def _turn(self, method: str, parameters: Json) -> None:
        thread = self._open_thread()
        self.call(method, {"threadId": thread, **parameters})

        def ends_the_turn(line: Json) -> bool:
            return line.get("method") == "turn/completed" and line["params"].get("threadId", thread) == thread

        self.process.receive(ends_the_turn, "the turn to end")

    def say(self, text: str) -> None:
        prompt, self._picked = [{"type": "text", "text": text}, *self._picked], ()
        self._turn("turn/start", {"input": prompt, "sandboxPolicy": {"type": "externalSandbox"}})

    def compact(self) -> None:
        self._turn("thread/compact/start", {})

    def mention(self, skills: Sequence[str]) -> str:
        """A name that is not one word cannot follow `$`, so it is picked from the list, as a user would."""
        typed = [name for name in skills if re.fullmatch(r"[\w:-]+", name, re.ASCII)]
        if others := set(skills).difference(typed):
            listed = self.call("skills/list", {"cwds": [str(self.workspace.cwd)]})["data"][0]["skills"]
            wanted = (skill for skill in listed if skill["name"] in others and skill.get("enabled", True))
            self._picked = [{"type": "skill", "name": skill["name"], "path": skill["path"]} for skill in wanted]
        return "".join(f" ${name}" for name in typed)

    def touch(self, files: Sequence[Path], skills: Sequence[str]) -> list[Reply]:
        return [Reply(calls=(self._shell(["cat", str(file)]),)) for file in files]

    def delegate(self, subagent: str, task: str) -> ScriptedCall:
        """Without the conversation so far, as otherwise it would have all that the agent has."""
        role = {} if subagent == "default" else {"agent_type": subagent}
        if not self.offers("spawn_agent", "fork_turns"):
            return ScriptedCall("spawn_agent", {"message": task, **role}, "multi_agent_v1")
        arguments = {"task_name": "survey", "message": task, "fork_turns": "none", **role}
        return ScriptedCall("spawn_agent", arguments, "collaboration")

    def _shell(self, command: list[str]) -> ScriptedCall:
        arguments = {"cmd": shlex.join(command), "login": False}
        if self.offers("exec") or not self.model.requests:  # Recent models run commands from a script.
            return ScriptedCall("exec", f"text((await tools.exec_command({json.dumps(arguments)})).output);")
        if self.offers("exec_command"):
            return ScriptedCall("exec_command", arguments)
        if self.offers("shell_command"):
            return ScriptedCall("shell_command", {"command": shlex.join(command), "login": False})
        return ScriptedCall("shell", {"command": command})
