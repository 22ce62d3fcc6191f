"""The Change page's examples, which are all made up."""

from dataclasses import replace

from shapdash.analyses.change.setup import ChangeSetup, Factor
from shapdash.tables.origin import Origin

_FORMULA = "Revenue = Visitors * Conversion * Basket - Refunds"
_FACTORS = (
    Factor("Visitors", "120,000", "138,000"),
    Factor("Conversion", "3.1%", "2.4%"),
    Factor("Basket", "€52", "€56"),
    Factor("Refunds", "€9,400", "€11,900"),
)


def first() -> ChangeSetup:
    """Give the setup that the page opens on."""
    return ChangeSetup(data=Origin(example="shop"), method="records")


def typed(setup: ChangeSetup) -> ChangeSetup:
    """Switch to typed factors: the example's, unless the user has a formula."""
    setup = replace(setup, method="typed", name="", unit=None)
    if setup.formula:
        return setup
    return replace(setup, formula=_FORMULA, factors=setup.factors or _FACTORS)


def has_example_numbers(setup: ChangeSetup) -> bool:
    """Tell whether the typed values are still the made-up ones."""
    is_whole = all(setup.factor(factor.name) == factor for factor in _FACTORS)
    return is_whole and any(factor.name in setup.formula for factor in _FACTORS)


def without_example(setup: ChangeSetup) -> ChangeSetup:
    """Drop the example's formula, which a file has no use for."""
    is_untouched = (setup.formula, setup.factors) == (_FORMULA, _FACTORS)
    return replace(setup, formula="", factors=()) if is_untouched else setup
