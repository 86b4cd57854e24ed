"""Finds a secret by the name beside it, as in `DB_PASS=...`, `**Password:** ...` or `--token ...`.

The surer the name and the link to its value, the less the value itself must look like a secret.
"""

import re

_TRANSLATIONS = ("mot de passe", "mdp", "passwort", "kennwort", "contraseña", "senha", "пароль", "パスワード", "密码")
_PASSWORDS = ("password", "passwd", "passphrase", *_TRANSLATIONS)
_SHORT_PASSWORDS = ("pass", "pwd", "pw")
WORDS = (*_PASSWORDS, *_SHORT_PASSWORDS, "secret", "token", "credential", "key")

_SIGN = r"""\\?["'`]?[\]*]{0,2}[ \t]{0,20}(?:=>|:=|={1,3}|: ?(?:str|string) ?=|[:：])(?:\*\*)?[ \t]{0,20}\\?"""
_CELL_OR_ARGUMENT = r"""[*`]{0,2} {1,20}\| {1,20}(?=\S{1,200}+ {0,80}+\|)|>|["'], ?(?=["'])"""
_VERB = r"(?: (?:for|of|to) [^\n.:=]{1,40}?)?(?: (?:is|est|c'est|ist|es|é):? |(?<=\w): )| ?[は是] ?"
# It ends where the next parameter of a URL or a connection string starts, and at Chinese or Japanese text.
_BARE = r"""(?>(?:(?![&;](?:[\w ]{1,30}=|&)|</|\\n)(?-i:[^\s"'`\u3000-\ud7ff\uff00-\uffef]))+)"""
# A match takes up the word alone, so that another in the rest of the name, or in the value, is still found.
PATTERN = (
    rf"(?i)(?=[{''.join({word[0] for word in WORDS})}])(?P<word>{'|'.join(WORDS)})"
    rf"(?=(?P<suffix>[a-z0-9_]{{0,30}}+)(?P<link>{_SIGN}|{_CELL_OR_ARGUMENT}|{_VERB}| )"
    rf"""(?P<secret>"[^"\n]++"|'[^'\n]++'|`[^`\n]++`|{_BARE}))"""
)

_SECRET_KEY = r"(?:api|access|secret|private|signing|encryption|licen[sc]e|auth|master|account)[ _-]?$"
_FLAG = r"(?<![\w-])--(?!no-|ask-)[\w-]*$"
# With one of these, a name is about a secret and does not hold one.
_ABOUT = r"(?i)file|path|dir|url|uri|endpoint|ids?$|name|type|alg|len|ttl|expir|header|field|prefix|version|arn$"
_PLACEHOLDER = (
    r"[<{\[]|\$[{(]|\$[A-Za-z_]+$|\$[A-Z0-9_]+$|%[\w(]|[*.x…]+$|~?\.{0,2}/[\w.-]+/|https?://|[A-Z]+(?:_[A-Z]+)+$"
)
_CODE = r"\(|[a-z_][\w.]*+[(\[]|[A-Za-z_.]++[(\[<]|[A-Za-z_]+(?:\.[A-Za-z_]+)+$|(?i:[a-z_]*pass(?:word|wd)[a-z_]*$)"
_KEYWORDS = {"string", "str", "none", "null", "nil", "true", "false", "required", "optional", "undefined", "await"}
_QUOTES = "\"'`"


def secret_in(found: re.Match[str]) -> str:
    """The secret in a match of `PATTERN`. Empty if the value is a reference, a placeholder or ordinary words."""
    written, link = found["secret"], found["link"].strip(" \t\\\"'`]*")
    value = written[1:-1].rstrip("\\") if written[0] in _QUOTES else written.rstrip(".,:;)}\\*")
    is_string, is_variable = written[0] in "\"'", found["link"] == "=" and found[0].isupper()
    if not value or value.lower() in _KEYWORDS or re.match(_PLACEHOLDER, value):
        return ""
    if not is_string and re.match(_CODE, value) and not (is_variable and _is_mixed(value) and "." not in value):
        return ""
    before = found.string[max(0, found.start() - 40) : found.start()]
    is_flag = link in ("", "=") and value[0] != "-" and re.search(_FLAG, before) is not None
    is_assigned = is_flag or is_variable or (is_string and link in (":", "=", ":=", "=>"))
    is_secret = False
    match _kind_of_name(before, found["word"], found["suffix"]):
        case "password":
            has_symbol = link not in ("", "|", ",") and re.fullmatch(r"\d{4,}|.*\w.*[!@#$%^&+].*", value) is not None
            is_secret = (
                is_assigned or link == "=" or has_symbol or (_is_mixed(value) and (link != "" or len(value) > 5))
            )
        case "short" if link == "=" or is_flag:
            is_secret = len(value) >= 4 and not value.isdigit()
        case "short":
            is_secret = link != "" and len(value) >= 6 and _is_mixed(value) and re.search("[/_.]", value) is None
        case "token" if link or is_flag:
            is_secret = (
                len(value) >= 8 and " " not in value and not value.isdigit() and (is_assigned or _is_mixed(value))
            )
        case "weak" if is_variable and value.isalnum():
            is_secret = len(value) >= 8 and _is_mixed(value)
        case "token" | "weak":
            is_secret = _looks_random(value) and (link != "" or is_flag or len(value) >= 20)
    return value if is_secret else ""


def _kind_of_name(before: str, word: str, suffix: str) -> str:
    """`password`, its `short` form, `token`, `weak` if it often holds something else, or empty if it tells nothing."""
    lowered = word.lower()
    starts_part = not before[-1:].isalpha() or (before[-1].islower() and word[0].isupper())
    ends_part = not suffix[:1].isalpha() or (suffix[0].isupper() and word[-1].islower())
    if (lowered, suffix.lower()) == ("credential", "s"):
        return "token"
    if not ends_part or re.search(_ABOUT, suffix) or re.search(r"(?i)pub(?:lic)?[ _-]?$", before):
        return ""
    if lowered in _SHORT_PASSWORDS:
        is_whole_name = lowered != "pass" or word.isupper() or before.endswith(("_", "--"))
        return "" if not starts_part else "short" if is_whole_name else "weak"
    if lowered == "key" and not re.search(_SECRET_KEY, before.lower()):
        return "weak" if starts_part and re.search(r"[\w-]$", before) else ""
    return "weak" if suffix.strip("_0123456789") else "password" if lowered in _PASSWORDS else "token"


def _is_mixed(value: str) -> bool:
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value))


def _looks_random(value: str) -> bool:
    """Letters and digits take turns, as they seldom do in a name."""
    return len(value) >= 10 and " " not in value and len(re.findall(r"\d[A-Za-z]|[A-Za-z]\d", value)) >= 3
