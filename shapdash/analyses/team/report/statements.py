"""A few sentences that could be sent to each player."""

from shapdash.analyses.team.report.view import TeamView
from shapdash.analyses.team.setup import as_percent
from shapdash.games.log import LoggedGame
from shapdash.words import listing, number


def statement(view: TeamView, player: str) -> str:
    game, terms, money = view.game, view.setup, view.money.text
    lines = [
        f"{player}, your share of the {money(view.split.pool)} {view.words.pool.lower()} is "
        f"{money(view.payouts[player])}.",
        _season(view, game, player) if isinstance(game, LoggedGame) else _table(view, player),
    ]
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
        rest = ", and the rest by what each adds" * (terms.equal_part < 1)
        lines.append(f"{as_percent(terms.equal_part)} of the whole is shared equally{rest}.")
    if (view.shapley < 0).any() and terms.negative == "zero":
        lines.append(
            "A negative value counts as zero, and the others are scaled down so that the amounts "
            "add up."
        )
    return "\n\n".join(lines)


def _table(view: TeamView, player: str) -> str:
    game, value, unit = view.game, view.shapley[player], view.words.unit
    is_gain = game.kind == "gain"
    return (
        f"With everyone, {'the team reaches' if is_gain else 'the cost is'} "
        f"{view.amount(game.total)}{unit}, against {view.amount(game.baseline)} with nobody. "
        "We looked at every order in which the group could have come together, and at how much "
        f"{'the result' if is_gain else 'the cost'} changes when you join. On average you "
        f"{'add' if value >= 0 else 'take away'} {view.share(abs(value))}{unit}"
        f"{_part(view, value, 'the difference')}."
    )


def _season(view: TeamView, game: LoggedGame, player: str) -> str:
    place, value, unit = game.players.index(player), view.shapley[player], view.words.unit
    if not (appearances := int(game.appearances[place])):
        return f"You took part in none of the {view.events(len(game.scores))}."
    time = view.time
    spent = f", for {number(game.played[place] * time.full, 3)} {time.unit}" if time else ""
    allowed = f", allowing for {listing(game.controls)}" if game.controls else ""
    over = "Over that time" if game.credit == "season" else f"In a full {view.event}"
    return (
        f"You took part in {appearances:,} of the {view.events(len(game.scores))}"
        f"{spent if time and time.unit else ''}. We compared the results with and without each "
        f"player{allowed}. {over} you {'added' if value >= 0 else 'took away'} about "
        f"{view.share(abs(value))}{unit}{_part(view, value, 'what everyone added')}."
    )


def _part(view: TeamView, value: float, whole: str) -> str:
    gain = view.game.total - view.game.baseline
    places = 1 if view.game.exact or value < 0.01 * gain else 0
    return f", which is {value / gain:.{places}%} of {whole}" if value >= 0 and gain > 0 else ""
