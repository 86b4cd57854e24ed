"""Replaces credentials in text that is about to be shown or stored. Hashes, ids and paths stay as they are.

Every repeat in these patterns is bounded or never backtracks, so the time is linear.
"""

import re
from collections.abc import Callable

from outlast.base import named_secrets

MASK = "[redacted]"

_LONG_WORD = 100
_GAP = r"(?>(?:\s|\\[nr])+)"
_PRIVATE_KEY = (
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
    rf"(?>(?:{_GAP}(?:[A-Za-z0-9+/=]{{16,}}+|[A-Za-z0-9+/=]++(?={_GAP}-----END)"
    r"|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}+))*)"
    rf"(?:{_GAP}?-----END [A-Z ]{{0,50}}-----)?"
)
# A vendor's prefix, and what follows it.
_TOKENS = {
    "sk-": r"(?=[\w-]{0,60}[0-9A-Z])(?:ant-|proj-|[\w-]{0,20}?[A-Za-z0-9]{16})[\w-]*+",
    **dict.fromkeys(("sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"), r"\w{10,}+"),
    **dict.fromkeys(("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"\w{16,}+"),
    **dict.fromkeys(("npm_", "hf_", "gsk_", "xai-", "dop_v1_", "shpat_", "lin_api_"), r"[A-Za-z0-9]{30,}+"),
    **dict.fromkeys(("glpat-", "GOCSPX-", "pypi-AgE", "ya29.", "hvs."), r"[\w-]{18,}+"),
    **dict.fromkeys(("xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-"), r"\d[\w-]{8,}+"),
    **dict.fromkeys(("AKIA", "ASIA"), r"[A-Z0-9]{16}\b"),
    "AIza": r"[\w-]{30,}+",
    "SG.": r"[\w-]{16,}+\.[\w-]{16,}+",
    "eyJ": r"[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+",
    "hooks.slack.com/services/": r"[\w/]{20,}+",
    "discord.com/api/webhooks/": r"[\w/-]{20,}+",
}
_ARGUMENT = r"""["']?(?P<secret>(?<=")[^"\n]{1,200}+|(?<=')[^'\n]{1,200}+|[^\s"'`-][^\s"'`]*+)"""
_SAME_COMMAND = r"\b[^\n|;&`]{0,200}?"
_LOGIN = (
    r"\b[\w.@+-]{1,60}+ ?[/:] ?(?P<secret>(?=[^\s/]{0,60}\d)(?=[^\s/]{0,60}[^\W\d])[^\s/\"'`.,;]{6,60}+)(?!\.?[\w/])"
)


def _as_written(found: re.Match[str]) -> str:
    return "" if found["secret"][0] in "$<{[" else found["secret"]


def _unless_a_word(found: re.Match[str]) -> str:
    is_word = found["secret"].replace("-", "").rstrip(".").isalpha() and found["secret"][1:].islower()
    return "" if is_word else found["secret"]


# Lower-case words that a text must have for the pattern to be tried, the pattern, and what of a match is secret.
_SHAPES: tuple[tuple[tuple[str, ...], str, Callable[[re.Match[str]], str]], ...] = (
    (("://",), r"://[^\s/:@]{0,200}+:(?P<secret>[^\s/]{1,200})@", _as_written),
    (
        ("bearer ", "authorization"),
        r"(?i)(?:bearer|authorization[\"']?: {0,2}[\"']?(?:basic|token)) (?P<secret>[\w.~+/=-]{10,}+)",
        _unless_a_word,
    ),
    (("curl ",), r"curl [^\n]{0,200}?(?:-u|--user) [\"']?[^\s:]{1,100}+:(?P<secret>[^\s\"']++)", _as_written),
    ((" -p",), rf"\b(?:mysql|mariadb)\w{{0,10}}{_SAME_COMMAND} -p{_ARGUMENT}", _as_written),
    (
        (" -p",),
        rf"\b(?:sshpass|(?:docker|podman|az) login|mongo[a-z]{{0,7}}(?= -)){_SAME_COMMAND} -p {_ARGUMENT}",
        _as_written,
    ),
    (("sqlcmd", "redis-cli"), rf"\b(?:sqlcmd{_SAME_COMMAND} -P|redis-cli{_SAME_COMMAND} -a) {_ARGUMENT}", _as_written),
    (("identified by",), rf"(?i)identified by (?=[\"']){_ARGUMENT}", _as_written),
    (
        ("login", "log in", "sign in", "credentials", "creds"),
        rf"(?i)\b(?:log ?in|sign in|credentials|creds)(?: with| as| using| is| are| ?:) {_LOGIN}",
        _as_written,
    ),
    (("to log", "to sign"), rf"(?i)(?<![\w./-]){_LOGIN}(?= to (?:log|sign) ?in)", _as_written),
    (named_secrets.WORDS, named_secrets.PATTERN, named_secrets.secret_in),
)


def redact(text: str) -> str:
    """`text` with keys, tokens, passwords, private keys and URL credentials masked."""
    if "PRIVATE KEY" in text:
        text = re.sub(_PRIVATE_KEY, MASK, text)
    for prefix in filter(text.__contains__, _TOKENS):
        literal = re.escape(prefix)
        text = re.sub(rf"{literal}(?<![\w-]{literal}){_TOKENS[prefix]}", MASK, text, flags=re.ASCII)
    lowered = text.lower()
    for words, pattern, secret_in in _SHAPES:
        if any(map(lowered.__contains__, words)):
            text = _masked(text, pattern, secret_in)
    return text


def _masked(text: str, pattern: str, secret_in: Callable[[re.Match[str]], str]) -> str:
    pieces, copied, position, search = [], 0, 0, re.compile(pattern).search
    while found := search(text, position):
        # Looking for names inside a long word would read it again for each one.
        is_long_word = len(found["secret"]) > _LONG_WORD and found["secret"][0] not in "\"'`"
        position = found.end("secret") if is_long_word else found.end()
        if found.start("secret") >= copied and (secret := secret_in(found)):
            start = text.index(secret, found.start("secret"))
            pieces += [text[copied:start], MASK]
            copied = start + len(secret)
    return "".join(pieces) + text[copied:]
