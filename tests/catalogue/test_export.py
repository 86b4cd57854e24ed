"""`catalogue export` gives other tools and a browser the same answers as the commands."""

import json
import shutil

import jsonschema
import pytest

from tests.catalogue.support import edit, fates, reported
from tests.support import PROJECT, valid_document

HOSTILE = "<img src=x onerror=document.title='ran'></script>"
CHROMIUM = shutil.which("chromium")


def test_the_tables_agree_with_predict_and_the_records(pinned, outlast):
    document = reported(outlast, "catalogue", "export")
    predicted = fates(outlast, "--harness", "otter@2.0")
    assert {file["path"]: file["harnesses"]["otter"]["verdict"] for file in document["files"]} == {
        "OTTER.md": predicted["OTTER.md", 1, 3],
        "src/OTTER.md": predicted["db/OTTER.md", 1, 1],
    }
    assert [(each["limit"], each["unit"]) for each in document["limits"]] == [(3, "lines")]
    ((version, (change,)),) = [(each["version"], each["records"]) for each in document["changes"]]
    assert (version, change["id"], change["keys"][0]["new"]) == ("2.0", "otter/nested-fate", "returns")
    assert document["records"] == reported(outlast, "catalogue", "show", "otter")["records"]


@pytest.mark.slow
def test_the_bundled_site_has_every_harness_and_its_schema(outlast, tmp_path):
    assert outlast("catalogue", "export", "--site", "site").code == 0
    document = json.loads((tmp_path / "site/catalogue.json").read_text("utf-8"))
    # Validating every row would take several seconds.
    valid_document(json.dumps(document | {name: document[name][::15] for name in ("files", "records")}))
    jsonschema.Draft202012Validator.check_schema(
        json.loads((tmp_path / "site/catalogue-export.schema.json").read_text("utf-8"))
    )
    ids = {each["id"] for each in document["harnesses"]}
    assert ids == {file.parent.name for file in PROJECT.glob("catalogue/*/harness.toml")}
    cells = next(file["harnesses"] for file in document["files"] if file["path"] == "AGENTS.md")
    assert ({key.partition("@")[0] for key in cells}, cells["codex-cli"]["verdict"], cells["aider"]["verdict"]) == (
        ids,
        "survives",
        "ignored",
    )


def test_a_site_links_to_each_records_file(catalogue, outlast, tmp_path):
    assert outlast("catalogue", "export", "--catalogue", catalogue, "--site", tmp_path / "site").code == 0
    link = (tmp_path / "site/index.html").read_text("utf-8").partition('">Edit this record')[0].rpartition('href="')[2]
    assert (tmp_path / "site" / link).is_file()


def test_a_later_major_version_gets_a_column_of_its_own(catalogue, outlast):
    edit(catalogue / "otter/harness.toml", 'release = "2.0"', 'release = "1.0"')
    files = reported(outlast, "catalogue", "export", "--catalogue", catalogue)["files"]
    assert {key: cell["verdict"] for key, cell in files[1]["harnesses"].items()} == {
        "otter": "lost",
        "otter@2.0": "returns",
    }


def test_an_edit_address_must_be_a_web_address(pinned, outlast):
    ran = outlast("catalogue", "export", "--format", "html", "--edit-url", "javascript:alert(1)")
    assert (ran.code, ran.out) == (2, "")


@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
def test_the_site_filters_and_shows_evidence_offline_and_fits_a_phone(catalogue, outlast, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    edit(catalogue / "otter/notes.toml", "Invented for the tests.", HOSTILE)
    outlast("catalogue", "export", "--catalogue", catalogue, "--site", "site", "--edit-url", "https://example.com/edit")
    address = (tmp_path / "site/index.html").as_uri()
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=["--host-resolver-rules=MAP * ~NOTFOUND"])
        page, requests = browser.new_page(viewport={"width": 360, "height": 700}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        page.fill("[name=q]", "src/")
        assert page.locator("#files [data-item]:visible th").all_inner_texts() == ["src/OTTER.md"]
        page.click("#files td.returns a")
        assert HOSTILE in page.inner_text("dialog")
        assert page.is_visible('dialog a[href="https://example.com/edit/otter/notes.toml"]')
        page.keyboard.press("Escape")
        page.fill("[name=q]", "")
        for section in ("compaction", "limits", "changes", "records", "files"):
            page.click(f'nav [href="#{section}"]')
            page.wait_for_selector(f"#{section} [data-item]")
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert (page.title() != "ran", requests) == (True, [address])
        browser.close()
