"""Recognises test, lint and build commands, and reads what their output says."""

import functools
import re
from typing import Literal, NamedTuple

Purpose = Literal["test", "lint", "build"]

_COMMAND_CHARACTERS = 600
_OUTPUT_CHARACTERS = 3000
_LAUNCHER = re.compile(
    r"(?:\w+=\S* |(?:sudo|time|env|npx|bunx|uvx|timeout \S+|(?:uv|poetry|pipenv|hatch|pdm) run|(?:bundle|pnpm) exec"
    r"|\S*python[\d.]* -m|(?:ba)?sh) |[^\s/]*/)*"
)
_TASK_RUNNER = (
    r"(?:npm|pnpm|yarn|bun|deno|make|just|task|mise|rake|mix|go|cargo|dotnet|swift|flutter|zig|bazel|mvnw?|gradlew?"
    r"|sbt|turbo|nx|composer|rails|manage\.py|terraform)(?: \S+){0,4}? "
)
_PURPOSES: dict[Purpose, str] = {
    "test": r"(?:pytest|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|bats|playwright test|cypress run"
    rf"|node --test|(?:run[_-])?tests?\.sh|{_TASK_RUNNER}(?:tests?|nextest|verify|e2e))(?![\w/.])",
    "lint": r"(?:ruff check|mypy|pyright|flake8|pylint|eslint|biome|tsc|rubocop|golangci-lint|shellcheck"
    rf"|pre-commit run|{_TASK_RUNNER}(?:lint|check|typecheck|vet|clippy|validate))(?![\w/.])",
    "build": rf"(?:xcodebuild|ninja|cmake --build|docker build|make$|{_TASK_RUNNER}(?:build|compile))(?![\w/.])",
}
_QUOTED = re.compile(r""""[^"]*"?|'[^']*'?""")
_LOOKING = re.compile(
    r"(?:rg|grep|find|ls|cat|head|tail|nl|wc|sort|jq|echo|pwd|cd|tree|sed -n|git (?:status|diff|log|show|blame))\b"
)
_FAILURE = re.compile(
    r"^(?:--- )?FAIL|^FAILED|^npm (?:ERR!|error)|^error(?:\[\w+\])?:|^make\S* \*\*\*|^Traceback|^panic:|BUILD FAIL"
    r"|\b[1-9]\d{0,5} (?:failed|failing|failures?|errors?|issues?:)(?!\w)|: error TS\d|ERROR task failed",
    re.MULTILINE,
)
_UNFINISHED = re.compile(r"running (?:in background|with session)")
_TELLING_LINE = re.compile(
    r"(?i)error|fail|fatal|panic|exception|denied|not found|no such|cannot|undefined|refused|timed out|:\d+:\d+: "
)
_FRAMING_LINE = re.compile(
    r"(?i)(?:error: )?(?:(?:process |command )?exit(?:ed with)? (?:code|status)|traceback \(|chunk id|wall time"
    r"|original token|output:$|command:|[=_-]{5})"
)


class Check(NamedTuple):
    """A run of tests, a linter or a build. `words` are the program and what it was asked to cover."""

    purpose: Purpose
    words: frozenset[str]

    def settles(self, failed: "Check") -> bool:
        """Whether passing shows that `failed` is fixed. Running a part of it does not."""
        return self.purpose == failed.purpose and not self.words > failed.words


def checks_in(command: str) -> tuple[Check, ...]:
    return _checks_in(command[:_COMMAND_CHARACTERS])


@functools.lru_cache(maxsize=256)
def _checks_in(command: str) -> tuple[Check, ...]:
    unquoted = _QUOTED.sub("_", command.partition("<<")[0])
    checks = []
    for step in re.split(r"&&|\|\||[;|\n()]", unquoted):
        step = " ".join(step.split())
        launcher = _LAUNCHER.match(step)
        step = step[launcher.end() if launcher else 0 :]
        purpose = next((purpose for purpose, pattern in _PURPOSES.items() if re.match(pattern, step)), None)
        if purpose and not {"--version", "--help", "install", "add"} & set(step.split()):
            checks.append(
                Check(purpose, frozenset(word for word in step.split() if word[0] != "-" and ">" not in word))
            )
    return tuple(checks)


def only_looks(command: str) -> bool:
    """Whether a command seems to do no more than search, list or print."""
    steps = re.split(r"&&|\|\||[;|\n]", _QUOTED.sub("_", command[:_COMMAND_CHARACTERS]))
    return all(_LOOKING.match(step.strip()) and " > " not in step and ">>" not in step for step in steps)


def reports_failure(command: str, output: str) -> bool:
    """For a check that exited with 0 only because something came after it, such as `| tail`."""
    return bool(re.search(r"[|;\n]", command) and _FAILURE.search(output[-_OUTPUT_CHARACTERS:]))


def is_unfinished(output: str) -> bool:
    return bool(_UNFINISHED.search(output, 0, 300))


def abridged(output: str) -> str:
    """Both ends of a long output, in whole lines."""
    if len(output) <= 2 * _OUTPUT_CHARACTERS:
        return output
    head, tail = output[:_OUTPUT_CHARACTERS], output[-_OUTPUT_CHARACTERS:]
    return (head.rpartition("\n")[0] or head) + "\n" + tail.partition("\n")[2]


def error_line(output: str) -> str:
    """The line that best says what went wrong."""
    bare = re.sub(r"\x1b\[[0-9;]*m|</?tool_use_error>", "", output)
    lines = [line for line in map(str.strip, bare.splitlines()) if line and not _FRAMING_LINE.match(line)]
    telling = [line for line in lines if _TELLING_LINE.search(line)]
    if not telling:
        return lines[-1] if lines else ""
    return telling[-1] if "Traceback (" in bare else telling[0]
