"""What a sentence affirms and what it negates, and whether two sentences take opposite sides."""

from collections.abc import Iterable, Set
from typing import NamedTuple

from outlast.language.message import Sentence
from outlast.language.opposites import negates_other_side
from outlast.language.words import Clause, Language

_NEGATING = {"negation", "ban"}
_ATTITUDES = {"permission", "restriction", "negation", "ban"}


class Stance(NamedTuple):
    """The terms that some clauses affirm and those that they negate."""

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
        if cut < len(clause.words) and not after:
            # "Force pushing isn't", "mocks are a no-go".
            before, after = after, before
        if about is None or not about.isdisjoint(before | after):
            found.affirmed.update(before)
            found.negated.update(after)
            found.cues.update(clause.cues)
    return found


def _first_negated(clause: Clause) -> int:
    if clause.has("ban"):
        return 0
    return min((hit.start for hit in clause.hits if hit.cue == "negation"), default=len(clause.words))


def only_negation_differs(said: Sentence, other: Sentence) -> bool:
    """The same words, with one negation more or fewer."""
    if len(said.terms - other.terms) > 1 or _NEGATING.isdisjoint(said.cues | other.cues):
        return False
    if ("aversion" in said.cues) != ("aversion" in other.cues):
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
    if "permission" not in theirs.cues and (_is_averse(rule) != _is_averse(other) or negates_other_side(rule, other)):
        return False
    forbidden = (mine.negated - mine.affirmed) & other.terms
    wanted = (mine.affirmed - mine.negated) & other.terms
    now_forbidden = wanted - theirs.affirmed
    if forbidden and theirs.negated.isdisjoint(forbidden):
        if now_forbidden:
            return True
        if _NEGATING.isdisjoint(theirs.cues) and ("permission" in theirs.cues or _names_the_ban(rule, forbidden)):
            # "Never X without asking" may rightly become "X only after asking".
            return "restriction" not in theirs.cues or ("restriction" in mine.cues and rule.terms <= other.terms)
    if not mine.negated and _sets_aside(rule, other):
        return True
    if not mine.negated and len(now_forbidden) >= max(len(wanted) / 2, min(2, len(rule.terms))):
        # "Keep X" may rightly become "do not change X".
        return "keep" not in mine.affirmed and ("change" in mine.affirmed or "change" not in theirs.negated)
    return mine.cues & _ATTITUDES == {"restriction"} and theirs.cues & _ATTITUDES == {"permission"}


def softens_rule(rule: Sentence, other: Sentence) -> bool:
    """Whether `other` makes a matter of choice of what the rule demands."""
    if other.cues.isdisjoint(("waiver", "softener")) or not rule.cues.isdisjoint(("waiver", "softener", "permission")):
        return False
    if "softener" in other.cues:
        return True
    waived = [clause for clause in other.all_clauses if clause.has("waiver")]
    mine = stance(rule.all_clauses, rule.language)
    shared = stance(waived, other.language).terms & mine.affirmed
    return len(shared) >= min(2, len(mine.affirmed) or 1) and mine.cues.isdisjoint((*_NEGATING, "aversion"))


def _is_averse(sentence: Sentence) -> bool:
    """Whether a word such as "skip" stands in for a negation, or cancels one."""
    if "aversion" not in sentence.cues:
        return False
    negated = [clause for clause in sentence.all_clauses if clause.has(*_NEGATING)]
    return not negated or any(clause.has("aversion") for clause in negated)


def _sets_aside(rule: Sentence, other: Sentence) -> bool:
    """ "Plots in colour, not greyscale", where one clause of the rule wants plots in greyscale."""
    subject = stance(other.all_clauses[:1], other.language).affirmed
    wanted = stance(rule.all_clauses, rule.language, subject).affirmed - subject
    parts = (stance([clause], other.language) for clause in other.all_clauses[1:] if clause.has("negation"))
    return any(part.negated and not part.affirmed and part.negated <= wanted for part in parts)


def _names_the_ban(rule: Sentence, forbidden: set[str]) -> bool:
    """Whether those terms are a good part of one prohibition, not stray words from several."""
    bans = (stance([clause], rule.language).negated for clause in rule.all_clauses if not clause.has("condition"))
    return any(ban and len(ban & forbidden) * 2 >= len(ban) for ban in bans)
