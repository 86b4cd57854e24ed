"""The HTML pages, as text and in a real browser."""

import re
import shutil
from html.parser import HTMLParser

import pytest

from tests.support import write_files

HOSTILE = '<script>document.title="ran"</script><img src=x onerror=alert(1)>'
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


@pytest.fixture
def predict_page(outlast, tmp_path):
    rules = f"{HOSTILE}\n" + "Keep functions short.\n" * 1600
    project = write_files(tmp_path / "project", {"AGENTS.md": rules, '"><img src=x>/GEMINI.md': "Règle.\n"})
    return outlast("predict", project, "--format", "html").out


def test_pages_run_nothing_fetch_nothing_and_link_only_within(outlast, predict_page):
    for page in (predict_page, outlast("compact-matrix", "--format", "html").out):
        tags = Tags(page).found
        assert not {"script", "img", "iframe"} & {tag for tag, _ in tags}
        links = {attributes["href"] for tag, attributes in tags if tag == "a"}
        assert links
        assert links <= {f"#{attributes.get('id')}" for _, attributes in tags}
        assert page.isascii()


@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH")
def test_a_reader_clicks_from_the_matrix_to_the_cut_and_its_evidence(predict_page, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    file = write_files(tmp_path, {"page.html": predict_page}) / "page.html"
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=["--host-resolver-rules=MAP * ~NOTFOUND"])
        page, requests = browser.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        assert re.search(r"of 32,768 bytes, [\d,]+ over", page.inner_text("#budgets"))
        assert not page.is_visible(".edge")
        page.click("#matrix td.cut a")
        assert "Codex CLI cuts here" in page.inner_text(".edge")
        assert HOSTILE in page.inner_text(".lines .text")
        page.click(".lines td.cut a")
        assert "case codex-cli/byte-budget" in page.inner_text(":target")
        assert (page.title() != "ran", requests) == (True, [file.as_uri()])
        browser.close()
