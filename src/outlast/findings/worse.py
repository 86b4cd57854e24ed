"""What a change made worse. Text is followed by its words, so moving it or renaming its file changes nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypeVar

import attrs

from outlast.findings.check import Checked
from outlast.findings.lines import WordedLine, lines_of, touching
from outlast.findings.model import Finding, Rule
from outlast.findings.repository import RepositoryPredictions
from outlast.findings.rules.hidden import UNLOADED_FILE
from outlast.project import paths

T = TypeVar("T")

# Fewer words added to text that was lost already are a rewording, not another rule.
_WORDS_IN_A_RULE = 3


def made_worse(before: Checked, now: Checked) -> Iterator[Finding]:
    yield from _new_problems(*([f for f in each.findings if not f.ranges] for each in (before, now)))
    stages = {(f.harness, f.file): f.rule.stage for f in reversed(before.findings) if f.rule.stage}
    earlier, later = _by_kind(before), _by_kind(now)
    for kind, findings in later.items():
        losses = _Losses(before.repository, earlier.get(kind, []), now.repository, findings)
        for finding in findings:
            stage = stages.get((finding.harness, finding.file))
            is_gain = stage and finding.rule.stage and stage < finding.rule.stage
            if not is_gain and (worse := losses.worsened(finding)):
                yield worse


def _new_problems(before: list[Finding], now: list[Finding]) -> list[Finding]:
    """Each earlier problem accounts for one like it that is no larger: in its own file if there is one, else in any."""
    largest: dict[tuple[str, ...], int] = {}
    for finding in before:
        largest[_likeness(finding)] = max(finding.amount, largest.get(_likeness(finding), 0))
    grown = [finding for finding in now if finding.amount > largest.get(_likeness(finding), finding.amount)]
    in_file = Counter((_likeness(finding), finding.file) for finding in before)
    moved = [each for each in now if each not in grown and not _take(in_file, (_likeness(each), each.file))]
    anywhere = Counter(like for like, _ in in_file.elements())
    return grown + [finding for finding in moved if not _take(anywhere, _likeness(finding))]


def _likeness(finding: Finding) -> tuple[str, ...]:
    return finding.harness, finding.rule.id, finding.subject


def _take(counts: Counter[T], item: T) -> bool:
    if counts[item] <= 0:
        return False
    counts[item] -= 1
    return True


def _by_kind(checked: Checked) -> dict[tuple[str, Rule], list[Finding]]:
    """Which harness is named for a file that none loads is a matter of order, so it is no part of the kind."""
    kinds: dict[tuple[str, Rule], list[Finding]] = {}
    for finding in checked.findings:
        if finding.ranges:
            harness = "" if finding.rule is UNLOADED_FILE else finding.harness
            kinds.setdefault((harness, finding.rule), []).append(finding)
    return kinds


def _affected(repository: RepositoryPredictions, findings: list[Finding]) -> dict[str, list[WordedLine]]:
    ranges: dict[str, list[tuple[int, int]]] = {}
    for finding in findings:
        ranges.setdefault(finding.file, []).extend(finding.ranges)
    return {file: touching(repository.snapshot, file, found) for file, found in ranges.items()}


def _tally(lines: Iterable[WordedLine]) -> Counter[bytes]:
    return Counter(line.words for line in lines)


def _word_count(lines: Iterable[bytes]) -> int:
    return sum(line.count(b" ") + 1 for line in lines)


class _Losses:
    """The lines that one kind of finding affects, before and after."""

    def __init__(
        self, then: RepositoryPredictions, before: list[Finding], now: RepositoryPredictions, after: list[Finding]
    ) -> None:
        self._then, self._now = then, now
        self._before = {file: _tally(lines) for file, lines in _affected(then, before).items()}
        self._after = _affected(now, after)
        # Lines that have left one file's loss may have moved to another's.
        self._freed: Counter[bytes] = Counter()
        self._left: dict[bytes, str] = {}
        for file, lines in self._before.items():
            gone = lines - _tally(self._after.get(file, ()))
            self._freed.update(gone)
            self._left |= dict.fromkeys(gone if file not in self._after else (), file)

    def worsened(self, finding: Finding) -> Finding | None:
        lines = touching(self._now.snapshot, finding.file, finding.ranges)
        own = self._before.get(finding.file, Counter()).copy()
        fresh = [line for line in lines if not _take(own, line.words) and not _take(self._freed, line.words)]
        if not fresh:
            return None
        earlier = finding.file if finding.file in self._before else self._renamed_from(lines)
        if earlier is None:
            return self._blamed(finding)
        if finding.severity == "note":
            return None
        lost = self._before[earlier]
        arrived = _tally(lines_of(self._then.snapshot, earlier)) - lost
        pushed_out = [line for line in fresh if line.words in arrived]
        replaced = (lost - _tally(self._after[finding.file])).elements()
        growth = _word_count(line.words for line in fresh) - _word_count(replaced)
        if not pushed_out and growth < _WORDS_IN_A_RULE:
            return None
        return self._blamed(self._pointing_at(finding, pushed_out or fresh))

    def _renamed_from(self, lines: list[WordedLine]) -> str | None:
        """The file, no longer affected, that had at least half of these lines."""
        votes = Counter(self._left[line.words] for line in lines if line.words in self._left)
        return next((file for file, count in votes.most_common(1) if 2 * count >= len(lines)), None)

    def _pointing_at(self, finding: Finding, lines: list[WordedLine]) -> Finding:
        line = next((line for line in lines if not line.words.startswith(b"#")), lines[0])
        number, text = self._now.survey.first_instruction(finding.file, (line.begin, line.end))
        return attrs.evolve(finding, line=number, text=text)

    def _blamed(self, finding: Finding) -> Finding:
        """With the files on the same budget that have grown."""
        grown = []
        for path in finding.related:
            sizes = []
            for snapshot in (self._then.snapshot, self._now.snapshot):
                file = snapshot.file_at(paths.join(snapshot.root, path))
                sizes.append(len(snapshot.content(file)) if file else 0)
            if sizes[1] > sizes[0]:
                grown.append(f"{path} grew by {sizes[1] - sizes[0]:,} bytes.")
        return attrs.evolve(finding, remedy=" ".join([*grown, finding.remedy]))
