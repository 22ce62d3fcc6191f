import io
import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import shapdash as sd
from shapdash import limits
from shapdash.analyses.answering import answer
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.voting.setup import VotingSetup
from shapdash.cli import main
from shapdash.saved.formats import to_json
from shapdash.tables.file_table import MEMBERS, ReadOptions
from shapdash.tables.origin import Origin
from shapdash.tables.read import load_table
from shapdash.tables.stack.names import short_names, without_extension

EARLIER = pd.DataFrame(
    {"Product": ["Mug", "Kettle", "Tray"], "Units": [3, 5, 7], "Revenue": [16.5, 200.0, 61.0]}
)
LATER = EARLIER.assign(Units=[4, 9, 2], Revenue=[25.25, 390.0, 18.0])
RISE = LATER["Revenue"].sum() - EARLIER["Revenue"].sum()


def file(name, content, **written):
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False, **written)
    opened = io.BytesIO(content.encode() if isinstance(content, str) else content)
    opened.name = name
    return opened


def change(*files, **options):
    return answer(ChangeSetup(), load_table(list(files), ReadOptions(**options)))


def total(result):
    return result.table["shapley"].sum()


def doubts(table):
    return [note.doubt for note in table.notes if note.doubt]


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["file_2024.csv", "file_2025.csv"], ["2024", "2025"]),
        (["sales2024.csv", "sales2025.xlsx"], ["2024", "2025"]),
        (["Sales Jan 2025.xlsx", "Sales Feb 2025.xlsx"], ["Jan 2025", "Feb 2025"]),
        (["umsatz_2025_01.csv", "umsatz_2025_02.csv"], ["2025-01", "2025-02"]),
        (["UmsatzMärz.csv", "UmsatzApril.csv"], ["März", "April"]),
        (["2025 budget.csv", "2025 actual.csv"], ["budget", "actual"]),
        (["survey_wave1.sav", "survey_wave2.sav"], ["wave1", "wave2"]),
        (["ventes Q4 2024.csv", "ventes Q1 2025.csv"], ["Q4 2024", "Q1 2025"]),
        (["shop North East.csv", "shop Côte d'Or.csv"], ["North East", "Côte d'Or"]),
        (["export.csv", "export (1).csv"], ["export", "export (1)"]),
        (["sales 2024 (1).csv", "sales 2025.csv"], ["2024", "2025"]),
        (["sales_2024_v2.csv", "Umsatz 2025 final.csv"], ["2024", "2025"]),
        (["part1.csv", "part2.csv"], ["part1", "part2"]),
    ],
)
def test_names_lose_what_they_share(names, short):
    assert short_names([without_extension(name) for name in names]) == short


@pytest.mark.parametrize(
    ("earlier", "later", "has_own_order"),
    [
        ("file_2024.csv", "file_2025.csv", True),
        ("Sales Dec 2024.csv", "Sales Jan 2025.csv", True),
        ("ventas enero.csv", "ventas febrero.csv", True),
        ("x_202412.csv", "x_202501.csv", True),
        ("stock 2025-03-01.csv", "stock 2025-03-08.csv", True),
        ("budget.csv", "actual.csv", True),
        ("Budget 2025.csv", "Ist 2025.csv", True),
        ("before.csv", "after.csv", True),
        ("pre.csv", "post.csv", True),
        ("wave9.csv", "wave10.csv", True),
        ("Q4 FY24.csv", "Q1 FY25.csv", True),
        ("KW 9.csv", "KW 10.csv", True),
        ("2024/sales.csv", "2025/sales.csv", True),
        ("zebra.csv", "apple.csv", False),
        ("sales.csv", "sales.csv", False),
    ],
)
def test_the_names_are_the_periods_of_a_change(earlier, later, has_own_order):
    assert total(change(file(earlier, EARLIER), file(later, LATER))) == pytest.approx(RISE)
    backwards = total(change(file(later, LATER), file(earlier, EARLIER)))
    assert backwards == pytest.approx(RISE if has_own_order else -RISE)


def test_real_dates_hold_the_periods_but_other_dates_do_not():
    def dated(name, frame, dates):
        return file(name, frame.assign(Date=dates))

    sold = change(
        dated("Q1.csv", EARLIER.assign(Product="Mug"), ["2025-01-15", "2025-02-15", "2025-03-15"]),
        dated("Q2.csv", LATER.assign(Product="Mug"), ["2025-04-15", "2025-05-15", "2025-06-15"]),
    )
    assert sold.resolved.setup.period == "Date"
    launched = ["2019-01-15", "2020-02-15", "2021-03-15"]
    snapshots = change(dated("2024.csv", EARLIER, launched), dated("2025.csv", LATER, launched))
    assert total(snapshots) == pytest.approx(RISE)


