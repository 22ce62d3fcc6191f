"""What is said, and asked, about the columns that the user did not choose."""

from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.notes import Note
from shapdash.words import quoted, quoted_listing


def column_notes(own: ChangeSetup, chosen: ChangeSetup, table: ChangeTable) -> list[Note]:
    """List the guesses, and the doubts about them. `own` is the user's setup."""
    return _guess_notes(own, chosen)


def _guess_notes(setup: ChangeSetup, chosen: ChangeSetup) -> list[Note]:
    """Say which columns the user did not choose."""
    guessed = []
    if setup.period is None and chosen.period:
        guessed.append(f"{quoted(chosen.period)} for the periods")
    if chosen.method == "records":
        if not setup.amounts and not (setup.before and chosen.is_side_by_side):
            guessed.append(f"{quoted_listing(chosen.amounts)} for the amount")
        if setup.volume is None and chosen.volumes:
            guessed.append(f"{quoted_listing(chosen.volumes)} for the volume")
    if setup.by is None and chosen.by:
        guessed.append(f"{quoted_listing(chosen.by)} for the items")
    return [Note(f"Chosen from the table: {', '.join(guessed)}.", "role")] if guessed else []
