"""Tries repairs in memory, and keeps those that a new prediction shows to work and to harm nothing."""

from collections.abc import Iterator
from functools import partial

import attrs

from outlast.catalogue.kinds.compaction import Budget
from outlast.catalogue.model import Release
from outlast.findings.check import Checked, check
from outlast.findings.model import Finding
from outlast.findings.repository import RepositoryPredictions
from outlast.fix import repairs, rule_repairs
from outlast.fix.pending import FileChange, PendingChanges, RefusedError
from outlast.fix.regressions import Cost, costs, first_harm
from outlast.fix.repairs import Repair
from outlast.project import paths
from outlast.project.tracked import is_private

# Each round settles what the last one uncovered. Real repositories take two or three.
MAX_ROUNDS = 50
# So few repairs are quicker to try one by one than in halves.
_FEW = 4

_BY_CODE = {
    "hidden-file": repairs.unhiding,
    "misnamed-file": rule_repairs.renaming,
    "unloaded-file": rule_repairs.renaming,
    "foreign-key": rule_repairs.rekeying,
    "glob-matches-nothing": rule_repairs.reglobbing,
}


@attrs.frozen
class Plan:
    """`refused` has the reason for each repair that is left to a person. `after` is what `check` would then say."""

    repairs: tuple[Repair, ...]
    changes: tuple[FileChange, ...]
    costs: tuple[Cost, ...]
    refused: dict[Repair, str]
    after: Checked

    @property
    def git_ignored(self) -> list[str]:
        """Changed files that `git add` would pass over, so that the team would not get them."""
        outlook = self.after.outlook
        return [each.path for each in self.changes if is_private(outlook.snapshot, each.path, outlook.team.tracked)]


def plan_fix(outlook: RepositoryPredictions, *, narrow: bool = False) -> Plan:
    planner = _Planner(outlook, narrow)
    for _ in range(MAX_ROUNDS):
        if not planner.advance():
            break
    after = planner.checked
    refused = {ways[0]: planner.refusals[ways[0]] for ways in _needs(after) if ways[0] in planner.refusals}
    spent = costs(outlook, after.outlook) if planner.made else []
    return Plan(tuple(planner.made), tuple(planner.draft.changes()), tuple(spent), refused, after)


def _needs(checked: Checked) -> list[list[Repair]]:
    outlook = checked.outlook
    needs = [*repairs.sharing(outlook), *(repairs.raising(checked, release) for release in outlook.team.releases)]
    for finding in checked.findings:
        if finding.severity != "note":
            needs += _ways(outlook, finding)
    # What holds already is no way to meet a need, and would be "achieved" again in every round.
    open_ways = ([way for way in ways if not way.achieved(checked)] for ways in needs)
    return [ways for ways in open_ways if ways]


def _ways(outlook: RepositoryPredictions, finding: Finding) -> Iterator[list[Repair]]:
    snapshot = outlook.snapshot
    for release in outlook.team.releases:
        if release.id != finding.harness or not paths.is_inside(finding.file, snapshot.root):
            continue
        if finding.code in _BY_CODE:
            yield _BY_CODE[finding.code](outlook, release, finding)
        elif (
            finding.code == "must-survive" and finding.file not in outlook.skill_files and not _is_cut(release, finding)
        ):
            start = paths.join(snapshot.root, finding.starts[0] if finding.starts else ".")
            loading = repairs.delivering(snapshot, release, finding.file, start)
            meeting = [attrs.evolve(way, achieved=partial(_meets, way, release, finding)) for way in loading]
            yield rule_repairs.unscoping(outlook, release, finding) + meeting


def _meets(way: Repair, release: Release, finding: Finding, checked: Checked) -> bool:
    """Loading the file is not enough if the text is in a comment, say. A cut is left to the next round."""
    need = (finding.code, finding.harness, finding.file, finding.text)
    unmet = (each for each in checked.findings if (each.code, each.harness, each.file, each.text) == need)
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
    def __init__(self, outlook: RepositoryPredictions, narrow: bool) -> None:
        self.draft, self.checked, self.narrow = PendingChanges(outlook.snapshot), check(outlook), narrow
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
        draft = self.draft.copy()
        batch = [repair for repair in batch if self._apply(repair, draft)]
        if not batch:
            return
        before = self.checked.outlook
        before.progress(f"Trying {len(batch):,} changes")
        outlook = RepositoryPredictions(before.team, draft.snapshot(), before.progress)
        if harm := self._harm(batch, draft, outlook):
            if len(batch) == 1:
                self.refusals[batch[0]] = harm
            for part in _parts(batch):
                self._attempt(part)
            return
        after = check(outlook)
        if failed := [repair for repair in batch if not repair.achieved(after)]:
            self.refusals |= dict.fromkeys(failed, "it would not have the effect that is needed")
            self._attempt([repair for repair in batch if repair not in failed])
        else:
            # What was refused may work now.
            self.draft, self.checked, self.refusals = draft, after, {}
            self.made += batch

    def _apply(self, repair: Repair, draft: PendingChanges) -> bool:
        try:
            if repair.narrows and not self.narrow:
                raise RefusedError("the rule loads always now, and would then be gone after a compaction; see --narrow")
            repair.edit(draft)
        except RefusedError as error:
            self.refusals[repair] = str(error)
            return False
        return True

    def _harm(self, batch: list[Repair], draft: PendingChanges, after: RepositoryPredictions) -> str | None:
        earlier = {origin: path for path, origin in self.draft.origins.items()}
        renamed = {earlier.get(origin, origin): path for path, origin in draft.origins.items()}
        harm = first_harm(self.checked.outlook, after, renamed, {repair.file for repair in batch if repair.narrows})
        if harm is None:
            return None
        snapshot, name = after.snapshot, after.team.catalogue.release(harm.harness).harness.name
        started = "" if harm.start == snapshot.root else f" when started in {snapshot.display(harm.start)}/"
        return f"{name} would then get less of {snapshot.display(harm.file)}{harm.moment}{started}"
