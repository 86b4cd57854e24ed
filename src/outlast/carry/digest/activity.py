"""What the agent did with its tools, gathered in bounded memory."""

from collections import Counter, deque
from typing import TypeVar

import attrs

from outlast.carry.digest.test_runs import Check, Outcome, abridged, check_outcome, checks_in, is_unfinished
from outlast.transcripts.events import Todo, ToolCall, ToolResult

K = TypeVar("K")
V = TypeVar("V")

RECENT_RESULTS = 10

_KEPT_ACTIONS = 60
_AWAITED_CALLS = 200
_KEPT_FAILURES = 50
_KEPT_FILES = 5000
_PROSE = (".md", ".rst", ".txt")


@attrs.define
class Action:
    """A command or an edit. Its outcome comes with a later event, if at all."""

    call: ToolCall
    outcome: Outcome = "unknown"

    @property
    def subject(self) -> str:
        return self.call.command or self.call.path or self.call.name


@attrs.frozen
class Failure:
    """A command or an edit that failed. `failing` holds its checks that have not passed since."""

    call: ToolCall
    output: str
    times: int
    failing: tuple[Check, ...]
    fixed: bool = False


def remember(table: dict[K, V], key: K, value: V, limit: int) -> None:
    """Make `key` the newest entry, and forget the oldest beyond `limit`."""
    table.pop(key, None)
    table[key] = value
    if len(table) > limit:
        del table[next(iter(table))]


class Activity:
    """The files, commands, failures and task list of a session."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.timeline: deque[Action] = deque(maxlen=_KEPT_ACTIONS)
        self.edited: dict[str, int] = {}
        """How often each file was edited, the latest last."""
        self.read: dict[str, None] = {}
        self.skills: dict[str, None] = {}
        self.failures: dict[str, Failure] = {}
        self.todos: tuple[Todo, ...] = ()
        self.todos_turn = 0
        self.calls_since_todos = 0
        self.last_test: Action | None = None
        self.edited_since_test: dict[str, None] = {}
        self._awaited: dict[str, Action] = {}
        self._has_results = False

    def called(self, call: ToolCall) -> None:
        self.counts[call.kind] += 1
        self.calls_since_todos = 0 if call.kind == "todo" else self.calls_since_todos + 1
        if call.kind in ("shell", "edit"):
            action = Action(call)
            self.timeline.append(action)
            if any(check.purpose == "test" for check in checks_in(call.command)):
                self.last_test, self.edited_since_test = action, {}
            remember(self._awaited, call.id or str(self.counts.total()), action, _AWAITED_CALLS)
        elif call.kind == "todo":
            self.todos, self.todos_turn = call.todos or self.todos, call.turn
        elif call.kind == "skill":
            remember(self.skills, call.command, None, _KEPT_FILES)
        elif call.kind == "read":
            for path in call.paths:
                remember(self.read, path, None, _KEPT_FILES)

    def answered(self, result: ToolResult) -> None:
        self._has_results = True
        action = self._awaited.pop(result.id, None)
        if action is None:
            return
        call = action.call
        checks = checks_in(call.command)
        if not result.failed and call.command and is_unfinished(result.text):
            return
        status: Outcome = "failed" if result.failed else "ok"
        action.outcome = check_outcome(call.command, result.text, failed=result.failed) if checks else status
        if action.outcome == "failed":
            earlier = self.failures.get(action.subject)
            failure = Failure(call, abridged(result.text), earlier.times + 1 if earlier else 1, checks)
            remember(self.failures, action.subject, failure, _KEPT_FAILURES)
        elif action.outcome == "ok":
            self._count_edit(call)
            self._mark_fixed(action.subject, checks)

    def finish(self) -> None:
        """Where a store records no results, a call is all that shows an edit. Elsewhere it was refused or cut off."""
        for action in () if self._has_results else self._awaited.values():
            self._count_edit(action.call)

    @property
    def failing(self) -> list[Failure]:
        """Tests, lints and builds that failed and have not passed since: the latest of each."""
        latest = {failure.failing[0].purpose: failure for failure in self.failures.values() if failure.failing}
        return list(latest.values())

    def _count_edit(self, call: ToolCall) -> None:
        for path in call.paths:
            remember(self.edited, path, self.edited.get(path, 0) + 1, _KEPT_FILES)
            if not path.endswith(_PROSE):
                remember(self.edited_since_test, path, None, _KEPT_FILES)

    def _mark_fixed(self, subject: str, passed: tuple[Check, ...]) -> None:
        if (same := self.failures.get(subject)) and not same.fixed:
            self.failures[subject] = attrs.evolve(same, failing=(), fixed=True)
        for key, failure in self.failures.items() if passed else ():
            if failure.failing:
                left = tuple(old for old in failure.failing if not any(check.settles(old) for check in passed))
                self.failures[key] = attrs.evolve(failure, failing=left, fixed=not left)
