"""A conversation with a real harness, in the sandbox, against the scripted model."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from outlast.probe.drivers.base import MODEL_PORT
from outlast.probe.installation import Installation
from outlast.probe.model.protocols import Reply
from outlast.probe.model.server import Request, ScriptedModel, serving
from outlast.probe.sandbox.bubblewrap import Sandbox
from outlast.probe.sandbox.process import ProbeError, Process, run_to_end
from outlast.probe.sandbox.signals import uninterrupted
from outlast.probe.sandbox.workspace import Workspace

_AUTOMATIC_ATTEMPTS = 16
_MOST_EXTRA_FILLER = 30_000
_SUBAGENT_START_SECONDS = 20
_TASK = "Survey the files of this project."
_IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "probe"), ("EMAIL", "probe@example.invalid"))
}


class HarnessRun:
    """One conversation with a real harness, from `open_session`. `model.requests` has every request so far."""

    def __init__(
        self,
        installation: Installation,
        sandbox: Sandbox,
        arguments: Sequence[str],
        environment: Mapping[str, str],
        wrapper: Sequence[str] = (),
    ) -> None:
        kind = installation.driver
        self.installation, self.workspace = installation, sandbox.workspace
        self.model = ScriptedModel(kind.classify, tokens=kind.usual_tokens, summary_form=kind.summary_form)
        self.driver = kind(self.workspace, self.model)
        self._sandbox, self._arguments, self._wrapper = sandbox, arguments, wrapper
        self._environment = {**_IDENTITY, **kind.environment(self.workspace), **environment}
        self._running = contextlib.ExitStack()
        self._turns = self._bytes_read = 0
        self.expects_subagents = False  # Their turns are told apart by the prompt, which must then be plain words.

    def run(self, *command: str) -> str:
        """Runs another command in a sandbox like the harness's, and returns its output."""
        timeout = self.installation.timeout
        status, output = run_to_end(self._sandbox, command, self._environment, name=command[0], timeout=timeout)
        if status:
            raise ProbeError(f"`{' '.join(command)}` failed in the sandbox: {output.strip()}")
        return output

    def start(self, *, resume: bool = False) -> None:
        installation = self.installation
        program = [*self.driver.launcher, *self._wrapper, *installation.runtime.command]
        command = [*program, *self.driver.prepare(resume), *self._arguments]
        with uninterrupted():
            self.driver.process = process = Process(
                self._sandbox,
                command,
                self._environment,
                name=installation.harness,
                timeout=installation.timeout,
                terminal=self.driver.terminal,
            )
            self._running.callback(process.close)
        listener = self._running.enter_context(process.borrow_socket())
        listener.bind(("127.0.0.1", MODEL_PORT))
        listener.listen()
        self._running.enter_context(serving(self.model, listener))
        process.run()
        self.driver.connect()

    def say(self, text: str, replies: Iterable[Reply] = ()) -> list[Request]:
        """One turn, and its main requests. The model gives `replies` in order, then a closing word if need be."""
        self._turns += 1
        script, before = list(replies), len(self.model.requests)
        if not script or script[-1].calls:
            script.append(Reply(f"End-{self._turns}."))
        self.model.queue(script)
        self.model.prompt = text.partition(".")[0] if self.expects_subagents else ""
        self.driver.say(text)
        requests = self.model.of_kind("main", before)
        if not requests:
            raise self.driver.process.failure("sent no request to the model")
        if self.model.pending:
            raise self.driver.process.failure("ended its turn before the script was through")
        return requests

    def touch(self, files: Iterable[str], skills: Sequence[str] = ()) -> list[Request]:
        """A turn in which the agent reads files, named as in a case, and invokes skills."""
        read = [self.workspace.root / name for name in files]
        invoked = (file for file in self.workspace.root.rglob("SKILL.md") if file.parent.name in skills)
        self._bytes_read += sum(file.stat().st_size for file in (*read, *invoked) if file.is_file())
        replies = self.driver.touch(read, skills)
        return self.say("Look at the relevant files." + self.driver.mention(skills), replies)

    def delegate(self, subagent: str, files: Iterable[str], skills: Sequence[str] = ()) -> list[Request]:
        """A turn in which the agent starts a subagent that does as in `touch`. Returns the subagent's requests."""
        script = [*self.driver.touch([self.workspace.root / name for name in files], skills), Reply("Done.")]
        self.model.queue(script, "subagent")
        self.expects_subagents, before = True, len(self.model.requests)
        self.say("Hand this piece of work over.", [Reply(calls=(self.driver.delegate(subagent, _TASK),))])

        def requests() -> list[Request]:
            return [request for request in self.model.of_kind("subagent", before) if _TASK in request.text]

        # Some start it in the background. One that the harness does not know is never started.
        if not self.driver.process.within(_SUBAGENT_START_SECONDS, requests):
            raise self.driver.process.failure(f"did not start the subagent '{subagent}'")
        self.driver.process.wait(lambda: len(requests()) >= len(script), "the subagent to finish")
        return requests()

    def fill(self) -> None:
        """Enough idle turns that a compaction keeps nothing verbatim from before them."""
        latest = self.model.of_kind("main")[-1:]
        # A harness may count the whole of a file that it sent only a part of.
        so_far = max([self._bytes_read, *(len(request.text) for request in latest)]) if self.driver.keeps_half else 0
        for size in self.driver.filler_sizes:
            self._idle_turn(size + min(so_far // len(self.driver.filler_sizes), _MOST_EXTRA_FILLER))

    def _idle_turn(self, size: int, tokens: int | None = None) -> None:
        serial = self._turns + 1
        self.say(f"Describe part {serial}.", [Reply(self.driver.filler(serial, size), tokens=tokens)])

    def compact(self) -> None:
        """As a user would. The next turn shows the result."""
        self.driver.compact()

    def compact_automatically(self) -> Request:
        """Reports a full context until the harness compacts. Returns the first main request after that."""
        if self.driver.full_tokens is None:
            raise ProbeError(f"{self.installation.harness} has no automatic compaction that takes effect.")
        before, summary = len(self.model.requests), self.model.summary
        # Tells this summary from an earlier one that is still in the context.
        mark = f"Checkpoint-{self._turns}."
        self.model.summary = f"{summary} {mark}"
        try:
            self._idle_turn(0, self.driver.full_tokens)
            for _ in range(_AUTOMATIC_ATTEMPTS):
                self._idle_turn(self.driver.swelling)
                for request in self.model.of_kind("main", before):
                    if mark in request.text:
                        return request
        finally:
            self.model.summary = summary
        raise self.driver.process.failure("did not compact, although its context was reported full")

    def resume(self) -> None:
        """Quits, and picks the conversation up in a new process."""
        if not self.driver.resumes:
            raise ProbeError(f"probe cannot resume a session of {self.installation.harness}.")
        self.leave()
        self.start(resume=True)

    def leave(self) -> None:
        """Quits as a user would, so that the transcript is complete and session-end hooks run."""
        self.driver.leave()
        self.close()

    def close(self) -> None:
        with uninterrupted():
            self._running.close()


@contextlib.contextmanager
def open_session(
    installation: Installation,
    workspace: Workspace,
    *,
    git: bool = True,
    mounts: Iterable[Path] = (),
    arguments: Sequence[str] = (),
    environment: Mapping[str, str] | None = None,
    wrapper: Sequence[str] = (),
) -> Iterator[HarnessRun]:
    """Starts the harness on a workspace that is laid out.

    `mounts` are further paths for it to see, read-only. `wrapper` is a command to start it with, such as strace.
    """
    sandbox = Sandbox(workspace, installation.runtime, mounts)
    session = HarnessRun(installation, sandbox, arguments, environment or {}, wrapper)
    with contextlib.closing(session):
        if git:
            for step in ("init -q -b main", *session.driver.git_steps):
                session.run("git", "-C", str(workspace.repo), *step.split())
        session.start()
        yield session
