"""XGBoost, LightGBM and CatBoost, against brute force over each library's own predictions."""

import json
import pickle
import subprocess
import sys
from functools import partial
from itertools import combinations

import catboost
import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn import ensemble, svm
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import RFE
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import shapdash as sd
from shapdash import limits
from shapdash.explain.masking import Masker
from tests.explain.test_exact import GAPPY, MIXED, MIXED_Y, THREE, TWO, X, Y
from tests.oracles import brute_shapley, prediction_game

XGB = {"n_estimators": 8, "max_depth": 4, "n_jobs": 1, "enable_categorical": True}
LGB = {
    "n_estimators": 8,
    "n_jobs": 1,
    "verbose": -1,
    "min_child_samples": 5,
    "min_data_per_group": 5,
}
CAT = {"iterations": 8, "depth": 4, "verbose": 0, "allow_writing_files": False, "thread_count": 1}
COUNTS, CODES = np.round(np.exp(MIXED_Y / 3)) + 1, pd.factorize(THREE)[0]
ZEROS = GAPPY.round()


def check(model, predict, data, method="tree", **options):
    rows, background = data[:6], data[-25:]
    result = sd.explain(model, rows, background, interactions=True, **options)
    assert (result.method, result.exact) == (method, True)
    assert result.predictions.to_numpy() == pytest.approx(predict(rows), abs=2e-5)
    names = list(data.columns)
    for row, found in enumerate(result.interactions):
        value = prediction_game(predict, rows[row : row + 1], background)
        assert result.values.iloc[row].to_dict() == pytest.approx(
            brute_shapley(names, value.get), abs=2e-5
        )
        for i, j in combinations(range(len(names)), 2):
            gains = brute_shapley(
                set(names) - {names[i]}, lambda s, v=value, n=names[i]: v[s | {n}] - v[s]
            )
            assert found[i, j] == found[j, i] == pytest.approx(gains[names[j]] / 2, abs=2e-5)
        assert found.sum(axis=1) == pytest.approx(result.values.iloc[row].to_numpy())
    return result


def last(outputs):
    return outputs if outputs.ndim == 1 else outputs[:, -1]


def saved(model, folder):
    getattr(model, "booster_", model).save_model(folder / "model.json")
    return folder / "model.json"


def margin(model):
    if "xgboost" in type(model).__module__:
        return lambda data: last(model.predict(data, output_margin=True))
    if "lightgbm" in type(model).__module__:
        return lambda data: last(model.predict(data, raw_score=True))
    return lambda data: last(model.predict(data, prediction_type="RawFormulaVal"))


@pytest.mark.parametrize(
    ("model", "data", "target", "scale"),
    [
        (xgboost.XGBRegressor(**XGB), MIXED, MIXED_Y, "prediction"),
        (
            xgboost.XGBRegressor(**XGB, max_cat_to_onehot=1, booster="dart", rate_drop=0.4),
            MIXED,
            MIXED_Y,
            "prediction",
        ),
        (
            xgboost.XGBRegressor(
                **XGB | {"enable_categorical": False}, tree_method="exact", gamma=3
            ),
            GAPPY,
            Y,
            "prediction",
        ),
        (xgboost.XGBRegressor(**XGB, objective="count:poisson"), MIXED, COUNTS, "log"),
        (xgboost.XGBRegressor(**XGB), GAPPY, np.c_[Y, -Y], "prediction"),
        (xgboost.XGBClassifier(**XGB), MIXED, MIXED_Y > 1, "log-odds"),
        (xgboost.XGBClassifier(**XGB, num_parallel_tree=2), MIXED, CODES, "score"),
        (lightgbm.LGBMRegressor(**LGB), MIXED, MIXED_Y, "prediction"),
        (lightgbm.LGBMRegressor(**LGB, zero_as_missing=True), ZEROS, Y, "prediction"),
        (lightgbm.LGBMRegressor(**LGB, use_missing=False), GAPPY, Y, "prediction"),
        (lightgbm.LGBMRegressor(**LGB, objective="tweedie"), MIXED, COUNTS, "log"),
        (lightgbm.LGBMRegressor(**LGB, min_split_gain=1e9), MIXED, Y, "prediction"),
        (lightgbm.LGBMClassifier(**LGB), MIXED, MIXED_Y > 1, "log-odds"),
        (lightgbm.LGBMClassifier(**LGB), MIXED, CODES, "score"),
    ],
)
def test_a_wrapper_and_its_file(model, data, target, scale, tmp_path):
    model.fit(data, target)
    read = sd.read_model(saved(model, tmp_path))
    assert (
        check(model, margin(model), data).scale == check(read, margin(model), data).scale == scale
    )
    method = "predict_proba" if hasattr(model, "predict_proba") else "predict"
    assert getattr(read, method)(data) == pytest.approx(getattr(model, method)(data), abs=1e-5)


