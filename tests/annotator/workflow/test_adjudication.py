from uuid import uuid4

import pytest
from django.urls import reverse

from annotator.core.errors import ConflictError
from annotator.corpus import progress
from annotator.models import Annotation, Kind, Protocol, Role, User
from annotator.projects import members
from annotator.workflow import adjudication, lifecycle
from tests.cast import annotate

CHAIN, FLASHBACK = [(0, 1), (1, 2)], [(1, 0), (0, 2)]


@pytest.fixture
def disputed(cast):
    """Only bob cuts at 4, and only he has the fainting before the fall."""
    annotate(cast.document, cast.ann, edges=CHAIN)
    annotate(cast.document, cast.bob, cuts=[4, 9, 28], edges=[(2, 0), (0, 1), (1, 3)])
    return cast


def answer_all(client, gold_id, label):
    """Answer through the editor's routes, and return how many questions there were."""
    for asked in range(20):
        review = client.get(reverse("api:editor-review", args=[gold_id])).json()
        if not review["questions"]:
            return asked
        (choice,) = (choice for choice in review["questions"][0]["choices"] if label in choice["label"])
        edit = {"id": uuid4().hex, "version": review["version"], "operation": choice["operation"]}
        assert client.post(reverse("api:editor-edits", args=[gold_id]), edit, "application/json").status_code == 200
    raise AssertionError("the questions never ended")


def submit(gold_id):
    gold = Annotation.objects.get(pk=gold_id)
    return lifecycle.submit(annotation=gold, version=gold.version)


def test_adjudication_starts_from_agreement_ends_as_gold_and_leaves_the_originals(disputed, signed_in):
    originals = list(disputed.document.annotations.values())
    client = signed_in(disputed.adjudicator)
    gold_id = client.post(reverse("api:adjudicate", args=[disputed.document.pk])).json()["id"]
    begun = Annotation.objects.get(pk=gold_id).draft.annotation
    assert (begun.cuts, begun.edges) == ((9, 28), ((0, 2), (1, 2)))
    assert answer_all(client, gold_id, "bob") == 2
    assert submit(gold_id).draft.annotation == disputed.bob.annotations.get().draft.annotation
    assert progress.with_progress(disputed.project).get().state == "gold"
    assert list(disputed.document.annotations.filter(kind=Kind.WORK).values()) == originals


def test_starting_again_returns_to_the_same_adjudication(disputed, signed_in):
    url = reverse("adjudicate", args=[disputed.document.pk])
    assert signed_in(disputed.adjudicator).post(url).url == signed_in(disputed.manager).post(url).url
    assert disputed.document.annotations.filter(kind=Kind.GOLD).count() == 1


def test_there_must_be_submitted_work(cast):
    annotate(cast.document, cast.ann, status=Annotation.Status.DRAFT)
    with pytest.raises(ConflictError, match="no submitted work"):
        adjudication.start(document=cast.document, user=cast.adjudicator)


def test_the_next_adjudication_is_ones_own_and_never_a_colleagues(disputed):
    gold = adjudication.start_next(project=disputed.project, user=disputed.adjudicator)
    assert adjudication.start_next(project=disputed.project, user=disputed.adjudicator) == gold
    assert adjudication.start_next(project=disputed.project, user=disputed.manager) is None
    submit(gold.pk)
    assert adjudication.start_next(project=disputed.project, user=disputed.adjudicator) is None


@pytest.mark.parametrize("fate", ["removed", "demoted", "deactivated"])
def test_an_adjudication_that_its_author_can_no_longer_finish_passes_on(disputed, fate):
    project, heir = disputed.project, disputed.manager
    gold = adjudication.start(document=disputed.document, user=disputed.adjudicator)
    assert adjudication.start(document=disputed.document, user=heir).annotator == disputed.adjudicator
    membership = project.memberships.get(user=disputed.adjudicator)
    if fate == "removed":
        members.remove(membership=membership)
    elif fate == "demoted":
        members.change_role(membership=membership, role=Role.ANNOTATOR)
    else:
        User.objects.filter(pk=disputed.adjudicator.pk).update(is_active=False)
    assert list(adjudication.waiting(project=project, user=heir)) == [disputed.document]
    assert adjudication.start_next(project=project, user=heir) == gold
    assert heir.annotations.get().status == "draft"
    assert not adjudication.waiting(project=project, user=disputed.bob).exists()


