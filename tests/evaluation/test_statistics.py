"""Noise, equal models and known truths, given to the statistics."""

import itertools

import numpy as np
import pandas as pd
import pytest
import simulated
from simulated import blurred, evaluation, rated, truth

from typetoken.core.vectors import Vectors
from typetoken.evaluation.analysis import scores
from typetoken.evaluation.analysis.answer import answer, language_answers
from typetoken.evaluation.analysis.findings import Findings
from typetoken.evaluation.scoring import resampling
from typetoken.evaluation.scoring import scorer as means
from typetoken.evaluation.scoring.evaluate import evaluate
from typetoken.evaluation.scoring.evaluation import Evaluation
from typetoken.evaluation.scoring.scorer import Leaderboard, Scorer
from typetoken.evaluation.tasks.questions import Analogy
from typetoken.evaluation.tasks.rated import spearman
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.items import Items, independent
from typetoken.files.arrow import write_table
from typetoken.report import answer as wording

RUNS = 400


@pytest.fixture
def fewer_samples(monkeypatch):
    monkeypatch.setattr(resampling, "BOOTSTRAPS", 400)
    monkeypatch.setattr(means, "BOOTSTRAPS", 400)


@pytest.mark.parametrize("count", [2, 8])
def test_equal_models_are_seldom_clear_and_the_winners_intervals_cover(count, fewer_samples):
    random, size = np.random.default_rng(count), 150
    large = random.normal(size=(2, 10**6))
    true = spearman(large[0] + large[1], large[0])
    clear = covered = lead_covered = 0
    for seed in range(RUNS):
        gold = random.normal(size=size)
        items = Items("similarity", [Item((f"a{n}", f"b{n}"), g) for n, g in enumerate(gold)], size)
        scorer = Scorer(seed)
        leaderboard = Leaderboard(
            {
                f"m{n}": scorer.score(items, "", gold + random.normal(size=size))
                for n in range(count)
            }
        )
        lead = leaderboard.lead()
        clear += lead["clear"]
        covered += leaderboard.low <= true <= leaderboard.high
        lead_covered += lead["lead_low"] <= 0 <= lead["lead_high"]
    assert clear / RUNS <= 0.05
    assert min(covered, lead_covered) / RUNS >= 0.92


def test_intervals_of_analogies_cover_although_questions_share_their_pairs(fewer_samples):
    random, pairs = np.random.default_rng(0), np.array(list(itertools.permutations(range(30), 2)))
    items = [Item((f"a{x}", f"A{x}", f"a{y}", f"A{y}")) for x, y in pairs]
    covered = {"by pairs": 0, "by questions": 0}
    for seed in range(RUNS):
        learnt = random.random(30) < 0.7
        right = learnt[pairs].all(axis=1).astype(float)
        for name, given in zip(covered, (items, ()), strict=True):
            low, high = resampling.interval(
                resampling.bootstrap_scores(Analogy(), right, right, seed, given)
            )
            covered[name] += low <= 0.7**2 <= high
    assert covered["by questions"] / RUNS < 0.5 < 0.92 <= covered["by pairs"] / RUNS, covered


def test_a_copy_of_a_test_set_neither_narrows_an_interval_nor_counts_as_another():
    random = np.random.default_rng(1)
    model = truth(400, 8, random)
    items, other = rated(model, 100, random), rated(model, 100, random)
    found = {id(t): t.outcomes(blurred(model, 1, random), 1) for t in (items, other)}

    def spread(*testsets):
        named = {str(number): t for number, t in enumerate(testsets)}
        board = means.Scoreboard(named, {0: {name: found[id(t)] for name, t in named.items()}}, 1)
        return np.std(board.means(list(named))[0].bootstrap)

    assert spread(items, items) == pytest.approx(spread(items))
    assert spread(items, other) < 0.85 * spread(items)
    questions = Items("choice", [Item((*i.words[::-1], "x")) for i in items.items[:40]], 40)
    assert independent({"choice": questions, "a": items, "b": other}) == ["a", "b"]


