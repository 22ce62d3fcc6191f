import io

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import shapdash as sd
from shapdash import limits

CLEAN = "name,region,price,units\nSøren,North,1234.5,3\nZoë,None,-0.25,1200\nAnn,North,7,5\n"
EXPECTED = pd.DataFrame(
    {
        "name": ["Søren", "Zoë", "Ann"],
        "region": ["North", "None", "North"],
        "price": [1234.5, -0.25, 7.0],
        "units": [3, 1200, 5],
    }
)


def read(text, **options):
    return sd.read_table(text.encode(), **options)


def notes(frame):
    return " ".join(frame.attrs["notes"])


SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "sep line": "sep=;\r\n" + CLEAN.replace(",", ";"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Sales, by person\n\n" + CLEAN,
    "padded title": "Sales 2024,,,\nExported by:,Ann,,\n,,,\n" + CLEAN,
    "title wider than the table": "One, two, three, four, five, six\n\n" + CLEAN,
    "blank lines everywhere": "\n" * 300 + CLEAN.replace("\n", "\n\n"),
    "empty columns": "".join(f",{line.replace(',', ',,', 1)},,\n" for line in CLEAN.splitlines()),
    "stray spaces": CLEAN.replace(",", " , ").replace("Ann", "\u00a0Ann"),
    "quotes after spaces": CLEAN.replace(",North", ', "North"'),
    "letter case": CLEAN.replace("Ann,North", "Ann,NORTH "),
    "thousands": CLEAN.replace("1234.5", '"1,234.50"').replace("1200", '"1,200"'),
    "German thousands": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "French thousands": CLEAN.replace("1234", "1\u202f234").replace("1200", "1 200"),
    "Swiss thousands": CLEAN.replace("1234", "1’234"),
    "accounting": CLEAN.replace("1234.5", '"$1,234.50"').replace("-0.25", "($0.25)"),
    "Unicode minus and euros": CLEAN.replace("-0.25", "−0.25 €"),
    "per cent": CLEAN.replace(",7,", ",7 %,"),
    "units row": CLEAN.replace("units\n", "units\n,,EUR,pieces\n"),
    "ruled line": CLEAN.replace("units\n", "units\n----,--,-,-\n"),
    "question row": CLEAN.replace("units\n", "units\nYour name?,Where?,How much?,How many?\n"),
    "totals": CLEAN + "Total,,1241.25,1208\n",
    "unlabelled totals": CLEAN + ",,1241.25,1208\n",
    "totals, averages and footnotes": CLEAN
    + "Sum,,1241.25,1208\nAverage,,413.75,402.67\n\nSource: our shop, 2024\nDraft\n",
    "pivot table's total": CLEAN + "Gesamtergebnis,,1241.25,1208\nN,,3,3\n",
    "mean and spread": CLEAN + "Mean,,413.75,402.67\nSD,,710.8,690.5\n",
    "full-width": CLEAN.replace("1200", "１２００").replace("Ann,North", "Ann,Ｎｏｒｔｈ"),
    "full stop": CLEAN.replace("Ann,North", "Ann,North."),
    "whole euros": CLEAN.replace(",7,", ",7.- €,"),
    "repeated header": CLEAN.replace("Ann,", "name,region,price,units\nAnn,"),
}


@pytest.mark.parametrize("variant", SAME)
def test_variant_reads_like_the_clean_file(variant):
    assert_frame_equal(read(SAME[variant]), EXPECTED)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    assert_frame_equal(sd.read_table(CLEAN.encode(encoding)), EXPECTED)


def test_sources(tmp_path):
    path = tmp_path / "sales.csv"
    path.write_text(CLEAN, encoding="utf-8")
    for source in (path, str(path), io.BytesIO(CLEAN.encode()), io.StringIO(CLEAN)):
        assert_frame_equal(sd.read_table(source), EXPECTED)


@pytest.mark.parametrize(
    ("variant", "said"),
    [
        ("title", "header is row 3"),
        ("units row", "row 2 as units"),
        ("totals", "row 5 (“Total”)"),
        ("totals, averages and footnotes", "footnote from row 8"),
        ("letter case", "“NORTH” into “North”"),
        ("per cent", "12% reads as 12"),
    ],
)
def test_what_is_skipped_or_changed_is_reported(variant, said):
    assert said in notes(read(SAME[variant]))


def test_a_clean_file_has_no_notes():
    assert notes(read(CLEAN)) == ""


def test_spellings_of_missing():
    cells = ["1", "", "NA", "n/a", "#N/A", "#DIV/0!", "-", ".", "2.5"]
    frame = read("id,x\n" + "".join(f"r{i},{cell}\n" for i, cell in enumerate(cells)))
    assert frame["x"].isna().tolist() == [False, *[True] * 7, False]


