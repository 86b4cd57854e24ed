"""`compact-matrix` as one page, with each fact's evidence a click away."""

from collections.abc import Iterator, Sequence

from outlast.catalogue.model import Catalogue, Release
from outlast.report.common.page import anchor, evidence_list, page, prose, text
from outlast.report.compact_matrix.text import TITLE, Fact, facts_of, heading, outcomes, subjects_of
from outlast.report.predict.matrix import release_name


def render(catalogue: Catalogue, releases: Sequence[Release]) -> str:
    return page(TITLE, _body(catalogue, [(release, facts_of(release)) for release in releases]))


def _cell(release: Release, facts: list[Fact], subject: str) -> str:
    first = next((fact for fact in facts if fact.topic == subject), None)
    if first is None:
        return '<td class="ignored">unknown</td>'
    link = f'<a href="#{anchor(release, first.record.id)}" title="{text(first.text)}">{outcomes(facts, subject)}</a>'
    return f'<td class="{first.outcome}">{link}</td>'


def _body(catalogue: Catalogue, columns: list[tuple[Release, list[Fact]]]) -> Iterator[str]:
    yield f'<h1>{TITLE}</h1><p class="faint">Catalogue {text(catalogue.version)}</p>'
    yield '<div class="wide"><table id="matrix"><tr><th>After a compaction</th>'
    yield "".join(f"<th>{text(release_name(release))}</th>" for release, _ in columns) + "</tr>"
    for subject in subjects_of([facts for _, facts in columns]):
        yield f"<tr><td>{heading(subject)}</td>{''.join(_cell(*column, subject) for column in columns)}</tr>"
    yield "</table></div>"
    for release, facts in columns:
        yield f"<h2>{text(release_name(release))}</h2>"
        for fact in facts:
            outcome = f'<span class="{fact.outcome}">{fact.outcome}</span>. ' if fact.outcome else ""
            yield (
                f'<details><summary><b>{heading(fact.topic)}</b>: {outcome}{prose(fact.text)} <span class="faint">'
                f'[{fact.tag}]</span></summary><div id="{anchor(release, fact.record.id)}">'
                f"{evidence_list(release, fact.record)}</div></details>"
            )
