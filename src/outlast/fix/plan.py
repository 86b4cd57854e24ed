"""Tries repairs in memory, and keeps those that a new prediction shows to work and to harm nothing."""

from collections.abc import Iterator
from functools import partial

import attrs

from outlast.catalogue.kinds.compaction import Budget
from outlast.catalogue.model import Release
from outlast.findings.check import Checked, check
from outlast.findings.model import Finding, without_notes
from outlast.findings.repository import RepositoryPredictions
from outlast.findings.rules import hidden, scopes
from outlast.findings.rules.coverage import COVERAGE_GAP
from outlast.findings.rules.required import MUST_SURVIVE
from outlast.fix import repairs, rule_repairs
from outlast.fix.coverage_repairs import covering
from outlast.fix.pending import FileChange, PendingChanges, RefusedError
from outlast.fix.regressions import Cost, costs, first_harm
from outlast.fix.repairs import Repair
from outlast.project import paths
from outlast.project.tracked import is_private

# Each round settles what the last one uncovered. Real repositories take two or three.
MAX_ROUNDS = 50
# So few repairs are quicker to try one by one than in halves.
_FEW = 4

_BY_RULE = {
    hidden.HIDDEN_FILE: repairs.unhiding,
    hidden.MISNAMED_FILE: rule_repairs.renaming,
    hidden.UNLOADED_FILE: rule_repairs.renaming,
    scopes.FOREIGN_KEY: rule_repairs.rekeying,
    scopes.GLOB_MATCHES_NOTHING: rule_repairs.reglobbing,
}


@attrs.frozen
class Plan:
    """The result of `fix`: the changes to make, and in `after` what `check` would then say.

    `refused` has the reason for each repair that is left to a person.
    """

    repairs: tuple[Repair, ...]
    changes: tuple[FileChange, ...]
    costs: tuple[Cost, ...]
    refused: dict[Repair, str]
    after: Checked
    is_written: bool = False

    @property
    def git_ignored(self) -> list[str]:
        """Changed files that `git add` would pass over, so that the team would not get them."""
        snapshot = self.after.repository.snapshot
        return [each.path for each in self.changes if is_private(snapshot, each.path)]


def plan_fix(repository: RepositoryPredictions, *, narrow: bool = False) -> Plan:
    planner = _Planner(repository, narrow)
    for _ in range(MAX_ROUNDS):
        if not planner.advance():
            break
    after = planner.checked
    refused = {ways[0]: planner.refusals[ways[0]] for ways in _needs(after) if ways[0] in planner.refusals}
    spent = costs(repository, after.repository) if planner.made else []
    return Plan(tuple(planner.made), tuple(planner.pending.changes()), tuple(spent), refused, after)


def _needs(checked: Checked) -> list[list[Repair]]:
    repository = checked.repository
    needs = [
        *repairs.sharing(repository),
        *(repairs.raising(checked, release) for release in repository.releases),
    ]
    needs += [ways for finding in without_notes(checked.findings) for ways in _ways(repository, finding)]
    # What holds already is no way to meet a need, and would be "achieved" again in every round.
    open_ways = ([way for way in ways if not way.achieved(checked)] for ways in needs)
    return [ways for ways in open_ways if ways]


def _ways(repository: RepositoryPredictions, finding: Finding) -> Iterator[list[Repair]]:
    snapshot = repository.snapshot
    for release in repository.releases:
        if release.id != finding.harness or not paths.is_inside(finding.file, snapshot.root):
            continue
        if finding.rule in _BY_RULE:
            yield _BY_RULE[finding.rule](repository, release, finding)
        elif finding.rule is COVERAGE_GAP:
            yield from covering(repository, release, finding)
        elif finding.rule is MUST_SURVIVE and not (finding.file in repository.skill_files or _is_cut(release, finding)):
            start = paths.join(snapshot.root, finding.starts[0] if finding.starts else ".")
            loading = repairs.delivering(repository, release, finding.file, start)
            meeting = [attrs.evolve(way, achieved=partial(_meets, way, release, finding)) for way in loading]
            yield rule_repairs.unscoping(repository, release, finding) + meeting