def test_words_in_a_numeric_column_are_named_by_row():
    cells = [str(i / 2) for i in range(100)]
    cells[10], cells[50], cells[70] = "refused", "approx 5", "inf"
    frame = read("x,y\n" + "".join(f"{cell},1\n" for cell in cells))
    assert frame["x"].isna().sum() == 3
    assert "“refused” in row 12 and “approx 5” in row 52" in notes(frame)
    assert "Infinite values in “x” count as missing (row 72)" in notes(frame)


def test_a_frequent_word_among_few_numbers_makes_a_category():
    assert set(read("kids,y\n" + "1,1\n2,1\n3+,1\n" * 5)["kids"]) == {"1", "2", "3+"}


@pytest.mark.parametrize(
    ("text", "value", "ambiguous"),
    [
        ("a;b\n1.500;2,5\n", 1500, False),
        ("a;b\n1.500;2.5\n", 1.5, False),
        ("a;b\n1.500;2\n", 1500, True),
        ("a,b\n1.500,2\n", 1.5, True),
        ('a,b\n"1,500",2\n', 1500, True),
        ("a;b\n" + "1.500;2\n" * 2000 + "1.25;2\n", 1.5, False),
        ("a\n1,5\n2,25\n", 1.5, False),
    ],
    ids=range(7),
)
def test_the_whole_file_decides_the_decimal_mark(text, value, ambiguous):
    frame = read(text)
    assert frame["a"][0] == value
    assert ("ambiguous" in notes(frame)) == ambiguous


def test_overrides():
    assert read("a;b\n1.500;2\n", decimal=".")["a"][0] == 1.5
    assert list(read("a,b\nc,d\n1,2\n", header_row=2).columns) == ["c", "d"]
    assert len(read("a,b\nc,d\n", header_row=0)) == 2
    assert (
        sd.read_table("město,n\nPlzeň,1\n".encode("cp1250"), encoding="cp1250").iloc[0, 0]
        == "Plzeň"
    )


def test_blank_and_duplicate_headers():
    frame = read(",x,x,x (2),y\n1,2,3,4,5\n6,7,8,9,1\n")
    assert list(frame.columns) == ["Column 1", "x", "x (3)", "x (2)", "y"]
    assert "blank header" in notes(frame) and "Duplicate" in notes(frame)


@pytest.mark.parametrize(
    ("text", "columns", "rows"),
    [
        ("A,45\nB,25\nC,15\n", ["Column 1", "Column 2"], 3),
        ("country,2020,2021\nA,1.5,2\nB,3,4\n", ["country", "2020", "2021"], 2),
        ("007,=1+1,y\n1,2,3\n4,5,7\n", ["007", "=1+1", "y"], 2),
        ('"a","b"\n"r1",1,2\n"r2",3,5\n', ["Column 1", "a", "b"], 2),
        ("Year:,2024\n\nparty,seats\nA,4\nB,3\n", ["party", "seats"], 2),
        ("Election result\nparty,seats\nA,4\nB,3\n", ["party", "seats"], 2),
        ("who,score\nAnn,unknown\nBo,3\nCy,4\nDi,5\n", ["who", "score"], 4),
        ("Election results, 2024\nparty,seats\nA,4\nB,3\n", ["party", "seats"], 2),
        ("Election results, final\nparty,seats\nA,4\nB,3\n", ["party", "seats"], 2),
        ("GDP,in billions,\nland,2019,2020\nA,1,2\nB,3,5\n", ["land", "2019", "2020"], 2),
        (",seats\nA,4\nB,3\n", ["Column 1", "seats"], 2),
        ("name,team,\nAnn,Red,x\nBo,Blue,y\n", ["name", "team", "Column 3"], 2),
        ("id,a,b\nR1,Don't know,Refused\nR2,1,2\nR3,4,4\nR4,2,9\n", ["id", "a", "b"], 4),
        ("id,why\n,Response\nR1,cheap\nR2,near\n", ["id", "why"], 2),
        ("who,a,b\nAnn,1,2\nBo,4,9\nJan van der Berg,,\n", ["who", "a", "b"], 3),
        ("who,shares\nAnn,30\nBo,20\nMax,50\n", ["who", "shares"], 3),
        ("who,shares\nAnn,30\nBo,20\nAll parties,50\n", ["who", "shares"], 2),
        ("who,a,b\nA,1,2\nB,4,9\nC,2,2\nD,1,1\nE,2,1\nYhteensä,10,15\n", ["who", "a", "b"], 5),
        ("who,a,b\nAnn,1,2\nBo,4,9\nCy,9,3\nMedian,4,3\n", ["who", "a", "b"], 3),
        ("who,a\nAnn,1\nBo,3\nCy,5\nStd dev,2\nMax,5\n", ["who", "a"], 3),
        ("state,a\nND,1\nMN,3\nIA,5\nSD,9\n", ["state", "a"], 4),
        ("rating,n\nGood,5\nPoor,1\nAverage,9\n", ["rating", "n"], 3),
        ('"x" "y"\n"1" 1.5 NA\n"2" 2.5 3\n"3" 4 NA\n', ["Column 1", "x", "y"], 3),
        ("a,b\nred,up\nblue,down\n", ["a", "b"], 2),
        ("holder,shares\nShell,40\nBP,35\nTotal,25\n", ["holder", "shares"], 3),
        ("who,a,b\nAnn,1,2\nBo,4,9\nMax,3,3\n", ["who", "a", "b"], 3),
        ("team,points\nA,1\nB,2\nA + B + C + D,\n", ["team", "points"], 3),
        ("team;points\nAnn, Bo;1\nAnn, Cy;2\nBo, Cy;4\n", ["team", "points"], 3),
        ("team,points\nAnn;Bo,1\nAnn;Cy,2\nBo;Cy,4\n", ["team", "points"], 3),
        ("Price, EUR;Mass, kg\n1,5;2,5\n3,5;4,5\n", ["Price, EUR", "Mass, kg"], 2),
    ],
)
def test_layouts(text, columns, rows):
    frame = read(text)
    assert (list(frame.columns), len(frame)) == (columns, rows)


