"""How a passage that is about an item differs from it."""

import re
from collections.abc import Iterable, Set
from typing import NamedTuple

from outlast.audit.items import Kind
from outlast.audit.language import Clause, Language, fold
from outlast.audit.passages import Part, Passage
from outlast.audit.message import Sentence

NEGATION = "negation inverted"
NUMBER_CHANGED = "number changed"
NUMBER_GONE = "number gone"
PATH_CHANGED = "path changed"
REASON_GONE = "reason gone"
NOW_A_FACT = "hypothesis turned into fact"
NO_LONGER_REJECTED = "rejection gone"
PART_GONE = "part gone"
INEXACT = "exact text gone"

_CLOSE = 0.5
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
    terms, held = said.terms, passage.terms
    if _only_negation_differs(said, passage.parts[0]) or (kind == "constraint" and _is_inverted(said, passage)):
        return NEGATION
    if how := _number_change(kind, terms, passage) or _path_change(kind, said, passage):
        return how
    if kind == "hypothesis" and not (
        passage.text.endswith("?") or _has_cue(passage, "hypothesis", "hedge", "rejected")
    ):
        return NOW_A_FACT
    if kind == "rejected" and passage.coverage < _CLOSE and not _has_cue(passage, "rejected", "negation", "ban"):
        return NO_LONGER_REJECTED
    if kind in ("decision", "rejected", "reason") and _lost(_reason_terms(said), held):
        return REASON_GONE
    if kind == "constraint":
        demands = [clause for clause in said.clauses if clause.has("rule", "wish") and clause.has("negation")]
        if len(said.clauses) > 1 and any(_is_own_ban(clause, said, held) for clause in demands):
            return PART_GONE
    return ""


def _only_negation_differs(said: Sentence, part: Part) -> bool:
    """The item's own words, with one negation more or fewer."""
    terms = said.terms
    if len(terms - part.terms) > 1:
        return False
    mine, mine_negations = _without_negations(said.all_clauses(), said.language, terms)
    theirs, their_negations = _without_negations(part.language.clauses(part.text), part.language, terms)
    return mine_negations != their_negations and f" {mine} " in f" {theirs} "


def _without_negations(clauses: Iterable[Clause], language: Language, about: Set[str]) -> tuple[str, int]:
    """The content words of the clauses that touch on `about`, as written, and how many of those clauses negate."""
    words: list[str] = []
    negations = 0
    for clause in clauses:
        if not about.isdisjoint(language.terms(" ".join(clause.words))):
            hits = [hit for hit in clause.hits if hit.cue in ("negation", "ban")]
            skipped = {at for hit in hits if hit.cue == "negation" for at in range(hit.start, hit.end)}
            words += [word for at, word in enumerate(clause.words) if at not in skipped and language.terms(word)]
            negations += bool(hits)
    return " ".join(words), negations


def _is_inverted(said: Sentence, passage: Passage) -> bool:
    terms = said.terms
    mine = stance(said.all_clauses(), said.language)
    main = passage.parts[0]
    theirs = stance(main.language.clauses(main.text), main.language, terms)
    shared = terms & main.terms
    forbidden, wanted = (mine.negated - mine.affirmed) & shared, (mine.affirmed - mine.negated) & shared
    now_wanted, now_forbidden = forbidden - theirs.negated, wanted - theirs.affirmed
    if now_wanted and now_forbidden and theirs.negated.isdisjoint(forbidden):
        return True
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
    if numbers(main) - terms and (kind in ("constraint", "value") or len(terms - main - missing) <= len(terms) // 4):
        return NUMBER_CHANGED if missing - passage.terms or terms - missing <= main else ""
    gone = {number for number in missing - passage.terms if number not in ("0", "1", "2")}
    return NUMBER_GONE if gone and kind in ("constraint", "value") else ""


def _path_change(kind: Kind, said: Sentence, passage: Passage) -> str:
    if "/" not in said.text and "." not in said.text[:-1]:
        return ""
    mine = {path.rstrip(".") for path in _PATH.findall(fold(said.text))}
    text = fold(passage.text)
    missing = {path for path in mine if path.strip("@./~") not in text}
    others = {path.rstrip(".") for path in _PATH.findall(text)} - mine
    if any(path.endswith("/" + other) for path in missing for other in others):
        return ""
    others = {other for other in others if not any(path.startswith(other) for path in mine)}
    rest = said.language.terms(_PATH.sub(" ", fold(said.text)))
    slack = len(rest) // (2 if kind == "constraint" else 4)
    return PATH_CHANGED if missing and others and len(rest - passage.terms) <= slack else ""


def _has_cue(passage: Passage, *cues: str) -> bool:
    return any(clause.has(*cues) for part in passage.parts for clause in part.language.clauses(part.text))


def _reason_terms(said: Sentence) -> set[str]:
    """What only the part from "because" onwards says."""
    words: list[str] = []
    start = 0
    for clause in said.all_clauses() if "because" in said.cues else ():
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
