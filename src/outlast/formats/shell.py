"""What a hook's shell command plainly prints and runs. It is only read, never run."""

import functools
import re
import shlex
from collections.abc import Iterator
from itertools import pairwise

import attrs

ONE_CAT = re.compile(r"cat [^;&|<>\n]++")

_SEPARATORS = frozenset({";", "&&", "||", "\n", "(", ")", "{", "}", "&"})
_KEYWORDS = frozenset({"if", "then", "else", "elif", "do", "!"})
_SILENT = frozenset({"[", "[[", "test", "touch", "rm", "mkdir", "set", "true", "false", ":", "exit", "fi", "cd"})
_INTERPRETERS = frozenset({"sh", "bash", "zsh", "python", "python3", "node", "ruby", "perl", "bun"})
_MAX_COMMAND_LENGTH = 64 * 1024
_DOCUMENTS_PLACE = "cat << "

_BRANCH = re.compile(r"&&|\|\||\b(?:if|case|while|for|cd)\b")
_ALTERNATIVE = re.compile(r"\|\||\[|\b(?:if|case|while|for|test)\b")
_WRAPPED = re.compile(r"""(?:ba|z)?sh -l?c (?:'([^']*+)'|"([^"\\]*+)")\s*+""")
_HERE_DOCUMENT = re.compile(r"""(?m)^[ \t]*+cat[ \t]*+<<-?[ \t]*+['"]?(\w++)['"]?[ \t]*+\r?\n""")


@attrs.define
class Effects:
    """What a command does, as far as its text shows.

    It `prints` words, `shows` files and writes `errors` to stderr, or `shows_as_errors` files there. `shown_before`
    has, for each text that it prints, the number of files that come first. It `creates` marker files, and `needs` those
    that it tests for. `runs` has each script, with whether it is started directly, and `words` has every word.
    `is_plain` means that it does nothing else, and `is_certain` that it has no branches, so that it ends with
    `exit_code`.
    """

    prints: list[str] = attrs.Factory(list)
    shows: list[str] = attrs.Factory(list)
    shown_before: list[int] = attrs.field(factory=list, eq=False)
    errors: list[str] = attrs.Factory(list)
    shows_as_errors: list[str] = attrs.Factory(list)
    creates: list[str] = attrs.Factory(list)
    needs: list[str] = attrs.Factory(list)
    runs: dict[str, bool] = attrs.Factory(dict)
    words: list[str] = attrs.field(factory=list, eq=False)
    is_plain: bool = True
    is_certain: bool = True
    is_one_command: bool = attrs.field(default=False, eq=False)
    exit_code: int = 0

    def add_print(self, text: str) -> None:
        self.prints.append(text)
        self.shown_before.append(len(self.shows))


@functools.lru_cache(maxsize=512)
def effects(command: str) -> Effects:
    if wrapped := _WRAPPED.fullmatch(command):
        command = wrapped[1] or wrapped[2] or ""
    code, documents = _without_here_documents(command[:_MAX_COMMAND_LENGTH])
    code = re.sub(r"(?m)^[ \t]*+#.*", "", code)
    commands = _simple_commands(code)
    unquoted = without_quoted(code)
    does = Effects(is_plain=commands is not None and "$(" not in code, is_certain=not _BRANCH.search(unquoted))
    does.is_one_command = not re.search(r"[;&|\n]", unquoted.strip())
    for words in commands or ():
        if words == _DOCUMENTS_PLACE.split():
            does.add_print(next(documents, ""))
        else:
            _note(does, words)
            does.words += words
    for document in documents:  # Those in code that could not be split into commands.
        does.add_print(document)
    last = ["exit", "1"] if commands and commands[-1] == ["false"] else commands[-1] if commands else []
    # A check that complains only on some branch is still there for the sake of that complaint.
    is_check = last == ["exit", "2"] and (does.errors or does.shows_as_errors) and not does.prints
    always_ends_so = does.is_plain and not _ALTERNATIVE.search(unquoted) and not does.needs
    if (
        last[:1] == ["exit"]
        and re.fullmatch(r"[0-9]{1,3}", last[-1])
        and (does.is_certain or always_ends_so or is_check)
    ):
        does.exit_code = int(last[-1])
    return does


def without_quoted(code: str) -> str:
    return re.sub(r"""'[^']*+'|"[^"]*+\"""", "", code)


def _note(does: Effects, words: list[str]) -> None:
    program, arguments = words[0], [word for word in words[1:] if not word.startswith("-")]
    if program in ("[", "[[", "test") and words[1:2] in (["-e"], ["-f"], ["-s"]):
        does.needs += arguments[:1]
    elif program == "touch":
        does.creates += arguments
    elif program in ("echo", "printf", "cat") and words[-2:] == [">&", "2"]:
        does.errors += [] if program == "cat" else [" ".join(arguments[:-2])]
        does.shows_as_errors += arguments[:-2] if program == "cat" else []
    elif not {">", ">>", ">&", "|"}.isdisjoint(words):
        does.creates += [target for word, target in pairwise(words) if word == ">"]
        does.is_plain &= "|" not in words
    elif program in ("echo", "printf"):
        if arguments:
            does.add_print(" ".join(arguments))
    elif program == "cat":
        does.shows += arguments
    elif program in _INTERPRETERS and words[1:] and words[1:2] == arguments[:1]:
        does.runs[arguments[0]] = False
    elif "/" in program and "=" not in program:
        does.runs[program] = True
    elif program not in _SILENT and not (len(words) == 1 and "=" in program):
        does.is_plain = False


def _without_here_documents(code: str) -> tuple[str, Iterator[str]]:
    """The code with only a mark for each `cat <<WORD`, and what those print."""
    kept: list[str] = []
    documents, position = [], 0
    while opening := _HERE_DOCUMENT.search(code, position):
        closing = re.compile(rf"(?m)^\t*+{opening[1]}\r?$").search(code, opening.end())
        kept += (code[position : opening.start()], _DOCUMENTS_PLACE)
        documents.append(code[opening.end() : closing.start() if closing else len(code)].strip())
        position = closing.end() if closing else len(code)
    return "".join(kept) + code[position:], iter(documents)


def _simple_commands(code: str) -> list[list[str]] | None:
    lexer = shlex.shlex(re.sub(r"\s2>(?:&1|/dev/null)", "", code), posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    commands: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word in _SEPARATORS or (word and word.strip(";\n") in ("", *_SEPARATORS)):
                commands.append([])
            elif commands[-1] or word not in _KEYWORDS:
                commands[-1].append(word)
    except ValueError:
        return None
    return [words for words in commands if words]
