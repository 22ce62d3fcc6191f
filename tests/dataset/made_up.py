"""Made-up surveys, and ways to put them to the command."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from shapdash.cli import main

DRIVERS = ["Staff", "Room", "Price"]


def rated(feeling):
    return np.clip(np.round(3 + feeling), 1, 5).astype(int)


def survey(rows=400, seed=0):
    """Staff matters most, then Room, and Price hardly."""
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.integers(1, 6, (rows, 3)), columns=DRIVERS)
    return data.assign(Overall=rated((data - 3) @ [0.5, 0.25, 0.1] + 0.7 * rng.normal(size=rows)))


def r2(data, *predictors, **options):
    return sd.attribute_r2(data, "Overall", *predictors, **options)


def drivers(result):
    return list(result.table.index)


def said(result):
    return " ".join(result.notes)


def question(data, *predictors, **options):
    with pytest.raises(sd.Question) as raised:
        r2(data, *predictors, **options)
    return raised.value


def command(capsys, path, flags=""):
    main(["r2", str(path), "--target", "Overall", "--format", "json", *shlex.split(flags)])
    return json.loads(capsys.readouterr().out)


def repeated_by_its_code(result, data):
    """Run the call in the exported code on the same data."""
    code = result._report().code()
    names = {"sd": sd, "data": data}
    exec(code[code.index("result = ") : code.index("\nprint")], names)
    return names["result"]
