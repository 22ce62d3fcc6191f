"""The terms that the pages' help and docs/glossary.md share."""

TERMS = {
    "Banzhaf index": (
        "A member's share of the cases in which one member can turn a win into a loss."
    ),
    "Baseline": (
        "The result with nobody taking part. Only what lies above it is credited to anyone."
    ),
    "Bloc": "Members who negotiate together, and join a coalition all at once.",
    "Coalition": "Any group of players, from nobody to everyone.",
    "Control": (
        "Something that is allowed for but earns no share, such as the opponent in a match."
    ),
    "Free float": "Shares held by countless tiny holders, who vote independently.",
    "Interval": "A range around an estimate. A 95% interval holds the true value 19 times in 20.",
    "Mix": "The part of a change that comes from items gaining or losing share of the volume.",
    "Net effect": (
        "A predictor's coefficient times its correlation with the target. These add up to R² too,"
        " but one can be negative where predictors overlap. It is no forecast: for that, open the"
        " Dataset tab “What would we gain?”"
    ),
    "Nucleolus": "The split that makes the unhappiest group as content as it can be.",
    "Owen value": "The share of deciding votes when each bloc arrives together.",
    "Predictor": (
        "A column that may help to explain the target. In surveys it is called a driver."
    ),
    "Quota": "The weight, such as a number of seats, that a coalition needs in order to win.",
    "R²": (
        "The part of the differences in the target that the predictors account for together: 0 is"
        " none, and 1 is all."
    ),
    "SHAP value": "How far one column's value moves one prediction away from the average one.",
    "Shapley value": (
        "What a player adds on average, over every order in which all could have joined."
    ),
    "Shapley-Shubik index": (
        "How often a member casts the deciding vote, as members join in random order."
    ),
    "Target": "The column that is to be explained or predicted.",
    "Unexplained": (
        "The gap that would be left if two groups were alike in every driver. It is also called"
        " the adjusted gap, and includes whatever the drivers do not measure."
    ),
    "Volume": "How many there were: units sold, visits or people.",
}


def defined(*terms: str) -> str:
    """In Markdown, for a control's help."""
    return "\n\n".join(f"**{term}.** {TERMS[term]}" for term in terms)
