"""Recognises test, lint and build commands, and reads what their output says."""

import functools
import re
from typing import Literal, NamedTuple

Purpose = Literal["test", "lint", "build"]
Outcome = Literal["ok", "failed", "unknown"]

_COMMAND_CHARACTERS = 600
_OUTPUT_CHARACTERS = 3000
_LAUNCHER = re.compile(
    r"(?:\w+=\S* |(?:sudo|time|env|npx|bunx|uvx|corepack|timeout \S+|(?:uv|poetry|pipenv|hatch|pdm) run"
    r"|(?:conda|mamba) run(?: -[np] \S+)?|(?:doppler|dotenvx|op|mise|fnm) (?:run|exec)(?: \S+){0,6}? --"
    r"|(?:bundle|pnpm) exec|(?:pnpm|yarn)(?= (?:vitest|jest|mocha|playwright|eslint|biome|tsc)\b)"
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
    r"|\b[1-9]\d{0,5} (?:fail|failed|failing|failures?|errors?|issues?:)(?!\w)|: error TS\d|ERROR task failed",
    re.MULTILINE,
)
_FAILED_TEST = re.compile(r"\(fail\)|^(?:\S+: +)?(?:(?:--- )?FAIL|not ok\b|[✗✘×✕●] )|\bFAILED\b", re.MULTILINE)
_PASSED_TEST = re.compile(r"\(pass\)|^(?:\S+: +)?(?:(?:--- )?PASS|ok\b|[✓✔√] )|\bPASSED\b|\.\.\. ok$")
_SUCCESS = re.compile(
    r"(?m)\b[1-9]\d{0,5} (?:tests? )?pass(?:ed|ing)?\b|^ok\s|^OK\b|test result: ok|BUILD SUCCESS|All checks passed"
    r"|Success: no issues|\b0 (?:errors|failures|fail(?:ed)?)\b|Compiled successfully|\bbuilt in \d|^# pass [1-9]"
)
_FAILED_TOTAL = re.compile(r"\b[1-9]\d{0,5} (?:fail|failed|failing|failures?)\b")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_NO_FAILURES = re.compile(r"\b0 fail")
_SILENCE = re.compile(r"\s*(?:\(\w+ completed with no output\)\s*)?")
_NOTHING_RAN = re.compile(r"(?i)no tests? (?:ran|found|files? found|specified)|\bRan 0 tests|\b0 pass(?:ing)?\b")
_UNFINISHED = re.compile(r"running (?:in background|with session)")
_FILTER = re.compile(r"\| ?(?:e?grep|rg|head|sed|awk|wc)\b")
# Words with which a test, lint or build also changes something that outlives it.
_SIDE_EFFECT = re.compile(
    r"(?i)deploy|publish|release|push|destroy|apply|migrat|reset|drop|clean|seed|prod|sudo|\bfix\b|--write|--update|-delete|-exec"
    r"| -u\b|\$\(|`|<<|>(?!&\d| ?/dev/null)"
)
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


def check_outcome(command: str, output: str, *, failed: bool) -> Outcome:
    """Whether the checks in a command passed. They did only if their own exit status or their output says so."""
    lines = _COLOUR.sub("", abridged(output)).splitlines()
    unpassed = "\n".join(
        line.strip() for line in lines if not _PASSED_TEST.search(line.strip()) or _FAILED_TOTAL.search(line)
    )
    shows_failure = _FAILURE.search(unpassed) or _FAILED_TEST.search(unpassed)
    text = "\n".join(lines)
    if _decides_the_status(command):
        return (
            "failed" if failed else "unknown" if _FAILED_TOTAL.search(unpassed) or _NOTHING_RAN.search(text) else "ok"
        )
    if shows_failure:
        return "failed"
    # A filter may have hidden the line that tells of a failure.
    is_whole = _NO_FAILURES.search(text) or not _FILTER.search(command)
    # Linters and compilers are silent when they pass.
    is_silent = not failed and _SILENCE.fullmatch(text) and all(check.purpose != "test" for check in checks_in(command))
    if is_silent or (is_whole and _SUCCESS.search(text) and not _NOTHING_RAN.search(text)):
        return "ok"
    return "failed" if failed and is_whole else "unknown"


def _decides_the_status(command: str) -> bool:
    """False where a pipe, `;` or `||` comes after a check, so that the exit status is another program's."""
    parts = re.split(r"\|\||[;|\n]|(?<![&>])&(?![&>])", _QUOTED.sub("_", command.strip()[:_COMMAND_CHARACTERS]))
    return not any(map(checks_in, parts[:-1]))


def is_safe_to_repeat(command: str) -> bool:
    """Whether a command only runs checks and looks at things, and is short enough to have been read whole."""
    steps = filter(None, map(str.strip, re.split(r"&&|\|\||[;|\n()]", _QUOTED.sub("_", command))))
    harmless = all(checks_in(step) or _LOOKING.match(step) for step in steps)
    return harmless and len(command) <= _COMMAND_CHARACTERS and not _SIDE_EFFECT.search(command)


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
    bare = re.sub(r"</?tool_use_error>", "", _COLOUR.sub("", output))
    lines = [line for line in map(str.strip, bare.splitlines()) if line and not _FRAMING_LINE.match(line)]
    lines = [line for line in lines if not _PASSED_TEST.search(line) and not _NO_FAILURES.search(line)]
    telling = [line for line in lines if _FAILED_TEST.search(line)] or list(filter(_TELLING_LINE.search, lines))
    if not telling:
        return lines[-1] if lines else ""
    return telling[-1] if "Traceback (" in bare else telling[0]
