"""The columns that name the items: a product's name, or else whatever recurs."""

import numpy as np

from shapdash.analyses.change.columns import headers
from shapdash.analyses.change.columns.orders import repeated_for
from shapdash.analyses.change.columns.sample import Sample
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change import side_by_side
from shapdash.lexicon import has_word, in_words
from shapdash.words import name_key

_GLANCE_ROWS = 20_000
_AS_FINE = 0.8
"""Of the number of products. Names and codes seldom match one for one."""
_MANY_BLANKS = 0.05
_HARDLY_RECURRING = 0.9
"""Different values, as a part of the rows."""
_MOST_ITEMS = 0.75
"""Of the rows. With more, most items have only one."""


def label_columns(setup: ChangeSetup, sample: Sample) -> list[str]:
    """List the columns of words or codes that vary, and have no other part in the setup."""
    table = sample.table
    measures = (name for names in setup.measures.values() for name in names)
    taken = {setup.period, setup.year, *table.numbered_days, *measures}
    names = [n for n, kind in table.kinds.items() if kind not in ("date", "empty")]
    order = repeated_for(setup, sample)
    if order:  # an order's total does not tell what each of its products came to
        names = [name for name in names if sample.determines(order, name)]
    return [
        name
        for name in names
        if name not in taken
        and (name not in table.numbers or table.kinds[name] == "ID" or sample.holds_labels(name))
        and (sample.levels(name) > 1 or table.levels(name) > 1)
    ]


def named_product(setup: ChangeSetup, sample: Sample) -> str | None:
    """Find the finest column whose header speaks of products. A code outlasts a changed name."""
    names = _product_columns(setup, sample)
    if not names:
        return None
    finest = max(names, key=sample.levels)
    codes = (n for n in names if headers.names_code(n) and _is_as_fine(n, finest, sample))
    return max(codes, key=sample.levels, default=finest)


def _product_columns(setup: ChangeSetup, sample: Sample) -> list[str]:
    if not any(has_word(name, "product") for name in sample.table.kinds):
        return []
    names = [name for name in label_columns(setup, sample) if _names_products(name, sample)]
    if not sample.sides:
        rows = len(sample.table.frame)
        names = [n for n in names if _different_values(n, sample) <= _HARDLY_RECURRING * rows]
    filled = [name for name in names if (sample.codes(name) < 0).mean() <= _MANY_BLANKS]
    return filled or names


def _names_products(name: str, sample: Sample) -> bool:
    """Tell a product's column from Order item ID, Product manager or Store description."""
    if not has_word(name, "product") or headers.names_calendar(name):
        return False
    is_numbered = name in sample.table.numbers or headers.names_code(name)
    if is_numbered and (has_word(name, "order") or in_words(name) in ("line item", "line item id")):
        return False
    subject = [word for word in in_words(name).split() if not has_word(word, "name")]
    is_about_products = not subject or has_word(" ".join(subject), "product")
    return is_about_products and not headers.names_people(name)


def _different_values(name: str, sample: Sample) -> float:
    """Count a column's values, or estimate them from how often the sample meets one again."""
    rows, records, levels = len(sample.table.frame), len(sample.rows), sample.levels(name)
    if rows == records:
        return levels
    repeats = int((sample.codes(name) >= 0).sum()) - levels
    return min(rows, max(levels, levels**2 / (2 * repeats))) if repeats else rows


def _is_as_fine(name: str, other: str, sample: Sample) -> bool:
    return sample.levels(name) >= _AS_FINE * sample.levels(other)


def priced_items(setup: ChangeSetup, sample: Sample) -> tuple[str, ...]:
    """Give the columns within which a price should be steady, as far as headers tell."""
    product = setup.product or tuple(filter(None, [named_product(setup, sample)]))
    return product or (record_items(setup, sample) if setup.by is None else setup.by)


