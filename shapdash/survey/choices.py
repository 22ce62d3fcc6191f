"""What the user has said about a survey's answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, Self, get_args

from shapdash.tables.values import answer_keys, answer_text
from shapdash.words import name_key

AnswerKind = Literal["scale", "number", "category", "tick box", "routed tick box", "multi-select"]
ANSWER_KINDS: tuple[AnswerKind, ...] = get_args(AnswerKind)


@dataclass(frozen=True)
class AnswerChoices:
    """By column. Each is a keyword of `score_answers`."""

    scales: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    not_answered: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    answered: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    kinds: Mapping[str, AnswerKind] = field(default_factory=dict)

    def about(self, name: Any) -> tuple[object, ...]:
        """Collect all that was said about one column."""
        return tuple(by_column.get(name) for by_column in vars(self).values())

    def updated(self, options: Mapping[str, Mapping[str, Any]]) -> Self:
        """With more choices. An answer marked one way loses its other mark; nothing clears one."""
        now = {option.name: dict(getattr(self, option.name)) for option in fields(self)}
        opposites = {"answered": "not_answered", "not_answered": "answered"}
        for option, by_column in options.items():
            for name, value in by_column.items():
                if option in opposites:
                    own, other = now[option], now[opposites[option]]
                    keys = answer_keys(value)
                    other[name] = tuple(a for a in other.get(name, ()) if name_key(a) not in keys)
                    own[name] = tuple(dict.fromkeys([*own.get(name, ()), *map(answer_text, value)]))
                elif option == "scales":
                    now["scales"][name], now["kinds"][name] = tuple(map(answer_text, value)), None
                else:
                    now["scales"][name], now["kinds"][name] = (), value
        changes: dict[str, Any] = {
            option: {name: value for name, value in by_column.items() if value}
            for option, by_column in now.items()
        }
        return replace(self, **changes)
