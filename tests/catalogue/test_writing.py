"""What is written as TOML reads back the same, and rewriting a file keeps its comments."""

import datetime
import tomllib
import typing

import attrs
from hypothesis import example, given, settings
from hypothesis import strategies as st

from outlast.catalogue.cases import Case
from outlast.catalogue.kinds import all_kinds
from outlast.catalogue.outline import outline, with_comments
from outlast.catalogue.records import Era, Evidence, Record, Variant
from outlast.catalogue.structure import structure, unstructure
from outlast.catalogue.writing import case_toml, record_toml

PIECES = [
    "a",
    " ",
    "é🦦",
    "\n",
    "\r\n",
    "\r",
    "\t",
    "\0",
    "\x7f",
    "\u2028",
    "\\",
    '"',
    "'",
    '"""',
    "# no",
    "[x]",
    "{,=}",
]
texts = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
SCALARS = {str: texts, int: st.integers(0, 2**40), bool: st.booleans(), datetime.date: st.dates(), typing.Any: texts}


def values(annotation):
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if attrs.has(annotation):
        fields = attrs.fields(attrs.resolve_types(annotation))
        required = {field.name: values(field.type) for field in fields if field.default is attrs.NOTHING}
        optional = {field.name: values(field.type) for field in fields if field.name not in required}
        return st.fixed_dictionaries(required, optional=optional).map(lambda keys: annotation(**keys))
    if origin is typing.Literal:
        return st.sampled_from(arguments)
    if origin is tuple:
        return st.lists(values(arguments[0]), max_size=2).map(tuple)
    if origin is dict:
        return st.dictionaries(*map(values, arguments), max_size=2)
    return st.one_of(*(values(each) for each in arguments if each is not type(None))) if origin else SCALARS[annotation]


def records_of(kind):
    behaviours = st.none() | values(all_kinds()[kind]).map(unstructure)
    evidence = st.lists(values(Evidence), min_size=1, max_size=2).map(tuple)
    variants = st.lists(values(Variant), max_size=2).map(tuple)
    era = st.builds(Era, since=texts, behaviour=behaviours, variants=variants, evidence=evidence)
    eras = st.lists(era, min_size=1, max_size=2)
    drawn = st.builds(Record, id=texts, kind=st.just(kind), title=texts, eras=eras.map(tuple))
    # A drawn value may be in an older spelling, which loading upgrades.
    return drawn.map(lambda record: structure(unstructure(record), Record))


records = st.one_of(*map(records_of, all_kinds()))
documents = records.map(record_toml) | values(Case).map(case_toml)


@settings(max_examples=max(100, settings().max_examples))
@given(records)
def test_a_record_reads_back_as_it_was_written(record):
    assert structure(tomllib.loads(record_toml(record)), Record) == record


@given(values(Case))
@example(Case(id="a/b", version="1", date=datetime.date.min, cwd="a\r\nb", files={"a": "\n"}))
@example(Case(id="a/b", version="1", date=datetime.date.min, files={"a\r\nb": "one\r\ntwo\n", "b\nc": "\n"}))
def test_a_case_reads_back_byte_for_byte(case):
    assert structure(tomllib.loads(case_toml(case)), Case) == case


@given(documents, st.randoms(use_true_random=True), st.sampled_from(["\n", "\r\n"]))
def test_a_rewrite_keeps_every_comment_and_value_and_then_rests(fresh, random, line_end):
    comments, lines = [], []
    for number, line in enumerate(outline(fresh)):
        above, beside = (f"# {place} {number} \"'[" if random.random() < 0.3 else "" for place in ("above", "beside"))
        comments += filter(None, (above, beside))
        lines += [above, f"{line.code} {beside}"]
    rewritten = with_comments(fresh, line_end.join(lines))
    assert tomllib.loads(rewritten) == tomllib.loads(fresh)
    assert sorted(line.comment for line in outline(rewritten)[1:] if line.comment) == sorted(comments)
    assert rewritten.endswith(line_end)
    assert with_comments(fresh, rewritten) == rewritten


@given(documents)
def test_every_outlined_path_leads_to_a_value(text):
    table, lines = tomllib.loads(text), outline(text)
    for line in (line for line in lines if line.path and line.code.strip() != "]"):
        value = table
        for part in line.path:
            value = value[part]
        assert text.split("\n")[line.number - 1] == line.code.split("\n")[0]
