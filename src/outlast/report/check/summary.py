"""The words that open and close the reports of `check` and `fix`, in every format."""

from outlast.base.wording import counted, one_line
from outlast.findings.check import Checked
from outlast.findings.config import FILE_NAME
from outlast.findings.joined import JoinedFinding, joined
from outlast.findings.model import SEVERITIES
from outlast.findings.repository import RepositoryPredictions
from outlast.report.common.evidence import release_name
from outlast.report.predict.assumptions import unjudged


def shown(checked: Checked, *, everything: bool) -> list[JoinedFinding]:
    found = (each for each in checked.findings if everything or each.severity != "note" or each.rule.is_always_shown)
    return joined(checked.repository.catalogue, found)


def title(repository: RepositoryPredictions) -> str:
    names = ", ".join(map(release_name, repository.releases)) or "no harness is configured"
    own = ", with the project's own records" if repository.settings.has_own_records else ""
    return f"{repository.snapshot.root}: {names} (catalogue {repository.catalogue.version}{own})"


def totals(checked: Checked) -> str:
    severities = [each.finding.severity for each in shown(checked, everything=True)]
    summary = ", ".join(counted(severities.count(level), level) for level in SEVERITIES if level in severities)
    gaps = len(unjudged(checked.repository.survey, checked.repository.predictions))
    caution = f" {counted(gaps, 'thing')} could not be judged." if gaps else ""
    if checked.since is None:
        return f"{summary or 'No findings'}.{caution}"
    since = f"since {checked.since} ({checked.commit[:10] if checked.commit else 'no commit yet'})"
    known = f" Not shown: {counted(checked.known, 'finding')} that did not get worse." if checked.known else ""
    return f"{summary or 'Nothing is worse'} {since}.{known}{caution}"


def assumptions(repository: RepositoryPredictions, ignored: int = 0) -> list[str]:
    others, left_out = len(repository.ownership.starts) - 1, len(repository.ownership.left_out)
    starts = f"the root and {counted(others, 'folder')} with instructions" if others else "the root"
    said = [
        f"Assumes long sessions started in {starts}, a trusted project, and no files from your home or above the root."
        if repository.settings.harnesses
        else f"Name the team's harnesses with --harness, or under `harnesses` in {FILE_NAME}."
    ]
    if left_out:
        files = counted(left_out, "file")
        said.append(f"Left out: {files} in samples, skills' folders, ignored paths or other repositories.")
    if failure := repository.snapshot.checkout.failure:
        said.append(
            f"Only the repository's own ignore files were read, because git gave no answer ({one_line(failure, 200)})."
        )
    said += unjudged(repository.survey, repository.predictions)
    if ignored:
        said.append(f"{FILE_NAME} ignores {counted(ignored, 'finding')}.")
    return said
