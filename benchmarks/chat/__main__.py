"""Replay a large model's recorded answers through the real client, and score them beside the default model.

python -m benchmarks.chat CORPUS_FOLDER [--split test|train]

To measure another model or prompt, --prompts FOLDER writes each conversation as NAME.prompt.txt. Put the answers
beside them as NAME.answer.json; --record FOLDER then keeps those in place of the present ones. The prompts in
FOLDER/order ask for the order of the reference's segments. They give its cuts away, so keep them apart from the others.
"""

import argparse
import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import jsonschema

from benchmarks.chat.loopback import Request, Response, completion, serving
from inference import ChatProposer, ChatServer, Document, load_model, read_documents
from inference.chat.prompt import ranked_for_examples
from inference.chat.proposer import EXAMPLES, Reply
from inference.learning.evaluation import scoring
from inference.learning.examples import text_fingerprint
from inference.proposing.imported import ImportedProposer
from inference.text.clauses import find_candidates

HERE = Path(__file__).parent
SETS = {"report": "case-reports", "note": "notes"}
DOCUMENTS = {"train": 6, "test": 20}
CONTEXT_TOKENS = 32_768
FIGURES = ("corrections", "boundary_errors", "moves", "boundary_f", "pair_accuracy", "time_recall", "time_precision")
_ORDER = "order/"
_SCHEMA_HEADING = "===== JSON schema of the answer =====\n"
_ANY_ANSWER = '{"segments": [{"clause": 1}], "central": null, "order": []}'


class Case(NamedTuple):
    name: str
    document: Document
    training: list[Document]

    @property
    def ordering(self) -> "Case":
        """The second request for the same document, whose clauses are the reference's segments."""
        cuts = self.document.labellings[0].annotation.cuts
        return Case(f"{_ORDER}{self.name}", replace(self.document, candidates=cuts), self.training)


def cases(corpus: Path, split: str, kind: str) -> Iterator[Case]:
    """The documents with times whose texts have the lowest SHA-256. The examples are always training documents."""
    training = read_documents(corpus / f"{SETS[kind]}-train.json")
    examples = ranked_for_examples(training)[:EXAMPLES]
    pool = training if split == "train" else read_documents(corpus / f"{SETS[kind]}-test.json")
    timed = [each for each in pool if each not in examples and each.labellings[0].annotation.has_times]
    timed.sort(key=lambda document: hashlib.sha256(document.text.encode()).hexdigest())
    for number, document in enumerate(timed[: DOCUMENTS[split]], 1):
        yield Case(f"{kind}-{number:02}", document, training)


def converse(case: Case, guidelines: str, answer: str) -> tuple[str, dict[str, Any], Reply]:
    """The messages and the schema as the server received them, and what the client made of `answer`."""
    received: list[Request] = []

    def respond(request: Request) -> Response:
        received.append(request)
        return completion(answer)

    with serving(respond) as address:
        server = ChatServer(address, "recorded", context_tokens=CONTEXT_TOKENS)
        proposer = ChatProposer(server, guidelines=guidelines, examples=case.training, second_opinion=load_model())
        reply = proposer.ask(case.document.text, case.document.candidates, given_segments=case.name.startswith(_ORDER))
    (request,) = received
    turns = "".join(f"===== {turn['role']} =====\n{turn['content']}\n\n" for turn in request.body["messages"])
    return turns, request.body["response_format"]["json_schema"]["schema"], reply


def record(case: Case, guidelines: str, folder: Path) -> dict[str, Any]:
    """No word of the text is kept. The clauses are, so that the answer outlives the clause finder."""
    answer = json.loads((folder / f"{case.name}.answer.json").read_text(encoding="utf-8"))
    prompt, schema, _ = converse(case, guidelines, json.dumps(answer))
    jsonschema.validate(answer, schema)
    if prompt != (folder / f"{case.name}.prompt.txt").read_text(encoding="utf-8").partition(_SCHEMA_HEADING)[0]:
        raise SystemExit(f"{case.name} was answered for another prompt than today's")
    text = case.document.text
    return {
        "text": text_fingerprint(text),
        "prompt": _digest(prompt),
        "clauses": case.document.candidates or find_candidates(text),
        "answer": answer,
    }


