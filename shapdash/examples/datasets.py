"""Example tables. All but the diabetes data are made up, by the seeded formulas here."""

import numpy as np
import pandas as pd

from shapdash.columns import Column, attach_descriptions, column_kind
from shapdash.tables.signs import Signs, attach_signs

_DIABETES_LABELS = {
    "age": "Age",
    "sex": "Sex",
    "bmi": "Body mass index",
    "bp": "Blood pressure",
    "s1": "Total cholesterol",
    "s2": "LDL cholesterol",
    "s3": "HDL cholesterol",
    "s4": "Total to HDL ratio",
    "s5": "Triglycerides (log)",
    "s6": "Blood sugar",
    "progression": "Disease progression",
}
_SATISFACTION = (
    "Very dissatisfied",
    "Dissatisfied",
    "Neither satisfied nor dissatisfied",
    "Satisfied",
    "Very satisfied",
)


def _labelled(frame: pd.DataFrame, labels: dict[str, str]) -> pd.DataFrame:
    described = {name: Column(column_kind(frame[name]), labels.get(name, "")) for name in frame}
    attach_descriptions(frame, described)
    return frame


def hotel_survey() -> pd.DataFrame:
    """Answers in words. Décor only echoes the room, and business guests care more about Wi-Fi."""
    rng = np.random.default_rng(6)
    rows = 900
    trip = rng.choice(["Business", "Leisure"], rows, p=[0.4, 0.6])
    mood, room, service = rng.normal(size=(3, rows))
    felt = pd.DataFrame(
        {
            "Room comfort": room,
            "Cleanliness": 0.75 * room,
            "Décor": 0.9 * room,
            "Staff": service,
            "Check-in": 0.7 * service,
            "Breakfast": 0.6 * rng.normal(size=rows),
            "Wi-Fi": 0.9 * rng.normal(size=rows),
        }
    )
    felt += 0.6 * mood[:, None] + 0.45 * rng.normal(size=felt.shape)
    overall = felt @ [0.42, 0.22, -0.24, 0.34, 0.04, 0.10, 0.02] + 0.5 * rng.normal(size=rows)
    overall += 0.35 * felt["Wi-Fi"] * (trip == "Business")

    def in_words(feeling: pd.Series) -> np.ndarray:
        return np.array(_SATISFACTION)[np.digitize(feeling / feeling.std(), [-1.6, -0.8, 0, 0.9])]

    labels = {
        f"Q1_{n}": f"How satisfied were you with these? - {item}" for n, item in enumerate(felt, 1)
    }
    answers = pd.DataFrame(
        {name: in_words(felt[item]) for name, item in zip(labels, felt, strict=True)}
    )
    answers.loc[rng.random(rows) < 0.04, "Q1_6"] = "Not applicable"
    answers.loc[rng.random(rows) < 0.02, "Q1_7"] = "Don't know"
    frame = answers.assign(
        Overall=in_words(overall),
        Recommend=(7.6 + 1.5 * overall + rng.normal(size=rows)).round().clip(0, 10).astype(int),
        Trip=trip,
        Wave=rng.choice(["Spring", "Autumn"], rows),
    )
    more = {"Overall": "Overall satisfaction", "Recommend": "Likelihood to recommend"}
    return _labelled(frame, labels | more)


def diabetes() -> pd.DataFrame:
    """Efron, Hastie, Johnstone and Tibshirani (2004), as shipped with scikit-learn."""
    from sklearn.datasets import load_diabetes

    frame = load_diabetes(as_frame=True, scaled=False).frame
    return _labelled(frame.rename(columns={"target": "progression"}), _DIABETES_LABELS)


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


def staff_pay() -> pd.DataFrame:
    """Women have more education, but less often the best-paid jobs; and like for like, less pay."""
    rng = np.random.default_rng(6)
    size = 1_200
    is_woman = rng.random(size) < 0.48
    jobs = {"Support": 0.0, "Sales": 2.5, "Engineering": 7.0, "Management": 11.0}
    job = np.where(
        is_woman,
        rng.choice(list(jobs), size, p=[0.36, 0.30, 0.24, 0.10]),
        rng.choice(list(jobs), size, p=[0.22, 0.28, 0.34, 0.16]),
    )
    education = rng.normal(13.5 + 0.9 * is_woman, 2).round().clip(9, 20)
    experience = rng.gamma(3, np.where(is_woman, 3.7, 4.2)).round().clip(0, 42)
    office = rng.choice(["Leeds", "Lyon", "Lisbon"], size)
    pay = 6 + pd.Series(job).map(jobs) + 0.6 * education + 0.22 * experience - 1.3 * is_woman
    frame = pd.DataFrame(
        {
            "Gender": np.where(is_woman, "Women", "Men"),
            "Job": job,
            "Education": education.astype(int),
            "Experience": experience.astype(int),
            "Office": office,
            "Hourly pay": (pay * rng.lognormal(0, 0.12, size)).round(2),
        }
    )
    attach_signs(frame, {"Hourly pay": Signs(currency="€")})
    return frame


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


