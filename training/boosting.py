"""Fits boosted trees with LightGBM, and writes them as the engine reads them."""

from collections.abc import Mapping
from math import floor
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

from streamhtml._article.model import LEAVES, Fitted
from streamhtml._article.trees import LEAF_SCALE, SPLIT
from training.examples import FOLDS, Example, Floats

PARAMETERS = {
    "objective": "cross_entropy",
    "num_leaves": LEAVES,
    "feature_fraction": 0.15,
    "min_data_in_leaf": 40,
    "min_sum_hessian_in_leaf": 0.05,
    "lambda_l2": 1,
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
#: Lighter blocks are sampled, and those drawn get this weight. That makes fitting much faster.
LIGHTEST = 0.006

#: For each example, one row for each of its blocks.
Features = Mapping[Example, NDArray[np.uint8]]


class Stage:
    """One set of trees, and the blocks that it is fitted to."""

    def __init__(
        self, features: Features, weights: Mapping[Example, Floats], trees: int, **parameters: Any
    ) -> None:
        self._features, self._trees = features, trees
        self._parameters = PARAMETERS | parameters
        weight = np.concatenate([weights[example] for example in features])
        is_drawn = weight > LIGHTEST * np.random.default_rng(parameters["seed"]).random(len(weight))
        folds = np.concatenate([np.full(len(rows), each.fold) for each, rows in features.items()])
        self._folds = folds[is_drawn]
        self._dataset = lightgbm.Dataset(
            np.concatenate(list(features.values()))[is_drawn].astype(np.float32),
            np.concatenate([example.targets for example in features])[is_drawn],
            weight=np.maximum(weight[is_drawn], LIGHTEST),
            params=self._parameters,
        ).construct()

    def cross_validate(self) -> dict[Example, Floats]:
        """Each block's probability, from trees that have not seen its site."""
        found = {}
        for fold in range(FOLDS):
            others = self._dataset.subset(np.flatnonzero(self._folds != fold).tolist())
            booster = lightgbm.train(self._parameters, others, self._trees)
            for example, rows in self._features.items():
                if example.fold == fold:
                    found[example] = np.asarray(booster.predict(rows, num_threads=1))
        return found

    def fit(self) -> Fitted:
        booster = lightgbm.train(self._parameters, self._dataset, self._trees)
        trees = [flatten(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
        return b"".join(splits for splits, _ in trees), [leaf for _, tree in trees for leaf in tree]


def flatten(root: dict[str, Any]) -> Fitted:
    """One tree in the layout of _article/descend.h. Splits that move nothing pad a small tree."""
    splits: list[bytes] = []
    leaves: list[int] = []

    def add(node: dict[str, Any]) -> None:
        if "leaf_value" in node:
            leaves.append(round(node["leaf_value"] * LEAF_SCALE))
            return
        index, first = len(splits), len(leaves)
        splits.append(b"")
        add(node["left_child"])
        threshold = floor(node["threshold"])
        splits[index] = SPLIT.pack(node["split_feature"], threshold, first, len(leaves) - first)
        add(node["right_child"])

    add(root)
    missing = LEAVES - len(leaves)
    return b"".join(splits) + bytes(SPLIT.size * missing), leaves + [0] * missing
