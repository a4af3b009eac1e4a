import json

import numpy as np
import pytest
from scipy import stats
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


def test_wilcoxon_equals_scipy_with_ties_and_zeros(tmp_path):
    random = np.random.default_rng(3)
    samples = [
        np.round(random.normal(shift, 1, size), digits)
        for size in (2, 6, 10, 13, 14, 25, 50, 51, 400)
        for shift in (0, 0.7)
        for digits in (0, 1, 9)
    ]
    samples = [sample for sample in samples if sample.any()]
    ours = probe(tmp_path, "wilcoxon", "-", [sample.tolist() for sample in samples])
    assert ours == pytest.approx([stats.wilcoxon(sample).pvalue for sample in samples], rel=1e-9)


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


def compare(folder, documents):
    """Our comparison of two random taggings, and each one's tallies for SciPy."""
    random = np.random.default_rng(documents)
    ends = {name: random.integers(1, 21, documents) for name in ["gold", "first", "second"]}
    ends["first"] = (ends["first"] + ends["gold"]) // 2
    for name, column in ends.items():
        rows = [
            {"documentName": str(d), "tokens": ["x"] * 20, "labels": [1] * end + [0] * (20 - end)}
            for d, end in enumerate(column.tolist())
        ]
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    gold, first, second = (folder / f"{name}.jsonl" for name in ends)
    ours = inquit("eval", "--json", "--gold", gold, "--pred", first, "--compare", second)
    guesses, truth = np.concatenate([ends["first"], ends["second"]]), np.tile(ends["gold"], 2)
    precision, recall = (np.minimum(guesses, truth) / size for size in (guesses, truth))

    def difference(first, second, axis):
        def f1(rows):
            p, r = precision[rows].mean(axis), recall[rows].mean(axis)
            return 2 * p * r / (p + r)

        return f1(first.astype(int)) - f1(second.astype(int))

    rows = np.arange(documents)
    return json.loads(ours)["compare"]["joint"], (rows, rows + documents), difference


@pytest.mark.parametrize(("documents", "tolerance"), [(12, 1e-12), (16, 0.01)])
def test_the_paired_test_and_its_interval_equal_scipy(documents, tolerance, tmp_path):
    ours, rows, difference = compare(tmp_path, documents)
    test = stats.permutation_test(rows, difference, permutation_type="samples", n_resamples=np.inf)
    assert ours["difference"] == pytest.approx(test.statistic, abs=1e-12)
    assert ours["p"] == pytest.approx(test.pvalue, abs=tolerance)
    interval = stats.bootstrap(rows, difference, paired=True, method="percentile", rng=1)
    assert (ours["low"], ours["high"]) == pytest.approx(interval.confidence_interval, abs=0.01)
