"""Example tables. All but the diabetes data are made up, by the seeded formulas here."""

import numpy as np
import pandas as pd


def diabetes() -> pd.DataFrame:
    """Efron, Hastie, Johnstone and Tibshirani (2004), as shipped with scikit-learn."""
    from sklearn.datasets import load_diabetes

    return load_diabetes(as_frame=True, scaled=False).frame.rename(
        columns={"target": "progression"}
    )


def correlated(correlation: float = 0.7) -> pd.DataFrame:
    """Ten predictors, each pair with this correlation, and a target that they drive unequally."""
    rng = np.random.default_rng(0)
    shared, own = rng.normal(size=(500, 1)), rng.normal(size=(500, 10))
    x = np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own
    effects = [1.0, 0.8, 0.6, 0.5, 0.3, 0.2, 0.1, 0.0, -0.2, -0.4]
    frame = pd.DataFrame(x, columns=[f"x{i}" for i in range(1, 11)])
    return frame.assign(y=x @ effects + 1.2 * rng.normal(size=500)).round(4)


def customer_survey() -> pd.DataFrame:
    """Ratings from 1 to 10, with weights, regions that care about different things, and gaps."""
    rng = np.random.default_rng(1)
    rows = 1200
    region = rng.choice(["North", "South", "West"], rows, p=[0.5, 0.3, 0.2])
    plan = rng.choice(["Basic", "Plus", "Premium"], rows, p=[0.5, 0.3, 0.2])
    goodwill = rng.normal(size=rows)
    typical = {
        "Product quality": 7.6,
        "Value for money": 5.9,
        "Support": 5.6,
        "Delivery": 7.2,
        "Website": 7.7,
        "Packaging": 6.2,
    }
    ratings = pd.DataFrame(
        {
            name: (mean + goodwill + 1.4 * rng.normal(size=rows)).round().clip(1, 10)
            for name, mean in typical.items()
        }
    )
    felt = ratings - ratings.mean()
    mood = (
        felt @ [0.34, 0.16, 0.20, 0.08, 0.04, 0.0]
        + 0.25 * felt["Value for money"] * (region == "South")
        + 0.30 * felt["Delivery"] * (region == "West")
        + 0.35 * (plan == "Plus")
        + 0.80 * (plan == "Premium")
    )
    for name, share in (("Support", 0.08), ("Website", 0.03)):
        ratings.loc[rng.random(rows) < share, name] = np.nan
    return pd.DataFrame(
        {
            "Respondent ID": rng.permutation(rows) + 10_001,
            "Region": region,
            "Plan": plan,
            **ratings,
            "Weight": pd.Series(region).map({"North": 0.8, "South": 1.0, "West": 1.5}),
            "Renewed": np.where(mood + rng.logistic(size=rows) > -0.5, "yes", "no"),
            "Satisfaction": (6.3 + mood + rng.normal(size=rows)).round().clip(1, 10).astype(int),
        }
    )


def season() -> pd.DataFrame:
    """Matches of a club of ten. Ana and Ben are better together; Ivo and Jo only come as a pair."""
    rng = np.random.default_rng(2)
    own = {
        "Ana": 6,
        "Ben": 4,
        "Cleo": 7,
        "Dev": 3,
        "Eli": 5,
        "Fay": 2,
        "Gus": 1,
        "Hana": 4,
        "Ivo": 3,
        "Jo": 2,
    }
    present = rng.random((150, len(own))) < 0.6
    present[:, -1] = present[:, -2]
    points = 20 + present @ list(own.values()) + 5 * (present[:, 0] & present[:, 1])
    return pd.DataFrame(
        {
            "Match": np.arange(1, 151),
            "Line-up": [" + ".join(np.array(list(own))[row]) for row in present],
            "Points": (points + rng.normal(0, 3, 150)).round().astype(int),
        }
    )
