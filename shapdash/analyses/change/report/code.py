"""The Python that reproduces a change."""

from typing import Any

from shapdash.analyses.change.api import attribute_change, attribute_mix
from shapdash.analyses.change.run import ChangeResult
from shapdash.reports.blocks import free_header
from shapdash.reports.code import call, literal, public_call, read_data, script
from shapdash.tables.origin import Origin

_PRINT = "print(result.table.to_string())"


def python_for(result: ChangeResult) -> str:
    """Write a script that names every column and period, so that it guesses nothing."""
    setup = result.resolved.setup
    if setup.method == "typed":
        return _typed(result)
    # Python writes these otherwise than the setup does. The periods say how long they are.
    written: dict[str, Any] = {
        "by": list(setup.by or ()) or None,
        "product": list(setup.product or ()) or None,
        "period": [setup.year, setup.period] if setup.year else setup.period or None,
        "every": None,
    }
    if setup.method == "formula":
        splitting = public_call(attribute_change, setup, "data", **written)
    else:
        if setup.is_side_by_side:
            written |= {"amount": setup.amounts, "volume": setup.volumes or None}
            written["before"], written["after"] = result.periods
        else:
            written["volume"] = setup.volumes[0] if setup.volumes else None
        written["dimensions"] = list(setup.dimensions or ()) or None
        for name in ("cost", "discount", "exchange_rate"):
            if len(getattr(setup, name)) == 1:
                written[name] = getattr(setup, name)[0]
        written |= {"per_unit": setup.per_unit or None, "is_rate": setup.is_rate or None}
        splitting = public_call(attribute_mix, setup, "data", **written)
    return script(setup.data, read_data(setup.data), f"result = {splitting}", _PRINT)


def _typed(result: ChangeResult) -> str:
    setup = result.resolved.setup
    frame = result.resolved.table.frame
    period = free_header("Period", frame)
    before, after = setup.labels
    columns = frame.to_dict("list") | {period: [before, after]}
    splitting = call(
        "sd.attribute_change",
        "data",
        repr(setup.formula),
        period=period,
        before=before,
        after=after,
        by=None,
    )
    data = f"data = {call('pd.DataFrame', literal(columns))}"
    return script(Origin(), data, f"result = {splitting}", _PRINT, imports="import pandas as pd")