def shop() -> pd.DataFrame:
    """A bicycle shop's monthly sales. In the last year it raises prices, and sells fewer bikes."""
    rng = np.random.default_rng(3)
    # Price, units a month, and in the last year the change in units and in price.
    products = {
        "City bike": (620, 52, 0.93, 1.05),
        "E-bike": (2_350, 24, 0.80, 1.06),
        "Road bike": (1_480, 17, 0.84, 1.04),
        "Mountain bike": (1_050, 21, 0.90, 1.04),
        "Child's bike": (240, 38, 1.04, 1.03),
        "Helmet": (58, 95, 0.99, 1.02),
        "Lock": (36, 120, 0.97, 1.00),
        "Service": (85, 160, 0.98, 1.08),
        "Cargo bike": (3_400, 1, 1.00, 1.00),
        "Scooter": (310, 7, 1.00, 1.00),
    }
    lines = []
    for month in pd.date_range("2021-01-01", "2025-12-01", freq="MS"):
        age, is_last = min(month.year, 2024) - 2024, month.year == 2025
        season = 1 + 0.35 * np.sin((month.month - 3) * np.pi / 6)
        for name, (price, units, more, dearer) in products.items():
            if name != ("Scooter" if is_last else "Cargo bike"):
                growth = (1.16 if name == "E-bike" else 1.02) ** age * (more if is_last else 1)
                sold = max(1, round(units * season * growth * rng.normal(1, 0.04)))
                paid = price * 1.025**age * (dearer if is_last else 1) * rng.normal(1, 0.01)
                lines.append((f"{month:%Y-%m-%d}", name, sold, round(sold * paid, 2)))
    frame = pd.DataFrame(lines, columns=["Date", "Product", "Units", "Revenue"])
    attach_signs(frame, {"Revenue": Signs(currency="€")})
    return frame


def outdoor_orders() -> pd.DataFrame:
    """Order lines with costs and discounts. In the last year Germany's web shop loses most orders.

    The file ends in September. Tents and stoves cost more to make that year, and shops give deeper
    discounts.
    """
    rng = np.random.default_rng(5)
    products = pd.DataFrame(
        [
            ("Camping", "Tent", 240, 130, 1.12),
            ("Camping", "Sleeping bag", 110, 52, 1.02),
            ("Camping", "Stove", 65, 34, 1.15),
            ("Clothing", "Rain jacket", 150, 60, 1.01),
            ("Clothing", "Fleece", 70, 26, 1.0),
            ("Hiking", "Boots", 160, 85, 1.03),
            ("Hiking", "Rucksack", 120, 55, 1.02),
            ("Hiking", "Poles", 50, 21, 1.0),
        ],
        columns=["Category", "Product", "price", "cost", "dearer"],
    )
    size = 9_000
    days = pd.date_range("2024-01-01", "2025-09-30")
    lines = products.iloc[rng.integers(0, len(products), size)].reset_index(drop=True)
    dates = days[np.sort(rng.integers(0, len(days), size))]
    countries = rng.choice(["Germany", "France", "Italy", "Austria"], size, p=[0.4, 0.3, 0.2, 0.1])
    channels = rng.choice(["Online", "Shop", "Wholesale"], size, p=[0.5, 0.35, 0.15])
    is_last, units = dates.year == 2025, rng.integers(1, 4, size)
    is_discounted = rng.random(size) < np.where(is_last & (channels == "Shop"), 0.6, 0.15)
    listed = units * lines["price"] * np.where(is_last, 1.04, 1)
    discounts = (0.2 * is_discounted * listed).round(2)
    frame = pd.DataFrame(
        {
            "Date": dates.strftime("%Y-%m-%d"),
            "Country": countries,
            "Channel": channels,
            "Category": lines["Category"],
            "Product": lines["Product"],
            "Units": units,
            "Discount": discounts,
            "Revenue": (listed - discounts).round(2),
            "Cost": (units * lines["cost"] * np.where(is_last, lines["dearer"], 1)).round(2),
        }
    )
    is_hit = is_last & (countries == "Germany") & (channels == "Online")
    frame = frame[~is_hit | (rng.random(size) < 0.4)].reset_index(drop=True)
    attach_signs(frame, dict.fromkeys(["Discount", "Revenue", "Cost"], Signs(currency="€")))
    return frame


def visits() -> pd.DataFrame:
    """Every channel converts better each quarter, while a campaign brings many idle visitors."""
    rng = np.random.default_rng(4)
    channels = {"Email": (9_000, 0.062), "Search": (31_000, 0.034), "Direct": (14_000, 0.045)}
    lines = []
    for quarter, social in enumerate((8_000, 9_000, 12_000, 46_000), 1):
        for name, (usual, rate) in (channels | {"Social": (social, 0.009)}).items():
            came = round(usual * rng.normal(1, 0.03))
            lines.append((f"Q{quarter} 2025", name, came, round(came * rate * 1.05**quarter)))
    return pd.DataFrame(lines, columns=["Quarter", "Channel", "Visits", "Orders"])
