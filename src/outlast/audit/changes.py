"""How a passage that is about an item differs from it."""

import re
from collections.abc import Iterable, Set
from typing import NamedTuple

from outlast.audit.items import Kind
from outlast.audit.language import Clause, Language, fold
from outlast.audit.passages import Passage
from outlast.audit.sentence import Sentence
from outlast.audit.values import values_in

NEGATION = "negation inverted"
NUMBER_CHANGED = "number changed"
NUMBER_GONE = "number gone"
PATH_CHANGED = "path changed"
REASON_GONE = "reason gone"
NOW_A_FACT = "hypothesis turned into fact"
PART_GONE = "part gone"
INEXACT = "exact text gone"

_CLOSE = 0.75
_PATH = re.compile(r"[\w.@~-]*(?:/[\w.@-]+)+|[\w-]+\.[a-z]{1,5}\b")


class Stance(NamedTuple):
    """The terms that a text affirms and those that it negates, and all its cues."""

    affirmed: set[str]
    negated: set[str]
    cues: set[str]


def stance(clauses: Iterable[Clause], language: Language, about: Set[str] | None = None) -> Stance:
    """With `about`, only of the clauses that hold one of those terms."""
    found = Stance(set(), set(), set())
    for clause in clauses:
        cut = negation_start(clause)
        before, after = language.terms(" ".join(clause.words[:cut])), language.terms(" ".join(clause.words[cut:]))
        if about is None or not about.isdisjoint(before | after):
            found.affirmed.update(before)
            found.negated.update(after)
            found.cues.update(hit.cue for hit in clause.hits)
    return found


def negation_start(clause: Clause) -> int:
    """The place of the first negated word; the clause's length if there is none."""
    if clause.has("ban"):
        return 0
    return min((hit.start for hit in clause.hits if hit.cue == "negation"), default=len(clause.words))


def change(kind: Kind, said: Sentence, passage: Passage) -> str:
    """The gravest way in which the passage fails the item, or nothing."""
    terms, held = said.terms(), passage.terms
    if (kind == "constraint" or passage.coverage >= _CLOSE) and _is_inverted(kind, said, passage):
        return NEGATION
    if how := _number_change(kind, terms, passage) or _path_change(kind, said, passage):
        return how
    if kind == "hypothesis" and not _is_hedged(passage):
        return NOW_A_FACT
    if kind in ("decision", "rejected", "reason") and _lost(_reason_terms(said), held):
        return REASON_GONE
    if kind == "constraint":
        demands = [clause for clause in said.clauses if clause.has("rule") and clause.has("negation")]
        if len(said.clauses) > 1 and any(_is_own_ban(clause, said, held) for clause in demands):
            return PART_GONE
    return ""


def _is_inverted(kind: Kind, said: Sentence, passage: Passage) -> bool:
    terms = said.terms()
    mine = stance(said.language.clauses(said.text), said.language)
    main = passage.parts[0]
    theirs = stance(main.language.clauses(main.text), main.language, terms)
    shared = terms & main.terms
    forbidden, wanted = (mine.negated - mine.affirmed) & shared, (mine.affirmed - mine.negated) & shared
    now_wanted, now_forbidden = forbidden - theirs.negated, wanted - theirs.affirmed
    same_words = terms <= main.terms and len(main.terms) <= len(terms) + 1
    if now_wanted and now_forbidden and theirs.negated.isdisjoint(forbidden):
        return True
    if (
        same_words
        and bool(mine.negated) != bool(theirs.negated)
        and mine.cues & {"restriction"} == theirs.cues & {"restriction"}
    ):
        return True
    if kind != "constraint":
        return False
    if forbidden and now_wanted == forbidden and not theirs.cues & {"negation", "ban"}:
        # "Never X before Y" may rightly become "X only after Y".
        return "restriction" not in theirs.cues or ("restriction" in mine.cues and terms <= main.terms)
    if not mine.negated and now_forbidden:
        return (
            len(now_forbidden) * 2 >= len(wanted)
            and (len(now_forbidden) > 1 or len(terms) < 3)
            and _is_plain(mine, theirs)
        )
    return "restriction" in mine.cues and "permission" not in mine.cues and theirs.cues & _ATTITUDES == {"permission"}


_ATTITUDES = {"permission", "restriction", "negation", "ban"}


def _is_plain(mine: Stance, theirs: Stance) -> bool:
    """ "Keep X" may rightly become "do not change X"."""
    return "keep" not in mine.affirmed and not ("change" in theirs.negated and "change" not in mine.affirmed)


def numbers(terms: Set[str]) -> set[str]:
    return {term for term in terms if term[0].isdigit()}


def _number_change(kind: Kind, terms: set[str], passage: Passage) -> str:
    main = passage.parts[0].terms
    missing = numbers(terms) - main
    if not missing:
        return ""
    if numbers(main) - terms and (kind in ("constraint", "value") or len(terms - main - missing) <= len(terms) // 3):
        return NUMBER_CHANGED if missing - passage.terms or terms - missing <= main else ""
    gone = {number for number in missing - passage.terms if number not in ("0", "1", "2")}
    return NUMBER_GONE if gone and kind in ("constraint", "value") else ""


def _path_change(kind: Kind, said: Sentence, passage: Passage) -> str:
    if "/" not in said.text and "." not in said.text[:-1]:
        return ""
    mine = {path.rstrip(".") for path in _PATH.findall(fold(said.text))}
    text = fold(passage.text)
    missing = {path for path in mine if path.lstrip("@./~") not in text}
    others = {path.rstrip(".") for path in _PATH.findall(text)} - mine
    if any(path.endswith("/" + other) for path in missing for other in others):
        return ""
    others = {other for other in others if not any(path.startswith(other) for path in mine)}
    rest = said.language.terms(_PATH.sub(" ", fold(said.text)))
    return PATH_CHANGED if missing and others and len(rest - passage.terms) <= len(rest) // 3 else ""


def _is_hedged(passage: Passage) -> bool:
    clauses = [clause for part in passage.parts for clause in part.language.clauses(part.text)]
    return passage.text.endswith("?") or any(clause.has("hypothesis", "hedge", "rejected") for clause in clauses)


def _reason_terms(said: Sentence) -> set[str]:
    """What only the part from "because" onwards says."""
    words: list[str] = []
    start = 0
    for clause in said.language.clauses(said.text) if "because" in said.cues else ():
        start = start or next((len(words) + hit.start for hit in clause.hits if hit.cue == "because"), 0)
        words += clause.words
    return (
        said.language.terms(" ".join(words[start:])) - said.language.terms(" ".join(words[:start])) if start else set()
    )


def _lost(terms: set[str], held: set[str]) -> bool:
    return len(terms) > 1 and len(terms & held) * 5 < len(terms)


def _is_own_ban(clause: Clause, said: Sentence, held: set[str]) -> bool:
    """A second prohibition that is gone. One word, as in "X, not Y", only restates the first clause."""
    terms = said.language.terms(" ".join(clause.words))
    return len(terms) > 1 and terms.isdisjoint(held) and clause is not said.clauses[0]
