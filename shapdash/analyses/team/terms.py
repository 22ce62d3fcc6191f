"""How the players' Shapley values become payouts."""

from dataclasses import dataclass

from shapdash.games.game import Game
from shapdash.games.payouts import BonusSplit, Negative, split_bonus

CURRENCIES = {
    "EUR": "€",
    "GBP": "£",
    "USD": "$",
    "JPY": "¥",
    "INR": "₹",
    **{
        code: f"{code} " for code in ("AUD", "BRL", "CAD", "CHF", "CNY", "DKK", "NOK", "PLN", "SEK")
    },
    "none": "",
}


@dataclass(frozen=True)
class Terms:
    pool: float | None = 10_000
    """None shares out the total gain or cost itself."""
    currency: str = "EUR"
    equal_part: float = 0.0
    negative: Negative = "zero"

    @property
    def decimals(self) -> int:
        return 0 if self.currency == "JPY" else 2

    def amount(self, game: Game) -> float:
        return (
            max(round(game.total - game.baseline, self.decimals), 0)
            if self.pool is None
            else self.pool
        )

    def split(self, game: Game) -> BonusSplit:
        return split_bonus(
            game,
            self.amount(game),
            equal_part=self.equal_part,
            negative=self.negative,
            decimals=self.decimals,
        )
