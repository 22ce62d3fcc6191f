"""A project, from Save project to Home and to the command."""

import io
import json
import zipfile
from dataclasses import replace

import pytest
from pptx import Presentation

from shapdash import limits
from shapdash.cli import main
from shapdash.saved.project import write_project
from shapdash.tables.stack.files import File
from shapdash.ui.projects import project_file, project_of
from tests.oracles import correlated
from tests.pages.test_voting_page import power

UPLOAD = "Or upload your own"
SURVEY = correlated(200, 3).to_csv(index=False).encode()
SALES = {
    "2024.csv": b"Item,Units,Revenue\nTea,5,10\nJam,2,8\n",
    "2025.csv": b"Item,Units,Revenue\nTea,10,30\nJam,3,9\n",
}


def wide_template():
    deck = Presentation()
    deck.slide_width = 13_000_000
    deck.slides.add_slide(deck.slide_layouts[1]).shapes.title.text = "Last year's secret"
    deck.save(file := io.BytesIO())
    return file.getvalue()


def drop(page, data):
    return page.upload(page.app.get("file_uploader")[0].label, "a.shapdash", data)


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(contents):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in contents.items():
            archive.writestr(name, data)
    return file.getvalue()


@pytest.fixture
def worked(visit):
    """A tab with work on three pages, and the finding of each."""
    page = visit("voting").edit({0: {"member": "Mine"}})
    findings = {"voting": page.within("finding")}
    findings["dataset"] = page.go("dataset").upload(UPLOAD, "pay.csv", SURVEY).within("finding")
    findings["change"] = page.go("change").upload_together(UPLOAD, SALES).within("finding")
    page.session.template = File("ours.pptx", wide_template())
    assert all(findings.values())
    return page, findings


def saved(page, with_data=True):
    return project_file(project_of(page.session, with_data=with_data))


def test_dropping_it_on_home_restores_everything(visit, worked):
    page, findings = worked
    other = visit("team_bonus").set("text_input", "Bonus pool", "900")
    drop(other.go("home"), saved(page))
    assert {name: other.go(name).within("finding") for name in findings} == findings
    assert other.session.template[0] == "ours.pptx"
    assert "900" not in other.go("team_bonus").within("finding")
    assert "900" in other.click("Undo").within("finding")


def test_the_data_is_left_out_unless_it_is_ticked(visit, worked):
    page, findings = worked
    assert page.open("share").widget("checkbox", "Include the data").value is False
    data = saved(page, with_data=False)
    assert not any(b"Tea" in part or SURVEY[-30:] in part for part in members(data).values())
    template = members(data)[json.loads(members(data)["project.json"])["template"]["path"]]
    assert not any(b"secret" in part for part in members(template).values())
    other = drop(visit("home"), data).go("dataset")
    assert "Upload “pay.csv” again" in other.text
    assert other.upload(UPLOAD, "pay.csv", SURVEY).within("finding") == findings["dataset"]


def test_a_damaged_project_changes_nothing(visit, worked, monkeypatch):
    data = saved(worked[0])
    parts = members(data)
    contents = json.loads(parts["project.json"])
    last, template = contents["pages"][-1], contents["template"]["path"]
    damaged = {
        "cut short": data[: len(data) // 2],
        "is missing": zipped({name: part for name, part in parts.items() if name != template}),
        "as it was saved": zipped(parts | {last["files"][0]["path"]: b"a,b\n1,2\n"}),
        "not JSON": zipped(parts | {last["setup"]: b"{"}),
        "newer shapdash": zipped(parts | {"project.json": json.dumps(contents | {"version": 99})}),
        "two setups": zipped(
            parts | {"project.json": json.dumps(contents | {"pages": [last] * 2})}
        ),
        "template": zipped(parts | {template: b"no deck"}),
        "can hold 1 MB": zipped(parts | {"padding": bytes(2_000_000)}),
    }
    monkeypatch.setattr(limits, "PROJECT_BYTES", 1_000_000)
    page = visit("voting").edit({0: {"member": "Before"}}).go("home")
    for cause, file in damaged.items():
        assert cause in drop(page, file).app.error[0].value.replace("\\", "")
    assert page.session.template is None and page.session.drafts.keys() == {"voting"}
    assert "Before" in power(page.go("voting"))


def test_the_command_takes_it(worked, tmp_path, monkeypatch, capsys):
    page, findings = worked
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.shapdash").write_bytes(saved(page))
    (tmp_path / "bare.shapdash").write_bytes(saved(page, with_data=False))
    (tmp_path / "pay.csv").write_bytes(SURVEY)

    def run(line, status=0):
        assert main(["run", *line.split()]) == status
        return capsys.readouterr()

    printed = run("a.shapdash").out
    assert all(finding in printed for finding in findings.values())
    assert "--page voting, change or dataset" in run("a.shapdash --format json", 2).err
    run("a.shapdash --page change --output deck.pptx")
    assert Presentation("deck.pptx").slide_width == 13_000_000
    partly = run("bare.shapdash", 2)
    assert findings["voting"] in partly.out and "Name “pay.csv”" in partly.err
    assert findings["dataset"] in run("bare.shapdash pay.csv --page dataset").out


def test_a_file_that_was_replaced_is_not_in_it(visit):
    page = visit("dataset").upload(UPLOAD, "pay.csv", SURVEY).go("model").go("dataset")
    other = correlated(60, 2, 1).to_csv(index=False).encode()
    parts = members(saved(page.upload(UPLOAD, "cars.csv", other))).values()
    assert other in parts and not any(part == SURVEY or b"pay.csv" in part for part in parts)


def test_model_is_saved_as_it_follows_dataset(visit, tmp_path, capsys):
    page = visit("dataset").upload(UPLOAD, "pay.csv", SURVEY).go("model").go("dataset")
    drivers = page.widget("multiselect", "Possible drivers (predictors)")
    data = saved(page.set("multiselect", drivers.label, drivers.value[1:]))
    (tmp_path / "a.shapdash").write_bytes(data)
    assert main(["run", str(tmp_path / "a.shapdash"), "--page", "model"]) == 0
    finding = page.go("model").within("finding")
    assert finding in capsys.readouterr().out
    assert drop(visit("home"), data).go("model").within("finding") == finding


def test_without_its_data_it_takes_the_files_that_are_open(worked):
    page, findings = worked
    data = write_project(replace(project_of(page.session, with_data=False), template=None))
    drop(page.go("home"), data)
    assert page.go("change").within("finding") == findings["change"] and page.session.template
