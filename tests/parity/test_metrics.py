import json

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from sklearn import metrics
from support import inquit, probe


def test_assignments_equal_scipy_even_in_ties(tmp_path):
    random = np.random.default_rng(1)
    values = np.array([0, 0, 0, 1 / 3, 0.5, 0.51, 1, 1.011])
    matrices = [random.choice(values, random.integers(1, 9, 2)) for _ in range(5000)]
    answers = probe(tmp_path, "assign", "-", [matrix.tolist() for matrix in matrices])
    for matrix, ours in zip(matrices, answers, strict=True):
        theirs = np.full(len(matrix), -1)
        rows, columns = linear_sum_assignment(matrix, maximize=True)
        theirs[rows] = columns
        assert ours == theirs.tolist()


def test_token_scores_equal_scikit_learn(tmp_path):
    random = np.random.default_rng(2)
    gold = random.integers(0, 2, 500)
    scores = np.round(0.3 * gold + 0.7 * random.random(500), 2)
    guess = (scores >= 0.5).astype(int)
    for name, labels in [("gold", gold), ("guess", guess)]:
        row = {"documentName": "a", "tokens": ["x"] * 500, "labels": labels.tolist()}
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(row))
    inquit("data", "split", tmp_path / "guess.jsonl", "--shares", "1,0,0", "-o", tmp_path / "out")
    document = json.loads((tmp_path / "out/train.jsonl").read_text())
    (tmp_path / "guess.jsonl").write_text(json.dumps(document | {"tokenScores": scores.tolist()}))

    ours = inquit(
        "eval", "--json", "--gold", tmp_path / "gold.jsonl", "--pred", tmp_path / "guess.jsonl"
    )
    assert json.loads(ours)["tokens"] == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(gold, guess),
            "precision": metrics.precision_score(gold, guess),
            "recall": metrics.recall_score(gold, guess),
            "f1": metrics.f1_score(gold, guess),
            "pr_auc": metrics.average_precision_score(gold, scores),
            "all_reported_f1": metrics.f1_score(gold, np.ones(500)),
            "count": 500,
        },
        abs=1e-12,
    )