def test_a_site_admins_adjudication_stays_theirs(disputed):
    adjudication.start(document=disputed.document, user=User.objects.create_superuser("root", password="x"))
    assert adjudication.start_next(project=disputed.project, user=disputed.manager) is None


def test_in_two_stages_the_cuts_are_settled_and_then_the_order(cast, signed_in):
    cast.project.protocol = Protocol.SEGMENTS_FIRST
    cast.project.save()
    client = signed_in(cast.adjudicator)
    annotate(cast.document, cast.ann, layers="segments")
    annotate(cast.document, cast.bob, cuts=[28], layers="segments")
    cutting = adjudication.start(document=cast.document, user=cast.adjudicator)
    assert (cutting.layers, answer_all(client, cutting.pk, "ann")) == ("segments", 1)
    submit(cutting.pk)
    annotate(cast.document, cast.ann, edges=CHAIN, layers="order")
    annotate(cast.document, cast.bob, edges=FLASHBACK, layers="order")
    ordering = adjudication.start(document=cast.document, user=cast.adjudicator)
    assert (ordering.layers, answer_all(client, ordering.pk, "bob")) == ("order", 1)
    assert set(submit(ordering.pk).draft.annotation.edges) == set(FLASHBACK)

    url = reverse("api:compare", args=[cast.document.pk])
    assert client.get(url).json()["differing_places"] == [{"start": 9, "pairs": 1}]
    assert client.get(url, {"measure": "boundary"}).json()["differing_cuts"] == [{"offset": 9, "cut_by": "ann"}]
    assert "1 cut differs" in client.get(reverse("compare", args=[cast.document.pk]), {"measure": "boundary"}).text


def test_imported_whole_annotations_are_adjudicated_whole_under_either_protocol(disputed):
    disputed.project.protocol = Protocol.SEGMENTS_FIRST
    assert adjudication.start(document=disputed.document, user=disputed.adjudicator).layers == "both"


def test_a_comparison_names_the_differing_cuts_and_places(disputed, signed_in):
    annotate(disputed.document, disputed.adjudicator, edges=CHAIN)
    found = (
        signed_in(disputed.manager)
        .get(reverse("api:compare", args=[disputed.document.pk]), {"a": "bob", "b": "ann"})
        .json()
    )
    assert [one["annotator"] for one in found["annotations"]] == ["ann", "bob"]
    assert found["differing_cuts"] == [{"offset": 4, "cut_by": "bob"}]
    assert found["differing_places"] == [{"start": 9, "pairs": 1}]


@pytest.mark.parametrize(
    ("query", "message"), [({"a": "cy"}, "has not submitted"), ({"a": "ann", "b": "ann"}, "two different")]
)
def test_a_comparison_that_cannot_be_made_says_why(disputed, signed_in, query, message):
    client = signed_in(disputed.manager)
    assert message in client.get(reverse("compare", args=[disputed.document.pk]), query, follow=True).text
    assert client.get(reverse("api:compare", args=[disputed.document.pk]), query).status_code == 422


def test_one_annotation_is_nothing_to_compare(cast, signed_in):
    annotate(cast.document, cast.ann)
    page = signed_in(cast.manager).get(reverse("compare", args=[cast.document.pk]), follow=True)
    assert "nothing to compare" in page.text


def test_a_comparison_numbers_segments_as_the_adjudication_does(disputed, signed_in):
    client = signed_in(disputed.adjudicator)

    def labels():
        pieces = client.get(reverse("compare", args=[disputed.document.pk])).context["pieces"]
        return {piece.start: piece.label for piece, _, _ in pieces}

    assert labels() == {0: "1", 4: "1b", 9: "2", 28: "3"}
    gold = adjudication.start(document=disputed.document, user=disputed.adjudicator)
    assert (gold.graph.cuts, labels()[9]) == ((9, 28), "2")
    answer_all(client, gold.pk, "bob")
    assert labels() == {0: "1", 4: "2", 9: "3", 28: "4"}
