"""What one prediction could not read. A snapshot's own list also holds what other predictions met."""

from collections.abc import Container

from outlast.formats.globs import ANY_FOLDERS, has_wildcard, part_matcher
from outlast.predict.context.site import Site
from outlast.project import paths
from outlast.project.find import MAX_IGNORE_LINES


def report_unread(site: Site, files: Container[str]) -> None:
    """Reports those of `files`, and of the folders and ignore files that `site` consulted, that were not read whole."""
    snapshot = site.snapshot
    for path, cause in snapshot.unreadable.items():
        if path in files or (snapshot.kind(path) == "folder" and any(_lists(site, *s, path) for s in site.searches)):
            site.report("unreadable", path, 1, f"cannot be read: {cause}")
    consulted = {
        paths.child(folder, name)
        for beneath, names, kept_in in site.ignore_lookups
        for name in names
        for folder in (paths.ancestors(beneath) if name == ".gitignore" else [kept_in])
        if paths.is_inside(folder, kept_in)
    }
    for file in filter(None, map(snapshot.file_at, consulted)):
        if len(snapshot.content(file).splitlines()) > MAX_IGNORE_LINES:
            site.report("unreadable", file, 1, f"has over {MAX_IGNORE_LINES:,} lines; the rest were not evaluated")


def _lists(site: Site, top: str, pattern: str, folder: str) -> bool:
    """Whether a search for `pattern` in `top` needs the entries of the real `folder`."""
    parts = pattern.split("/")
    while parts and not has_wildcard(parts[0]):
        top = paths.join(top, parts.pop(0))
    real = site.snapshot.resolve(top)
    if real is None or not paths.is_inside(folder, real):
        return False
    for name in paths.relative(folder, real).split("/") if folder != real else ():
        if parts[:1] == [ANY_FOLDERS]:
            return True
        if not parts or not part_matcher(parts.pop(0))(name):
            return False
    return bool(parts) and has_wildcard(parts[0])
