"""A few sentences that could be sent to each player."""

from shapdash.analyses.team.report.view import TeamResult
from shapdash.games.log import LoggedGame
from shapdash.words import listing, number


def statement(result: TeamResult, player: str) -> str:
    game, terms, money = result.game, result.terms, result.money.text
    lines = [
        f"{player}, your share of the {money(result.split.pool)} {result.words.pool.lower()} is "
        f"{money(result.payouts[player])}.",
        _season(result, game, player) if isinstance(game, LoggedGame) else _table(result, player),
    ]
    if not game.exact:
        basis = "the log of results" if result.is_log else "an incomplete table"
        lines.append(f"This is an estimate from {basis}.")
    if result.ranges is not None and result.money_ranges is not None:
        low, high = map(result.share, result.ranges.loc[player])
        least, most = map(result.about, result.money_ranges.loc[player])
        lines[-1] += (
            f" Its {result.range_name} is {low} to {high}{result.words.unit}, or a share of "
            f"{least} to {most}."
        )
    if terms.shares_baseline(game):
        lines.append(f"The {result.amount(game.baseline)} that is due anyway is shared equally.")
    if terms.equal_part:
        rest = ", and the rest by what each adds" * (terms.equal_part < 1)
        lines.append(f"{terms.equal_percent} of the whole is shared equally{rest}.")
    if (result.shapley < 0).any() and terms.negative == "zero":
        lines.append(
            "A negative value counts as zero, and the others are scaled down so that the amounts "
            "add up."
        )
    return "\n\n".join(lines)


def _table(result: TeamResult, player: str) -> str:
    game, value, unit = result.game, result.shapley[player], result.words.unit
    is_gain = game.kind == "gain"
    return (
        f"With everyone, {'the team reaches' if is_gain else 'the cost is'} "
        f"{result.amount(game.total)}{unit}, against {result.amount(game.baseline)} with nobody. "
        "We looked at every order in which the group could have come together, and at how much "
        f"{'the result' if is_gain else 'the cost'} changes when you join. On average you "
        f"{'add' if value >= 0 else 'take away'} {result.share(abs(value))}{unit}"
        f"{_part(result, value, 'the difference')}."
    )


def _season(result: TeamResult, game: LoggedGame, player: str) -> str:
    place, value, unit = game.players.index(player), result.shapley[player], result.words.unit
    if not (appearances := int(game.appearances[place])):
        return f"You took part in none of the {result.events(len(game.scores))}."
    time = result.time
    spent = f", for {number(game.played[place] * time.full, 3)} {time.unit}" if time else ""
    allowed = f", allowing for {listing(game.controls)}" if game.controls else ""
    over = "Over that time" if game.credit == "season" else f"In a full {result.event}"
    return (
        f"You took part in {appearances:,} of the {result.events(len(game.scores))}"
        f"{spent if time and time.unit else ''}. We compared the results with and without each "
        f"player{allowed}. {over} you {'added' if value >= 0 else 'took away'} about "
        f"{result.share(abs(value))}{unit}{_part(result, value, 'what everyone added')}."
    )


def _part(result: TeamResult, value: float, whole: str) -> str:
    gain = result.game.total - result.game.baseline
    places = 1 if result.game.exact or value < 0.01 * gain else 0
    return f", which is {value / gain:.{places}%} of {whole}" if value >= 0 and gain > 0 else ""
