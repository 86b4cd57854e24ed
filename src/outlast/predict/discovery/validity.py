"""What a harness demands of a skill's front matter."""

from outlast.catalogue.kinds.content import Skills
from outlast.formats.front_matter import FrontMatter


def skill_fault(rule: Skills, name: str, front_matter: FrontMatter) -> str | None:
    """Why the skill is dropped, if it is."""
    missing = [key for key in rule.required if not front_matter.values.get(key)]
    if not front_matter.end and (missing or rule.needs_front_matter):
        return "it has no front matter at its very start"
    if missing:
        return f"its front matter has no `{missing[0]}`"
    return _name_fault(rule, name) or _value_fault(rule, front_matter)


def _name_fault(rule: Skills, name: str) -> str | None:
    if rule.longest_name and len(name) > rule.longest_name:
        return f"its name is longer than {rule.longest_name} characters"
    allowed = rule.name_punctuation
    if allowed is not None and not all(each.isalnum() or each in allowed for each in name):
        return f"its name may hold only letters, digits and '{allowed}'"
    return "its name is not in ASCII" if rule.ascii_names and not name.isascii() else None


def _value_fault(rule: Skills, front_matter: FrontMatter) -> str | None:
    values, longest = front_matter.values, rule.longest_description
    if longest and len(" ".join(str(values.get("description")).split())) > longest:
        return f"its description is longer than {longest:,} characters"
    for keys, kind, wanted in (
        (rule.text_keys, str, "a string: put it in quotes"),
        (rule.flag_keys, bool, "true or false"),
    ):
        for key in keys:
            if values.get(key) is not None and not isinstance(values[key], kind):
                return f"its `{key}` is not {wanted}"
    return None