def test_codes_and_long_ids_keep_every_digit():
    frame = read("agent,id,month\n007,9007199254740993,01\n010,9007199254740995,12\n")
    assert frame.to_dict("list") == {
        "agent": ["007", "010"],
        "id": [9007199254740993, 9007199254740995],
        "month": [1, 12],
    }


@pytest.mark.parametrize("tail", ["", "\nSource: a footnote\n", "\n\n\n"])
def test_long_files_agree_with_pandas_and_keep_row_numbers(tail):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"x": rng.normal(size=3000), "note": ['two\nlines, "quoted"', "one"] * 1500}
    )
    lines = frame.to_csv(index=False, lineterminator="\n") + "\noops,one\n" + "1,one\n" + tail
    found = read(lines)
    assert_frame_equal(found.iloc[:3000], frame)
    assert "“oops” in row 3,003" in notes(found)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (b"a,b,c\n", "header but no rows"),
        (b"%PDF-1.7\n1 0 obj", "PDF"),
        (b"\x89PNG\r\n", "picture"),
        (b"<!DOCTYPE html><html>", "web page"),
        (b'[{"a": 1}]', "JSON"),
        (bytes(range(256)) * 9, "not text"),
        (b"PK\x03\x04broken", "damaged"),
        (b"PAR1broken", "damaged"),
        (b"$FL2broken", "SPSS"),
        (b"a,b\n1,2\n1,500,3\n4,5\n", "Row 3 has 3 cells"),
        (b"a,b\n" + b"1,2\n" * 500 + b"1,500,3\n", "Row 502 has 3 cells"),
        (b'a,b\n1,x\n2,"y\n3,z\n4,w\n', "quotation mark opens in row 3"),
        (b"a," * 2001 + b"\n" + b"1," * 2001, "limit is 2,000"),
    ],
    ids=range(15),
)
def test_unusable_files_name_the_cause(data, cause):
    with pytest.raises(sd.InputError, match=cause):
        sd.read_table(data)


def test_bad_options_and_paths(tmp_path, monkeypatch):
    for options in ({"decimal": ";"}, {"encoding": "klingon"}, {"header_row": 99}):
        with pytest.raises(sd.InputError):
            read(CLEAN, **options)
    with pytest.raises(sd.InputError, match="Cannot open"):
        sd.read_table(tmp_path / "absent.csv")
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    with pytest.raises(sd.InputError, match="larger than the limit"):
        read(CLEAN)


@pytest.mark.parametrize("rows", [1, 3, 3000])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["Preis €", "m²", "Größe", "£", "“x”"])
def test_symbols_never_tip_the_encoding(name, encoding, rows):
    frame = sd.read_table((f"{name};v\n" + "€6,37;1\n" * rows).encode(encoding))
    assert frame[name].tolist() == [6.37] * rows


def test_a_scale_with_labelled_ends_keeps_them():
    frame = read("id,q\n" + "a,1 - Very bad\nb,2\nc,3\nd,4\ne,Very good (5)\n")
    assert frame["q"].tolist() == [1, 2, 3, 4, 5] and "count as the number" in notes(frame)


def test_tabs_separate_a_column_of_numbers_from_an_empty_one():
    frame = sd.read_table(b"score\tremark\n1\t\n2\t\n3\t\n")
    assert list(frame.columns) == ["score", "remark"]
    assert frame["score"].tolist() == [1, 2, 3]


def test_a_lone_plus_between_spaces_is_a_cell():
    found = sd.read_table(b"a + 10 3\nb x 20 5\nc + 15 4\n")
    assert found.iloc[:, 1].tolist() == ["+", "x", "+"]