def test_files_for_regions_leave_the_periods_to_their_own_column():
    both = pd.concat([EARLIER.assign(Year=2024), LATER.assign(Year=2025)])
    doubled = both.assign(Revenue=2 * both["Revenue"])
    assert total(change(file("north.csv", both), file("south.csv", doubled))) == pytest.approx(
        3 * RISE
    )


def test_names_with_a_place_and_a_year_give_two_columns():
    frames = {"north 2024": EARLIER, "north 2025": LATER}
    frames |= {"south 2024": EARLIER[:2], "south 2025": LATER[:2]}
    result = change(*(file(f"{name}.csv", frame) for name, frame in frames.items()))
    assert total(result) == pytest.approx(RISE + LATER["Revenue"][:2].sum() - 216.5)


def orders(days, seed):
    random = np.random.default_rng(seed)
    dates = pd.date_range("2025-01-01", periods=days).repeat(3).strftime("%Y-%m-%d")
    units = random.integers(1, 3, len(dates))
    products = random.choice(["Mug", "Tray"], len(dates))
    return pd.DataFrame({"Date": dates, "Product": products, "Units": units, "Revenue": 5 * units})


def test_exports_that_overlap_are_in_doubt_but_two_shops_are_not():
    whole = orders(59, 0)
    exports = [file("export.csv", whole[:120]), file("export (1).csv", whole[90:])]
    table = load_table(exports, ReadOptions())
    (doubt,) = doubts(table)
    once, twice = (table.reread(choice.options) for choice in doubt.choices)
    assert once.frame[whole.columns].equals(whole) and len(twice.frame) == len(whole) + 30
    assert not doubts(once) and not doubts(twice)
    shops = load_table([file("north.csv", whole), file("south.csv", orders(59, 1))], ReadOptions())
    assert len(shops.frame) == 2 * len(whole) and not doubts(shops)


def test_months_and_years_are_read_together_whichever_names_the_files():
    def sales(**columns):
        return pd.DataFrame({"Product": "Mug", **columns})

    by_month = change(
        file("Dec.csv", sales(Year=[2023, 2024], Revenue=[10, 20])),
        file("Jan.csv", sales(Year=[2024, 2025], Revenue=[40, 85])),
    )
    by_year = change(
        file("2024.csv", sales(Month=["Nov", "Dec"], Revenue=[40, 20])),
        file("2025.csv", sales(Month=["Jan"], Revenue=[85])),
    )
    assert total(by_month) == pytest.approx(85 - 40)  # the year to date
    assert total(by_year) == pytest.approx(85 - 20)


def test_a_column_that_is_there_is_not_overwritten():
    own = {"Year": [1999, 2001, 1987], "file": ["a", "b", "a"]}
    files = [file("2024.csv", EARLIER.assign(**own)), file("2025.csv", LATER.assign(**own))]
    data = sd.read_table(files)
    assert data["Year"].tolist() == 2 * own["Year"] and data["file"].tolist() == 2 * own["file"]
    assert data["File (2)"].tolist() == 3 * [2024] + 3 * [2025]


def test_each_file_is_read_by_its_own_layout():
    german = "Bericht für 2025\n\nREVENUE;product ;Units\n1.025,25;Mug;4\n390,00;KETTLE;9\n"
    german += "18,00;Tray;2\n1.433,25;Summe;15\n"
    parquet = io.BytesIO()
    LATER.to_parquet(parquet)
    data = sd.read_table(
        [
            file("2024.csv", EARLIER),
            file("2025.csv", german.encode("cp1252")),
            file("2026.parquet", parquet.getvalue()),
        ]
    )
    assert data["Revenue"].tolist() == [*EARLIER["Revenue"], 1025.25, 390, 18, *LATER["Revenue"]]
    assert data["Product"].tolist() == 3 * EARLIER["Product"].tolist()
    assert data["Units"].dtype == np.int64
    (left_out,) = (note for note in data.attrs["notes"] if "Summe" in note)
    assert "2025.csv" in left_out and left_out.rows == (4 + 7,)


