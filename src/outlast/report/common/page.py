"""The frame of a self-contained HTML page. It has no script and fetches nothing, and its policy forbids both."""

import html
from collections.abc import Iterable

from outlast.base.wording import printable
from outlast.catalogue.model import Release
from outlast.catalogue.records import Record
from outlast.report.common.evidence import citation, tag_of

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_STYLE = """
:root { color-scheme: light dark; --ink: #1c2128; --paper: #fff; --faint: #59636e; --rule: #d1d9e0;
  --good: #dcf5e1; --fair: #fff3c4; --bad: #ffdcd9; --idle: #dff0ff; --odd: #efe3ff; --none: #f3f5f7; }
@media (prefers-color-scheme: dark) { :root { --ink: #e6edf3; --paper: #0d1117; --faint: #9da7b1; --rule: #3d444d;
  --good: #12361f; --fair: #40340b; --bad: #4f1a19; --idle: #10304d; --odd: #33205a; --none: #181d24; } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 76rem;
  margin: 2rem auto; padding: 0 1.5rem; }
h1 { margin-bottom: 0; } h2 { margin: 2rem 0 .5rem; } a { color: inherit; }
code, .text { font: 13px/1.5 ui-monospace, monospace; overflow-wrap: anywhere; }
.faint, .ignored { color: var(--faint); } .wide { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; }
th, td { border: 1px solid var(--rule); padding: .25rem .5rem; text-align: left; vertical-align: top; }
#matrix td:first-child { min-width: 16rem; }
td > a { text-decoration: none; display: block; } td > a:hover { text-decoration: underline; }
.survives, .kept { background: var(--good); } .returns, .partly-kept { background: var(--fair); }
.lost, .cut { background: var(--bad); font-weight: 600; } .dormant { background: var(--idle); }
.unknown { background: var(--odd); } .ignored { background: var(--none); }
.key span { padding: 0 .3rem; } li { margin: .3rem 0; }
blockquote { margin: .2rem 0; padding-left: .6rem; border-left: 3px solid var(--rule); }
details { border-top: 1px solid var(--rule); padding: .3rem 0; } summary { cursor: pointer; }
.text { white-space: pre-wrap; font-weight: 400; min-width: 22rem; }
.text span { display: block; padding-left: 3.5em; text-indent: -3.5em; }
.text b { display: inline-block; width: 3.5em; text-indent: 0; font-weight: 400; color: var(--faint); }
.lines td:not(.text), .lines th { font-size: 12px; } .edge td { border: 2px dashed var(--ink); font-weight: 600; }
.bar { position: relative; height: 1rem; min-width: 12rem; border: 1px solid var(--ink); }
.bar span { float: left; height: 100%; background: var(--faint); }
.bar .over { background: repeating-linear-gradient(45deg, #cf222e, #cf222e 3px, transparent 3px, transparent 6px); }
:target { outline: 2px solid var(--ink); outline-offset: 2px; }
"""


def text(value: object) -> str:
    """Anything from a repository or a catalogue goes through this."""
    return html.escape(printable(str(value)))


def prose(value: str) -> str:
    """Text whose backticks mark code."""
    pieces = text(value).split("`")
    if len(pieces) % 2 == 0:
        return text(value)
    return "".join(f"<code>{piece}</code>" if index % 2 else piece for index, piece in enumerate(pieces))


def page(title: str, body: Iterable[str]) -> str:
    head = (
        f'<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<title>{text(title)}</title>\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n<link rel="icon" href="data:,">\n'
        f"<style>{_STYLE}</style>\n"
    )
    # Character references keep the page right whatever the locale of the shell that redirects it.
    return (head + "\n".join(body) + "\n</html>\n").encode("ascii", "xmlcharrefreplace").decode()


def anchor(release: Release, record_id: str) -> str:
    return text(f"{record_id}@{release.version}")


def evidence_list(release: Release, record: Record) -> str:
    era = record.era_at(release.version)
    items = (
        f"<li><b>{item.tag}{'' if item.agrees else ', against'}</b>: {prose(item.observed)} "
        f'<span class="faint">({text(citation(item))})</span></li>'
        for item in era.evidence
    )
    return f"<ul>{''.join(items)}</ul>"


def record_details(release: Release, record: Record) -> str:
    """Folded until a link to its anchor is followed, which browsers open it for."""
    tag = tag_of(record.era_at(release.version), release.version)
    return (
        f'<details><summary><code>{text(record.id)}</code> {text(record.title)} <span class="faint">[{tag}]</span>'
        f'</summary><div id="{anchor(release, record.id)}">{evidence_list(release, record)}</div></details>'
    )
