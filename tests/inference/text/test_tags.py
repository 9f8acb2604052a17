import random

from inference.learning.rebuild.treebanks import Word, craft_sentences, gum_sentences
from inference.text.tags import Tagger, default_tagger


def test_the_default_tagger_tags_plain_english():
    assert default_tagger().tag(["She", "had", "been", "taking", "aspirin", "."]) == [
        "PRP",
        "VBD",
        "VBN",
        "VBG",
        "NN",
        ".",
    ]


def test_a_saved_tagger_tags_exactly_as_nltk_does(tmp_path):
    from nltk.tag import PerceptronTagger

    chance = random.Random(0)
    words = ["the", "The", "walk", "walked", "2004", "38.5", "x-ray", "-", "fell", "rash", "in", "é"]
    tags = {word: ["DT"] if word == "the" else chance.sample(["NN", "VB", "JJ", "CD"], 2) for word in words}
    theirs = PerceptronTagger(load=False)
    theirs.train([[(word, chance.choice(tags[word])) for word in chance.choices(words, k=8)] for _ in range(60)])
    Tagger.from_nltk(theirs.model.weights, theirs.tagdict, theirs.classes).save(tmp_path / "tagger.npz")
    ours = Tagger.load(tmp_path / "tagger.npz")
    for _ in range(100):
        sentence = chance.choices([*words, "unseen"], k=chance.randint(1, 9))
        assert ours.tag(sentence) == [tag for _, tag in theirs.tag(sentence)]


def test_treebank_words_are_recut_into_our_tokens(tmp_path):
    (tmp_path / "a.tree").write_text("( (S (NP (-NONE- *) (NN x) (HYPH -) (NNS rays)) (-LRB- -LRB-) (NN Fig.)) )\n")
    rows = [("1-2", "didn't", "_", "_"), ("1", "did", "VBD", "Discourse=x"), ("2", "n't", "RB", "_")]
    lines = ["# text", *(f"{n}\t{form}\t_\t_\t{tag}\t_\t_\t_\t_\t{misc}" for n, form, tag, misc in rows)]
    (tmp_path / "a.conllu").write_text("\n".join(lines))
    assert [word[:2] for word in next(craft_sentences(tmp_path / "a.tree"))] == [
        ("x-rays", "NNS"),
        ("(", "-LRB-"),
        ("Fig", "NN"),
        (".", "SYM"),
    ]
    assert list(gum_sentences(tmp_path / "a.conllu")) == [[Word("didn't", "VBD", True)]]
