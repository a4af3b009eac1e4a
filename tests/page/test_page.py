"""The HTML pages, in a real browser."""

import csv
import json
import os
import re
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


def article(outlet, date, *sayings):
    """A prediction in which each (name, gender) says three words."""
    groups = [
        {
            "type": "Direct",
            "quote": {"tokenIds": [4 * i, 4 * i + 1, 4 * i + 2]},
            "speaker": {"tokenIds": [4 * i + 3]},
            "speaker_name": name,
            "speaker_kind": "person",
            "speaker_gender": gender,
        }
        for i, (name, gender) in enumerate(sayings)
    ]
    text = "Wir kommen morgen sie " * len(sayings)
    fields = {"title": f"Am {date}", "meta": {"outlet": outlet}, "date": date}
    tokens = [{"charBegin": m.start(), "charEnd": m.end()} for m in re.finditer(r"\S+", text)]
    return {**fields, "originalText": text, "tokens": tokens, "annotations": groups}


def write(path, articles):
    lines = (json.dumps({"documentName": str(i), **a}) + "\n" for i, a in enumerate(articles))
    path.write_text("".join(lines))
    return path


@pytest.fixture
def named(tmp_path):
    roth, ott = ("Ute Röth", "female"), ("=Ott", "male")
    articles = [
        article("Post", "1. April 2025", roth, ott, ("Röth", ""), ("", "male")),
        article("Kurier", "2025-03-04", ("Ute Röths", "female")),
    ]
    return write(tmp_path / "named.jsonl", articles)


def cells(page, body):
    script = "rows => rows.map(row => [...row.cells].map(cell => cell.innerText.trim()))"
    return page.locator(f"{body} tr").evaluate_all(script)


def download(page, button):
    with page.expect_download() as started:
        page.click(button)
    return Path(started.value.path()).read_text(encoding="utf-8-sig")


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
    page.click("#clear")
    assert page.locator("#rows tr").count() == len(GROUPS)


def test_without_names_the_words_stand_in(show):
    page = show("data", "convert", TRAIN)
    assert "no names" in page.inner_text("#note") and page.is_hidden("#gender")
    assert cells(page, "#speakers")[0][0] in page.locator("#rows .who").all_inner_texts()
    assert "own words" in page.inner_text("#types")
    page.click("#more-texts")
    assert page.locator(".text").all_text_contents() == [d["originalText"] for d in DOCUMENTS]
    assert page.locator(".text .nested").count() > 0
    page.locator("#rows tr").first.click()
    quote = page.locator("#rows td > span").first.inner_text()
    assert "".join(page.locator(".chosen.quote").all_text_contents()) == quote


def test_names_from_a_parse_are_counted(show):
    page = show("statements", ROOT / "tests/statements/cases.conllu")
    assert cells(page, "#speakers")[0][0].startswith("Hanna Wolters")
    page.fill("#speaker", "hanna wolters")
    who, quote, *_ = cells(page, "#rows")[-1]
    assert who == "Hanna Wolters\nSie" and "target: den Vertrag · time: 2015-03-03" in quote


@pytest.mark.parametrize("command", ["data convert", "speakers --by meta.outlet --by month"])
def test_either_page_counts_as_the_command_does(show, named, command):
    page = show(*command.split(), named)
    table = subprocess.check_output([INQUIT, "speakers", named], text=True)
    assert download(page, "#download-speakers") == table
    assert page.locator("#totals dd").all_inner_texts()[:4] == ["2", "5", "2", "20%"]
    page.click("#speaker-columns >> text=name")
    assert cells(page, "#speakers")[0][0] == "=Ott"
    assert cells(page, "#chart-columns") == [["meta.outlet", "Ute Röth", "=Ott", "all"]]
    page.select_option("#field", "month")
    bars = [row[:3] for row in cells(page, "#bars")]
    assert bars == [["2025-03", "1", "–"], ["2025-04", "2", "1"]]
    page.fill("#speaker", "roths")
    assert len(cells(page, "#speakers")) == 1


def test_clicks_narrow_the_rows_that_are_downloaded(show, named):
    page = show("data", "convert", named)
    page.select_option("#series", "genders")
    page.check("#shares")
    assert cells(page, "#bars") == [["Post", "50%", "50%", "4"], ["Kurier", "100%", "–", "1"]]
    page.click("#bars >> text=Post")
    page.locator("#speakers tr").last.press("Enter")
    assert page.inner_text("#count") == "1 of 5 quotations"
    (row,) = csv.DictReader(download(page, "#download-rows").splitlines())
    assert (row["speaker_name"], row["meta.outlet"]) == ("'=Ott", "Post")
    page.click("#chips >> text=Ott")
    assert page.inner_text("#count") == "4 of 5 quotations"


def test_a_text_shows_its_source_and_each_speaker_by_colour_and_name(show, named):
    text = show("data", "convert", named).locator("article").first
    assert text.locator("h3").inner_text() == "Am 1. April 2025"
    assert text.locator(".fields b").inner_text() == "Post · 2025-04-01"
    script = "nodes => nodes.map(n => [n.dataset.who, getComputedStyle(n).backgroundColor])"
    names, colours = zip(*text.locator(".quote").evaluate_all(script), strict=True)
    assert names == ("Ute Röth", "=Ott", "Ute Röth", None)
    assert colours[0] == colours[2] and len(set(colours)) == 3


@pytest.mark.parametrize("documents", [1, 5000])
def test_50000_quotations_are_drawn_a_few_at_a_time(show, tmp_path, documents):
    size = 50_000 // documents
    articles = (
        article("Post", "2025-03-04", *((f"Ute Roth{d * size + i}", "") for i in range(size)))
        for d in range(documents)
    )
    page = show("data", "convert", write(tmp_path / "many.jsonl", articles))
    assert page.inner_text("#count") == "50,000 of 50,000 quotations"
    assert page.locator("body *:not(script)").count() < 10_000
    page.fill("#speaker", "Roth49999")
    page.locator("#rows tr").click()
    assert page.get_attribute(".chosen.quote", "data-who") == "Ute Roth49999"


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
