import csv
import io
import json

import numpy as np
import pytest
from django.core.management import CommandError, call_command

HEADER = "item,worker,label\n"
ANSWERS = HEADER + "007,ann,cat\n007,bob,cat\n007,eve,dog\n8,ann,dog\n8,bob,dog\n9,eve,cat\n"


@pytest.fixture
def run(tmp_path):
    """Runs a command on tables given as text, and returns its output and its notes."""

    def command(name, answers, *flags, **files):
        for stem, text in {"answers": answers, **files}.items():
            (tmp_path / f"{stem}.csv").write_text(text, encoding="utf-8")
        paths = [f"--{stem}={tmp_path / stem}.csv" for stem in files]
        out, err = io.StringIO(), io.StringIO()
        call_command(name, tmp_path / "answers.csv", *flags, *paths, stdout=out, stderr=err)
        return out.getvalue(), err.getvalue()

    return command


def column(result, name="label"):
    return {row["item"]: row[name] for row in csv.DictReader(io.StringIO(result[0]))}


def simulated(items=60):
    rng = np.random.default_rng(0)
    rows = (
        f"{item},w{worker},{'ab'[(item + (rng.random() < 0.12)) % 2]}\n"
        for item in range(items)
        for worker in range(7)
    )
    return HEADER + "".join(rows)


@pytest.mark.parametrize("method", ["bayes", "majority", "weighted", "dawid-skene"])
def test_aggregate_prints_a_label_and_confidence_for_each_item(run, method):
    result = run("aggregate", ANSWERS, "--method", method)
    assert result[0].splitlines()[0] == "item,label,confidence"
    assert column(result) == {"007": "cat", "8": "dog", "9": "cat"}
    assert "unverified" in result[1]


def test_a_spreadsheet_export_gives_the_same_result(run):
    exported = "\ufeffMy study;;\n" + ANSWERS.replace(",", ";").replace("item", "Item") + ";;\n"
    assert run("aggregate", exported) == run("aggregate", ANSWERS)


def test_joined_labels_are_many_labels_and_an_empty_one_is_none(run):
    answers = HEADER + "1,a,place; event\n1,b,event;place\n2,a,\n2,b,\n3,a,place\n3,b,place;\n"
    assert column(run("aggregate", answers)) == {"1": "event;place", "2": "", "3": "place"}


def test_numbers_are_averaged_with_either_decimal_sign(run):
    answers = HEADER + '1,a,1.5\n1,b,"2,5"\n2,a,-4\n2,b,-6\n3,a,\n'
    result = run("aggregate", answers, "--kind", "number", "--method", "majority")
    assert column(result) == {"1": "2", "2": "-5"}
    assert "rows with no label were left out (1)" in result[1]


def test_labels_that_look_like_slips_are_pointed_out(run):
    _, notes = run("aggregate", ANSWERS + "9,ann,Cat.\n9,bob,n/a\n")
    assert '"Cat." and "cat" count as two labels' in notes
    assert '"n/a" counts as a label' in notes


def test_known_answers_are_kept_and_enough_of_them_verify_confidence(run):
    gold = "item,label\n0,b\n" + "".join(f"{item},{'ab'[item % 2]}\n" for item in range(1, 45))
    result = run("aggregate", simulated(), gold=gold)
    assert (column(result)["0"], column(result, "confidence")["0"]) == ("b", "1.0000")
    assert "unverified" not in result[1]


def test_a_model_breaks_a_tie_whatever_the_order_of_its_columns(run):
    answers = simulated() + "x,new1,a\nx,new2,b\n"
    assert "Tied items (1)" in run("aggregate", answers, "--method", "majority")[1]
    rows = "".join(f"{0.1 + item % 2 * 0.8},{item},{0.9 - item % 2 * 0.8}\n" for item in range(60))
    result = run("aggregate", answers, "--soft", model="B,item,a\n0.9,x,0.1\n" + rows)
    assert column(result)["x"] == "b"
    assert float(column(result, "p_b")["x"]) > 0.8


def test_replay_spends_its_budget_and_repeats_with_its_seed(run):
    first, again, other = (run("replay", simulated(), "--budget=2", f"--seed={s}") for s in "001")
    assert first[0].splitlines()[0] == "item,label,confidence,answers_used"
    assert sum(map(int, column(first, "answers_used").values())) == 120
    assert first == again != other


def test_under_a_small_budget_only_a_model_labels_unseen_items(run):
    assert list(column(run("replay", simulated(), "--budget=0.5")).values()).count("") == 30
    model = "item,a,b\n" + "".join(f"{item},{1 - item % 2},{item % 2}\n" for item in range(60))
    labels = column(run("replay", simulated(), "--budget=0.5", model=model))
    assert labels == {str(item): "ab"[item % 2] for item in range(60)}


def test_agreement_reports_figures_with_intervals(run):
    report = json.loads(run("agreement", ANSWERS, "--json")[0])
    assert report["percent"] == pytest.approx((1 / 3 + 1) / 2)
    assert report["krippendorff_alpha"] == pytest.approx(1 / 3)
    for name in "percent", "krippendorff_alpha", "gwet_ac1", "fleiss_kappa":
        assert report["intervals"][name][0] <= report[name] <= report["intervals"][name][1]
    text, _ = run("agreement", simulated(20), "--recommend")
    assert "Krippendorff's alpha" in text
    assert "Recommended: an accuracy of" in text
    assert "No item has two answers" in run("agreement", HEADER + "1,a,x\n")[0]


@pytest.mark.parametrize(
    "answers, flags, files, message",
    [
        ("item,label\n1,a\n", [], {}, 'answers.csv: no column "worker"'),
        (HEADER, [], {}, "no labels below the header"),
        (ANSWERS + ",ann,cat\n", [], {}, "row 8: the item is empty"),
        (ANSWERS + "9,ann,\n", [], {}, "row 8: the label is empty. Use --kind"),
        (ANSWERS + "9,ann,cat;dog\n", ["--kind=single"], {}, "row 8: .* is not one label"),
        (ANSWERS, ["--kind=number"], {}, 'row 2: "cat" is not a number'),
        (HEADER + '1,a,"1,234"\n', ["--kind=number"], {}, "row 2: .* can be read two ways"),
        (ANSWERS, [], {"gold": "item,label\n7,cat\n"}, "gold.csv: none of its items"),
        (ANSWERS, [], {"gold": "item,label\n8,1\n"}, "gold.csv: none of its labels"),
        (ANSWERS, [], {"gold": "item,label\n8,cat\n8,dog\n"}, 'item "8" is listed twice'),
        (ANSWERS, [], {"model": "item,cat\n8,1\n"}, 'no column for the label "dog"'),
        (ANSWERS, [], {"model": "item,cat,dog\n8,20,80\n"}, "row 2: a probability lies outside"),
        (ANSWERS, ["--budget=-1"], {}, "--budget is a number"),
        (ANSWERS, ["--accuracy=90"], {}, "between 0.5 and 1"),
    ],
)
def test_bad_input_names_place_and_cause(run, answers, flags, files, message):
    with pytest.raises(CommandError, match=message):
        run("replay", answers, *flags, **files)