def replay(own: list[Case], recording: dict[str, Any]) -> dict[str, Any]:
    replies, unchanged = {}, 0
    for case in (each for whole in own for each in (whole, whole.ordering) if each.name in recording):
        kept = recording[case.name]
        if kept["text"] != text_fingerprint(case.document.text):
            raise SystemExit(f"{case.name} was recorded for another text")
        training = [replace(each, candidates=recording["example_clauses"].get(each.id)) for each in case.training]
        as_asked = Case(case.name, replace(case.document, candidates=tuple(kept["clauses"])), training)
        prompt, _, reply = converse(as_asked, recording["guidelines"], json.dumps(kept["answer"]))
        replies[case.name] = reply
        unchanged += _digest(prompt) == kept["prompt"]
    documents, model = [case.document for case in own], load_model()
    answers = {case.document.id: replies[case.name].annotation for case in own}

    def scored(proposer_for: Callable[[Document], Any]) -> dict[str, Any]:
        counts = [scoring.count(each, scoring.attempt_of(proposer_for(each), each)) for each in documents]
        return _leading(scoring.summary(list(answers), counts))

    asked_twice = [
        scoring.count(
            case.document, scoring.Attempt(replies[case.name].annotation, replies[case.ordering.name].annotation)
        )
        for case in own
        if case.ordering.name in replies
    ]
    return {
        "documents": len(own),
        "answers": len(replies),
        "prompts_as_recorded": unchanged,
        "mended": sum(bool(reply.remarks) for reply in replies.values()),
        # Its cuts, and its order carried over to the reference's segments: as the Models tab scores it.
        "one_request": scored(lambda each: ImportedProposer(answers[each.id], "recorded", model)),
        # As `tdag evaluate` scores it, and any model.
        "two_requests": _leading(scoring.summary(list(answers), asked_twice)) if len(asked_twice) == len(own) else None,
        "default_model": scored(lambda each: model),
    }


def _leading(summary: dict[str, Any]) -> dict[str, Any]:
    return {name: summary[name] for name in FIGURES} | {"corrections_interval": summary["intervals"]["corrections"]}


def _digest(prompt: str) -> str:
    return hashlib.sha256(prompt.encode()).hexdigest()[:16]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--split", choices=list(DOCUMENTS), default="test")
    parser.add_argument("--prompts", type=Path, metavar="FOLDER")
    parser.add_argument("--record", type=Path, metavar="FOLDER")
    parser.add_argument("--guidelines", type=Path, default=HERE.parents[1] / "fixtures" / "guidelines.md")
    options = parser.parse_args()
    by_kind = {kind: list(cases(options.corpus, options.split, kind)) for kind in SETS}
    every = [each for own in by_kind.values() for case in own for each in (case, case.ordering)]
    path, guidelines = HERE / f"answers-{options.split}.json", options.guidelines.read_text(encoding="utf-8")
    if options.prompts:
        (options.prompts / _ORDER).mkdir(parents=True, exist_ok=True)
        for case in every:
            turns, schema, _ = converse(case, guidelines, _ANY_ANSWER)
            prompt = f"{turns}{_SCHEMA_HEADING}{json.dumps(schema)}\n"
            (options.prompts / f"{case.name}.prompt.txt").write_text(prompt, encoding="utf-8")
        return
    if options.record:
        answered = [case for case in every if (options.record / f"{case.name}.answer.json").exists()]
        examples = (each for own in by_kind.values() for each in ranked_for_examples(own[0].training)[:EXAMPLES])
        kept = {"guidelines": guidelines, "example_clauses": {each.id: find_candidates(each.text) for each in examples}}
        kept |= {case.name: record(case, guidelines, options.record) for case in answered}
        lines = (f"{json.dumps(name)}:{json.dumps(value, separators=(',', ':'))}" for name, value in kept.items())
        path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    recording = json.loads(path.read_text(encoding="utf-8"))
    recorded = {f"{kind}s": [case for case in own if case.name in recording] for kind, own in by_kind.items()}
    print(json.dumps({name: replay(own, recording) for name, own in recorded.items() if own}, indent=1))


if __name__ == "__main__":
    main()
