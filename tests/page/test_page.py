"""The HTML pages, in a real browser."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
INQUIT = Path(os.environ.get("INQUIT_BUILD", ROOT / "build")) / "inquit"
TRAIN = ROOT / "examples/train.jsonl"
DOCUMENTS = [json.loads(line) for line in TRAIN.read_text().splitlines()]
GROUPS = [group for document in DOCUMENTS for group in document["annotations"]]


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    if not path:
        pytest.skip("neither chromium nor google-chrome is installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def show(browser, tmp_path):
    page, faults, target = browser.new_page(), [], tmp_path / "page.html"
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url == target.as_uri() or faults.append(request))

    def run(*arguments):
        subprocess.run([INQUIT, *arguments, "-o", target], check=True)
        page.goto(target.as_uri())
        return page

    yield run
    assert faults == []


def test_the_table_filters_by_type_and_speaker(show):
    page = show("data", "convert", TRAIN)
    assert page.locator("#rows tr").count() == len(GROUPS)
    page.select_option("#type", "Direct")
    direct = [group for group in GROUPS if group["type"] == "Direct"]
    assert page.locator("#rows tr").count() == len(direct) < len(GROUPS)
    name = page.locator("#rows td").first.inner_text()
    page.fill("#speaker", name.upper())
    speakers = page.locator("#rows td:first-child").all_inner_texts()
    assert 0 < len(speakers) < len(direct) and all(name in speaker for speaker in speakers)


def test_statistics_and_highlights_follow_the_groups(show):
    page = show("data", "convert", TRAIN)
    share = sum(bool(group["speaker"]["spans"]) for group in GROUPS) / len(GROUPS)
    assert f"With speaker\t{share:.0%}" in page.inner_text("#totals")
    page.click("#more-texts")
    assert page.locator(".text").all_text_contents() == [d["originalText"] for d in DOCUMENTS]
    assert page.locator(".text .nested").count() > 0
    page.locator("#rows tr").first.click()
    quote = page.locator("#rows tr").first.locator("td").nth(3).inner_text()
    assert "".join(page.locator(".chosen.quote").all_text_contents()) == quote


def test_speakers_are_grouped_by_name(show):
    page = show("statements", ROOT / "tests/statements/cases.conllu")
    assert page.locator("#speakers td").first.inner_text() == "Hanna Wolters"
    page.fill("#speaker", "hanna wolters")
    rows = page.locator("#rows tr").all_inner_texts()
    assert len(rows) == int(page.locator("#speakers td").nth(2).inner_text())
    assert rows[-1].startswith("Sie\t") and "Hanna Wolters\tden Vertrag\t2015-03-03" in rows[-1]


def test_markup_in_a_text_stays_text(show, tmp_path):
    word = "😀</script><!--<img src=x onerror=document.title='x'>"
    record = {"documentName": word, "tokens": [word, "ja"], "labels": [0, 1]}
    (tmp_path / "in.jsonl").write_text(json.dumps(record))
    page = show("data", "convert", tmp_path / "in.jsonl")
    assert page.text_content(".text") == f"{word} ja" and page.text_content("h3") == word
    assert page.text_content(".text .quote") == "ja" and page.locator("img").count() == 0


def test_the_comparison_puts_the_worst_document_first(show, tmp_path):
    worst = DOCUMENTS[5]
    predicted = [{**d, "annotations": []} if d is worst else d for d in DOCUMENTS]
    (tmp_path / "pred.json").write_text(json.dumps(predicted))
    page = show("eval", "--html", "--gold", TRAIN, "--pred", tmp_path / "pred.json")
    first, second = page.locator("article").nth(0), page.locator("article").nth(1)
    assert first.locator("h3").inner_text() == f"{worst['documentName']} · joint F1 0.0"
    assert first.locator(".differs").count() > 0 == second.locator(".differs").count()
