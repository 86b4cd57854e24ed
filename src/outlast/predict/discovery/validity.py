"""What a harness demands of a skill's front matter."""

from outlast.catalogue.kinds.content import Skills
from outlast.formats.front_matter import FrontMatter
from outlast.predict.context.keys import type_fault


def skill_fault(rule: Skills, name: str, front_matter: FrontMatter, *, is_all_keys: bool = False) -> str | None:
    """Why the skill is dropped, if it is. A file that `is_all_keys` has no front matter to speak of."""
    missing = [key for key in rule.required if not front_matter.values.get(key)]
    if not front_matter.end and (missing or rule.needs_front_matter):
        return "it has no front matter at its very start"
    if missing:
        return f"{'it' if is_all_keys else 'its front matter'} has no `{missing[0]}`"
    values = {key: value for key, value in front_matter.values.items() if value is not None}
    for key, longest in rule.longest.items():
        if len(name if key == "name" else " ".join(str(values.get(key)).split())) > longest:
            return f"its {key} is longer than {longest:,} characters"
    wrong = type_fault(values, rule.types)
    return _name_fault(rule, name) or (wrong and f"its {wrong}")


def _name_fault(rule: Skills, name: str) -> str | None:
    allowed = rule.name_characters
    if "no-capitals" in allowed and name != name.lower():
        return "its name has a capital letter"
    letters = (
        each
        for each in name
        if each.isalnum() and ("letters" in allowed or (each.isascii() and "ascii-letters" in allowed))
    )
    if not allowed or set(name) <= {*letters, *allowed}:
        return None
    punctuation = "".join(each for each in allowed if len(each) == 1)
    return f"its name may hold only {'' if 'letters' in allowed else 'ASCII '}letters, digits and '{punctuation}'"
