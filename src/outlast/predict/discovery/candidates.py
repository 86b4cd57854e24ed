"""Reads each file that was found, and rules out those that the harness would refuse."""

from typing import NamedTuple

from outlast.base.ranges import is_utf8, is_utf16, locate
from outlast.catalogue.kinds.content import Format, Skills
from outlast.catalogue.kinds.discovery import Discovery, Reads
from outlast.catalogue.records import Applied
from outlast.formats.front_matter import MAX_FRONT_MATTER_BYTES, NO_FRONT_MATTER, FrontMatter, read_front_matter
from outlast.formats.globs import GlobTooLargeError, compile_globs, has_wildcard, selects
from outlast.formats.syntax import MalformedError, OverLimitError, parse
from outlast.predict.context.harness import HarnessContext
from outlast.predict.context.site import place_name
from outlast.predict.context.trust import allows
from outlast.predict.discovery.search import Found
from outlast.predict.discovery.validity import skill_fault
from outlast.predict.loads import Load
from outlast.project import paths

_MOST_KEYS = 100


class Candidate(NamedTuple):
    """A file that was found. `load` is all of it, and has a cause once the file is ruled out.

    Its records have the changes of the variants that apply to it.
    """

    found: Found
    load: Load
    front_matter: FrontMatter
    name: str
    format: Applied[Format] | None
    skills: Applied[Skills] | None
    listed_only: bool = False

    @property
    def stands(self) -> bool:
        return self.load.cause is None


def front_matter_of(context: HarnessContext, file: str, text_format: Applied[Format] | None) -> FrontMatter:
    if text_format is None:
        return NO_FRONT_MATTER
    if text_format.behaviour.front_matter == "toml-file":
        return context.snapshot.derived((file, "toml-file"), lambda: _all_keys(context.snapshot.content(file)))
    dialect, skip_bom = text_format.behaviour.front_matter, text_format.behaviour.bom == "skipped"
    return context.snapshot.derived(
        (file, dialect, skip_bom), lambda: read_front_matter(context.snapshot.content(file), dialect, skip_bom=skip_bom)
    )


def _all_keys(data: bytes) -> FrontMatter:
    try:
        if len(data) > MAX_FRONT_MATTER_BYTES:
            raise OverLimitError(f"over {MAX_FRONT_MATTER_BYTES:,} bytes")
        values = parse(data.decode("utf-8-sig", "replace"), "toml")
    except MalformedError as error:
        return FrontMatter(len(data), {}, {}, error)
    texts = [(name, value) for name, value in values.items() if isinstance(value, str)][:_MOST_KEYS]
    written = {name: locate(data, value, max(0, data.find(name.encode(errors="replace")))) for name, value in texts}
    return FrontMatter(len(data), values, {name: within for name, within in written.items() if within})


def unreadable(context: HarnessContext, load: Load) -> Load | None:
    """`load` with the reason, if nothing can be said about its file."""
    data = context.snapshot.read(load.file)
    if data is not None and not is_utf16(data):
        return None
    reason = (
        f"cannot be read: {context.snapshot.unreadable[load.file]}"
        if data is None
        else "is saved as UTF-16 or has NUL bytes, which harnesses garble: save it as UTF-8"
    )
    context.report("unreadable", load.file, 1, reason)
    return load.unknown("unreadable", reason)


def examine(context: HarnessContext, found: Found) -> Candidate:
    conditions, rule, plugin = context.conditions, found.record.behaviour, found.plugin
    load = context.whole(found.via, found.record.id)
    front_matter = front_matter_of(context, load.file, conditions.get(Format, rule.format))
    name = _name(context, found, front_matter)
    if plugin:
        name = plugin.full_name(name)
    subject = {
        **(plugin.subject if plugin else {}),
        **dict.fromkeys(("name", "any-case-name"), name),
        "path": load.file,
        "folder": paths.parent(found.via),
        "place": place_name(found.place),
        "found": "at-start" if found.trigger.state == "start" else "on-read",
        "front-matter": front_matter.values,
    }
    load, found = load.changed(subject=subject), found._replace(record=conditions.varied(found.record, subject))
    rule = found.record.behaviour
    text_format, skills = context.release.get(Format, rule.format), context.release.get(Skills, rule.skills)
    text_format = conditions.varied(text_format, subject) if text_format else None
    refused = _refusal(context, found, load) or _undecodable(context, text_format, load) or unreadable(context, load)
    load = refused or _over_limit(context, load, front_matter) or load
    return Candidate(
        found, load, front_matter, name, text_format, conditions.varied(skills, subject) if skills else None
    )


