"""`outlast catalogue export`."""

import argparse
import os
import urllib.parse

from outlast.base.errors import OutlastError
from outlast.base.files import read_text
from outlast.base.locations import project_root
from outlast.catalogue.model import Catalogue
from outlast.catalogue.source import MANIFEST, SCHEMAS
from outlast.cli.options.catalogues import add_catalogue, choose_catalogue
from outlast.cli.output import add_report_options, deliver, emit
from outlast.report.catalogue.export import FORMATS, export
from outlast.report.common.formats import View

_SCHEMA = "catalogue-export.schema.json"


def _web_address(text: str) -> str:
    if not text.startswith(("https://", "http://")):
        raise argparse.ArgumentTypeError(f"expected an address that starts https://, not '{text}'")
    return text.rstrip("/")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--site", metavar="DIR", help="write index.html, catalogue.json and its schema there")
    about = "where the catalogue's folder is edited on the web (default: the page links to the files)"
    parser.add_argument("--edit-url", type=_web_address, metavar="URL", help=about)
    add_report_options(parser, FORMATS, out=True)
    add_catalogue(parser)


def run(args: argparse.Namespace) -> int:
    """Write the catalogue as one JSON file, or as a site to browse.

    The site shows which harness reads which file, what a compaction does, the
    limits and the changes by release, with the evidence. It needs no network.

    example: outlast catalogue export --site site
    """
    if args.site and (args.out or args.format):
        raise OutlastError("--site writes both formats, so leave out --out and --format.")
    catalogue = choose_catalogue(args.catalogue, project_root()).catalogue
    page_folder = args.site or os.path.dirname(args.out or "") or "."
    exported = export(catalogue, args.edit_url or _link_to_files(catalogue, page_folder))
    if args.site is None:
        emit(FORMATS, exported, args)
        return 0
    deliver(FORMATS["json"](exported, View()), os.path.join(args.site, "catalogue.json"))
    deliver(read_text(os.path.join(SCHEMAS, _SCHEMA)), os.path.join(args.site, _SCHEMA))
    deliver(FORMATS["html"](exported, View()), os.path.join(args.site, "index.html"), "open it in a browser")
    return 0


def _link_to_files(catalogue: Catalogue, page_folder: str) -> str | None:
    """None for an archived release, and for a project's few records: neither folder has a file for each record."""
    if not os.path.isfile(os.path.join(catalogue.folder, MANIFEST)):
        return None
    try:
        return urllib.parse.quote(os.path.relpath(catalogue.folder, page_folder).replace(os.sep, "/"))
    except ValueError:  # On Windows, the two may be on different drives.
        return None
