"""Renders a page from a Jinja2 template. Every value is escaped, and control characters are spelt out."""

import json

from outlast.base.wording import printable
from outlast.report.common.evidence import citation, release_name, tag_of


def render_page(template: str, **values: object) -> str:
    """`template` is a path under `report/`. It extends `common/page.html`, and may import `common/parts.html`."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("outlast", "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        number="{:,}".format, as_json=_as_json, citation=citation, release_name=release_name, tag_of=tag_of
    )
    page = environment.get_template(template).render(values)
    # Character references keep the page right whatever the locale of the shell that redirects it.
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _printable(value: object) -> object:
    # What a macro returns is a subclass of str, and already safe.
    return value if hasattr(value, "__html__") else printable(str(value))


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