def _over_limit(context: HarnessContext, load: Load, front_matter: FrontMatter) -> Load | None:
    """The limit is outlast's own, so the harness may well parse what lies past it."""
    if not isinstance(front_matter.error, OverLimitError):
        return None
    reason = f"its front matter was not evaluated: {front_matter.error}"
    context.report("unreadable", load.file, front_matter.error.line, reason)
    return load.unknown("unreadable", reason)


def _name(context: HarnessContext, found: Found, front_matter: FrontMatter) -> str:
    skills = context.release.get(Skills, found.record.behaviour.skills)
    named_by = skills.behaviour.named_by if skills else "front-matter"
    declared = front_matter.values.get("name")
    if named_by == "front-matter" and isinstance(declared, str) and declared.strip():
        dashed = skills.behaviour.dashed if skills else ""
        return declared.strip().translate(str.maketrans(dashed, "-" * len(dashed)))
    if named_by == "path" and has_wildcard(found.pattern):
        fixed = [part for part in found.pattern.split("/") if not has_wildcard(part)]
        matched = found.via.rpartition(f"/{fixed[-1]}/")[2] if fixed else paths.name_of(found.via)
        ending = found.pattern.rpartition("*")[2]
        bare = matched.removesuffix(ending) if ending.startswith(".") else matched.rpartition(".")[0]
        return bare.replace("/", ":")
    by_folder = (
        skills is not None
        and named_by != "path"
        and (named_by == "folder" or not has_wildcard(paths.name_of(found.pattern)))
    )
    return paths.name_of(paths.parent(found.via)) if by_folder else paths.stem_of(found.via)


def _refusal(context: HarnessContext, found: Found, load: Load) -> Load | None:
    rule = found.record.behaviour
    if not found.in_home and not allows(context.trust, rule.trust):
        return context.untrusted(load)
    if is_excluded(context, rule, load):
        return load.absent("excluded", f"`{rule.excluded_by}` lists it")
    if off := (found.plugin and found.plugin.off) or context.conditions.why_off(found.record, load.subject):
        return off.applied_to(load)
    if context.is_ignored(found.folder, rule.ignore_files, context.top, is_folder=True):
        return load.absent("excluded", f"{' or '.join(rule.ignore_files)} lists its folder")
    if rule.eager and context.is_ignored(found.via, rule.ignore_files, context.top):
        return load.absent("excluded", f"{' or '.join(rule.ignore_files)} lists it")
    if rule.links == "folders-only" and context.snapshot.kind(_last_step(context, found.via)) == "link":
        return load.absent(
            "out-of-reach", f"{context.snapshot.display(found.via)} is a link", "Link its folder instead."
        )
    if load.file != found.via and not found.in_home and not context.within(load.file, rule.links):
        bound = "start folder" if rule.links == "inside-start" else "project"
        return load.absent("out-of-reach", f"the link {context.snapshot.display(found.via)} leads out of the {bound}")
    if found.trigger.state != "start" and (why := context.why_unreadable(paths.child(found.folder, "any file"))):
        reads = context.conditions.first(Reads)
        return load.citing(reads.id if reads else None).absent("out-of-reach", f"loads only on a read there, and {why}")
    return None


def _undecodable(context: HarnessContext, text_format: Applied[Format] | None, load: Load) -> Load | None:
    if text_format is None or text_format.behaviour.not_utf8 == "sent" or is_utf8(context.snapshot.content(load.file)):
        return None
    reason = f"is not saved as UTF-8, so {context.release.harness.name} skips it"
    context.report("unreadable", load.file, 1, reason, text_format.id)
    return load.citing(text_format.id).absent("unreadable", reason)


def _last_step(context: HarnessContext, via: str) -> str:
    """`via` with the links in its folders resolved."""
    return paths.child(context.snapshot.resolve(paths.parent(via)) or paths.parent(via), paths.name_of(via))


def is_excluded(context: HarnessContext, rule: Discovery, load: Load) -> bool:
    for pattern, file in context.settings.strings(rule.excluded_by).items():
        try:
            globs = compile_globs([pattern], "rooted")
        except GlobTooLargeError as error:
            context.report("unreadable", file.file, 1, f"`{rule.excluded_by}` was not evaluated: {error}")
            continue
        if selects(globs, load.via, "rooted") or selects(globs, load.file, "rooted"):
            return True
    return False


def invalidity(candidate: Candidate) -> str | None:
    """Why the harness throws the file away after reading it, if it does."""
    front_matter, text_format, skills = candidate.front_matter, candidate.format, candidate.skills
    is_all_keys = text_format is not None and text_format.behaviour.front_matter == "toml-file"
    fault = skill_fault(skills.behaviour, candidate.name, front_matter, is_all_keys=is_all_keys) if skills else None
    is_strict = text_format is not None and text_format.behaviour.invalid != "no-keys"
    if front_matter.error and (is_strict or (fault and not front_matter.values)):
        return f"its front matter cannot be parsed ({front_matter.error})"
    return fault
