"""Every exact method against brute force over the model's own predictions."""

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, linear_model, preprocessing, svm, tree
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import shapdash as sd
from shapdash.explain import training
from tests.oracles import brute_shapley, prediction_game

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(300, 4)).round(1), columns=list("abcd"))
Y = X["a"] * X["b"] + np.sin(2 * X["c"]) + X["a"] + RNG.normal(size=300) / 3
TWO, THREE = (
    np.where(Y > 0, "up", "down"),
    np.array(["low", "mid", "top"])[np.digitize(Y, [-0.5, 0.5])],
)
GAPPY = X.mask(RNG.random(X.shape) < 0.15)
MIXED = GAPPY.assign(c=pd.Categorical(RNG.choice(["p", "q", "r", "s", None], 300)))
MIXED_Y = Y + 2 * MIXED["c"].isin(["p", "s"]) * X["b"]
FEW = {"n_estimators": 6, "random_state": 0}
# Boosting hands its first model float32 rows. Summed in float32, a row's prediction depends on
# which BLAS kernel takes that part of the batch, by about 1e-6, and no oracle can be exact.
FLOAT64_RIDGE = make_pipeline(preprocessing.FunctionTransformer(np.float64), linear_model.Ridge())


def check(model, predict, rows, background, method, **options):
    result = sd.explain(model, rows, background, **options)
    assert (result.method, result.exact) == (method, True)
    assert result.values.sum(axis=1).to_numpy() + result.baseline == pytest.approx(
        predict(rows), abs=1e-9
    )
    for position in range(len(rows)):
        value = prediction_game(predict, rows.iloc[[position]], background)
        assert result.values.iloc[position].to_dict() == pytest.approx(
            brute_shapley(rows.columns, value.get), abs=1e-10
        )
    return result