def test_noise_is_at_chance_on_relations_wherever_it_is_not_marked_in_sample(tmp_path):
    random = np.random.default_rng(2)
    models = {"noise": truth(400, 768, random), "bert": truth(400, 768, random)}
    items = simulated.relations(models["noise"].words, list("abcdefghij"), 20)
    items.write(tmp_path / "items")
    write_table(tmp_path / "counts", "counts", {"word": ["w0"], "count": [1]})
    for name, model in models.items():
        model.write(tmp_path / name)
    plan, files = simulated.outline(models, {"r": items}), {m: tmp_path / m for m in models}
    given = [tmp_path / "items"] * 2
    evaluate(*given, files, {}, {}, tmp_path / "counts", tmp_path / "out", plan.models, 1, False)
    found = {"r": Evaluation.read(tmp_path / "out")}
    rows = scores.intervals(found).groupby("metric")
    assert rows.get_group("macro_f1")[["score", "noise"]].min().min() > 0.95
    fair = [
        *rows.get_group("macro_f1_cv")["score"],
        *scores.per_relation(found).groupby("model")["f1"].mean(),
        *scores.stacking(found)["score"],
        *answer(found, plan)["score"],
        items.scored(models["noise"], 1),  # as in stability
        Scorer(1).main_score(items, models["noise"]).value,  # as in curves
    ]
    assert fair == pytest.approx([0.1] * len(fair), abs=0.06)


def test_a_stack_is_set_against_parts_that_are_treated_alike(tmp_path):
    random = np.random.default_rng(3)
    model = truth(300, 20, random)
    items = rated(model, 400, random)
    items.write(tmp_path / "items")
    write_table(tmp_path / "counts", "counts", {"word": ["w0"], "count": [1]})
    Vectors(model.words, 100 * (blurred(model, 1, random).matrix + 5)).write(tmp_path / "bert")
    blurred(model, 1, random).write(tmp_path / "static")
    files = {name: tmp_path / name for name in ("static", "bert")}
    given, infos = [tmp_path / "items"] * 2, simulated.outline(files, {}).models
    evaluate(*given, files, {}, {}, tmp_path / "counts", tmp_path / "out", infos, 1, False)
    rows = scores.stacking({"t": Evaluation.read(tmp_path / "out")}).set_index("scaling")
    assert rows["distilled_share"].tolist() == pytest.approx([0.5, 0.5, 1], abs=1e-3)
    assert rows.loc["raw", "score"] == pytest.approx(rows.loc["raw", "distilled_score"], abs=0.01)
    assert rows.loc["centred", "distilled_score"] > rows.loc["raw", "distilled_score"]
    assert rows.loc["centred", "gain_low"] > 0


def answered(noises, own=()):
    """`noises` has each model's on each test set, which is named after its size."""
    random, found = np.random.default_rng(4), {}
    for name, by_model in noises.items():
        model = truth(500, 8, random)
        items = rated(model, int(name[1:]), random)
        found[name] = evaluation(items, {m: blurred(model, n, random) for m, n in by_model.items()})
    plan = simulated.outline(by_model, found, own)
    overall = pd.DataFrame(language_answers(found, plan))
    return Findings({"answer": answer(found, plan), "two_answers": overall}), plan


@pytest.mark.parametrize(
    ("bert", "verdict", "sure"),
    [
        (0.1, "distilled vectors score higher", "clear"),
        (2, "static vectors score higher", "too close to call"),
        (0.7, "neither kind", "too close to call"),
    ],
)
def test_a_lead_is_clear_only_over_every_other_model(bert, verdict, sure):
    findings, plan = answered({"t300": {"a": 0.7, "b": 0.7, "bert": bert}})
    assert verdict in wording.headline(findings, plan)
    assert [card["sure"] for card in wording.by_task(findings)] == [sure]


def test_a_users_test_set_has_its_own_answer_and_a_tiny_one_no_weight():
    public, mine = {"a": 1, "bert": 0.3}, {"a": 0.3, "bert": 1}
    findings, plan = answered({"p300": public, "p5": {"a": 0, "bert": 9}, "m300": mine}, ["m300"])
    for rows in findings.tables.values():
        assert dict(zip(rows["testsets"], rows["best"], strict=True)) == {
            "p300": "bert",
            "m300": "a",
        }
    assert "static vectors score higher for your own m300" in wording.headline(findings, plan)


def test_no_model_is_advised_among_noise():
    (card,) = wording.two_answers(answered({"t300": dict.fromkeys("abcd", 1000)})[0])
    assert (card["use"], card["sure"]) == ("None", "within chance")
