"""One harness's predictions from each start folder, in time that grows with the folders and not with their square."""

import attrs

from outlast.catalogue.kinds.compaction import Budget
from outlast.catalogue.model import Catalogue
from outlast.predict.evaluate import predict_start
from outlast.predict.results import Prediction
from outlast.predict.scenario import Scenario
from outlast.project.snapshot import Snapshot

# So many folders show well enough that the root's skills leave too little room.
MOST_WHOLE = 10


class StartFolders:
    """A folder below the root inherits the root's rules, skills and hooks, which `at_root` has judged already.

    They are predicted again only where the folder's own skills may overfill a budget that they share.
    """

    def __init__(self, catalogue: Catalogue, snapshot: Snapshot, scenario: Scenario, at_root: Prediction) -> None:
        self._catalogue, self._snapshot, self._scenario = catalogue, snapshot, scenario
        self._made, self._whole = {snapshot.root: at_root}, {snapshot.root}
        self._wanted_at_root = {use.record: use.wanted for use in at_root.budgets}
        self._listed_at_root = {span.file for span in at_root.spans if span.part == "listing"}

    def at(self, start: str) -> Prediction:
        if start not in self._made:
            self._made[start] = own = self._predict(start, inherits=False)
            if len(self._whole) <= MOST_WHOLE and self._tips_a_budget(own):
                self._made[start] = self._predict(start, inherits=True)
                self._whole.add(start)
        return self._made[start]

    def is_whole_at(self, start: str) -> bool:
        self.at(start)
        return start in self._whole

    def whole_at(self, start: str) -> Prediction:
        """With all that the folder inherits. Asking this of every folder takes quadratic time."""
        return self._made[start] if start in self._whole else self._predict(start, inherits=True)

    def _predict(self, start: str, *, inherits: bool) -> Prediction:
        scenario = attrs.evolve(self._scenario, start=start)
        return predict_start(self._catalogue, self._snapshot, scenario, inherits=inherits)

    def _tips_a_budget(self, own: Prediction) -> bool:
        uncounted = (span for span in own.spans if span.part == "listing" and span.file not in self._listed_at_root)
        records = {record for span in uncounted for record in span.records}
        for use in own.budgets if records else ():
            budget, inherited = own.release.get(Budget, use.record), self._wanted_at_root.get(use.record, 0)
            is_shared = budget and budget.behaviour.stage == "load" and not records.isdisjoint(budget.behaviour.members)
            if is_shared and 0 < inherited <= use.limit < inherited + use.wanted:
                return True
        return False
