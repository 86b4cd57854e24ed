"""What a hook's shell command plainly prints. It is only read, never run."""

import re
import shlex
from itertools import pairwise
from typing import NamedTuple

_SEPARATORS = frozenset({";", "&&", "||", "\n", "(", ")", "{", "}", "&"})
_KEYWORDS = frozenset({"if", "then", "else", "elif", "do", "!"})
_MAX_COMMAND_LENGTH = 64 * 1024


class Effects(NamedTuple):
    """`creates` are marker files that it makes, and `needs` those that it tests for."""

    prints: tuple[str, ...] = ()
    shows: tuple[str, ...] = ()
    creates: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()


def effects(command: str) -> Effects:
    prints, shows, creates, needs = [], [], [], []
    for words in _simple_commands(command):
        program, arguments = words[0], [word for word in words[1:] if not word.startswith("-")]
        if program in ("[", "[[", "test") and words[1:2] in (["-e"], ["-f"], ["-s"]):
            needs += arguments[:1]
        elif program == "touch":
            creates += arguments
        elif not {">", ">>", ">&", "|"}.isdisjoint(words):
            creates += [target for word, target in pairwise(words) if word == ">"]
        elif program in ("echo", "printf") and arguments:
            prints.append(" ".join(arguments))
        elif program == "cat":
            shows += arguments
    return Effects(tuple(prints), tuple(shows), tuple(creates), tuple(needs))


def _simple_commands(command: str) -> list[list[str]]:
    uncommented = re.sub(r"(?m)^[ \t]*+#.*", "", command[:_MAX_COMMAND_LENGTH])
    lexer = shlex.shlex(re.sub(r"\s2>(?:&1|/dev/null)", "", uncommented), posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    commands: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word in _SEPARATORS or (word and word.strip(";\n") in ("", *_SEPARATORS)):
                commands.append([])
            elif commands[-1] or word not in _KEYWORDS:
                commands[-1].append(word)
    except ValueError:
        return []
    return [words for words in commands if words]
