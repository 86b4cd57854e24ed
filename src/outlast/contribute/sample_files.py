"""Which harness reads which file: the prediction for one example of every file that some harness looks for."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, get_args

import attrs

from outlast.catalogue.kinds.content import Format
from outlast.catalogue.kinds.discovery import Discovery
from outlast.catalogue.model import Catalogue, Release
from outlast.predict.evaluate import predict_all
from outlast.predict.results import Span, best_routes
from outlast.predict.scenario import Scenario
from outlast.project import paths
from outlast.project.snapshot import Snapshot
from outlast.project.sources import InMemory

Group = Literal["instructions", "rules", "skills", "home"]

_ROOT, _HOME = "/example/project", "/example/home"
_SUBFOLDER = "src/"
_TEXT = "Never push to main.\n"
_SKILL_KEYS = ("name: example", "description: An example")
_ROOT_PLACES = {"root", "start", "chain", "ancestors", "chain-or-ancestors"}
_SUBFOLDER_PLACES = {"below", "off-chain", "same-prefix"}


class SampleFile(NamedTuple):
    """An example file. `path` is from the project's root, or starts `~/`. `front_matter` are its lines."""

    group: Group
    path: str
    front_matter: tuple[str, ...]


def sample_files(catalogue: Catalogue, harnesses: Sequence[str]) -> set[SampleFile]:
    return {sample for harness in harnesses for sample in _samples(catalogue.release(harness))}


def sample_verdicts(catalogue: Catalogue, harnesses: Sequence[str]) -> dict[SampleFile, dict[str, Span]]:
    """By harness, what becomes of each example's text when it is the only such file. The most read come first."""
    samples = sample_files(catalogue, harnesses)
    verdicts = {sample: predict_sample(catalogue, sample, harnesses) for sample in samples}
    read = [sample for sample in samples if any(_is_read(span) for span in verdicts[sample].values())]
    marks = {path for harness in harnesses for path in catalogue.release(harness).harness.configured_by}
    popularity: dict[str, int] = {}
    for sample in read:
        readers = sum(span.present.start or span.part == "body" for span in verdicts[sample].values())
        popularity[sample.path] = max(readers, popularity.get(sample.path, 0))

    def rank(sample: SampleFile) -> tuple[object, ...]:
        """A harness's main file comes early, and a file in a subfolder straight after the same one at the root."""
        at_root = sample.path.removeprefix(_SUBFOLDER)
        group = get_args(Group).index(sample.group)
        return group, at_root not in marks, -popularity.get(at_root, 0), at_root, sample.path != at_root, sample

    return {sample: verdicts[sample] for sample in sorted(read, key=rank)}


def _is_read(span: Span) -> bool:
    return span.verdict not in ("ignored", "unknown")


def _samples(release: Release) -> Iterator[SampleFile]:
    for record in release.all(Discovery):
        rule = record.behaviour
        # A pattern with a placeholder depends on the project's path or on a setting.
        for pattern in (pattern for pattern in rule.patterns if "{" not in pattern):
            path = re.sub(r"\[(.)[^\]]*\]", r"\1", pattern).replace("**/", "").replace("*", "example")
            usual, *others = _front_matters(release, rule) if "*" in pattern else [()]
            group: Group = "skills" if rule.skills else "rules" if "*" in pattern else "instructions"
            if "home" in rule.folders:
                yield SampleFile("home", f"~/{path}", usual)
            if not _ROOT_PLACES.isdisjoint(rule.folders):
                yield from (SampleFile(group, path, keys) for keys in (usual, *others))
            if not _SUBFOLDER_PLACES.isdisjoint(rule.folders):
                yield SampleFile(group, _SUBFOLDER + path, usual)


def _front_matters(release: Release, rule: Discovery) -> list[tuple[str, ...]]:
    """First what a file needs in order to load unasked, then the other ways to write one."""
    if rule.skills:
        return [_SKILL_KEYS]
    file_format = release.get(Format, rule.format)
    if file_format is None or (scope := file_format.behaviour.scope) is None:
        return [()]
    always = [(f"{scope.always_key}: true",)] if scope.always_key else []
    return [*always, (), (f"{scope.keys[0]}: {_SUBFOLDER}**",)]


def predict_sample(catalogue: Catalogue, sample: SampleFile, harnesses: Sequence[str]) -> dict[str, Span]:
    """For each of `harnesses`, the span that holds the example's text."""
    file = paths.join(_HOME, sample.path[2:]) if sample.group == "home" else paths.join(_ROOT, sample.path)
    lines = ("---", *sample.front_matter, "---", "") if sample.front_matter else ()
    content = ("\n".join(lines) + _TEXT).encode()
    source = InMemory({file: content, f"{_ROOT}/{_SUBFOLDER}app.py": b"pass\n"}, folders=(_ROOT, _HOME))
    snapshot = Snapshot(source, _ROOT, has_git=True, home=_HOME)
    scenarios = [Scenario(harness, trusted=True) for harness in harnesses]
    offset = len(content) - len(_TEXT)
    if catalogue.untrusted:  # Nothing here is private.
        catalogue = attrs.evolve(catalogue, untrusted=False)
    return {
        prediction.scenario.harness: span
        for prediction in predict_all(catalogue, snapshot, scenarios, also=[file])
        for (begin, end), span in best_routes(prediction.by_file()[file])
        if begin <= offset < end
    }
