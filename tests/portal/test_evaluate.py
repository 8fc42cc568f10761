import csv
import json

import pytest
from django.core.management import CommandError, call_command

from catalog.corpus.models import Corpus, Document
from tests.news import FINANCE, SPORT, about, json_lines, labelled


@pytest.fixture
def evaluate(db, tmp_path, capsysbinary):
    def evaluate(content, *options, name="rows.jsonl"):
        if content is not None:
            (tmp_path / name).write_bytes(json_lines(content) if content else b"")
        call_command("evaluate", "categories", str(tmp_path / name), *options)
        return json.loads(capsysbinary.readouterr().out)

    return evaluate


def test_a_file_is_measured_on_a_quarter_of_its_labels_and_nothing_is_stored(evaluate):
    found = evaluate([*labelled(), {"text": "No label here."}])
    assert (found["train"], found["test"], found["split"]) == (18, 6, "drawn")
    assert found["accuracy"] == found["micro_f1"] == found["macro_f1"] == 1
    assert not Corpus.objects.exists() and not Document.objects.exists()


def test_a_files_split_is_honoured_and_its_test_labels_teach_nothing(evaluate):
    swapped = [
        {"text": about(words, at), "categories": [path], "split": "test"}
        for words, path in [(FINANCE, "Sport"), (SPORT, "economy/FINANCE")]
        for at in range(100, 140)
    ]
    found = evaluate([row | {"split": "train"} for row in labelled()] + swapped)
    assert (found["train"], found["test"], found["accuracy"]) == (24, 80, 0)
    assert [row["category"] for row in found["categories"]] == ["Economy/Finance", "Sport"]


def test_a_table_with_korean_column_names_gives_the_same_figures(evaluate, tmp_path):
    with (tmp_path / "rows.csv").open("w", encoding="cp949", newline="") as file:
        rows = ([row["id"], row["text"], *row["categories"]] for row in labelled())
        csv.writer(file, delimiter=";").writerows([["아이디", "본문", "분류"], *rows])
    table = evaluate(None, "--encoding", "cp949", name="rows.csv")
    assert table["categories"] == evaluate(labelled())["categories"]


def test_training_options_and_sample_sizes_are_applied(evaluate):
    found = evaluate(labelled(), "--method", "knn", "--k", "3", "--train", "10", "--test", "4")
    assert (found["settings"], found["train"], found["test"]) == ({"method": "knn", "k": 3}, 10, 4)


def test_a_thesaurus_file_carries_labels_to_words_that_no_example_has(evaluate, tmp_path):
    codes = {"money": f"{FINANCE} mortgage", "games": f"{SPORT} referee"}
    lines = (f"{word},{code}\n" for code, words in codes.items() for word in words.split())
    (tmp_path / "codes.csv").write_text("".join(lines))
    unseen = [("mortgage", "Economy/Finance"), ("referee", "Sport")]
    rows = labelled() + [{"text": t, "categories": [path], "split": "test"} for t, path in unseen]
    options = ["--method", "thesaurus", "--thesaurus", str(tmp_path / "codes.csv")]
    assert evaluate(rows, *options)["accuracy"] == 1


def test_a_bad_row_is_named_and_the_rest_is_measured(evaluate, capsysbinary):
    with pytest.raises(SystemExit, match="1"):
        evaluate([*labelled(), {"categories": ["Sport"]}])
    output, messages = capsysbinary.readouterr()
    assert json.loads(output)["test"] == 6
    assert b"rows.jsonl, line 25: it has neither a title nor a text." in messages


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (None, [], "rows.jsonl: No such file"),
        ([], [], "rows.jsonl: it is empty"),
        ([{"text": "No label here."}], [], "rows.jsonl: There are too few labels"),
        (labelled(3), [], "rows.jsonl: There are too few labels"),
        (labelled(), ["--k", "3"], "svm has no option k"),
        (labelled(), ["--train", "0"], "not a whole number above 0"),
        (labelled(), ["--encoding", "runes"], "unknown encoding"),
        (labelled(), ["--thesaurus", "absent.csv"], "absent.csv: No such file"),
        (labelled(), ["--corpus", "absent"], "no corpus named"),
    ],
)
def test_bad_input_gets_one_sentence(evaluate, content, options, message):
    with pytest.raises(CommandError, match=message):
        evaluate(content, *options)


def test_the_split_and_the_group_are_found_in_any_letter_case(evaluate, run):
    sides = ["train", "test"] * 12
    rows = [row | {"Split": side} for row, side in zip(labelled(), sides, strict=True)]
    assert evaluate(rows)["split"] == "given"
    [found] = run("evaluate events", [row | {"GROUP": row["categories"][0]} for row in rows])
    assert (found["documents"], found["groups"]) == (12, 2)


def test_a_bad_record_of_an_array_is_named_as_import_names_it(evaluate, tmp_path, capsysbinary):
    (tmp_path / "rows.json").write_text(json.dumps([*labelled(), {"id": "blank"}], indent=1))
    with pytest.raises(SystemExit):
        evaluate(None, name="rows.json")
    assert b"rows.json, record 25: it has neither" in capsysbinary.readouterr().err


def test_relevant_ids_are_found_with_a_decimal_point_too(run, tmp_path):
    (tmp_path / "in.queries.jsonl").write_text('{"query": "comet", "relevant": [1.0, 2]}')
    rows = b'{"id": 1, "title": "Comet seen"}\n{"id": 2.0, "title": "Comet lost"}'
    assert run("evaluate search", rows)[0]["map"] == 1
