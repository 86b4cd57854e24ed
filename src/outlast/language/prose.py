"""What a person wrote, apart from what they pasted, and its sentences."""

import re
from collections.abc import Iterable, Iterator

from outlast.formats.markdown_lines import opening_fence
from outlast.language.phrases import BREAK
from outlast.language.words import languages

# Longer than any sentence that a person types; a longer one is data.
MAX_SENTENCE = 1200
MAX_MESSAGE = 1_000_000
GAP = "[...]"

_LEVEL = r"(?:error|err!?|warn(?:ing)?|info|debug|trace|fatal|critical|notice|panic|fail(?:ed)?|deprecated|erreur)"
_MACHINE_LINE = re.compile(
    rf"""(?ix)
      (?:e|\$|\?|>>>|>|❯|➜|⎿|⏺|===|---\s+(?:fail|pass)\S*|\+\+\+|@@|//|/\*)\s | [\u2500-\u259f◇◆✓✔✖✗✘×✕⨯●]
    | \[[^\]]{{0,40}}?(?:{_LEVEL}|\d\d:\d\d)[^\]]{{0,40}}\]
    | (?:[\w.-]{{1,30}}:?\s+)?{_LEVEL}(?:\[\w{{1,12}}\]|\s+[a-z]{{0,3}}\d{{2,6}}|\s*\(\w{{1,20}}\))?:
    | (?:npm|yarn|pnpm)\s+{_LEVEL}\s | (?-i:(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL|FAIL|FAILED|PASS)\s+\S*[a-z])
    | (?:uncaught\s+|caused\s+by:\s+)?[\w.$\\]{{1,120}}(?:error|exception|warning)(?:\s+\[\w+\])?(?::|$)
    | traceback\s+\( | file\s+["“][^"”]{{1,300}}["”],\s+line | at\s+\S{{1,300}}(?:\s+\(|\(|:\d)
    | \S{{1,120}}\s@\s\S{{1,200}}:\d | (?:expected|received):\s | [^`=]{{1,200}}\s=\s[^\s,]{{1,40}},\s[\w.]{{1,40}}\s=\s
    | thread\s+\S+\s+panicked
    | \d{{4}}[-/]\d\d[-/]\d\d[t\s]+\d\d: | \d\d:\d\d:\d\d | [a-z]{{3}}\s+\d+\s+\d\d:\d\d:\d\d | (?:time|level|ts)=
    | [\w./\\@-]{{1,200}}\.\w{{1,5}}(?::\d+(?::\d+)?:|\(\d+,\d+\)|:\d+:\d+\s) | \d+:\d+\s+{_LEVEL} | \d+\s*[|→] | -->\s
    | [vdiwef]/[\w.]{{1,40}}\s*(?:\(\s*\d+\))?: | [\w\s]{{1,30}}:\s+(?:error|warning):
    | [\da-f]{{40}}\s | \[[\w:-]{{1,40}}\]\s+\$
    | (?:username|password)\s+for\s+['"‘’“] | [\w\s:]{{1,40}}:\s+\d+%\s+\( | (?:author|date):\s\s
    | [\w.]{{1,80}}(?:,\s\w{{1,40}})?\s[:+]=\s | use\s+"[^"]{{1,120}}--help" | exit\s+(?:status|code)\s+\d+$
    | (?:normal|warning)\s+\w{{1,40}}\s+\d+[smhd][\s\d]
    | \d{{1,3}}(?:\.\d{{1,3}}){{3}}\s+-\s | [\w.-]{{1,40}}[-_]\d{{1,3}}\s+\|\s | \[\w{{1,20}}\]\s+\d+\s+-\s
    | (?-i:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)\s+/\S*\s+[1-5]\d\d\b
    | [@\w./-]{{1,60}}:(?:test|build|dev|lint|typecheck):\s
    | diff\s+--git | (?:remote|hint|usage|make(?:\[\d+\])?|bash|zsh|sh):
    | [\w.-]{{1,40}}@[\w.-]{{1,40}}[:\s]\S*\s?[$%\#]\s
    | [{{}}\]] | \[\s*[{{"] | "[^"]{{1,80}}"\s*: | <[/!?]?[a-z][^>]{{0,200}}>$ | [=_*~^-]{{4}}
    """
)
# Output only when it follows output: a person writes "Note:" too.
_FOLLOW_UP_LINE = re.compile(
    r"(?i)(?:=\s*)?(?:note|help|details?|see|caused by|expected|received|actual|tip)\b[^:]{0,12}:|[|^#+]"
)
_CODE_ENDINGS = ("{", "}", ");", "};", "];", "\\", "=>", "(")
_TAGGED_BLOCK = re.compile(
    r"(?i)<([a-z_-]{0,30}(?:log|logs|output|stdout|stderr|error|paste|pasted|file|code|document))(?:\s[^>]{0,200})?>"
)
_SYMBOL = re.compile(r"[{}\[\]<>=;|\\$^]")
_LIST_MARKER = re.compile(r"(?:(?:[-*+•]|\d{1,2}[.)]|#{1,6})\s+)+(?:\[[ xX]\]\s+)?")
_SENTENCE_END = re.compile(
    # One set of marks comes first, so that the search skips to them.
    r"[.!?。！？](?:(?<=[。！？])[」』）”]?"
    r"""|(?=["'”’)*]{0,3}\s)(?i:(?<![.\s]\.)(?<!\b(?:e\.g|i\.e|etc)\.)(?<!\b(?:vs|cf|ex)\.))["'”’)*]{0,3})"""
).search


