import gc
import io
import re
import struct

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import shapdash as sd
from shapdash.tables.cells import sheet_size, spreadsheets
from shapdash.tables.cells.details.number_formats import unit_of
from shapdash.tables.cells.open_workbook import OpenWorkbook
from shapdash.tables.file_table import MEASUREMENTS
from shapdash.tables.signs import signs_of
from tests.tables import SAMPLES
from tests.tables.workbooks import Formula, Shown, archive, rewritten, workbook

SHEET = "xl/worksheets/sheet1.xml"
SHOPS = [
    ["Shop", "Share", "Sales", "Open", "Wait"],
    *(
        [
            name,
            Shown(share, "0%"),
            Shown(sales, "#,##0.00 [$€-407]"),
            Shown(minutes / 1440, "[h]:mm"),
            Shown(seconds / 86400, "[mm]:ss"),
        ]
        for name, share, sales, minutes, seconds in [
            ("North", 0.07, 1234.5, 1746, 1746),
            ("South", 0.123456789, 80, 425, 4530),
            ("East", 0.5, 7, 60, 60),
            ("West", -0.3, 19.99, 0, 5),
        ]
    ),
]
SHOPS_AS_CSV = """Shop,Share,Sales,Open,Wait
North,7%,1234.5 €,29:06,29:06
South,12.3456789%,80 €,7:05,75:30
East,50%,7 €,1:00,1:00
West,-30%,19.99 €,0:00,0:05
""".encode()


def assert_same(frame, expected):
    assert_frame_equal(frame, expected, check_exact=True)
    assert signs_of(frame) == signs_of(expected)


@pytest.mark.parametrize("corner", [(0, 0), (3, 27)])
@pytest.mark.parametrize("chunk_bytes", [50, 10**6])
def test_a_sheet_reads_as_its_csv_does(corner, chunk_bytes, monkeypatch):
    monkeypatch.setattr(sheet_size, "_CHUNK_BYTES", chunk_bytes)
    assert_same(sd.read_table(workbook(SHOPS, corner=corner)), sd.read_table(SHOPS_AS_CSV))


@pytest.mark.parametrize("name", ["shops.xls", "shops.ods"])
def test_other_workbooks_do_too(name):
    """These are SHOPS with row 4 hidden, behind a cover sheet, as LibreOffice saves them."""
    assert_same(sd.read_table(SAMPLES / name), sd.read_table(SHOPS_AS_CSV))
    visible = sd.read_table(SAMPLES / name, hidden_rows=False)
    assert visible["Shop"].tolist() == ["North", "South", "West"]


def test_cells_without_addresses_and_with_a_prefix():
    def respell(xml):
        xml = re.sub(rb' r="\w+"', b"", xml).replace(b'xmlns="', b'xmlns:x="')
        return re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml)

    data = rewritten(workbook(SHOPS, hidden=[4]), SHEET, respell)
    assert_same(sd.read_table(data), sd.read_table(SHOPS_AS_CSV))
    assert sd.read_table(data, hidden_rows=False)["Shop"].tolist() == ["North", "South", "West"]


