"""Replaces credentials in text that is about to be shown or stored. Hashes, ids and paths stay as they are.

Every pattern starts at a literal and has bounded or possessive repeats, so the time is linear.
"""

import re

MASK = "[redacted]"

_PRIVATE_KEY = (
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
    r"(?:(?:\s|\\[nr])++(?:[A-Za-z0-9+/=]{16,}+|[A-Za-z0-9+/=]++(?=(?:\s|\\[nr])++-----END)"
    r"|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}+))*+"
    r"(?:(?:\s|\\[nr])*+-----END [A-Z ]{0,50}-----)?"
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
}
# Most prefixes end in a mark, and a search for each mark is several times quicker than one for each prefix.
_MARKS = "_.-"
_UNMARKED_PREFIXES = [prefix for prefix in _TOKENS if prefix[-1] not in _MARKS]
_MARKED_PREFIXES = [
    re.compile(rf"\{mark}(?<={'|'.join(re.escape(prefix[-3:]) for prefix in _TOKENS if prefix[-1] == mark)})")
    for mark in _MARKS
]
_NAMES = ("password", "passwd", "passphrase", "mot de passe", "mdp", "pwd", "secret", "token", "credential", "key")
# Each starts at a literal, so these are many times quicker than `_NAMED`, and rule out most text that says "key".
_AFTER_A_NAME = r"""s?(?:\\?["'`]?[ \t]{0,4}[:=]| (?:is|est|c'est) | \S{0,200}\d)"""
_SECRET_FLAG = r"--[\w-]{0,30}(?:pass|secret|token|key)"
_VALUE = r"""(?P<secret>"[^"\n]{1,200}+"|'[^'\n]{1,200}+'|`[^`\n]{1,200}+`|[^\s"'`&]++)"""
_SECRET_KEYS = r"(?:api|access|secret|private|signing|encryption|license|auth|master|account)[ _-]?key"
_NAMED = (
    rf"(?i)(?P<name>pass(?:word|wd|phrase)|mot de passe|mdp|_pwd|secret|token|credentials?|{_SECRET_KEYS})"
    r"""(?P<link>\\?["'`]?[ \t]{0,4}(?:=>|:=|[:=])[ \t]{0,4}\\?| (?:is|est|c'est) | )""" + _VALUE
)
_URL_PASSWORD = r"://[^\s/:@]{0,200}+:(?P<secret>[^\s/]{1,200})@"
_HEADER = r"(?i)(?:bearer|authorization[\"']?: {0,2}[\"']?(?:basic|token)) (?P<secret>[\w.~+/=-]{12,}+)"
_CURL_USER = r"curl [^\n]{0,200}?(?:-u|--user) [\"']?[^\s:]{1,100}+:(?P<secret>[^\s\"']++)"
_REFERENCE = r"[$<{%\[(*]|~?\.{0,2}/[\w.-]+/|[A-Za-z_][\w.]*+[(\[]|[A-Za-z_]+(?:\.[A-Za-z_]+)+$|[A-Z]+(?:_[A-Z]+)+$"
_TYPE_NAMES = frozenset({"string", "str", "none", "null", "nil", "true", "false", "required", "optional", "undefined"})


def redact(text: str) -> str:
    """`text` with keys, tokens, passwords, private keys and URL credentials masked."""
    if "PRIVATE KEY" in text:
        text = re.sub(_PRIVATE_KEY, MASK, text)
    # Searching and lowering ASCII is several times quicker, and every sign of a secret is in ASCII.
    plain = text if text.isascii() else text.encode("ascii", "replace").decode()
    is_marked = any(prefix.search(plain) for prefix in _MARKED_PREFIXES)
    for prefix in filter(plain.__contains__, _TOKENS if is_marked else _UNMARKED_PREFIXES):
        literal = re.escape(prefix)
        text = re.sub(rf"{literal}(?<![\w-]{literal}){_TOKENS[prefix]}", MASK, text)
    lowered = plain.lower()
    if "://" in plain:
        text = re.sub(_URL_PASSWORD, _mask_literal, text)
    if "bearer " in lowered or "authorization" in lowered:
        text = re.sub(_HEADER, _mask_header, text)
    if "curl " in plain:
        text = re.sub(_CURL_USER, _mask_literal, text)
    names = [*filter(lowered.__contains__, _NAMES)]
    if names and any(re.search(sign, lowered) for sign in (_SECRET_FLAG, *(name + _AFTER_A_NAME for name in names))):
        text = re.sub(_NAMED, _mask_named, text)
    return text


def _mask_literal(found: re.Match[str]) -> str:
    return found[0] if found["secret"][0] in "$<{[" else _masked(found, found["secret"])


def _mask_header(found: re.Match[str]) -> str:
    is_word = found["secret"].replace("-", "").rstrip(".").isalpha() and found["secret"][1:].islower()
    return found[0] if is_word else _masked(found, found["secret"])


def _mask_named(found: re.Match[str]) -> str:
    written = found["secret"]
    quoted = written[0] in "\"'`"
    value = written[1:-1] if quoted else written.rstrip(".,;)}\\")
    if not value or value.lower() in _TYPE_NAMES or re.match(_REFERENCE, value):
        return found[0]
    name, link = found["name"].lower(), found["link"]
    is_password = name.startswith(("pass", "mot", "mdp", "_pwd"))
    mixed = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    if link == " ":
        is_flag = re.search(r"--[\w-]*$", found.string[max(0, found.start() - 30) : found.start()])
        secret = bool(is_flag and value[0] != "-") or (mixed and len(value) >= (6 if is_password else 20))
    elif is_password:
        assigned = "=" in link or written[0] in "\"'"
        secret = assigned or mixed or (len(value) >= 4 and not value.replace("-", "").isalpha())
    else:
        in_environment = found["name"].isupper() and link == "=" and not value.isdigit()
        secret = len(value) >= 8 and " " not in value and (mixed or in_environment or written[0] in "\"'")
    return _masked(found, value) if secret else found[0]


def _masked(found: re.Match[str], value: str) -> str:
    start = found.start("secret") - found.start()
    return found[0][:start] + found[0][start:].replace(value, MASK, 1)