def ends(text: str, most: int = MAX_MESSAGE) -> str:
    """The start and the end of a long text, in whole lines where it has any."""
    if len(text) <= most:
        return text
    start, end = text[: most // 2], text[-most // 2 :]
    return "\n".join((start.rpartition("\n")[0] or start, GAP, end.partition("\n")[2] or end))


def own_prose(text: str) -> str:
    """A message without its pasted logs, code and quotations. The lines that remain are verbatim."""
    return "\n".join(prose_lines(text)).strip()


def prose_lines(text: str) -> Iterator[str]:
    lines = list(unfenced_lines(text))
    by_machine = [_is_machine_line(line.strip()) for line in lines]
    in_output = False
    for line, machine, machine_next in zip(lines, by_machine, [*by_machine[1:], False], strict=False):
        follows_output = in_output and bool(line.strip())
        in_output = machine or (follows_output and (machine_next or _continues_output(line)))
        if not in_output:
            yield line


def unfenced_lines(text: str) -> Iterable[str]:
    """The lines outside code fences and tagged blocks of output."""
    return _outside_blocks(text) if "```" in text or "~~~" in text or "<" in text else text.splitlines()


def _outside_blocks(text: str) -> Iterator[str]:
    """Unlike Markdown, people open and close a fence at the end of a line of text."""
    closing = ""
    for line in text.splitlines():
        if closing:
            closing = "" if closing in line else closing
        elif "```" not in line and "~~~" not in line and not line.startswith("<"):
            yield line
        elif fence := opening_fence(line):
            closing = fence
        elif line.count("```") == 1 and line.rstrip().endswith("```"):
            closing = "```"
            yield line.rstrip()[:-3]
        elif line.startswith("<") and (tag := _TAGGED_BLOCK.match(line)):
            closing = "" if f"</{tag[1]}>" in line else f"</{tag[1]}>"
        elif not line.lstrip().startswith("```"):
            yield line


def _is_machine_line(line: str) -> bool:
    if _MACHINE_LINE.match(line) or line.endswith(_CODE_ENDINGS):
        return True
    return "`" not in line and len(_SYMBOL.findall(line)) > max(3, len(line.split()))


def _continues_output(line: str) -> bool:
    return bool(_FOLLOW_UP_LINE.match(line.strip())) or line.startswith(("  ", "\t"))


def sentences(text: str) -> list[str]:
    """Verbatim, without list markers. A line's end ends a sentence."""
    return [sentence for line in text.splitlines() for sentence in split_line(line.strip())[1]]


def split_line(line: str) -> tuple[str, list[str]]:
    """A stripped line's list or heading marker, and its sentences."""
    marker = None if line[:1].isalpha() else _LIST_MARKER.match(line)
    start = first = marker.end() if marker else 0
    found = []
    mark = _SENTENCE_END(line, start)
    while mark:
        end = mark.end()
        if end - start > MAX_SENTENCE or line.count("`", start, end) % 2 == 0:
            found.append(line[start:end].lstrip().removeprefix("- "))
            start = end
        mark = _SENTENCE_END(line, end)
    if start < len(line):
        found.append(line[start:].lstrip().removeprefix("- "))
    return line[:first], found


def is_acknowledgement(text: str) -> bool:
    """Whether a user's message only agrees, thanks or says to go on."""
    if len(text.split()) > 12:
        return False
    return any(language.acknowledgements.issuperset(set(language.words(text)) - {BREAK}) for language in languages())