def _meets(way: Repair, release: Release, finding: Finding, checked: Checked) -> bool:
    """Loading the file is not enough if the text is in a comment, say. A cut is left to the next round."""
    need = (finding.rule, finding.harness, finding.file, finding.text)
    unmet = (each for each in checked.findings if (each.rule, each.harness, each.file, each.text) == need)
    return way.achieved(checked) and all(_is_cut(release, each) for each in unmet)


def _is_cut(release: Release, finding: Finding) -> bool:
    budget = release.get(Budget, finding.records[-1]) if finding.records else None
    return budget is not None and budget.behaviour.effect == "limits"


def _parts(batch: list[Repair]) -> list[list[Repair]]:
    """Renames go last: a new skill or rule takes room from others, so they are the likeliest to do harm."""
    renames = [repair for repair in batch if repair.kind == "rename"]
    if 0 < len(renames) < len(batch):
        return [[repair for repair in batch if repair.kind != "rename"], renames]
    if len(batch) > _FEW:
        return [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
    return [[repair] for repair in batch] if len(batch) > 1 else []


class _Planner:
    def __init__(self, repository: RepositoryPredictions, narrow: bool) -> None:
        self.pending, self.checked, self.narrow = PendingChanges(repository.snapshot), check(repository), narrow
        self.made: list[Repair] = []
        self.refusals: dict[Repair, str] = {}

    def advance(self) -> bool:
        """Tries every way to meet each need, until some work."""
        needs, made = _needs(self.checked), len(self.made)
        while len(self.made) == made and (batch := self._untried(needs)):
            self._attempt(batch)
        return len(self.made) > made

    def _untried(self, needs: list[list[Repair]]) -> list[Repair]:
        """One repair for each file and harness, since it may meet that file's other needs too."""
        firsts = filter(None, (next((way for way in ways if way not in self.refusals), None) for ways in needs))
        return list({(way.harness, way.file): way for way in reversed(list(firsts))}.values())[::-1]

    def _attempt(self, batch: list[Repair]) -> None:
        """All at once, as they seldom interfere; in parts where they do."""
        pending = self.pending.copy()
        batch = [repair for repair in batch if self._apply(repair, pending)]
        if not batch:
            return
        before = self.checked.repository
        before.progress(f"Trying {len(batch):,} changes")
        repository = RepositoryPredictions(before.settings, pending.snapshot(), before.progress)
        if harm := self._harm(batch, pending, repository):
            if len(batch) == 1:
                self.refusals[batch[0]] = harm
            for part in _parts(batch):
                self._attempt(part)
            return
        after = check(repository)
        if failed := [repair for repair in batch if not repair.achieved(after)]:
            self.refusals |= dict.fromkeys(failed, "it would not have the effect that is needed")
            self._attempt([repair for repair in batch if repair not in failed])
        else:
            # What was refused may work now.
            self.pending, self.checked, self.refusals = pending, after, {}
            self.made += batch

    def _apply(self, repair: Repair, pending: PendingChanges) -> bool:
        try:
            if repair.narrows and not self.narrow:
                raise RefusedError("the rule loads always now, and would then be gone after a compaction; see --narrow")
            repair.edit(pending)
        except RefusedError as error:
            self.refusals[repair] = str(error)
            return False
        return True

    def _harm(self, batch: list[Repair], pending: PendingChanges, after: RepositoryPredictions) -> str | None:
        earlier = {origin: path for path, origin in self.pending.origins.items()}
        renamed = {earlier.get(origin, origin): path for path, origin in pending.origins.items()}
        harm = first_harm(self.checked.repository, after, renamed, {repair.file for repair in batch if repair.narrows})
        if harm is None:
            return None
        snapshot, name = after.snapshot, after.catalogue.release(harm.harness).harness.name
        started = "" if harm.start == snapshot.root else f" when started in {snapshot.display(harm.start)}/"
        return f"{name} would then get less of {snapshot.display(harm.file)}{harm.moment}{started}"
