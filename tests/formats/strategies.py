"""Settings texts as people write them."""

import json

import yaml
from hypothesis import strategies as st

keys = st.sampled_from(["model", "env", "a b", "é", "on", "x-y", "//"])
words = st.sampled_from(["", "a", "a, b", "it's", "# no", "// no", "/* no */", "}]", "é😀", "two\nlines", "no", "1.0"])
scalars = words | st.integers(-5, 5) | st.booleans()
values = st.recursive(scalars, lambda s: st.lists(s, max_size=3) | st.dictionaries(keys, s, max_size=3), max_leaves=6)
tables = st.dictionaries(keys, values, max_size=4)
line_ends = st.sampled_from(["\n", "\r\n"])


@st.composite
def tidy_json(draw, content=tables):
    text = json.dumps(draw(content), indent=draw(st.sampled_from([2, 4, "\t", None])), ensure_ascii=False)
    return (text + draw(st.sampled_from(["", "\n"]))).replace("\n", draw(line_ends))


@st.composite
def messy_json(draw, content=tables):
    """Comments and white space between any two tokens, and trailing commas."""
    gaps = st.sampled_from(["", "", " ", "\n", "\n  ", "\r\n\t", " // note, }\n", "/* note ] */", " \n\n"])

    def spell(value):
        if not isinstance(value, dict | list):
            return json.dumps(value, ensure_ascii=False)
        if isinstance(value, dict):
            members = [f"{spell(key)}{draw(gaps)}:{draw(gaps)}{spell(item)}" for key, item in value.items()]
        else:
            members = [spell(item) for item in value]
        body = ",".join(draw(gaps) + member + draw(gaps) for member in members)
        body += ("," if members and draw(st.booleans()) else "") + draw(gaps)
        return "{" + body + "}" if isinstance(value, dict) else f"[{body}]"

    return draw(gaps) + spell(draw(content)) + draw(gaps)


@st.composite
def yaml_texts(draw, content=tables):
    table = draw(content)
    style = draw(st.sampled_from([False, False, None, True]))
    one_line_strings = draw(st.sampled_from(['"', None])) if "\\n" not in json.dumps(table) else '"'
    dumped = yaml.safe_dump(
        table, default_flow_style=style, default_style=one_line_strings, allow_unicode=True, width=999
    )
    lines = dumped.splitlines() if table else []
    notes = st.sampled_from(["", "", "  # note", "\n# note", "\n"])
    text = draw(st.sampled_from(["", "# note\n", "---\n"])) + "\n".join(line + draw(notes) for line in lines)
    return (text + draw(st.sampled_from(["", "\n"]))).replace("\n", draw(line_ends))
