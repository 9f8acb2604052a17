import json
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from inference import Annotation, Labelling, Status, load_model, read_documents, write_corpus
from inference.learning import batch
from tests.stories import blorps, records, reference


@pytest.fixture
def corpus(tmp_path):
    with (tmp_path / "corpus.json").open("wb") as stream:
        write_corpus(blorps(range(4)), stream)
    return tmp_path / "corpus.json"


@pytest.fixture
def note(tmp_path):
    (tmp_path / "note.txt").write_text("She fell after she fainted.")
    return tmp_path / "note.txt"


def test_predict_writes_corpus_json_to_standard_output(note, capfd):
    call_command("predict", note)
    (proposal,) = json.loads(capfd.readouterr().out)["documents"][0]["annotations"]
    assert (proposal["status"], proposal["edges"]) == ("proposal", [[1, 0]])
    assert [(segment["start"], segment["end"]) for segment in proposal["segments"]] == [(0, 8), (9, 27)]


def test_predict_reads_a_table_by_its_own_column_names(tmp_path):
    (tmp_path / "notes.csv").write_text("key,body\nk1,She fell.\n")
    call_command("predict", tmp_path / "notes.csv", "-o", tmp_path / "out.json", text_column="body", id_column="key")
    assert [(document.id, document.text) for document in read_documents(tmp_path / "out.json")] == [("k1", "She fell.")]


def test_predict_counts_times_from_each_documents_date(tmp_path, capsys):
    (tmp_path / "notes.csv").write_text("id,seen,text\na,3/4/2020,She came to clinic today.\nb,unknown,She fell.\n")
    call_command("predict", tmp_path / "notes.csv", "--date-column", "seen", "--day-first", "-o", tmp_path / "out.json")
    dated, undated = (document.labellings[-1].annotation for document in read_documents(tmp_path / "out.json"))
    assert (dated.central, str(dated.times[0]), undated.times) == (0, "2020-04-03", (None,))
    assert "no date for 1 of the documents, such as b" in capsys.readouterr().err
    with pytest.raises(CommandError, match="no document has metadata named 'date'"):
        call_command("predict", tmp_path / "notes.csv", "--date-column", "date")


def test_predicting_again_keeps_peoples_work_and_replaces_the_proposal(corpus):
    for _ in range(2):
        call_command("predict", corpus, "--keep-segments", "-o", corpus)
    for document, original in zip(read_documents([corpus]), blorps(range(4)), strict=True):
        work, proposal = document.labellings
        assert work == original.labellings[0]
        assert (proposal.status, proposal.annotation.segments) == (Status.PROPOSAL, work.annotation.segments)


def test_a_trained_model_can_be_used_and_measured(corpus, tmp_path, capsys):
    model, output = tmp_path / "own.tdag-model", tmp_path / "out.json"
    call_command("train", corpus, "-o", model, "--recipe", "thesis")
    call_command("predict", corpus, "--model", model, "--decoder", "best-first", "-o", output)
    for document in read_documents([output]):
        assert document.labellings[-1].annotation.with_times() == reference(document)
    call_command("evaluate", corpus, "--model", model, "--json")
    printed = capsys.readouterr()
    assert json.loads(printed.out)["boundaries"]["f"] == 100
    assert "trained on 4 of these documents" in printed.err


def test_train_can_build_on_the_default_model(corpus, tmp_path):
    call_command("train", corpus, "-o", tmp_path / "own", "--base", "default")
    assert load_model(tmp_path / "own").card["base"] == load_model().name


def test_evaluate_prints_the_thesis_tables(corpus, capsys):
    call_command("evaluate", corpus, "--recipe", "thesis", "--folds", "2")
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {"boundaries 100.0 100.0 100.0", "ilp 100.0 100.0", "all forward 0.0 0.0"} <= set(lines)
    assert sum("table 7." in line for line in lines) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("predict note.txt --keep-segments", "note.txt: document 'note.*' has no annotation"),
        ("predict note.txt --model note.txt", "note.txt: this is not a TDAG model"),
        ("predict note.txt --model missing", "missing: No such file"),
        ("train note.txt -o model", "note.txt: no document has a gold or submitted"),
        ("train note.txt -o missing/model", "missing/model: cannot write"),
        ("evaluate note.txt --model default --recipe thesis", "does not go with"),
    ],
)
def test_bad_input_names_the_file_and_the_cause(note, monkeypatch, arguments, message):
    monkeypatch.chdir(note.parent)
    with pytest.raises(CommandError, match=message):
        call_command(*arguments.split())


def test_workers_give_the_same_proposals_in_the_same_order(monkeypatch):
    monkeypatch.setattr(batch, "CHARACTERS_PER_WORKER", 1)
    alone, shared = (list(batch.with_proposals(load_model(), records()[:6], workers=count)) for count in (1, 2))
    assert shared == alone


def test_evaluate_scores_a_file_of_predictions_and_leads_with_corrections(corpus, tmp_path, capsys):
    uncut = [replace(one, labellings=(Labelling("other", Annotation.from_cuts(one.text)),)) for one in blorps(range(4))]
    write_corpus(uncut, tmp_path / "mine.json")
    call_command("evaluate", corpus, "--predictions", tmp_path / "mine.json")
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[4] == "corrections 1.0 1.0 1.0"
    assert lines[-1].startswith("blorp-3 1.0 1.0 0.0")
