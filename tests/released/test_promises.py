"""What a release offered and what it wrote keep working."""

import json
import re
import shutil

import pytest
from support import BUILD, ROOT, corpus, groups_of, inquit, read_lines, run

RELEASES = ["0.1.0"]


@pytest.fixture(autouse=True, params=RELEASES)
def release(request, tmp_path, monkeypatch):
    """Enters a copy of the release's files."""
    monkeypatch.chdir(shutil.copytree(corpus(request.param), tmp_path / "release"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def predict(model, *options):
    return list(map(json.loads, inquit("predict", "-m", model, "dev.jsonl", *options).splitlines()))


@pytest.mark.parametrize("name", ["spans-run", "spans-int8", "partial-run"])
def test_a_stored_model_predicts_as_it_did(name):
    found, expected = predict(name), read_lines(f"{name}.jsonl")
    assert groups_of(expected)
    assert groups_of(found) == pytest.approx(groups_of(expected), abs=0.002)
    for document in found + expected:
        document.pop("language", None)
        for group in document["annotations"]:
            group["confidence"] = "confidence" in group
    assert found == expected


def test_stored_runs_open_in_a_report():
    table = inquit("report", "spans-run", "partial-run", "--format", "md")
    for name in ["spans-run", "partial-run"]:
        with open(f"{name}/scores.json") as file:
            assert f"{100 * json.load(file)['dev']['joint']['f1']:.1f}" in table


@pytest.mark.parametrize("method", ["spans", "partial"])
def test_a_stopped_run_finishes(method):
    def losses(name):
        return {record["step"]: record["loss"] for record in read_lines(f"{name}/log.jsonl")}

    before = losses(f"{method}-stopped")
    inquit("train", f"{method}.json", "--set", f"output={method}-stopped", "--resume")
    after, whole = losses(f"{method}-stopped"), losses(f"{method}-run")
    assert after.keys() == whole.keys() > before.keys()
    next_step = max(before) + 1
    assert after[next_step] == pytest.approx(whole[next_step], rel=0.01)


def test_every_flag_key_and_column_is_still_offered():
    with open("interface.json") as file:
        interface = json.load(file)
    for command, flags in interface["flags"].items():
        offered = re.findall(r"--[\w-]+", inquit(*command.split(), "--help"))
        assert set(flags) <= set(offered), command
    assert set(interface["keys"]) <= set(re.findall(r"`([\w.]+)`", inquit("train", "--keys")))
    header = inquit("predict", ROOT / "examples/article.txt", "--format", "csv").splitlines()[0]
    assert header.split(",")[: len(interface["csv"])] == interface["csv"]


@pytest.mark.parametrize("model", ["de-news", "partial-run"])
def test_a_program_built_on_the_released_header_runs(model):
    source = (ROOT / "tests/released/quotes.c.in").read_text()  # the example of 0.1.0
    with open("quotes.c", "w") as file:
        file.write(source.replace('"de-news"', f'"{model}"'))
    run("cc", "-Werror", "-I.", "quotes.c", f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-linquit")
    quoting = next(line for line in read_lines("partial-run.jsonl") if line["annotations"])
    assert "quote: " in run("./a.out", quoting["originalText"])
    with open("inquit.h") as file:
        declared = set(re.findall(r"\b(iq_\w+)\(", file.read()))
    assert declared <= set(re.findall(r"iq_\w+", run("nm", "-D", BUILD / "libinquit.so")))
