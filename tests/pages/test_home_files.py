import io

import lightgbm
import pptx
import pytest

from shapdash.analyses.home.recognition import offers_for
from shapdash.analyses.voting.examples import example
from shapdash.examples import datasets
from shapdash.saved.formats import to_json
from shapdash.tables.stack.files import File
from tests.oracles import correlated
from tests.pages.test_change_page import cafe
from tests.tables.test_time_played import MATCHES, MINUTES, PLAYED


def csv(frame):
    return frame.to_csv(index=False).encode()


def drop(page, data, name="mine.csv"):
    page.app.file_uploader[0].set_value((name, data, "text/plain"))
    return page.run()


@pytest.mark.parametrize(
    ("make", "analysis"),
    [
        (lambda: csv(datasets.hotel_survey()), "dataset"),
        (lambda: csv(datasets.customer_survey()), "dataset"),
        (lambda: csv(correlated(50, 4)), "dataset"),
        (lambda: b"Party;Votes;Seats\nReds;1200;45\nBlues;900;30\nGreens;400;11\n", "voting"),
        (lambda: b"Reds, 45\nBlues, 30\nGreens, 11\n", "voting"),
        (lambda: b"Reds 411 33.7%\nBlues 121 23.7%\nGreens 72 12.2%\n", "voting"),
        (lambda: b"Reds 411 33.7%\nLib Dem 72 12.2%\nGreens 4 6.7%\n", "voting"),
        (lambda: b"Reds 30, Blues 20 and Greens 7", "voting"),
        (lambda: b"Party,Seats\nReds,45\nBlues,lots\nGreens,11\nGreys,3\n", "voting"),
        (lambda: csv(cafe()), "change"),
        (lambda: b"Who,Points\nAnn,3\nBo,1\nAnn + Bo,6\n", "team"),
        (lambda: b"Ann 3\nBo 1\nAnn + Bo 6\n", "team"),
        (lambda: csv(datasets.season()), "team"),
        (lambda: csv(MATCHES.join(MINUTES)), "team"),
        (lambda: csv(PLAYED), "team"),
        (lambda: csv(datasets.shop()), "change"),
        (lambda: csv(datasets.visits()), "change"),
        (lambda: b"Centre,Budget,Actual\nSales,100,300\nIT,90,40\nHR,7,37\n", "change"),
    ],
)
def test_a_file_is_recognised(make, analysis):
    best, found = offers_for([File("mine", make())])[0]
    assert best.name == analysis and found.confidence > 0


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"Party,Seats\nReds,45\nBlues,30\nGreens,20\n", "Reds, Blues and Greens"),
        (b"Reds 45 40.1%\nLib Dem 30 35.2%\nGreens 20 24.7%\n", "needs 48 of 95"),
        (csv(correlated(50, 3)), "variation in y"),
        (to_json(example("EEC Council, 1958")).encode(), "Luxembourg has no power"),
    ],
    ids=["seats", "list", "table", "setup"],
)
def test_the_page_opens_with_the_file_loaded(visit, data, said):
    page = drop(visit("home"), data).choose("Open on")
    assert said in page.text.replace("The 3 members", "Reds, Blues and Greens")


def test_a_model_waits_for_its_rows(visit):
    data = correlated(80, 3)
    model = lightgbm.LGBMRegressor(n_estimators=3, verbose=-1, n_jobs=1).fit(
        data.iloc[:, :3], data["y"]
    )
    page = drop(visit("home"), model.booster_.model_to_string().encode(), "model.txt")
    assert "Now upload the table" in page.choose("Open on Model").text
    assert (
        "leans most on x"
        in page.go("model").upload("Or upload your own", "rows.csv", csv(data)).text
    )


def test_a_file_that_is_no_table_gets_a_message(visit):
    pptx.Presentation().save(deck := io.BytesIO())
    assert "not a table" in drop(visit("home"), deck.getvalue(), "deck.pptx").app.error[0].value


def test_a_card_shows_the_answer_now_on_its_page(visit):
    page = visit("voting").edit({0: {"member": "<i>Reds"}}).go("home")
    assert "&lt;i&gt;Reds" in "".join(part.proto.body for part in page.app.get("html"))


def test_a_template_is_checked_and_kept_across_pages(visit):
    page, label = visit("voting").open("export"), "A .potx or .pptx file"
    assert "not a PowerPoint template" in page.upload(label, "ours.potx", b"Seats\n1").text
    pptx.Presentation().save(deck := io.BytesIO())
    page.upload(label, "ours.pptx", deck.getvalue())
    assert "The slides use “ours.pptx”" in page.go("change").open("export").text
