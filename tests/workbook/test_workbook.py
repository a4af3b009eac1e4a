"""Workbooks against openpyxl, and tables on a terminal."""

import datetime
import json
import os
import pty
import subprocess

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900
from openpyxl.utils.escape import unescape
from support import BUILD, inquit

TEXT = "„Der Kran steht still“, sagte Jule Harmsen."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_record(**fields):
    with open("in.jsonl", "w") as file:
        json.dump({"text": TEXT, **fields}, file)


@pytest.mark.parametrize("epoch", [CALENDAR_WINDOWS_1900, CALENDAR_MAC_1904])
def test_every_sheet_with_the_column_is_read(epoch):
    book = openpyxl.Workbook()
    book.epoch = epoch
    book.active.append(["Notizen"])
    sheet = book.create_sheet("Artikel")
    rich = CellRichText("Ja, ", TextBlock(InlineFont(b=True), "gut"), "\nso")
    for row in [
        ["Mein Export"],
        [],
        ["id", "Datum", " Text "],
        [123456789012345, datetime.date(2021, 3, 4), rich],
        [1.1, datetime.datetime(2021, 3, 4, 10, 15), 2024, None, True],
    ]:
        sheet.append(row)
    sheet["A4"].number_format = '0 "days";[Red]0'
    book.save("in.xlsx")
    found = list(map(json.loads, inquit("data", "tokenize", "in.xlsx").splitlines()))
    assert [(d["documentName"], d["id"], d["Datum"], d["originalText"]) for d in found] == [
        ("in.xlsx[Artikel]:4", 123456789012345, "2021-03-04", "Ja, gut\nso"),
        ("in.xlsx[Artikel]:5", 1.1, "2021-03-04 10:15:00", "2024"),
    ]
    assert found[1]["column_5"] == "TRUE"


def test_cells_keep_their_text_and_type():
    texts = {"sum": "=1+1", "zip": "00123", "day": "3.Mai", "odd": "a\x1b_x0041_\r\uffff"}
    write_record(id=1750000000000000123, year=2024, long="😀" * 20000, **texts)
    inquit("predict", "in.jsonl", "-o", "out.xlsx")
    header, cells = openpyxl.load_workbook("out.xlsx").active.rows
    row = {name.value: cell for name, cell in zip(header, cells, strict=True)}
    assert {name: unescape(row[name].value) for name in texts} == texts
    assert row["sum"].data_type == "s"
    assert (row["id"].value, row["year"].value) == ("1750000000000000123", 2024)
    assert row["speaker"].value == "Jule Harmsen" and 0.5 < row["confidence"].value <= 1
    assert row["long"].value.endswith("😀…")
    assert 32700 < len(row["long"].value.encode("utf-16-le")) / 2 <= 32767


def test_a_workbook_that_the_user_has_saved_again_is_kept():
    write_record()
    inquit("predict", "in.jsonl", "-o", "out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    book.properties.lastModifiedBy = "user"
    book.save("out.xlsx")
    with pytest.raises(AssertionError, match="no output of inquit"):
        inquit("predict", "in.jsonl", "-o", "out.xlsx")


@pytest.mark.parametrize("format", ["jsonl", "csv", "html"])
def test_no_control_character_reaches_a_terminal(format):
    write_record(documentName="a\x1b[31m\x9b\x07b")
    screen, terminal = pty.openpty()
    command = [BUILD / "inquit", "predict", "in.jsonl", "--format", format]
    with subprocess.Popen(command, stdout=terminal):
        os.close(terminal)
        shown = b""
        with pytest.raises(OSError):  # at the end
            while True:
                shown += os.read(screen, 4096)
    assert "[31m" in shown.decode() and not set("\x1b\x9b\x07") & set(shown.decode())
