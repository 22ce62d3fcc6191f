"""A few sentences that could be sent to each player."""

from shapdash.analyses.team.report.view import TeamView
from shapdash.analyses.team.setup import as_percent
from shapdash.games.log import LoggedGame
from shapdash.words import listing, number


def statement(view: TeamView, player: str) -> str:
    """Tell a player their amount, how it was worked out and how certain it is."""
    game, terms = view.game, view.setup
    pool = view.money.text(view.split.pool)
    payout = view.money.text(view.payouts[player])
    lines = [f"{player}, your share of the {pool} {view.words.pool.lower()} is {payout}."]
    if isinstance(game, LoggedGame):
        lines.append(_reason_from_log(view, game, player))
    else:
        lines.append(_reason_from_table(view, player))
    if not game.exact:
        basis = "the log of results" if view.is_log else "an incomplete table"
        lines.append(f"This is an estimate from {basis}.")
    if view.ranges is not None and view.money_ranges is not None:
        low, high = map(view.share, view.ranges.loc[player])
        least, most = map(view.about, view.money_ranges.loc[player])
        lines[-1] += (
            f" Its {view.range_name} is {low} to {high}{view.words.unit}, or a share of "
            f"{least} to {most}."
        )
    if terms.share_baseline:
        lines.append(f"The {view.amount(game.baseline)} that is due anyway is shared equally.")
    if terms.equal_part:
        rest = ", and the rest by what each adds" if terms.equal_part < 1 else ""
        lines.append(f"{as_percent(terms.equal_part)} of the whole is shared equally{rest}.")
    if (view.shapley < 0).any() and terms.negative == "zero":
        lines.append(
            "A negative value counts as zero, and the others are scaled down so that the amounts "
            "add up."
        )
    return "\n\n".join(lines)


def _reason_from_table(view: TeamView, player: str) -> str:
    game = view.game
    value = view.shapley[player]
    unit = view.words.unit
    if game.kind == "gain":
        reaches, measure = "the team reaches", "the result"
    else:
        reaches, measure = "the cost is", "the cost"
    add = "add" if value >= 0 else "take away"
    return (
        f"With everyone, {reaches} {view.amount(game.total)}{unit}, against "
        f"{view.amount(game.baseline)} with nobody. We looked at every order in which the group "
        f"could have come together, and at how much {measure} changes when you join. On average "
        f"you {add} {view.share(abs(value))}{unit}{_percent_clause(view, value, 'the difference')}."
    )


def _reason_from_log(view: TeamView, game: LoggedGame, player: str) -> str:
    place = game.players.index(player)
    events = view.events(len(game.scores))
    appearances = int(game.appearances[place])
    if not appearances:
        return f"You took part in none of the {events}."
    time = view.time
    spent = ""
    if time and time.unit:
        spent = f", for {number(game.played[place] * time.full, 3)} {time.unit}"
    allowed = f", allowing for {listing(game.controls)}" if game.controls else ""
    over = "Over that time" if game.credit == "season" else f"In a full {view.event}"
    value = view.shapley[player]
    added = "added" if value >= 0 else "took away"
    percent = _percent_clause(view, value, "what everyone added")
    return (
        f"You took part in {appearances:,} of the {events}{spent}. We compared the results with "
        f"and without each player{allowed}. {over} you {added} about "
        f"{view.share(abs(value))}{view.words.unit}{percent}."
    )


def _percent_clause(view: TeamView, value: float, whole: str) -> str:
    """Give a value as a part of the team's gain, unless either is negative."""
    gain = view.game.total - view.game.baseline
    if value >= 0 and gain > 0:
        places = 1 if view.game.exact or value < 0.01 * gain else 0
        return f", which is {value / gain:.{places}%} of {whole}"
    return ""
