"""Aider, over plain input and output. It has no tools: a file is read when the model names it."""

import os
import time
from collections.abc import Sequence
from pathlib import Path

from outlast.probe.drivers.base import DUMMY_KEY, MODEL_URL, PROXIED, Driver
from outlast.probe.model.protocols import Reply, nested_strings
from outlast.probe.model.server import Kind, Request
from outlast.probe.sandbox.workspace import Workspace

_MODEL = "gpt-4o"  # Its default, given an OpenAI key.
_LIMITS = {"max_input_tokens": 128_000, "max_output_tokens": 4096, "litellm_provider": "openai", "mode": "chat"}
_OFF = ("analytics", "check-update", "show-release-notes", "show-model-warnings", "detect-urls", "gitignore")
_PLAIN = ("pretty", "fancy-input", "stream", "auto-lint")


class Aider(Driver):
    program = "aider"
    signature = "aider "
    mode = "plain input"
    filler_sizes = (1650, 1650)
    git_steps = ("add -A", "commit -q --allow-empty -m start")

    _edit_format = "diff"

    @staticmethod
    def environment(workspace: Workspace) -> dict[str, str]:
        plain = {"TERM": "dumb", "PYTHONUNBUFFERED": "1", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
        return {"OPENAI_API_BASE": f"{MODEL_URL}/v1", "OPENAI_API_KEY": DUMMY_KEY, **plain, **PROXIED}

    @staticmethod
    def classify(request: Request) -> Kind:
        messages = request.body.get("messages", [])
        opening = "".join(nested_strings([message.get("content") for message in messages[:1]]))
        if opening.startswith("*Briefly* summarize"):
            return "summary"
        return "side" if "commit message" in opening and len(messages) == 2 else "main"

    def prepare(self, resume: bool) -> list[str]:
        self.workspace.add_settings("home/.aider/caches/model_prices_and_context_window.json", {_MODEL: _LIMITS})
        switches = [f"--no-{name}" for name in (*_OFF, *_PLAIN)]
        return ["--edit-format", self._edit_format, "--yes-always", *switches]

    def _await_prompt(self, since: int) -> None:
        process = self.process

        def prompting() -> bool:
            quiet = time.monotonic() - process.last_output > 0.15
            return quiet and len(process.output) > since and process.output.endswith(b"> ")

        process.wait(prompting, "its prompt")

    def connect(self) -> None:
        self._await_prompt(0)

    def say(self, text: str) -> None:
        since = len(self.process.output)
        self.process.write(text + "\n")
        self._await_prompt(since)

    def compact(self) -> None:
        """A change of edit format is the one thing that makes it apply a summary."""
        self._edit_format = "whole" if self._edit_format == "diff" else "diff"
        self.say(f"/chat-mode {self._edit_format}")

    def filler(self, serial: int, size: int) -> str:
        """Only turns up to the latest edit are summarised."""
        body = "<<<<<<< SEARCH\n=======\nnote\n>>>>>>> REPLACE" if self._edit_format == "diff" else "note"
        return f"{super().filler(serial, size)}\n\nscratch{serial}.txt\n```\n{body}\n```\n"

    def touch(self, files: Sequence[Path], skills: Sequence[str]) -> list[Reply]:
        base = self.workspace.repo if (self.workspace.repo / ".git").exists() else self.workspace.cwd
        names = " and ".join(os.path.relpath(file, base) for file in files)
        return [Reply(f"Please add {names} to the chat.")] if files else []