def record_items(setup: ChangeSetup, sample: Sample) -> tuple[str, ...]:
    """Choose the product's readable name, or else a segment, or else any column that recurs."""
    table = sample.table
    labels = [n for n in label_columns(setup, sample) if not _is_outcome(n, table)]
    worded = [name for name in labels if name not in table.numbers]
    parts = sorted(setup.product or (), key=lambda name: name not in worded)
    product = named_product(setup, sample) or next(iter(parts), None)
    if product:
        names = [n for n in _product_columns(setup, sample) if n in worded]
        names = [n for n in names if not headers.names_code(n) and _is_as_fine(n, product, sample)]
        # A name may cover several codes, as pizza_name does those of its sizes in pizza_id.
        thing = in_words(product).rpartition(" ")[0].removesuffix(" name")
        if headers.names_code(product):
            names = names or [n for n in worded if in_words(n) == f"{thing} name"]
        return (min(names, key=sample.levels) if names else _name_for(product, worded, table),)
    named = (n for concept in ("product", "segment") for n in labels if has_word(n, concept))
    # People, orders and IDs come and go. Side by side, though, they are what the rows list.
    in_turn = worded if setup.is_side_by_side else sorted(worded, key=_is_fleeting)
    recurring = (n for n in in_turn if setup.is_side_by_side or _recurs(n, setup, table))
    found = next(named, None) or next(recurring, None)
    return (_name_for(found, worded, table),) if found else ()


def formula_items(setup: ChangeSetup, sample: Sample) -> tuple[str, ...]:
    """Choose as many columns as tell a period's rows apart. Sales lines go by their product."""
    table = sample.table
    in_formula = f" {' '.join(map(name_key, side_by_side.words_of(setup.formula)))} "
    labels = [
        name
        for name in label_columns(setup, sample)
        if not _is_outcome(name, table)
        and not (name in table.numbers and headers.is_calendar_word(name))
        and not (name in table.numbers and f" {name_key(name)} " in in_formula)
    ]
    keys = _row_keys(setup, table, [name for name in labels if name not in table.numbers])
    items: list[str] = []
    for name in labels:
        if name in keys:
            continue
        if (keys or items) and not table.frame.duplicated([*keys, *items]).any():
            break
        items.append(name)
        if setup.period and _are_sales_lines(items, sample):
            return record_items(setup, sample)
    if setup.period and items and table.frame.duplicated([*keys, *items]).any():
        return record_items(setup, sample)
    return tuple(items)


def _are_sales_lines(items: list[str], sample: Sample) -> bool:
    """Tell whether these columns name orders, or so many items that most have only one row."""
    rows = len(sample.table.frame)
    if headers.names_orders(items[-1]):
        return True
    return rows > 2 * len(items) + 2 and len(sample.table.items(items)[1]) > _MOST_ITEMS * rows


def _is_fleeting(name: str) -> bool:
    is_id = in_words(name).endswith(" id")
    return is_id or headers.names_people(name) or headers.names_orders(name)


def _is_outcome(name: str, table: ChangeTable) -> bool:
    return table.levels(name) <= 2 and name in table.outcomes


def _recurs(name: str, setup: ChangeSetup, table: ChangeTable) -> bool:
    """Tell whether a column is a category, or names many items that each have a row a period."""
    if table.kinds[name] == "category":
        return True
    if not setup.period:
        return False
    rows = table.frame[[name, *filter(None, [setup.year, setup.period])]].iloc[:_GLANCE_ROWS]
    if table.kinds[setup.period] == "date" or rows[name].isna().any():
        return False
    return 2 * rows[name].nunique() <= len(rows) and not rows.duplicated().any()


def _name_for(code: str, worded: list[str], table: ChangeTable) -> str:
    """Prefer a column of names to one of codes, if both tell the same items apart."""
    is_numbered = code in table.numbers
    if not (is_numbered or has_word(code, "code")):
        return code
    for name in worded:
        says_so = is_numbered or has_word(name, "name") or in_words(name) in in_words(code)
        if not says_so or has_word(name, "code") or table.levels(name) != table.levels(code):
            continue
        if np.array_equal(table.items([name])[0], table.items([code])[0]):
            return name
    return code


def _row_keys(setup: ChangeSetup, table: ChangeTable, worded: list[str]) -> list[str]:
    """List what tells an item's rows apart: their period, or the factor that each row holds."""
    if not setup.is_side_by_side:
        return [name for name in (setup.year, setup.period) if name]
    factors = side_by_side.factor_column(table.frame, setup.formula, setup.amounts)
    if factors:
        return [str(factors)]
    is_list = len(setup.amounts) == 2 and not side_by_side.shared_and_own(*setup.amounts)[0]
    return worded[-1:] if is_list else []
