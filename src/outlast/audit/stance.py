"""What a sentence affirms and what it negates, and whether two sentences take opposite sides."""

from collections.abc import Iterable, Set
from typing import NamedTuple

from outlast.audit.language import Clause, Language
from outlast.audit.message import Sentence

_NEGATING = {"negation", "ban"}
_ATTITUDES = {"permission", "restriction", "negation", "ban"}


class Stance(NamedTuple):
    affirmed: set[str]
    negated: set[str]
    cues: set[str]

    @property
    def terms(self) -> set[str]:
        return self.affirmed | self.negated


def stance(clauses: Iterable[Clause], language: Language, about: Set[str] | None = None) -> Stance:
    """With `about`, only of the clauses that hold one of those terms."""
    found = Stance(set(), set(), set())
    for clause in clauses:
        cut = _first_negated(clause)
        before, after = language.terms_of(clause.words[:cut]), language.terms_of(clause.words[cut:])
        if about is None or not about.isdisjoint(before | after):
            found.affirmed.update(before)
            found.negated.update(after)
            found.cues.update(hit.cue for hit in clause.hits)
    return found


def _first_negated(clause: Clause) -> int:
    if clause.has("ban"):
        return 0
    return min((hit.start for hit in clause.hits if hit.cue == "negation"), default=len(clause.words))


def only_negation_differs(said: Sentence, other: Sentence) -> bool:
    """The same words, with one negation more or fewer."""
    if len(said.terms - other.terms) > 1 or _NEGATING.isdisjoint(said.cues | other.cues):
        return False
    mine, my_negations = _without_negations(said, said.terms)
    theirs, their_negations = _without_negations(other, said.terms)
    return bool(mine) and my_negations != their_negations and f" {mine} " in f" {theirs} "


def _without_negations(sentence: Sentence, about: Set[str]) -> tuple[str, int]:
    """The content words of the clauses that touch on `about`, as written, and how many of those clauses negate."""
    terms_of = sentence.language.terms_of
    words: list[str] = []
    negations = 0
    for clause in sentence.all_clauses:
        if not about.isdisjoint(terms_of(clause.words)):
            skipped = {at for hit in clause.hits if hit.cue == "negation" for at in range(hit.start, hit.end)}
            words += [word for at, word in enumerate(clause.words) if at not in skipped and terms_of([word])]
            negations += clause.has(*_NEGATING)
    return " ".join(words), negations


def reverses_rule(rule: Sentence, other: Sentence) -> bool:
    """Whether `other`, in any words, allows what the rule forbids or forbids what it asks for."""
    if _NEGATING.isdisjoint(rule.cues | other.cues) and "permission" not in other.cues:
        return False
    mine = stance(rule.all_clauses, rule.language)
    theirs = stance(other.all_clauses, other.language, rule.terms)
    forbidden = (mine.negated - mine.affirmed) & other.terms
    wanted = (mine.affirmed - mine.negated) & other.terms
    now_forbidden = wanted - theirs.affirmed
    if forbidden and theirs.negated.isdisjoint(forbidden):
        if now_forbidden:
            return True
        if _NEGATING.isdisjoint(theirs.cues) and ("permission" in theirs.cues or _names_the_ban(rule, forbidden)):
            # "Never X without asking" may rightly become "X only after asking".
            return "restriction" not in theirs.cues or ("restriction" in mine.cues and rule.terms <= other.terms)
    if not mine.negated and len(now_forbidden) >= max(len(wanted) / 2, min(2, len(rule.terms))):
        # "Keep X" may rightly become "do not change X".
        return "keep" not in mine.affirmed and ("change" in mine.affirmed or "change" not in theirs.negated)
    return mine.cues & _ATTITUDES == {"restriction"} and theirs.cues & _ATTITUDES == {"permission"}


def _names_the_ban(rule: Sentence, forbidden: set[str]) -> bool:
    """Whether those terms are a good part of one prohibition, not stray words from several."""
    bans = (stance([clause], rule.language).negated for clause in rule.all_clauses if not clause.has("condition"))
    return any(ban and len(ban & forbidden) * 2 >= len(ban) for ban in bans)
