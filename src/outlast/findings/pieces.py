"""A repository's skills, rules and nested files, with the harnesses that get each: what coverage is counted in."""

from typing import Literal, NamedTuple

from outlast.catalogue.kinds.content import Format
from outlast.findings.lines import prose_of
from outlast.findings.repository import RepositoryPredictions
from outlast.formats.front_matter import read_front_matter
from outlast.formats.globs import has_wildcard, split_globs
from outlast.predict.results import Prediction
from outlast.project import paths

Kind = Literal["skill", "rule", "nested file"]


class Piece(NamedTuple):
    """A skill, a rule or a folder's own file. Its copies for different harnesses share a folder and a name."""

    kind: Kind
    folder: str
    name: str


def pieces_of(repository: RepositoryPredictions) -> dict[Piece, dict[str, set[str]]]:
    """For each piece, its files and the harnesses that get each."""
    pieces: dict[Piece, dict[str, set[str]]] = {}
    left_out = set[str]().union(*(_main_rules(repository, each) for each in repository.survey.predictions))
    left_out.update(*(_rules_on_request(repository, each) for each in repository.survey.predictions))
    for folder, files in repository.delivered.items():
        for file, by_harness in files.items():
            if file not in left_out and (piece := _piece(repository, folder, file)):
                pieces.setdefault(piece, {})[file] = set(by_harness)
    return pieces


def _piece(repository: RepositoryPredictions, folder: str, file: str) -> Piece | None:
    """None for the root's own file, an imported one, and commands and subagents, which are one harness's affair."""
    pattern, name = repository.ownership.patterns.get(file), paths.name_of(file)
    if pattern is None or name.lower().startswith("readme."):
        return None
    if name in repository.ownership.skill_names:
        return Piece("skill", folder, paths.name_of(paths.parent(file)))
    if file in repository.skill_files or file not in repository.sent_texts:
        return None
    if has_wildcard(pattern):
        return Piece("rule", folder, name.partition(".")[0].lower())
    is_nested = folder != repository.snapshot.root and prose_of(repository.snapshot, file)
    return Piece("nested file", folder, "") if is_nested else None


def _main_rules(repository: RepositoryPredictions, prediction: Prediction) -> set[str]:
    """The rules that a harness starts with in place of a file such as AGENTS.md."""
    files = {span.file for span in prediction.spans if span.present.start and span.part == "text"}
    return files if all(has_wildcard(repository.ownership.patterns.get(file, "")) for file in files) else set()


def _rules_on_request(repository: RepositoryPredictions, prediction: Prediction) -> set[str]:
    """The rules that load only when someone asks for them, which any harness can be asked to read."""
    found = set()
    for record in prediction.release.all(Format):
        if (scope := record.behaviour.scope) and scope.without_scope == "on-request":
            for file in {span.file for span in prediction.spans if record.id in span.records}:
                values = read_front_matter(repository.snapshot.content(file), "lines").values
                is_scoped = any(split_globs(values.get(key)) for key in scope.keys)
                if not is_scoped and values.get(scope.always_key or "") != "true":
                    found.add(file)
    return {file for file in found if paths.name_of(file) not in repository.ownership.skill_names}
