"""A command loads what it uses, and no more."""

import subprocess
import sys

import shapdash as sd
from shapdash.analyses.base import analyses, analyses_for, analysis_of


def printed_by(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()[-1]


def test_each_analysis_is_found_by_its_command_and_by_its_setup():
    for analysis in analyses():
        assert analyses_for(analysis.command.name) == [analysis]
        assert analysis_of(analysis.example()) is analysis
    assert analyses_for("run") == analyses()


def test_a_change_loads_no_other_analysis_and_no_writer(tmp_path):
    path = tmp_path / "sales.csv"
    path.write_text("Year,Product,Units,Sales\n2024,A,1,5\n2024,B,2,9\n2025,A,3,16\n2025,B,1,4\n")
    loaded = printed_by(
        "import sys; from shapdash.cli import main\n"
        f"assert main(['change', {str(path)!r}]) == 0; print(*sys.modules)"
    )
    needless = {"shapdash.analyses.voting", "pyreadstat", "xlsxwriter", "jinja2", "numba"}
    assert not needless.intersection(loaded.split())


def test_the_function_explain_is_not_hidden_by_its_package():
    code = "import shapdash.explain.training, shapdash; print(callable(shapdash.explain))"
    assert printed_by(code) == "True"


def test_every_public_name_loads():
    assert all(getattr(sd, name).__name__ == name and name in dir(sd) for name in sd.__all__)