@pytest.mark.parametrize(
    ("model", "target", "scale"),
    [
        (catboost.CatBoostRegressor(**CAT), Y, "prediction"),
        (
            catboost.CatBoostRegressor(**CAT, nan_mode="Max", grow_policy="Lossguide"),
            Y,
            "prediction",
        ),
        (catboost.CatBoostRegressor(**CAT, loss_function="Poisson"), COUNTS, "log"),
        (catboost.CatBoostClassifier(**CAT), TWO, "log-odds"),
        (catboost.CatBoostClassifier(**CAT), THREE, "score"),
        (catboost.CatBoostClassifier(**CAT, grow_policy="Depthwise"), THREE, "score"),
    ],
)
def test_catboost(model, target, scale):
    assert check(model.fit(GAPPY, target), margin(model), GAPPY).scale == scale


@pytest.mark.parametrize("label", [0, 1])
@pytest.mark.parametrize(
    ("model", "target"),
    [
        (xgboost.XGBClassifier(**XGB), CODES),
        (lightgbm.LGBMClassifier(**LGB), 1 * (MIXED_Y > 1)),
        (ensemble.HistGradientBoostingClassifier(max_iter=8), CODES),
    ],
)
def test_probabilities_come_from_the_trees_without_calling_the_model(
    model, target, label, monkeypatch
):
    monkeypatch.delattr(Masker, "values")
    chance = model.fit(MIXED, target).predict_proba
    options = {"scale": "probability", "output": label}
    check(model, lambda data: chance(data)[:, label], MIXED, "enumeration", **options)


def test_early_stopping_is_as_each_object_predicts(tmp_path):
    held = {"eval_set": [(X[200:], Y[200:])]}
    model = xgboost.XGBRegressor(
        **XGB | {"n_estimators": 60}, learning_rate=0.9, early_stopping_rounds=4
    )
    booster = model.fit(X[:200], Y[:200], **held, verbose=False).get_booster()
    assert model.best_iteration + 1 < booster.num_boosted_rounds()
    assert "early stopping" in check(model, model.predict, X).notes[-1]
    check(booster, lambda data: booster.predict(xgboost.DMatrix(data)), X)
    check(sd.read_model(saved(model, tmp_path)), model.predict, X)
    train, test = lightgbm.Dataset(X[:200], Y[:200]), lightgbm.Dataset(X[200:], Y[200:])
    options = {"learning_rate": 0.9, "verbose": -1, "num_threads": 1}
    stop = [lightgbm.early_stopping(4, verbose=False)]
    booster = lightgbm.train(options, train, 60, [test], callbacks=stop, keep_training_booster=True)
    assert booster.best_iteration < booster.num_trees()
    check(booster, booster.predict, X)


def test_averaged_trees_a_steeper_sigmoid_and_a_missing_code():
    model = lightgbm.LGBMRegressor(**LGB, boosting_type="rf", subsample=0.7, subsample_freq=1).fit(
        X, Y
    )
    check(model, model.predict, GAPPY)  # which has gaps where training had none
    model = lightgbm.LGBMClassifier(**LGB, sigmoid=2).fit(X, TWO)
    check(model, lambda data: np.log(np.divide(*model.predict_proba(data).T)), X, output="down")
    check(
        model, lambda data: model.predict_proba(data)[:, 1], X, "enumeration", scale="probability"
    )
    model = xgboost.XGBRegressor(**XGB, missing=0, objective="count:poisson").fit(ZEROS, COUNTS)
    check(model, margin(model), ZEROS)
    check(model, model.predict, ZEROS, "enumeration", scale="prediction")


@pytest.mark.parametrize("model", [xgboost.XGBRegressor(**XGB), lightgbm.LGBMRegressor(**LGB)])
def test_columns_and_levels_are_matched_by_name(model, tmp_path):
    data = MIXED.rename(columns={"a": "a b"})
    expected = sd.explain(model.fit(data, MIXED_Y), data[:9], data[9:40], interactions=True)
    other = data.assign(c=data["c"].cat.reorder_categories(list("srqp"))).iloc[:, ::-1]
    for given in (model, sd.read_model(saved(model, tmp_path).read_bytes())):
        for table in (other, other.astype({"c": "str"})):
            found = sd.explain(given, table[:9], table[9:40], interactions=True)
            assert found.method == "tree"
            assert found.interactions[:, ::-1, ::-1] == pytest.approx(
                expected.interactions, abs=1e-5
            )
        with pytest.raises(sd.InputError, match="Missing: “b”"):
            sd.explain(given, data.drop(columns="b"), data)


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@pytest.mark.parametrize("model", [xgboost.XGBRegressor(**XGB), lightgbm.LGBMRegressor(**LGB)])
def test_behind_a_sparse_encoder_inside_a_search(model):
    data = MIXED.astype({"c": object}).fillna({"c": "none"})
    coder = make_column_transformer(
        (OneHotEncoder(), ["c"]), remainder="passthrough", sparse_threshold=1
    )
    search = GridSearchCV(make_pipeline(coder, model), {}, cv=2).fit(data, MIXED_Y)
    check(search, search.predict, data)


