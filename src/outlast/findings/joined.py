"""Findings that read the same for several harnesses, joined into one for the reports."""

from collections.abc import Iterable
from typing import NamedTuple

from outlast.base.wording import counted
from outlast.catalogue.model import Catalogue
from outlast.findings.model import Finding


class JoinedFinding(NamedTuple):
    """A finding, with the names of all the harnesses that have the same one."""

    finding: Finding
    harnesses: tuple[str, ...]

    @property
    def names(self) -> str:
        return ", ".join(self.harnesses)

    @property
    def tag(self) -> str:
        """Such as ` [measured]`. Empty where the finding rests on no fact about a harness."""
        finding = self.finding
        if finding.predates_evidence:
            return " [not measured]"
        doubts = {"disputed": finding.disputed, "extrapolated": finding.span and finding.span.extrapolated}
        return f" [{', '.join([finding.evidence, *filter(doubts.get, doubts)])}]" if finding.records else ""

    @property
    def message(self) -> str:
        """With the start folders that show it, and what it takes for granted."""
        clauses, starts = [self.finding.message], self.finding.starts
        if starts:
            others = f" or {counted(len(starts) - 1, 'other folder')}" if starts[1:] else ""
            clauses.append(f"when started in {starts[0]}/{others}")
        if assumed := self.finding.depends_on:
            clauses.append(f"assuming {' and '.join(f'`{each.name}` is {each.value}' for each in assumed)}")
        if self.finding.predates_evidence:
            clauses.append("going by later releases, as this one was not measured")
        return ", ".join(clauses)

    @property
    def sentence(self) -> str:
        """All that there is to say, for formats that have one message."""
        finding = self.finding
        who = f"{self.names}: " if self.harnesses else ""
        quote = f' First affected: "{finding.text}"' if finding.text else ""
        subject = finding.path if finding.message[:1].islower() else f"{finding.path}:"
        return f"{who}{subject} {self.message}.{quote} {finding.remedy}".rstrip() + self.tag


def joined(catalogue: Catalogue, findings: Iterable[Finding]) -> list[JoinedFinding]:
    found: dict[object, tuple[Finding, dict[str, None]]] = {}
    for each in findings:
        backing = (each.evidence, each.disputed, each.predates_evidence)
        same = (each.rule, each.severity, each.path, each.line, each.message, each.remedy, backing)
        names = found.setdefault(same, (each, {}))[1]
        if each.harness:
            names[catalogue.release(each.harness).harness.name] = None
    return [JoinedFinding(finding, tuple(names)) for finding, names in found.values()]


def by_kind(found: Iterable[JoinedFinding]) -> list[list[JoinedFinding]]:
    """Those of one rule and severity, for the same harnesses and on the same evidence, in their order."""
    kinds: dict[object, list[JoinedFinding]] = {}
    for each in found:
        kinds.setdefault((each.finding.rule, each.finding.severity, each.harnesses, each.tag), []).append(each)
    return list(kinds.values())