@pytest.mark.parametrize(
    ("model", "data", "method"),
    [
        (linear_model.LinearRegression(), X, "linear"),
        (linear_model.Lasso(0.05), X, "linear"),
        (tree.DecisionTreeRegressor(random_state=0), GAPPY, "tree"),
        (ensemble.RandomForestRegressor(**FEW), GAPPY, "tree"),
        (ensemble.ExtraTreesRegressor(**FEW), X, "tree"),
        (ensemble.GradientBoostingRegressor(**FEW), X, "tree"),
        (ensemble.GradientBoostingRegressor(**FEW, init=FLOAT64_RIDGE), X, "enumeration"),
        (ensemble.HistGradientBoostingRegressor(max_iter=8), GAPPY, "tree"),
        (ensemble.HistGradientBoostingRegressor(max_iter=8, loss="poisson"), X, "enumeration"),
        (linear_model.PoissonRegressor(), X, "enumeration"),
        (svm.SVR(), X, "enumeration"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_regressors(model, data, method):
    model.fit(data, Y + 9)
    check(model, model.predict, data[:5], data[5:150], method)


@pytest.mark.parametrize("labels", [TWO, THREE], ids=["two", "three"])
@pytest.mark.parametrize(
    ("model", "by_score", "method"),
    [
        (linear_model.LogisticRegression(), True, "linear"),
        (svm.LinearSVC(), True, "linear"),
        (tree.DecisionTreeClassifier(random_state=0), False, "tree"),
        (ensemble.RandomForestClassifier(**FEW), False, "tree"),
        (ensemble.GradientBoostingClassifier(**FEW), True, "tree"),
        (ensemble.HistGradientBoostingClassifier(max_iter=5), True, "tree"),
        (KNeighborsClassifier(), False, "enumeration"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_classifiers_name_their_class(model, by_score, method, labels):
    model = clone(model).fit(X, labels)
    for column, label in enumerate(model.classes_):

        def predict(data, column=column):
            raw = model.decision_function(data) if by_score else model.predict_proba(data)
            return raw[:, column] if raw.ndim == 2 else raw * (2 * column - 1)

        result = check(model, predict, X[:2], X[5:20], method, output=label)
        assert result.output == label and f"“{label}”" in result.notes[0]
        assert (result.scale == "probability") != by_score


def test_probabilities_of_a_logistic_model():
    model = linear_model.LogisticRegression().fit(X, TWO)
    assert sd.explain(model, X[:1], X).scale == "log-odds"
    check(
        model,
        lambda data: model.predict_proba(data)[:, 1],
        X[:2],
        X[:9],
        "enumeration",
        scale="probability",
    )


def test_categorical_splits_with_missing_and_unseen_categories():
    model = ensemble.HistGradientBoostingRegressor(max_iter=10, min_samples_leaf=5).fit(
        MIXED, MIXED_Y
    )
    data = MIXED.assign(c=MIXED["c"].cat.add_categories("new"))
    data.loc[[0, 20], "c"] = "new"
    check(model, model.predict, data[:8], data[15:50], "tree")


@pytest.mark.parametrize("histogram", [False, True])
def test_values_on_and_next_to_a_threshold(histogram):
    data = X[["a", "b"]] / 3
    model = (
        ensemble.HistGradientBoostingRegressor(max_iter=3)
        if histogram
        else tree.DecisionTreeRegressor(max_depth=4)
    )
    model.fit(data, Y)
    levels = np.unique(data.to_numpy(float if histogram else np.float32)).astype(float)
    cuts = (levels[1:] + levels[:-1]) / 2
    edges = np.concatenate([cuts, np.nextafter(cuts, 9), np.nextafter(cuts, -9), cuts + 1e-9])
    rows = pd.DataFrame({"a": edges, "b": edges[::-1]})
    by_tree = sd.explain(model, rows, rows[::7])
    assert by_tree.method == "tree"
    pd.testing.assert_frame_equal(
        by_tree.values, sd.explain(model.predict, rows, rows[::7]).values, atol=1e-12
    )


def test_a_path_through_a_hundred_features():
    """The tree is 1 only when all features are, so those that differ share the change equally."""
    data = pd.DataFrame(np.vstack([1 - np.eye(100), np.ones(100)])).add_prefix("x")
    model = tree.DecisionTreeRegressor().fit(data, data.all(axis=1) * 1.0)
    background = data[-1:] * (np.arange(100) >= 80)
    assert model.get_depth() == 100
    values = sd.explain(model, data[-1:], background).values.iloc[0]
    assert values.tolist() == pytest.approx([1 / 80] * 80 + [0] * 20)


def test_many_rows_and_a_stump():
    model = ensemble.RandomForestRegressor(**FEW).fit(X, Y)
    rows = pd.concat([X] * 8)
    values = sd.explain(model, rows, X).values
    assert values.index.equals(rows.index) and np.allclose(values[:300], values[-300:])
    assert not sd.explain(tree.DecisionTreeRegressor().fit(X, Y * 0 + 1), X[:2], X).values.any(
        axis=None
    )


@pytest.mark.parametrize(
    ("last_steps", "method"),
    [
        ([linear_model.Ridge()], "linear"),
        ([SelectKBest(f_regression, k=6), ensemble.RandomForestRegressor(**FEW)], "tree"),
        ([svm.SVR()], "enumeration"),
        ([preprocessing.PolynomialFeatures(), linear_model.Ridge()], "enumeration"),
        ([PCA(3), ensemble.RandomForestRegressor(**FEW)], "enumeration"),
    ],
)
def test_in_a_pipeline_each_original_column_is_one_player(last_steps, method):
    prepare = make_column_transformer(
        (preprocessing.OneHotEncoder(), ["c"]),
        (
            make_pipeline(SimpleImputer(add_indicator=True), preprocessing.StandardScaler()),
            ["d", "b", "a"],
        ),
    )
    model = make_pipeline(prepare, *last_steps).fit(MIXED, MIXED_Y)
    check(model, model.predict, MIXED[:4], MIXED[4:25], method)


@pytest.mark.parametrize("kind", training.KINDS)
@pytest.mark.parametrize("target", ["number", "class"])
def test_the_pages_models_take_text_and_gaps(kind, target):
    data = MIXED.assign(c=MIXED["c"].astype("str"), y=MIXED_Y if target == "number" else TWO)
    data.loc[7, "y"] = None
    trained = training.train(data, "y", list("abcd"), kind)
    model, expected = (
        trained.model,
        {"linear": "linear", "network": "enumeration"}.get(kind, "tree"),
    )

    def predict(rows):
        if target == "number":
            return model.predict(rows)
        return (
            model.decision_function(rows)
            if kind in ("linear", "boosting")
            else model.predict_proba(rows)[:, 1]
        )

    check(model, predict, trained.rows[:2], trained.background[:12], expected)
    assert trained.score.skill > 0 and trained.score.rows == 75


def test_columns_in_another_order_arrays_and_float32():
    model = linear_model.LinearRegression().fit(X, Y)
    expected = sd.explain(model, X[:3], X).values
    shuffled = sd.explain(model, X[:3][list("dcba")], X[list("badc")]).values
    pd.testing.assert_frame_equal(shuffled, expected[list("dcba")])
    small = X.to_numpy(np.float32)
    nameless = linear_model.LinearRegression().fit(small, Y.to_numpy(np.float32))
    result = sd.explain(nameless, small[:3], small)
    assert result.method == "linear" and np.allclose(result.values, expected, atol=1e-5)
    assert np.abs(result.values.sum(axis=1) + result.baseline - result.predictions).max() < 1e-12


@pytest.mark.parametrize(
    ("model", "rows", "options", "cause"),
    [
        (linear_model.Ridge(), X, {}, "Ridge is not fitted"),
        (make_pipeline(preprocessing.StandardScaler(), linear_model.Ridge()), X, {}, "not fitted"),
        (
            linear_model.Ridge().fit(X, Y),
            X.rename(columns={"a": "z"}),
            {},
            "Missing: “a”. Extra: “z”",
        ),
        (linear_model.Ridge().fit(X, Y), GAPPY, {}, "cannot predict.*NaN"),
        (linear_model.LogisticRegression().fit(X, TWO), X, {"output": "left"}, "no class “left”"),
        (lambda data: data["a"], X[["a", "b"]], {}, "background do not match"),
        (lambda data: data["e"], X, {}, "looked for 'e'"),
        (lambda data: 1.0, X, {}, "a value for each"),
        (lambda data: data["a"] / 0, X, {}, "infinite"),
        (lambda data: data["a"], X[:0], {}, "at least one row"),
        (lambda data: data["a"], X, {"method": "tree"}, "auto"),
        (lambda data: data["a"], X, {"budget": 4}, "at least 14"),
        ("model.pkl", X, {}, "fitted estimator"),
    ],
)
def test_bad_input_names_the_cause(model, rows, options, cause):
    with pytest.raises(sd.InputError, match=cause):
        sd.explain(model, rows, X, **options)
