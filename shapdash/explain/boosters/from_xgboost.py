"""XGBoost's JSON, as text or binary, and its Boosters and scikit-learn wrappers."""

import sys
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import logit

from shapdash.explain.boosters import ubjson
from shapdash.explain.boosters.model import Boosted, Ensemble, Link, as_estimator
from shapdash.explain.boosters.trees import Nodes, build_trees
from shapdash.notes import Note

_LINKS: dict[str, Link] = {
    **dict.fromkeys(("binary:logistic", "binary:logitraw", "reg:logistic"), "logit"),
    **dict.fromkeys(("multi:softprob", "multi:softmax"), "softmax"),
    **dict.fromkeys(("count:poisson", "reg:gamma", "reg:tweedie"), "log"),
    **dict.fromkeys(("survival:cox", "survival:aft"), "log"),
    "binary:hinge": "other",
}


def read_document(document: dict[str, Any], *, stops_early: bool | None = None) -> Ensemble:
    """A wrapper predicts from the best round of early stopping, and a Booster from all rounds."""
    learner = document["learner"]
    settings, attributes = learner["learner_model_param"], learner.get("attributes", {})
    objective, booster = learner["objective"]["name"], learner["gradient_booster"]
    link, features = _LINKS.get(objective, "identity"), int(settings["num_feature"])
    outputs = max(1, int(settings["num_class"]), int(settings.get("num_target", 1)))
    names = [str(name) for name in learner.get("feature_names", [])] or None
    Ensemble.check_size(features, outputs, names)
    base = np.array(settings["base_score"].strip("[]").split(","), dtype=np.float32).astype(float)
    if link in ("logit", "log") and objective != "binary:logitraw":
        with np.errstate(all="ignore"):
            base = logit(base) if link == "logit" else np.log(base)
    is_classifier = link == "softmax" or (objective.startswith("binary:log") and outputs == 1)
    ensemble = Ensemble(
        "XGBoost", features, names, link, is_classifier, np.broadcast_to(base, outputs)
    )
    if booster["name"] == "gblinear":
        return replace(ensemble, obstacle="it is a linear booster")

    model = booster.get("gbtree", booster)["model"]
    trees, notes = model["trees"], []
    if "best_iteration" in attributes:
        best = int(attributes["best_iteration"]) + 1
        if "scikit_learn" in attributes if stops_early is None else stops_early:
            each = outputs * int(model["gbtree_model_param"].get("num_parallel_tree", 1))
            trees = trees[
                : model["iteration_indptr"][best] if "iteration_indptr" in model else best * each
            ]
            notes.append(
                Note(
                    f"The model is used up to round {best:,}, which early stopping chose.", "method"
                )
            )
        else:
            notes.append(
                Note(
                    f"All rounds are used, as a Booster does; early stopping chose {best:,}.",
                    "method",
                )
            )
    kinds = learner.get("feature_types", [])
    stored = model.get("cats", {}).get("enc", [])
    levels = {
        i: _levels(stored[i], list(document["version"])) if stored else None
        for i, kind in enumerate(kinds[:features])
        if kind == "c"
    }
    if any(known is None and stored and len(stored[i]["values"]) for i, known in levels.items()):
        garbled = "XGBoost before 3.4 garbles category names with letters such as ü"
        ensemble = replace(ensemble, file_obstacle=garbled)
    if None in levels.values():
        notes.append(
            Note(
                "The model holds no usable names for its categories, so the table's codes are "
                "used.",
                "assumption",
            )
        )
    ensemble = replace(ensemble, levels=levels, notes=tuple(notes))
    if any(int(tree["tree_param"]["size_leaf_vector"]) > 1 for tree in trees):
        return replace(ensemble, obstacle="each of its leaves holds several outputs")
    weights = [*booster.get("weight_drop", model.get("weight_drop", ()))] or [1.0] * len(trees)
    nodes = [_nodes(tree, weights[number]) for number, tree in enumerate(trees)]
    built, inputs = build_trees(nodes, features)
    owners = [int(output) for output in model["tree_info"][: len(trees)]]
    return replace(ensemble, trees=built, outputs=owners, inputs=inputs)


def _levels(stored: dict[str, Any], version: list[int]) -> list[Any] | None:
    if "offsets" not in stored:
        return np.asarray(stored["values"]).tolist() or None
    text = bytes(int(value) % 256 for value in stored["values"])
    if not text.isascii() and version < [3, 4]:  # which count characters for bytes
        return None
    return [text[start:end].decode() for start, end in pairwise(stored["offsets"])] or None


def _nodes(tree: dict[str, Any], weight: float) -> Nodes:
    left, right = (np.array(tree[f"{side}_children"], dtype=np.int64) for side in ("left", "right"))
    with np.errstate(over="ignore"):
        condition = np.array(tree["split_conditions"], dtype=np.float32)
    missing_left = np.array(tree["default_left"], dtype=bool)
    spans = (tree.get(f"categories_{part}", []) for part in ("nodes", "segments", "sizes"))
    codes = {
        node: tree["categories"][start : start + size]
        for node, start, size in zip(*spans, strict=True)
        if left[node] >= 0
    }
    # The listed categories go right, so those nodes change sides.
    turned = list(codes)
    left[turned], right[turned], missing_left[turned] = (
        right[turned],
        left[turned],
        ~missing_left[turned],
    )
    below = np.nextafter(condition, np.float32(-np.inf))  # it tests x < condition, in float32
    feature = np.array(tree["split_indices"], dtype=np.int64)
    return Nodes(left, right, feature, below, missing_left, condition * np.float64(weight), codes)


def adapt(model: Any) -> Boosted:
    is_wrapper = hasattr(model, "get_booster")
    booster = model.get_booster() if is_wrapper else model
    ensemble = read_document(ubjson.loads(bytes(booster.save_raw("ubj"))), stops_early=is_wrapper)
    best = (
        booster.attr("best_iteration") if is_wrapper and "linear" not in ensemble.obstacle else None
    )
    missing = float(model.missing) if is_wrapper and model.missing is not None else np.nan
    call = partial(_predict, booster, 0 if best is None else int(best) + 1, missing)
    responses = partial(call, False) if ensemble.link == "other" else None
    ensemble = replace(ensemble, missing=missing)
    return as_estimator(
        ensemble,
        partial(call, True),
        responses,
        classes=getattr(model, "classes_", None) if ensemble.is_classifier else None,
    )


def _predict(booster: Any, rounds: int, missing: float, as_margin: bool, data: Any) -> Any:
    matrix = sys.modules["xgboost"].DMatrix(data, missing=missing, enable_categorical=True)
    return booster.predict(
        matrix, output_margin=as_margin, iteration_range=(0, rounds), validate_features=False
    )