def test_a_choice_about_one_file_leaves_the_others_alone():
    def files():
        return [
            file("a.csv", "Item,Price\nMug,2.5\nTray,3.25\n"),
            file("b.csv", "Item\tPrice\nMug\t1.500\nTray\t2.250\n"),
        ]

    table = load_table(files(), ReadOptions())
    (choice,) = (choice for note in table.notes for choice in note.choices)
    prices = {tuple(t.frame["Price"]) for t in (table, table.reread(choice.options))}
    assert prices == {(2.5, 3.25, 1.5, 2.25), (2.5, 3.25, 1500, 2250)}
    assert sd.read_table(files(), skip_rows=[5])["Item"].tolist() == ["Mug", "Tray", "Tray"]
    with pytest.raises(sd.InputError, match=r"no file or sheet “c.csv”"):
        sd.read_table(files(), in_part={"c.csv:decimal": ","})


def test_a_question_about_a_later_file_names_it_and_can_be_answered():
    def files():
        broken = LATER.to_csv(index=False) + "Pot,1,1,500\n"
        return [file("a.csv", EARLIER), file("b.csv", broken)]

    with pytest.raises(sd.Question, match=r"In “b.csv”: Row 5") as asked:
        sd.read_table(files())
    assert len(sd.read_table(files(), **asked.value.choices[0].options)) == 6


@pytest.mark.parametrize("rates", [("12,5 %", "30,0 %"), ("12,5", "30"), ("0,125", "0,3")])
def test_per_cent_signs_count_in_each_file(rates):
    first = "Site,Visits,Rate\nA,100,10%\nB,300,20%\n"
    second = "Site;Visits;Rate\nA;100;{}\nB;300;{}\n".format(*rates)
    data = sd.read_table([file("2024.csv", first), file("2025.csv", second)])
    result = sd.attribute_change(data, "Visits * Rate", period="Year", before=2024, after=2025)
    assert total(result) == pytest.approx(100 * 0.025 + 300 * 0.1)


@pytest.mark.parametrize("other", ["Sales", "Net revenue", "Umsatz", "Money in", "Cost"])
def test_a_renamed_column_in_use_is_asked_about(other):
    def files():
        return file("2024.csv", EARLIER), file("2025.csv", LATER.rename(columns={"Revenue": other}))

    with pytest.raises(sd.Question, match=other) as asked:
        change(*files())
    same = next(choice for choice in asked.value.choices if "same" in choice.label)
    assert total(change(*files(), **same.options)) == pytest.approx(RISE)
    for choice in asked.value.choices:
        assert not doubts(load_table(list(files()), ReadOptions(**choice.options)))


@pytest.mark.parametrize("rows", [(60, 60), (200, 30)])
@pytest.mark.parametrize("renamed", [{"Staff": "Service"}, {"Overall": "Overall rating"}])
def test_a_renamed_driver_is_asked_about(rows, renamed):
    random = np.random.default_rng(0)
    waves = [pd.DataFrame(random.normal(size=(n, 2)), columns=["Staff", "Room"]) for n in rows]
    for wave, effects in zip(waves, ([2, 1], [0, 6]), strict=True):
        wave["Overall"] = wave @ effects + random.normal(size=len(wave))
    files = [file("wave1.csv", waves[0]), file("wave2.csv", waves[1].rename(columns=renamed))]
    with pytest.raises(sd.Question, match="same column"):
        sd.attribute_r2(sd.read_table(files), "Overall")


def test_a_column_in_use_that_one_file_lacks_gives_no_finding():
    later = LATER.drop(columns="Revenue")
    with pytest.raises(sd.InputError):
        change(file("2024.csv", EARLIER), file("2025.csv", later))


def test_columns_that_are_not_in_use_raise_no_question():
    files = file("2024.csv", EARLIER.assign(Weight=1.5)), file("2025.csv", LATER.assign(Width=2.5))
    result = change(*files)
    assert total(result) == pytest.approx(RISE)
    gaps = " ".join(result.resolved.table.notes)
    assert "“2025.csv” has no column “Weight”" in gaps and "“2024.csv” has no column “Wi" in gaps


def test_headers_that_name_their_own_year_match():
    first = file("2024.csv", EARLIER.rename(columns={"Revenue": "Revenue 2024"}))
    second = file("2025.csv", LATER.rename(columns={"Revenue": "Revenue 2025"}))
    assert total(change(first, second)) == pytest.approx(RISE)


