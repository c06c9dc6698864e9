"""Noise, equal models and known truths, given to the statistics."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
import simulated
from scipy.stats import binom, binomtest
from simulated import blurred, evaluation, rated, truth

from benchmarks.calibration import scores as calibration
from typetoken.core.vectors import Vectors, unit
from typetoken.evaluation.analysis import scores
from typetoken.evaluation.analysis.answer import answer, language_answers
from typetoken.evaluation.analysis.findings import Findings
from typetoken.evaluation.scoring import scorer as means
from typetoken.evaluation.scoring.evaluate import evaluate
from typetoken.evaluation.scoring.evaluation import Evaluation
from typetoken.evaluation.scoring.scorer import Leaderboard, Scorer, gap_between
from typetoken.evaluation.tasks.rated import spearman
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.items import Items, independent
from typetoken.files.arrow import write_table
from typetoken.report import answer as wording

RUNS = 200


@pytest.mark.parametrize("count", [2, 8])
def test_equal_models_are_seldom_clear_and_the_winners_intervals_cover(count):
    random, size = np.random.default_rng(count), 150
    large = random.normal(size=(2, 10**5))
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


def calibrated(setting, monkeypatch, draws=100):
    """The benchmark's rows, on made-up vectors that have a direction in common as real ones do."""
    monkeypatch.setattr(calibration, "BOOTSTRAPS", 60)
    random = np.random.default_rng(5)
    pool = unit(random.standard_normal((2000, 30), np.float32) + 0.7)
    return list(calibration.measure(setting, pool, draws, random))


def holds(row, count):
    """By a binomial test at 1 %."""
    errors = count if row.rate < 0.5 else row.draws - count
    return binom.sf(errors - 1, row.draws, 0.05) > 0.01


def test_intervals_hold_with_60_words_in_300_pairs_where_a_bootstrap_over_pairs_fails(monkeypatch):
    clear, *intervals = calibrated(calibration.FEW_WORDS, monkeypatch)
    assert all(holds(row, row.count) and not holds(row, row.before) for row in (clear, *intervals))
    assert all(row.width < 1.25 for row in intervals)
    assert clear.power > 0.1


RELATED = simulated.relations([f"w{n}" for n in range(120)], list("abc"), 20)
QUESTIONS = [Item((f"c{n}", f"a{n}", f"d{n % 9}", f"e{n % 10}")) for n in range(60)]


@pytest.mark.parametrize(
    "setting",
    [
        calibration.HANDFUL,
        replace(calibration.ANALOGIES, draw=partial(calibration.analogies, 12), error=0.5),
        calibration.Setting(
            "choice", partial(calibration.chosen_anew, Items("choice", QUESTIONS, 60))
        ),
        calibration.Setting("relations", partial(calibration.related_anew, RELATED), 0.5),
    ],
    ids=lambda setting: setting.name,
)
def test_intervals_hold_for_each_task(setting, monkeypatch):
    rows = calibrated(setting, monkeypatch, 60)
    assert [row for row in rows if not holds(row, row.count)] == []


@pytest.mark.parametrize("size", [3, 4, 5, 8])
@pytest.mark.parametrize(("task", "least"), [("similarity", -1), ("choice", 0)])
def test_intervals_stay_in_their_range_and_have_some_width_at_its_ends(task, least, size):
    gold = np.arange(size, dtype=float)
    items = Items(task, [Item((f"a{n}", f"b{n}"), g) for n, g in enumerate(gold)], size)
    outcomes = [gold, gold[[1, 0, *range(2, size)]], -gold]
    if task == "choice":
        outcomes = [gold * 0 + 1, np.minimum(gold, 1), gold * 0]
    by_model = {f"m{n}": Scorer(1).score(items, "", row) for n, row in enumerate(outcomes)}
    leaderboard = Leaderboard(by_model)
    for model, score in by_model.items():
        low, high = leaderboard.interval(model)
        assert least <= low <= score.low <= score.value <= score.high <= high <= 1
        assert score.high - score.low > 0.1
    for rival in ("m1", "m2"):
        alone = gap_between(by_model["m0"], by_model[rival])
        for lead, low, high in (alone, leaderboard.gap("m0", rival).values()):
            assert least - 1 <= low < lead <= high <= 1 - least


def test_relations_of_one_pair_each_do_not_look_sure():
    items = simulated.relations([f"w{n}" for n in range(24)], list("abcdefghijkl"), 1)
    half = np.where(items.gold % 2, items.gold, 12)
    first, second = (Scorer(1).score(items, "", outcomes) for outcomes in (half, items.gold))
    wilson = binomtest(6, 12).proportion_ci(method="wilson")
    assert first.high - first.low > wilson.high - wilson.low
    lead = gap_between(second, first)
    assert lead.high - lead.low > wilson.high - wilson.low


def test_a_copy_of_a_test_set_neither_narrows_an_interval_nor_counts_as_another():
    random = np.random.default_rng(1)
    model = truth(400, 8, random)
    items, other = rated(model, 100, random), rated(model, 100, random)
    found = {id(t): t.outcomes(blurred(model, 1, random), 1) for t in (items, other)}

    def spread(*testsets):
        named = {str(number): t for number, t in enumerate(testsets)}
        board = means.Scoreboard(named, {0: {name: found[id(t)] for name, t in named.items()}})
        return means.estimates([board.means(list(named))[0]]).each.errors[0]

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
    plan = simulated.outline(by_model, found, own, test_words_only=["bert"])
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
    assert [card.sure for card in wording.by_task(findings)] == [sure]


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
    assert (card.use, card.sure) == ("None", "within chance")


def test_no_model_is_named_on_a_handful_of_items():
    findings, plan = answered({"t12": {"perfect": 0, "bert": 1000}})
    cards = [*wording.two_answers(findings), *wording.by_task(findings)]
    assert [(card.use, card.sure) for card in cards] == [("None", "too few items")] * 2
    said = " ".join([*(card.text for card in cards), wording.headline(findings, plan)])
    assert not re.search("perfect|bert|static|distilled", said)


def test_a_card_has_one_number_and_says_when_there_are_only_test_words():
    findings, _ = answered({"t300": {"a": 1, "bert": 0.3}})
    (card,) = wording.two_answers(findings)
    score = findings["two_answers"]["score"][0]
    assert re.findall(r"\d[\d.,]*\d", card.number + card.advice) == [f"{score:.2f}"]
    assert "only for the test words" in card.advice
    ((_, text),) = wording.as_text(findings)
    assert all(part in text for part in (card.use, card.sure, card.advice, *card.details))
    (card,) = wording.two_answers(answered({"t300": {"a": 0.3, "bert": 1}})[0])
    assert "test words" not in card.advice
