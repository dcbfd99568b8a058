import csv
import io
from pathlib import Path

from treeviewer.jobs.job import Output
from treeviewer.jobs.writing import as_file
from treeviewer.project.printing import Printing
from treeviewer.tables.sheets.sheet import Cell, Column, Row, Sheet
from treeviewer.tables.sheets.writing import as_csv, as_markdown, as_text

COLUMNS = [Column("form", "Form"), Column("change", "Change", "difference")]


def sheet(*forms):
    return Sheet.of(
        "Words", COLUMNS, [Row({"form": form, "change": -1.5}) for form in forms], signature="a|b"
    )


def test_cells_never_become_formulas_and_numbers_stay_numbers():
    rows = list(csv.reader(io.StringIO(as_csv(sheet("=1+1", "+x", "-", "@a", "\t=b", 'say "a,b"')))))
    assert [row[0] for row in rows[1:]] == ["'=1+1", "'+x", "'-", "'@a", "' =b", 'say "a,b"']
    assert rows[1][1:] == ["-1.5", "a|b"]


def test_markup_stays_text():
    assert r"| a\|b \*\<s\> | -1.50 |" in as_markdown(sheet("a|b *<s>"))


def test_text_lines_up_wide_characters_and_defuses_escapes():
    assert as_text(sheet("中文字", "\x1b[2J")).splitlines()[4:6] == ["中文字   -1.50", "�[2J     -1.50"]


def test_bold_and_marks_are_written():
    rows = [Row({"form": "a", "change": Cell(1, bold=True)}), Row({"form": "b", "change": Cell(2, mark="†")})]
    styled = Sheet.of("Words", COLUMNS, rows)
    assert as_markdown(styled).splitlines()[-2:] == ["| a | **+1.00** |", "| b | +2.00† |"]
    assert as_csv(styled) == "Form,Change,Change (mark)\na,1.0,\nb,2.0,†\n"


def test_only_a_saved_csv_has_a_byte_order_mark():
    sheet = Sheet.of("Words", [Column("key", "Word")], [Row({"key": "été"})])
    assert as_csv(sheet) == "Word\nété\n"
    output = Output.of(sheet, Printing())
    assert as_file(output, Path("t.csv")).text.encode() == "Word\nété\n".encode("utf-8-sig")
    assert as_file(output, Path("t.md")).text == as_markdown(sheet)
