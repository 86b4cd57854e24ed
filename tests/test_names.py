"""A reader who meets a class name twice can take it for the same thing."""

import re
from collections import Counter

from tests.support import PROJECT


def test_no_public_class_name_has_two_meanings():
    sources = (file.read_text(encoding="utf-8") for file in (PROJECT / "src").rglob("*.py"))
    names = Counter(name for source in sources for name in re.findall(r"(?m)^class ([A-Z]\w*)", source))
    assert [name for name, count in names.items() if count > 1] == []
