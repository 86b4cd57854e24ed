"""What a person wrote, apart from what they pasted."""

import re

_FENCE = re.compile(r"```.*?(?:```|\Z)", re.S)
_LOG = re.compile(
    r"\s*(?:E  |[$>] |at \S+ \(|File \"|Traceback|\[?(?:ERROR|WARN|INFO|DEBUG)|\w*(?:[Ee]rror|warning)\S*:|\d{4}-\d\d)"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_ACKNOWLEDGEMENTS = frozenset("ok okay yes yep sure thanks thank you go on ahead continue great oui merci".split())


def own_prose(text: str) -> str:
    """A message without its pasted logs, code and quotations. The lines that remain are verbatim."""
    return "\n".join(line for line in _FENCE.sub("", text).splitlines() if not _LOG.match(line)).strip()


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def is_acknowledgement(text: str) -> bool:
    """Whether a user's message only agrees, thanks or says to go on."""
    return _ACKNOWLEDGEMENTS.issuperset(re.findall(r"\w+", text.lower()))
