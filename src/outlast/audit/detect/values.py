"""Finds exact values: code spans, paths, identifiers, versions, addresses, commands and error text."""

import re

from outlast.language.pieces import Memo

MAX_VALUE = 160

_SPAN = re.compile(r"`([^`\n]+)`")
# Tried only on words that hold something other than letters, or a capital past the first.
_BARE = re.compile(
    r"""(?x)
      [a-z]{2,10}://\S{4,}
    | (?:~|\.{1,2}|[A-Z]:)?[/\\][\w.@-]+(?:[/\\][\w.@:-]+)+/? | (?:~|\.{1,2})/[\w.@-]+/?
    | [\w.@-]+(?:/[\w.@\[\]-]+)*/(?:[\w@-]*\.[\w.]+(?::\d+(?:-\d+)?)?|\w*[_-][\w-]+)?
    | [\w-]{2,}(?:\.[\w-]+)*\.[a-z][a-z0-9]{1,9}(?::\d+(?:-\d+)?)? | \.[a-z][\w.-]{2,}
    | [\w.]*[^\W_]_[\w.]+(?:=\S+|\(\))? | [A-Za-z]*[a-z]{2}[A-Z][a-z]+[A-Z]\w+ | [a-z]{2,}[A-Z][a-z]\w+
    | [\w.]+\(\) | [A-Z]\w+(?:Error|Exception)
    | --[a-z][\w-]+(?:=\S+)? | \w+(?:::\w+)+ | [\w.-]*:\d{4,5} | [\w.-]+@[\w.-]+
    | v?\d+\.\d+\.\d[\w.+-]* | v\d+\.\d+ | \d+(?:[.,]\d+)?(?:ms|s|[KMGT]i?B|[kmg]b|[KMG]o|px) | \d{1,3}(?:,\d{3})+
    | (?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,40} | [A-Z]{1,10}-?\d{3,} | [A-Z]{2,10}-\d+ | \#\d{2,}
    | (?=.*\d)(?=.*[a-z]{2})[a-z]\w*(?:[.-]\w+)+ | [a-z]\w*(?:-[a-z]+){2,}
    """
)
_EDGES = "\"'“”‘’«»*,;:!?<>[]"
_PHRASE_WORDS = frozenset({"to", "of", "the", "and", "or", "by", "in", "on", "a", "for", "as", "up", "de", "t", "non"})
_PROGRAMS = (
    "npm|npx|pnpm|yarn|bun|pip|uv|poetry|pytest|python3?|node|cargo|rustc|git|docker|kubectl|helm|terraform|mvn|gradle|dotnet"
    "|composer|php|rails|rake|bundle|curl|psql|ssh|gh|aws|gcloud|flutter|mix|dbt|tox|make|go"
)
_COMMAND = re.compile(
    rf"(?<![\w/.-])((?:{_PROGRAMS}|(?:\.|bin|scripts)/[\w./-]{{1,80}})(?: [\w:./@-]{{1,80}}){{0,3}}?"
    r"(?: --?[a-zA-Z][\w-]{0,40}(?:[= ](?=[^\s,]{0,80}[\d_/=:]|[\w-]{1,40}(?:[.,]|$| -))[^\s,;]{1,80})?){1,8})"
)
_FLAG = re.compile(r" --?[a-zA-Z]")
_PORT = re.compile(r"port(?<!\wport) \d{2,5}\b")
_MEASURE = re.compile(
    r"[0-9](?<![\w.,]\d)[\d.,]{0,12}+ (?:[KMGT]i?B|[KMG]o|[kMG]?Hz|ms|px|[a-zA-Z]{1,4}(?=/s))(?:/s)?\b"
)
_QUOTED_NAME = re.compile(r"""["“]([\w.-]{0,80}[_.][\w.-]{1,80})["”]""")
_ERROR = re.compile(r"(?:error|exception|fatal|panic|critical|erreur)(?:\[\w+\]| [a-z]{0,3}\d+)?[:\]] ?\S")
_SEARCHED_CHARACTERS = 4000


def values_in(sentence: str) -> list[str]:
    """The exact values of some prose, verbatim."""
    found = []
    if "`" in sentence:
        parts = _SPAN.split(sentence)
        found = [*filter(_is_distinctive, map(str.strip, parts[1::2]))]
        sentence = ",".join(parts[::2])
    if _FLAG.search(sentence):
        lines = [_COMMAND.split(line) if _FLAG.search(line) else [line] for line in sentence.split("\n")]
        found += [command.rstrip(".") for parts in lines for command in parts[1::2]]
        sentence = "\n".join([",".join(parts[::2]) for parts in lines])
    if "port " in sentence:
        found += _PORT.findall(sentence)
    found += _MEASURE.findall(sentence)
    return [*found, *filter(None, map(_value_of, sentence.split()))]


def _bare_value(word: str) -> str:
    if not 3 < len(word) <= MAX_VALUE or (word[:-1].isalpha() and word[1:].islower() and not word[-1].isdigit()):
        return ""
    word = _trimmed(word)
    return word if len(word) > 3 and _BARE.fullmatch(word) and not _is_hyphenated_phrase(word) else ""


_value_of = Memo(_bare_value).__getitem__


def error_line(output: str) -> str:
    """The line of a program's output that names the error, or nothing."""
    ends = (
        output
        if len(output) <= 2 * _SEARCHED_CHARACTERS
        else (f"{output[:_SEARCHED_CHARACTERS]}\n{output[-_SEARCHED_CHARACTERS:]}")
    )
    lines = (line.strip() for line in ends.splitlines() if ":" in line or "]" in line)
    return next((line for line in lines if len(line) <= MAX_VALUE and _ERROR.search(line.lower())), "")


def error_values(output: str) -> list[str]:
    """From pasted output: the error's line, and the names that it quotes."""
    line = error_line(output)
    return [line, *_QUOTED_NAME.findall(line)] if line else []


def _trimmed(word: str) -> str:
    word = word.strip(_EDGES).lstrip("(").rstrip(".").strip(_EDGES)
    return word if word.endswith("()") and not word.endswith("())") else word.removesuffix(")").strip(_EDGES)


def _is_distinctive(span: str) -> bool:
    """A plain word in backticks is emphasis, a long span is a snippet, and a drawn line is decoration."""
    if "──" in span:
        return False
    return 3 < len(span) <= MAX_VALUE and not (span.isalpha() and (span[1:].islower() or span.isupper()))


def _is_hyphenated_phrase(word: str) -> bool:
    return (
        word.replace("-", "").isalpha() and not word.startswith("-") and not _PHRASE_WORDS.isdisjoint(word.split("-"))
    )
