"""Which verdicts differ between two catalogues on the examples: the sample files, and the project of every case."""

from collections.abc import Iterator, Mapping

import attrs

from outlast.catalogue.cases import load_cases
from outlast.catalogue.model import Catalogue
from outlast.contribute.effects import Effect, prediction_effects
from outlast.contribute.sample_files import predict_sample, sample_files
from outlast.predict.replay import ROOT, predict_case
from outlast.project import paths
from outlast.project.snapshot import Snapshot
from outlast.project.sources import InMemory


def example_effects(old: Catalogue, new: Catalogue, releases: Mapping[str, tuple[str, str]]) -> Iterator[Effect]:
    """`releases` are the old and the new release of each harness to compare."""
    yield from _on_samples(old, new, releases)
    for harness, (was, now) in releases.items():
        for case in load_cases(new, harness):
            layout, after = predict_case(new, attrs.evolve(case, version=now))
            before = predict_case(old, attrs.evolve(case, version=was))[1]
            files = InMemory({paths.join(ROOT, name): content for name, content in layout.files.items()})
            for effect in prediction_effects(Snapshot(files, ROOT, has_git=False, home=None), before, after):
                yield attrs.evolve(effect, start=".", example=f"case {case.id}")


def _on_samples(old: Catalogue, new: Catalogue, releases: Mapping[str, tuple[str, str]]) -> Iterator[Effect]:
    earlier = [f"{harness}@{was}" for harness, (was, _) in releases.items()]
    later = [f"{harness}@{now}" for harness, (_, now) in releases.items()]
    for sample in sorted(sample_files(old, earlier) | sample_files(new, later)):
        before, after = predict_sample(old, sample, earlier).values(), predict_sample(new, sample, later).values()
        example = f"a lone file with {', '.join(sample.front_matter)}" if sample.front_matter else "a lone file"
        for harness, was, now in zip(releases, before, after, strict=True):
            if was.verdict != now.verdict:
                yield Effect(harness, sample.path, now.lines, was.verdict, now.verdict, None, now.reason, ".", example)
