import json

import pytest
from django.core.management import CommandError, call_command

from benchmarks.chat.loopback import completion
from inference import Document, Labelling, Status, load_model, read_documents, write_corpus
from tests.chat_server import KEY, newest_first, prompt_of, refusal
from tests.diaries import diary


@pytest.fixture
def tdag(stand_in, tmp_path, monkeypatch):
    """Runs a command with the stand-in, among gold.json, texts.json and more.json."""
    monkeypatch.chdir(tmp_path)
    gold = [Document(f"d{n}", diary(n).text, labellings=(Labelling("kim", diary(n)),)) for n in range(8)]
    write_corpus(gold[:6], "gold.json")
    write_corpus(gold, "more.json")
    write_corpus([Document(each.id, each.text) for each in gold[:6]], "texts.json")
    return lambda line: call_command(*line.split(), "--chat", stand_in.address, "--chat-model", "big")


def test_a_large_model_labels_and_the_small_one_learns_from_it(tdag, stand_in, monkeypatch):
    monkeypatch.setenv("TDAG_CHAT_KEY", KEY)
    tdag("predict texts.json -o out.json --chat-parallel 3")
    assert {request.headers["Authorization"] for request in stand_in.requests} == {f"Bearer {KEY}"}
    assert "temporal segment" in stand_in.requests[0].body["messages"][0]["content"].partition("<guidelines>")[2]
    for number, document in enumerate(read_documents("out.json")):
        (made,) = document.labellings
        assert (made.status, made.origin.model, made.annotation.with_times()) == (Status.PROPOSAL, "big", diary(number))
    with pytest.raises(CommandError, match="no document has a gold or submitted"):
        call_command("train", "out.json", "-o", "small", "--recipe", "thesis")
    call_command("train", "out.json", "-o", "small", "--recipe", "thesis", "--with-proposals")
    assert load_model("small").annotate(diary(99).text).edges == diary(99).edges


def test_the_answers_that_came_are_kept_and_the_rest_can_be_asked_for(tdag, stand_in):
    stand_in.script = [newest_first, completion("No."), completion("No."), newest_first]
    stand_in.usually = refusal(401)
    with pytest.raises(CommandError, match=r"(?s)4 of 6 .*d1: the answer is not JSON\nd3: the server wants a key"):
        tdag("predict texts.json -o out.json")
    assert [len(document.labellings) for document in read_documents("out.json")] == [1, 0, 1, 0, 0, 0]
    stand_in.usually, stand_in.requests = newest_first, []
    tdag("predict out.json -o out.json --chat-resume")
    assert ([len(each.labellings) for each in read_documents("out.json")], len(stand_in.requests)) == ([1] * 6, 4)


def test_a_server_that_is_down_is_not_sent_every_document(tdag, stand_in, tmp_path):
    stand_in.usually = refusal(404)
    with pytest.raises(CommandError, match="Nothing was written"):
        tdag("predict texts.json -o out.json")
    assert (len(stand_in.requests), (tmp_path / "out.json").exists()) == (3, False)


def test_evaluate_scores_it_and_shows_it_no_document_that_is_being_scored(tdag, stand_in, capsys):
    stand_in.script = [completion("No.")] * 2
    tdag("evaluate gold.json --chat-examples more.json --json")
    report = json.loads(capsys.readouterr().out)
    assert (report["documents"], report["corrections"], report["moves_baseline"]) == (5, 0, 3)
    assert report["failed"] == {"d0": "the answer is not JSON"}
    assert {len(request.body["messages"]) for request in stand_in.requests} == {1 + 2 * 2 + 1}
    assert "already cut" in prompt_of(stand_in.requests[-1])
    tdag("evaluate gold.json")
    assert capsys.readouterr().out.startswith("6 documents, big.\n")
    with pytest.raises(CommandError, match="apart from those being scored"):
        tdag("evaluate gold.json --chat-examples gold.json")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--chat-model big", "goes with --chat"),
        ("--chat ADDRESS", "needs --chat-model"),
        ("--chat ADDRESS --chat-model big --decoder ilp", "--decoder does not go with --chat"),
    ],
)
def test_flags_that_do_not_fit_together_are_refused(stand_in, flags, message):
    with pytest.raises(CommandError, match=message):
        call_command("predict", "none.txt", *flags.replace("ADDRESS", stand_in.address).split())
