"""Which of the user's rules the user took back. A wrong yes would hide a loss, so doubt means no."""

from collections import defaultdict, deque
from collections.abc import Iterable
from typing import NamedTuple

from outlast.audit.items import Item
from outlast.language.message import Sentence, read_message, read_sentence
from outlast.language.stance import Stance, stance
from outlast.language.words import OPPOSITE, Clause, numbers

_RULES_PER_TERM = 30
_BOUNDS = {f"bound{OPPOSITE}0", f"bound{OPPOSITE}1"}
_META_CUES = ("permit", "lift", "amend", "take_back", "about_rules")


class _Rule(NamedTuple):
    item: Item
    said: Sentence
    terms: set[str]
    numbers: set[str]
    wanted: set[str]
    forbidden: set[str]
    """What its first prohibition names."""


class Revocation(NamedTuple):
    rule: Item
    by: str
    """The sentence that took it back."""
    replaces: bool
    """That sentence is the new rule."""


class StandingRules:
    """The rules in force, fed one user message at a time."""

    def __init__(self) -> None:
        self._by_term: dict[str, deque[_Rule]] = defaultdict(lambda: deque(maxlen=_RULES_PER_TERM))
        self._latest: list[Item] = []
        self._revoked: set[Item] = set()

    def add(self, rules: Iterable[Item]) -> None:
        """The constraints of the newest user message, after `revoke` has read it."""
        self._latest = list(rules)
        for item in self._latest:
            said = read_sentence(item.text)
            clauses = said.all_clauses
            bans = (stance([clause], said.language).negated for clause in clauses)
            whole = stance(clauses, said.language)
            wanted, forbidden = whole.affirmed - whole.negated, next(filter(None, bans), set())
            rule = _Rule(item, said, said.terms, numbers(said.terms), wanted, forbidden)
            for term in rule.terms:
                self._by_term[term].append(rule)

    def revoke(self, message: Iterable[Sentence]) -> list[Revocation]:
        found = []
        amending = False
        for sentence in message:
            amending = amending or bool(sentence.cues & {"amend", "take_back"})
            if sentence.is_question or "exception" in sentence.cues:
                continue
            for revocation in self._revocations(sentence, amending):
                if revocation.rule not in self._revoked:
                    self._revoked.add(revocation.rule)
                    found.append(revocation)
        return found

    def _revocations(self, sentence: Sentence, amending: bool) -> list[Revocation]:
        if not amending and not sentence.cues & {"permit", "lift", "rule", "wish"}:
            return []
        language = sentence.language
        clauses = sentence.all_clauses
        near = {rule.item: rule for term in sorted(sentence.terms) for rule in self._by_term.get(term, ())}
        subjects = [_subject(clause) for clause in clauses]
        whole = stance(subjects, language)
        lifted = [stance([s], language) for s, c in zip(subjects, clauses, strict=True) if c.has("lift")]
        # "No need to push" lifts a demand to push, but not a ban on it.
        lifts_bans = not any(clause.has("lift") and clause.has("waiver") for clause in clauses)
        permitted = [stance([s], language) for s, c in zip(subjects, clauses, strict=True) if c.has("permit")]
        found = []
        new = numbers(whole.terms)
        for rule in near.values():
            is_named = any(_names(rule, part) for part in lifted if lifts_bans or rule.forbidden.isdisjoint(part.terms))
            if is_named or any(_allows(rule, part) for part in permitted):
                found.append(Revocation(rule.item, sentence.text, replaces=False))
            elif _contradicts(rule, sentence, whole, new, amending):
                found.append(Revocation(rule.item, sentence.text, replaces=True))
        if not found and "take_back" in sentence.cues and self._latest:
            found.append(Revocation(self._latest[-1], sentence.text, replaces=bool(whole.terms)))
        return found


def revoked(items: Iterable[Item], user_messages: Iterable[tuple[int, str]]) -> set[Item]:
    """The constraints among `items` that a later one of the (turn, text) messages lifts or replaces."""
    by_turn = defaultdict(list)
    for item in items:
        if item.kind == "constraint":
            by_turn[item.turn].append(item)
    texts = dict(user_messages)
    standing = StandingRules()
    gone: set[Item] = set()
    for turn in sorted(by_turn.keys() | texts.keys()):
        message = read_message(texts.get(turn, ""), "user")
        gone.update(revocation.rule for revocation in standing.revoke(message))
        standing.add(by_turn[turn])
    return gone


def _subject(clause: Clause) -> Clause:
    """The clause without the words that only say that something changes."""
    meta = {at for hit in clause.hits if hit.cue in _META_CUES for at in range(hit.start, hit.end)}
    return clause._replace(words=["_" if at in meta else word for at, word in enumerate(clause.words)])


def _names(rule: _Rule, lifted: Stance) -> bool:
    """ "Forget what I said about migrations"."""
    terms = lifted.terms
    return len(terms & rule.terms) * 2 > len(terms) and not _is_about_another(rule, rule.terms, terms)


def _allows(rule: _Rule, permitted: Stance) -> bool:
    """ "You can push to main now", but not "you can push to your branch"."""
    shared = permitted.affirmed & rule.forbidden
    if not shared or _is_about_another(rule, rule.forbidden, permitted.affirmed):
        return False
    return len(shared) * 3 >= len(rule.forbidden) * 2 or (len(shared) > 1 and permitted.affirmed <= rule.terms)


def _is_about_another(rule: _Rule, named: set[str], later: set[str]) -> bool:
    """Each names something that the other does not: "port 8080" is not "port 5432"."""
    light = rule.said.language.light
    return bool(named - later - light) and bool(later - rule.terms - light)


def _changes_number(rule: _Rule, sentence: Sentence, subject: set[str], amending: bool) -> bool:
    """A second limit replaces the first, but a second port or version only does if the user says so."""
    former = rule.terms - rule.numbers
    mine, theirs = rule.said.cues & _BOUNDS, sentence.cues & _BOUNDS
    if "addition" in sentence.cues or not subject - sentence.language.light <= former or subject.isdisjoint(former):
        return False
    if mine and theirs:
        return mine == theirs and (amending or subject == former)
    is_another_ban = bool(rule.forbidden) and not mine and "negation" in sentence.cues
    return amending and not is_another_ban


def _contradicts(rule: _Rule, sentence: Sentence, later: Stance, new: set[str], amending: bool) -> bool:
    if new and rule.numbers and not rule.numbers <= new and (subject := later.terms - new):
        return _changes_number(rule, sentence, subject, amending)
    now_wanted = bool(rule.forbidden) and rule.forbidden <= later.affirmed - later.negated
    now_forbidden = bool(rule.wanted) and rule.wanted <= later.negated - later.affirmed
    return (now_wanted or now_forbidden) and len(later.terms - rule.terms) <= (2 if amending else 0)