def test_spss_waves_match_by_question_and_by_answer(tmp_path):
    staff, rooms = "How friendly were the staff?", "How clean were the rooms?"
    answers = {1: "Poor", 2: "Fair", 3: "Good"}
    turned = {4 - code: label for code, label in answers.items()}
    for name, columns, labels, codes in [
        ("wave1.sav", {"Q1": [1, 2, 2], "Q2": [3, 3, 1]}, [staff, rooms], answers),
        ("wave2.sav", {"Q1": [1, 1, 2], "Q2": [3, 2, 3]}, [rooms, staff], turned),
    ]:
        pyreadstat.write_sav(
            pd.DataFrame(columns),
            tmp_path / name,
            column_labels=labels,
            variable_value_labels=dict.fromkeys(columns, codes),
        )
    data = sd.read_table([tmp_path / "wave1.sav", tmp_path / "wave2.sav"])
    assert data["Q1"].tolist() == [1, 2, 2, 1, 2, 1] and data["Q2"].tolist() == [3, 3, 1, 3, 3, 2]
    assert data.attrs["columns"]["Q1"][1:] == (staff, answers)

    words = pd.DataFrame({rooms: ["Good", "Poor"], staff: ["Fair", "Good"]})
    data = sd.read_table([tmp_path / "wave1.sav", file("wave2.csv", words)])
    assert data["Q1"].tolist() == ["Poor", "Fair", "Fair", "Fair", "Good"]


def test_the_same_name_for_another_question_is_in_doubt():
    def files():
        head = "Q1,Q2,Q3\nHow was the food?,How was the room?,{}\n"
        rows = "1,2,3\n4,5,1\n2,2,4\n"
        return [
            file("wave1.csv", head.format("How was the pool?") + rows),
            file("wave2.csv", head.format("How was the parking?") + rows),
        ]

    ((same, apart),) = (doubt.choices for doubt in doubts(load_table(files(), ReadOptions())))
    assert sd.read_table(files(), **same.options)["Q3"].count() == 6
    assert sd.read_table(files(), **apart.options)["Q3 (wave2)"].count() == 3


def test_the_names_are_no_default_predictor():
    random = np.random.default_rng(0)
    waves = [pd.DataFrame(random.normal(size=(40, 3)), columns=[*"aby"]) for _ in range(2)]
    data = sd.read_table([file("wave1.csv", waves[0]), file("wave2.csv", waves[1])])
    expected = sd.attribute_r2(pd.concat(waves, ignore_index=True), "y").table["shapley"]
    assert sd.attribute_r2(data, "y").table["shapley"].to_dict() == pytest.approx(dict(expected))


def test_a_list_of_seats_may_be_in_two_files():
    files = [file("a.csv", "Party,Seats\nReds,45\nBlues,30\n"), file("b.txt", "NA 25\nGreys 9\n")]
    result = answer(VotingSetup(), load_table(files, ReadOptions(), MEMBERS))
    assert set(result.table.index) == {"Reds", "Blues", "NA", "Greys"}


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (EARLIER, "are the same file"),
        ("Party,Seats,Leader\nReds,45,Ann\nBlues,30,Bo\n", "no columns in common"),
        ("", "In “b.csv”: The file is empty"),
    ],
)
def test_what_cannot_be_stacked_is_refused(second, message):
    with pytest.raises(sd.InputError, match=message):
        sd.read_table([file("a.csv", EARLIER), file("b.csv", second)])


@pytest.mark.parametrize(("limit", "most"), [("FILE_BYTES", 100), ("PARTS", 1)])
def test_limits_hold_for_the_sum(monkeypatch, limit, most):
    monkeypatch.setattr(limits, limit, most)
    sd.read_table([file("a.csv", EARLIER)])
    with pytest.raises(sd.InputError, match="limit"):
        sd.read_table([file("a.csv", EARLIER), file("b.csv", LATER)])


def test_the_command_and_a_saved_setup_take_several_files(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    EARLIER.to_csv("2025.csv", index=False)
    LATER.rename(columns={"Revenue": "Sales"}).to_csv("2026.csv", index=False)
    origin = Origin("2023.csv and 2024.csv", file_names=("2023.csv", "2024.csv"))
    (tmp_path / "setup.json").write_text(to_json(ChangeSetup(data=origin, method="records")))
    for command in (["change"], ["run", "setup.json"]):
        arguments = [*command, "2025.csv", "2026.csv", "--format", "json"]
        assert main(arguments) == 2
        replies = json.loads(capsys.readouterr().out)["questions"][0]["replies"]
        flags = next(reply["flags"] for reply in replies if "same" in reply["label"])
        assert main([*arguments[:-1], "csv", *flags]) == 0
        printed = pd.read_csv(io.StringIO(capsys.readouterr().out))
        assert printed["shapley"].sum() == pytest.approx(RISE)