@pytest.mark.parametrize(
    ("model", "method"),
    [(ensemble.RandomForestRegressor(5), "tree"), (Ridge(), "linear"), (svm.SVR(), "enumeration")],
)
def test_interactions_of_scikit_learn_models(model, method):
    check(model.fit(X, Y), model.predict, X, method)


WIDE = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 8))).add_prefix("x")


@pytest.mark.parametrize(
    ("model", "options", "reason"),
    [
        (xgboost.XGBClassifier(**XGB), {"scale": "probability"}, "probability is not their sum"),
        (xgboost.XGBRegressor(**XGB), {"method": "kernel"}, "was asked for"),
        (lightgbm.LGBMRegressor(**LGB, linear_tree=True), {}, "hold linear models"),
        (make_pipeline(PCA(3), ensemble.RandomForestRegressor(3)), {}, "may mix columns"),
        (ensemble.AdaBoostRegressor(n_estimators=3), {}, "not a plain sum"),
    ],
)
def test_a_sampled_tree_model_says_why(model, options, reason):
    explain = partial(
        sd.explain, model.fit(WIDE, (WIDE["x0"] > 0) * 1), WIDE[:2], WIDE[:9], budget=64, **options
    )
    assert reason in explain().notes[-1]
    with pytest.raises(sd.InputError, match="Interactions are exact"):
        explain(interactions=True)


def test_one_against_one_is_refused_inside_other_models_and_outliers_have_a_score():
    inner = svm.SVC(kernel="linear", decision_function_shape="ovo")
    for model in (GridSearchCV(inner, {}, cv=2), RFE(inner)):
        with pytest.raises(sd.InputError, match="one score for each class"):
            sd.explain(model.fit(X, THREE), X[:2], X[:9])
    model = ensemble.IsolationForest(n_estimators=5).fit(X)
    assert check(model, model.decision_function, X, "enumeration").scale == "score"


@pytest.fixture(scope="module")
def files():
    first = xgboost.XGBRegressor(**XGB).fit(MIXED, MIXED_Y).get_booster().save_raw("json")
    return bytes(first), lightgbm.LGBMRegressor(**LGB).fit(
        MIXED, MIXED_Y
    ).booster_.model_to_string()


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("left_children", 0),
        ("left_children", 2),
        ("right_children", 10**6),
        ("split_indices", 4),
        ("split_indices", -1),
    ],
)
def test_nodes_that_are_no_tree_never_reach_the_kernel(files, field, value):
    document = json.loads(files[0])
    document["learner"]["gradient_booster"]["model"]["trees"][0][field][0] = value
    with pytest.raises(sd.InputError, match="damaged"):
        sd.read_model(json.dumps(document).encode())


def test_other_files_name_their_cause(files, monkeypatch):
    causes = {
        pickle.dumps(Ridge()): "pickle",
        b"a,b\n1,2\n": "neither",
        files[0][:-900]: "damaged",
        files[1][:3000].encode(): "ends before its last tree",
        files[1][:-300].encode(): "cut off",
        files[0].replace(b'"num_class":"0"', b'"num_class":"999999999999"'): "limits are",
    }
    for data, cause in causes.items():
        with pytest.raises(sd.InputError, match=cause):
            sd.read_model(data)
    with pytest.raises(sd.InputError, match="has not seen “z” in “c”"):
        sd.read_model(files[0]).predict(MIXED.assign(c="z"))
    monkeypatch.setattr(limits, "MODEL_BYTES", 100)
    with pytest.raises(sd.InputError, match="larger than the limit"):
        sd.read_model(files[0])


def test_xgboosts_binary_file_is_its_json(files):
    booster = xgboost.Booster(model_file=bytearray(files[0]))
    binary = bytes(booster.save_raw("ubj"))
    assert (sd.read_model(binary).predict(MIXED) == sd.read_model(files[0]).predict(MIXED)).all()
    for end in range(20, len(binary), 397):
        with pytest.raises(sd.InputError, match="damaged"):
            sd.read_model(binary[:end])


def test_a_file_is_read_without_its_library(files, tmp_path):
    (tmp_path / "a").write_bytes(files[0])
    (tmp_path / "b").write_bytes(b"\xef\xbb\xbf" + files[1].replace("\n", "\r\n").encode())
    code = "import sys, shapdash; [shapdash.read_model(f) for f in 'ab']; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    assert "shapdash" in loaded and not {"xgboost", "lightgbm"} & set(loaded)