def test_a_binary_workbook():
    def record(kind, content=b""):
        code = bytes([kind]) if kind < 128 else bytes([kind % 128 + 128, kind // 128])
        return code + bytes([len(content)]) + content

    def text(words):
        return struct.pack("<I", len(words)) + words.encode("utf-16-le")

    def row(index, flags=0):
        return record(0, struct.pack("<IIHBBBI", index, 0, 300, 0, flags, 0, 0))

    def style(format_id):
        return record(47, struct.pack("<HH12x", 0, format_id))

    def number(value, style):
        return record(5, struct.pack("<IId", 0, style, value))

    cells = [row(0), record(6, bytes(8) + text("Share"))]
    cells += [row(1), number(0.07, 1), row(2, 0x10), number(0.5, 1), row(3), number(3, 0)]
    size = record(148, struct.pack("<4I", 0, 3, 0, 0))
    sheets = record(156, struct.pack("<II", 0, 1) + text("rId1") + text("Data"))
    styles = [record(626, bytes(4)), style(10), record(617, struct.pack("<I", 2))]
    link = '<Relationship Id="rId1" Target="worksheets/sheet1.bin"/>'
    data = archive(
        {
            "xl/workbook.bin": sheets + record(144) + record(132),
            "xl/_rels/workbook.bin.rels": f"<Relationships>{link}</Relationships>",
            "xl/styles.bin": b"".join([*styles, style(0), style(9)]),
            "xl/worksheets/sheet1.bin": b"".join([size, record(145), *cells, record(146)]),
        }
    )
    assert_same(sd.read_table(data), sd.read_table(b"Share\n7%\n50%\n3\n"))
    assert sd.read_table(data, hidden_rows=False)["Share"].tolist() == [7, 3]


def test_per_cent_cells_beside_text_and_plain_numbers():
    cells = [Shown(0.01234, 10), Shown("20,5%", 9), 0.25, Shown(None, 9), Shown("n/a", 9)]
    data = workbook([["Holder", "Stake"], *zip("ABCDE", cells, strict=True)])
    text = b"Holder;Stake\nA;1,234%\nB;20,5%\nC;0,25\nD;\nE;n/a\n"
    assert_same(sd.read_table(data), sd.read_table(text))
    assert sd.read_table(data, decimal=",")["Stake"][0] == 1.234


def test_per_cent_keeps_every_digit():
    fractions = np.random.default_rng(0).random(200) * 10.0 ** np.arange(-15, 5).repeat(10)
    data = workbook([["Rate"], *([Shown(value, "0%")] for value in fractions)])
    np.testing.assert_allclose(sd.read_table(data)["Rate"], 100 * fractions, rtol=2e-15)


@pytest.mark.parametrize(
    ("unit", "codes"),
    [
        ("%", ["0%", "0.0 %", "0.0%;[Red]-0.0%", '+0%;-0%;"–"', "[Blue]#,##0.00%_)", '0%" off"']),
        ("", ['0"%"', r"0.0\%", "0_%", '0.0" %";0%', "General", "@", "[$-409]d-mmm", "0.00E+00"]),
        ("", ["h:mm", "[h]:mm:ss", "yyyy-mm-dd hh:mm:ss", '0" EURO cents"', "#,##0_€", '0" skr"']),
        ("", ["_-* #,##0.00\\ _€_-;\\-* #,##0.00\\ _€_-", "[$-x-sysdate]dddd, mmmm dd"]),
        ("$", ['"$"#,##0_);("$"#,##0)', "$0.00", r"\$0", '_("$"* #,##0.00_)', "[$$-409]0"]),
        ("€", [r'#,##0.00\ "€"', "[$€-2] 0", "[$EUR] #,##0"]),
        ("kr.", ['#,##0.00 "kr."']),
        ("h:m", ["[h]:mm", "[HH]:MM;@", "[$-409][h]:mm"]),
        ("m:s", ["[mm]:ss", "mm:ss", "m:ss.00"]),
        ("h", ["[h]"]),
    ],
)
def test_the_unit_of_a_format(unit, codes):
    assert [unit_of(code) for code in codes] == [unit] * len(codes)


@pytest.mark.parametrize(
    ("code", "seconds", "expected"),
    [
        ("[h]:mm:ss", 104_765, "29:06:05"),
        ("[h]:mm", 104_765, "29:06:05"),
        ("[h]:mm", -5_400, "-1:30"),
        ("mm:ss", 1_746, "29:06"),
        (47, 61.5, "1:01.5"),
        ("[m]", 5_430, 90.5),
    ],
)
def test_durations(code, seconds, expected):
    data = workbook([["Name", "Time"], *([n, Shown(seconds / 86400, code)] for n in "AB")])
    assert sd.read_table(data)["Time"].tolist() == [expected] * 2


def by_openpyxl(rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(out)
    return out.getvalue()


def as_ods(rows):
    def cell(value):
        if str(value).startswith("="):
            return f'<table:table-cell table:formula="of:{value}"/>'
        if value is None:
            return "<table:table-cell/>"
        kind = '"string" office:string-value' if isinstance(value, str) else '"float" office:value'
        return f'<table:table-cell office:value-type={kind}="{value}"/>'

    lines = (f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    table = f'<table:table table:name="Data">{"".join(lines)}</table:table>'
    parts = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": table}
    return archive(parts | {"META-INF/manifest.xml": "<manifest/>"})


WRITERS = [by_openpyxl, workbook, as_ods]
ITEMS = [["Item", "Units", "Price"], ["Tea", 3, 2.5], ["Jam", 8, 4.0], ["Egg", 2, 0.5]]


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize(
    ("rows", "named"),
    [
        (
            [[*ITEMS[0], "Paid"], *([*r, f"=B{n}*C{n}"] for n, r in enumerate(ITEMS[1:], 2))],
            r"“Paid” \(rows 2, 3 and 4\)",
        ),
        ([*ITEMS[:2], ["Oil", "=1+1", 3.0], *ITEMS[2:]], r"“Units” \(row 3\)"),
        ([*ITEMS, ["Oil", "=B2*2", "=C2"]], r"“Units” and “Price” \(row 5\)"),
        ([ITEMS[0], ["=Z1", "=Z2", "=Z3"], ["=Y1", "=Y2", "=Y3"]], "formulas"),
        ([["Stock"], [None], ITEMS[0], ["=Z1", "=Z2", "=Z3"]], "row 4"),
        ([["Region", "Sales"], ["North", "=SUM(Y1:Y9)"], ["South", "=SUM(Z1:Z9)"]], "rows 2 and 3"),
        ([["Item", "=Z1", "Price"], *ITEMS[1:]], "row 1"),
    ],
)
def test_a_table_that_lacks_its_formulas_values_is_refused(write, rows, named):
    with pytest.raises(sd.InputError, match=f"{named}.* no stored values"):
        sd.read_table(write(rows))


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize(
    "rows",
    [
        [*ITEMS, ["Total", "=B2+B3+B4", "=C2+C3+C4"]],
        [*ITEMS, ["Everything", "=SUM(B2:B4)", "=B5/3"]],
        [*ITEMS, [None], ["Dearest", None, "=LARGE(C2:C4,1)"]],
        [["Stock on", "=TODAY()"], [None], *ITEMS],
        [ITEMS[0], [*ITEMS[1], None, "=B2*2"], *ITEMS[2:]],
    ],
)
def test_formulas_around_the_table_need_no_values(write, rows):
    frame = sd.read_table(write(rows))
    assert_frame_equal(frame, pd.DataFrame(ITEMS[1:], columns=ITEMS[0]))
    assert any("no stored values" in note for note in frame.attrs["notes"])


def test_stored_values_are_read_even_if_zero_or_empty():
    def paid(*values):
        rows = ([*row, Formula("=Z1", value)] for row, value in zip(ITEMS[1:], values, strict=True))
        return workbook([[*ITEMS[0], "Paid"], *rows])

    assert sd.read_table(paid(0, 32, 1))["Paid"].tolist() == [0, 32, 1]
    calculated = rewritten(
        paid(0, 0, 0), "xl/workbook.xml", lambda xml: xml.replace(b' fullCalcOnLoad="1"', b"")
    )
    assert sd.read_table(calculated)["Paid"].tolist() == [0, 0, 0]
    empty = rewritten(paid("GAP", 32, 1), SHEET, lambda xml: xml.replace(b"GAP", b""))
    np.testing.assert_array_equal(sd.read_table(empty)["Paid"], [np.nan, 32, 1])


def test_a_row_of_formulas_can_be_skipped():
    assert len(sd.read_table(by_openpyxl([*ITEMS, ["Oil", "=B2*2", 1]]), skip_rows=[5])) == 3


def test_several_sheets_open_the_workbook_once_and_then_free_it():
    data = (SAMPLES / "shops.ods").read_bytes()

    def open_now():
        gc.collect()
        return [
            book for book in gc.get_objects() if type(book) is OpenWorkbook and book.data is data
        ]

    grids = [spreadsheets.read_sheet(data, sheet, MEASUREMENTS, None) for sheet in (0, 1)]
    assert grids[0].sheet != grids[1].sheet and len(open_now()) == 1
    del grids
    assert not open_now()


@pytest.mark.parametrize("name", ["shops.xls", "shops.ods"])
def test_a_sheet_can_be_read_again_after_the_last_one(name):
    data = (SAMPLES / name).read_bytes()
    grids = [spreadsheets.read_sheet(data, sheet, MEASUREMENTS, None) for sheet in (1, 0, 1)]
    assert grids[2].row(1) == ["North", "7%", "1234.5 €", "29:06", "29:06"]


def test_a_sheet_stacks_with_a_csv_file(tmp_path):
    (tmp_path / "2024.xlsx").write_bytes(workbook(SHOPS))
    (tmp_path / "2025.csv").write_bytes(SHOPS_AS_CSV)
    frame = sd.read_table([tmp_path / "2024.xlsx", tmp_path / "2025.csv"])
    assert frame["Share"].tolist() == [7, 12.3456789, 50, -30] * 2
    assert signs_of(frame)["Share"].is_all_percents and signs_of(frame)["Sales"].currency == "€"


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [("xl/styles.xml", b"</styleSheet>", b""), ("xl/styles.xml", b'numFmtId="9"', b'numFmtId="x"')],
)
def test_damaged_styles_are_refused_clearly(part, old, new):
    data = workbook([["Share"], [Shown(0.5, 9)], [Shown(0.2, 9)]])
    with pytest.raises(sd.InputError, match="damaged"):
        sd.read_table(rewritten(data, part, lambda xml: xml.replace(old, new)))
