"""What a driver must provide, and the typing that terminal harnesses have in common."""

import abc
import random
import string
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar

from outlast.probe.model.protocols import Reply, ScriptedCall, nested_tables
from outlast.probe.model.server import Kind, Request, ScriptedModel
from outlast.probe.sandbox.process import ProbeError, Process
from outlast.probe.sandbox.workspace import Workspace

TIMEOUT = 120.0
# Each sandbox has a network of its own, so the port is always free.
MODEL_PORT = 8471
MODEL_URL = f"http://127.0.0.1:{MODEL_PORT}"
DUMMY_KEY = "dummy-key"
# Calls home end at the model server, which refuses them at once.
PROXIED = {"HTTP_PROXY": MODEL_URL, "HTTPS_PROXY": MODEL_URL, "NO_PROXY": "127.0.0.1,localhost"}


def prose(seed: int, size: int) -> str:
    """About `size` characters that do not repeat, so that no loop detection fires."""
    chance = random.Random(seed)
    return " ".join("".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 9))) for _ in range(size // 7))


class Driver(abc.ABC):
    """The controls of one harness, for one session. `process` is set before `connect` is called."""

    program: ClassVar[str]
    signature: ClassVar[str]  # In the output of --version or --help.
    version_after: ClassVar[str] = ""  # What precedes its release there, if another number comes first.
    launcher: ClassVar[tuple[str, ...]] = ()  # A command that starts it, and whatever must run beside it.
    mode: ClassVar[str] = "interactive"  # How it is run, as cases state it.
    read_tool: ClassVar[tuple[str, ...]]  # Its name, then its parameter as releases spell it, newest first.
    skill_tool: ClassVar[tuple[str, ...]] = ("skill", "skill")
    terminal: ClassVar[bool] = False
    summary_form: ClassVar[str] = "{}"
    usual_tokens: ClassVar[int | None] = None  # The prompt size to report; None for a realistic one.
    full_tokens: ClassVar[int | None] = None  # A size that sets off automatic compaction, if any does.
    filler_sizes: ClassVar[tuple[int, ...]] = ()  # Replies that push earlier turns out of the tail that it keeps.
    keeps_half: ClassVar[bool] = False  # Its tail grows with the conversation, so the filler must too.
    swelling: ClassVar[int] = 0  # Where it counts for itself: the size of the replies that fill its context.
    resumes: ClassVar[bool] = False
    invokes_skills_again: ClassVar[bool] = True
    git_steps: ClassVar[tuple[str, ...]] = ()  # After `git init`.
    inert_arguments: ClassVar[tuple[str, ...]] = ()  # Stop it running commands that instruction files hold.

    process: Process

    def __init__(self, workspace: Workspace, model: ScriptedModel) -> None:
        self.workspace, self.model = workspace, model

    @staticmethod
    @abc.abstractmethod
    def environment(workspace: Workspace) -> dict[str, str]:
        """Variables that point it at the scripted model and turn off its calls home."""

    @staticmethod
    @abc.abstractmethod
    def classify(request: Request) -> Kind:
        """What a request is for."""

    @abc.abstractmethod
    def prepare(self, resume: bool) -> list[str]:
        """Writes the settings that it needs, and returns its arguments."""

    @abc.abstractmethod
    def connect(self) -> None:
        """Returns when it is ready for a prompt."""

    @abc.abstractmethod
    def say(self, text: str) -> None:
        """Returns when the turn is over."""

    @abc.abstractmethod
    def compact(self) -> None:
        """Compacts as a user would, and returns when that is over."""

    def touch(self, files: Sequence[Path], skills: Sequence[str]) -> list[Reply]:
        """The replies that make it invoke skills and then read files."""
        calls = [self._call(self.skill_tool, name) for name in skills]
        calls += [self._call(self.read_tool, str(file)) for file in files]
        return [Reply(calls=(call,)) for call in calls]

    def _call(self, tool: Sequence[str], value: str) -> ScriptedCall:
        name, *parameters = tool
        offered = (parameter for parameter in parameters if self.offers(name, parameter))
        return ScriptedCall(name, {next(offered, parameters[0]): value})

    def delegate(self, subagent: str, task: str) -> ScriptedCall:
        """The call that makes it start a subagent."""
        raise ProbeError(f"probe cannot start a subagent of {self.process.name}.")

    def approve_hooks(self) -> None:  # noqa: B027
        """Says yes to every hook, if it asks."""

    def has_compacted(self, request: Request) -> bool:
        """Whether the latest request follows a compaction."""
        return self.model.summary in request.text

    def mention(self, skills: Sequence[str]) -> str:
        """What to add to the prompt, where it is the user who invokes skills."""
        return ""

    def filler(self, serial: int, size: int) -> str:
        return f"{prose(serial, size)} End-{serial}.".lstrip()

    def leave(self) -> None:
        """Quits as a user would, so that its transcript is complete."""
        self.process.finish()

    def offers(self, tool: str, parameter: str = "name") -> bool:
        """Whether the latest turn had this tool, with this parameter. Both change between releases."""
        tables = nested_tables([request.body for request in self.model.of_kind("main")[-1:]])
        return any(table.get("name") == tool and repr(parameter) in repr(table) for table in tables)


class JsonLinesDriver(Driver):
    """A harness that takes prompts and reports results as lines of JSON."""

    compact_command: ClassVar[str] = "/compact"
    json_arguments = ("--input-format", "stream-json", "--output-format", "stream-json")
    session_id = ""

    def connect(self) -> None:
        """It says nothing before the first prompt."""

    def say(self, text: str) -> None:
        self.process.send({"type": "user", "message": {"role": "user", "content": text}})
        result = self.process.receive(lambda event: event.get("type") == "result", "the turn to end")
        self.session_id = result.get("session_id", self.session_id)

    def compact(self) -> None:
        self.say(self.compact_command)


class TerminalDriver(Driver):
    """A harness that is driven through its interactive interface."""

    terminal = True
    quit_command: ClassVar[str] = "/quit"

    @property
    def shown(self) -> str:
        return self.process.said

    def idle(self) -> bool:
        """Whether the screen invites a prompt."""
        return True

    def settle(self, seconds: float = 0.5) -> None:
        screen = self.process.screen
        self.process.wait(lambda: self.idle() and screen and screen.still_for(seconds), "its prompt")

    def enter(self, text: str, taken: Callable[[], object]) -> None:
        """Types a line, and presses Enter until it is `taken`: one may count as pasted, or accept a completion."""
        before = self.shown
        self.process.write(text)
        self.process.wait(lambda: self.shown != before, "it to show what was typed")
        time.sleep(0.4)
        deadline = time.monotonic() + self.process.timeout
        while time.monotonic() < deadline and not self.process.ended:
            self.process.write("\r")
            if self.process.within(2, taken):
                return
        raise self.process.failure(f"did not act on '{text[:40]}' within {self.process.timeout:g} s")

    def say(self, text: str) -> None:
        before = self.model.count("main")
        self.enter(text, lambda: self.model.count("main") > before)
        self.process.wait(lambda: not self.model.pending, "the turn to end")
        ending = "".join(self.model.last_reply.text.split()[-1:])[-12:]
        self.process.within(10, lambda: ending in self.shown)
        self.settle()

    def leave(self) -> None:
        self.enter(self.quit_command, lambda: self.process.ended)
