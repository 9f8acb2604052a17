import json
import sys

from benchmarks.chat import __main__ as benchmark
from inference import Document, Labelling, write_corpus
from inference.text.clauses import find_candidates
from tests.diaries import diary


def test_recorded_answers_are_replayed_and_scored_and_hold_no_text(tmp_path, monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(
            sys, "argv", ["chat", str(tmp_path), "--guidelines", str(tmp_path / "rules.md"), *arguments]
        )
        benchmark.main()

    monkeypatch.setattr(benchmark, "HERE", tmp_path)
    monkeypatch.setattr(benchmark, "SETS", {"log": "logs"})
    (tmp_path / "rules.md").write_text("Newest first.")
    for split, seed in {"train": 1, "test": 2}.items():
        labelling = Labelling("kim", diary(seed).with_times(central=0))
        write_corpus([Document(split, diary(seed).text, labellings=(labelling,))], tmp_path / f"logs-{split}.json")
    run("--prompts", str(tmp_path))
    # Right, but for the last cut, which it misses; and given the segments, one of them is out of place.
    starts = [[0, *find_candidates(diary(2).text)].index(cut) + 1 for cut in (0, *diary(2).cuts[:2])]
    for name, clauses, chain in [("log-01", starts, starts[::-1]), ("order/log-01", [1, 2, 3, 4], [3, 2, 1, 4])]:
        answer = {"segments": [{"clause": each, "time": None} for each in clauses], "central": 1, "order": [chain]}
        (tmp_path / f"{name}.answer.json").write_text(json.dumps(answer))
    run("--record", str(tmp_path))
    figures = json.loads(capsys.readouterr().out)["logs"]
    assert (figures["prompts_as_recorded"], figures["one_request"]["boundary_errors"]) == (2, 1)
    assert figures["two_requests"]["corrections"] == 2
    assert diary(2).text.split()[-2] not in (tmp_path / "answers-test.json").read_text()
