"""Finds copies of one rule that no longer say the same, in files that go to different harnesses."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from outlast.base.wording import folded_words, one_line
from outlast.findings.lines import WordedLine, text_lines
from outlast.findings.meaning import flips_negation, specifics
from outlast.findings.model import Finding, Rule
from outlast.findings.repository import RepositoryPredictions
from outlast.project import paths
from outlast.project.snapshot import Snapshot

MIN_WORDS, MAX_WORDS = 4, 120
MIN_LIKENESS = 0.75
# A pair of words in more sentences than this says little about which two are copies.
_MAX_SHARERS = 20
_MAX_FILES = 12

_ITEM = re.compile(rb"(?:[-*+>]|\d{1,4}[.)]) ")
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-Z*`])")


class _Sentence(NamedTuple):
    file: str
    line: int
    text: str
    words: tuple[str, ...]
    specifics: frozenset[tuple[str, ...]]


def _drifted_rules(repository: RepositoryPredictions, _: Sequence[Finding]) -> Iterator[Finding]:
    """One finding for each sentence, in the copy that fewer harnesses get."""
    own_names = _own_names(repository)
    for folder, files in repository.delivered.items():
        audiences = {file: frozenset(by_harness) for file, by_harness in files.items()}
        reported: set[_Sentence] = set()
        for group in _counterparts(repository, folder, sorted(files)):
            if len({audiences[file] for file in group}) < 2:
                continue
            for copy, original in _near_copies(repository.snapshot, group, audiences, own_names):
                if copy not in reported:
                    reported.add(copy)
                    readers = audiences[copy.file]
                    yield _finding(repository, copy, original, min(readers - audiences[original.file] or readers))


def _own_names(repository: RepositoryPredictions) -> frozenset[str]:
    """Words that each copy rightly has its own form of."""
    harnesses = (release.harness for release in repository.known_releases)
    return frozenset(folded_words(" ".join(f"{h.name} {h.label} {' '.join(h.configured_by)}" for h in harnesses)))


def _counterparts(repository: RepositoryPredictions, folder: str, files: list[str]) -> Iterator[list[str]]:
    """A folder's main files, and its rules of one name. Skills are ported, not copied, so they are left alone."""
    groups: dict[str, list[str]] = {}
    for file in files:
        if file not in repository.skill_files and len(files) > 1:
            is_main = paths.relative(file, folder).count("/") < 2
            groups.setdefault("" if is_main else paths.name_of(file).partition(".")[0].lower(), []).append(file)
    for group in groups.values():
        ours = [file for file in group if repository.ownership.is_ours(file) and repository.survey.may_quote(file)]
        yield ours[:_MAX_FILES]


def _near_copies(
    snapshot: Snapshot, files: list[str], audiences: dict[str, frozenset[str]], own_names: frozenset[str]
) -> Iterator[tuple[_Sentence, _Sentence]]:
    widest_first = sorted(files, key=lambda file: (-len(audiences[file]), file))
    sentences = {file: {each.words: each for each in _sentences(snapshot, file, own_names)} for file in files}
    for position, file in enumerate(widest_first):
        for other in widest_first[:position]:
            if audiences[file] != audiences[other]:
                copies = [each for words, each in sentences[file].items() if words not in sentences[other]]
                originals = [each for words, each in sentences[other].items() if words not in sentences[file]]
                yield from _matched(copies, originals)


def _matched(copies: list[_Sentence], originals: list[_Sentence]) -> Iterator[tuple[_Sentence, _Sentence]]:
    from difflib import SequenceMatcher

    sharers: dict[tuple[str, str], list[int]] = {}
    for index, original in enumerate(originals):
        for pair in set(pairwise(original.words)):
            sharers.setdefault(pair, []).append(index)
    for copy in copies:
        candidates = (sharers.get(pair, []) for pair in pairwise(copy.words))
        votes = Counter(index for indexes in candidates if len(indexes) <= _MAX_SHARERS for index in indexes)
        for index, count in votes.most_common(2):
            original = originals[index]
            matcher = SequenceMatcher(None, copy.words, original.words)
            if 3 * count >= len(original.words) - 1 and matcher.ratio() >= MIN_LIKENESS:
                changes = (op[1:] for op in matcher.get_opcodes() if op[0] != "equal")
                edits = [(copy.words[a:b], original.words[c:d]) for a, b, c, d in changes]
                if flips_negation(edits) or (_has_own_specific(copy, original) and _has_own_specific(original, copy)):
                    yield copy, original
                break


def _has_own_specific(sentence: _Sentence, other: _Sentence) -> bool:
    said = f" {' '.join(other.words)} "
    return any(f" {' '.join(words)} " not in said for words in sentence.specifics)


def _sentences(snapshot: Snapshot, file: str, own_names: frozenset[str]) -> Iterator[_Sentence]:
    for block in _blocks(snapshot, file):
        text = b" ".join(line.words for line in block)
        opening = _ITEM.match(text)
        for sentence in _SENTENCE_END.split(text[opening.end() if opening else 0 :].decode(errors="replace")):
            words = tuple(word for word in folded_words(sentence) if word not in own_names)
            if MIN_WORDS <= len(words) <= MAX_WORDS:
                head = sentence[:20].encode()
                line = next((line for line in block[:MAX_WORDS] if head in line.words), block[0])
                yield _Sentence(file, line.number, sentence, words, specifics(sentence, own_names))


def _blocks(snapshot: Snapshot, file: str) -> Iterator[list[WordedLine]]:
    """Paragraphs and list items, however they are wrapped. Headings, tables and code are not rules."""
    block: list[WordedLine] = []
    for line in text_lines(snapshot, file):
        if line.words.startswith((b"#", b"|", b"<")):
            continue
        if block and (line.number != block[-1].number + 1 or _ITEM.match(line.words)):
            yield block
            block = []
        block.append(line)
    if block:
        yield block


def _finding(repository: RepositoryPredictions, copy: _Sentence, original: _Sentence, harness: str) -> Finding:
    other = repository.snapshot.display(original.file)
    message = f'differs from {other}:{original.line}, which says "{one_line(original.text, 160)}"'
    path, text = repository.snapshot.display(copy.file), one_line(copy.text, 160)
    return Finding(
        DRIFTED_RULE, copy.file, path, copy.line, message, harness=harness, text=text, subject=text, related=(other,)
    )


DRIFTED_RULE = Rule(
    "drifted-rule",
    "warning",
    "Two harnesses get copies of one rule that differ in a negation, a number, a path or a name.",
    "Make the two agree, or keep the rule in one file that every harness loads.",
    find=_drifted_rules,
)
