"""A project: the design of a study, and who takes part."""

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from annotator.models.people import User


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    ANNOTATOR = "annotator"
    ADJUDICATOR = "adjudicator"
    MANAGER = "manager"

    def includes(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


class Protocol(models.TextChoices):
    TOGETHER = "together", "Each annotator cuts and orders"
    SEGMENTS_FIRST = "segments-first", "Settle the segments first, then everyone orders the same ones"


class Proposals(models.TextChoices):
    ON = "on", "On: annotators correct the model's proposal"
    OFF = "off", "Off: annotators start from the bare text"
    CONTROL = "control", "On, but withheld on a random share of documents as a control"


class QueueOrder(models.TextChoices):
    IMPORTED = "imported", "In the order they were added"
    DOUBTFUL = "doubtful", "Those the model is least sure of first"


class Project(models.Model):
    name = models.CharField(
        max_length=100, unique=True, error_messages={"unique": "A project with this name exists already."}
    )
    description = models.TextField(blank=True)
    guidelines = models.TextField(blank=True, help_text="Markdown.")
    annotators_per_document = models.PositiveSmallIntegerField(
        default=2,
        validators=[MinValueValidator(1), MaxValueValidator(50)],
        help_text="Agreement needs two on at least some documents.",
    )
    double_share = models.PositiveSmallIntegerField(
        "share annotated twice (%)",
        default=20,
        validators=[MaxValueValidator(100)],
        help_text="With one annotator per document, this random share gets a second.",
    )
    protocol = models.CharField(max_length=20, choices=Protocol, default=Protocol.TOGETHER)
    proposals = models.CharField(max_length=20, choices=Proposals, default=Proposals.ON)
    control_share = models.PositiveSmallIntegerField(
        "control share (%)",
        default=20,
        validators=[MaxValueValidator(100)],
        help_text="Where proposals are withheld as a control: on this share of documents, from all their annotators.",
    )
    queue_order = models.CharField("hand out documents", max_length=20, choices=QueueOrder, default=QueueOrder.IMPORTED)
    retrain_every = models.PositiveSmallIntegerField(
        default=0, help_text="Train a new model each time work is submitted on this many documents. 0 means never."
    )
    times = models.BooleanField(
        "annotate times",
        default=False,
        help_text="Segments get dates or distances from a central event, and each document a dated timeline. "
        "While this is off, times are hidden and none is deleted.",
    )
    day_first = models.BooleanField("dates are day first", default=False, help_text="6/9 is then 6 September.")
    date_column = models.CharField(
        max_length=255,
        blank=True,
        help_text="The metadata that holds a document's own date, from which “last Thursday” is counted.",
    )
    patient_column = models.CharField(
        max_length=255,
        blank=True,
        help_text="Next document keeps a patient's notes together in date order, and each patient gets a page.",
    )
    shown_metadata = models.JSONField(
        "metadata in the editor",
        default=list,
        blank=True,
        help_text="The columns that annotators see above the text.",
    )
    # Every column that an imported document has had. Kept by corpus.metadata, so that no page reads them all.
    meta_columns = models.JSONField(default=list, blank=True)
    active_model = models.ForeignKey("TrainedModel", models.SET_NULL, null=True, blank=True, related_name="+")
    model_pinned = models.BooleanField(default=False, help_text="After a rollback: new versions do not take over.")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        columns = self.shown_metadata
        if not isinstance(columns, list) or not all(isinstance(name, str) and name.isprintable() for name in columns):
            raise ValidationError({"shown_metadata": "Give a list of column names."})

    @property
    def most_annotators(self) -> int:
        """How many people it takes to finish every document."""
        return max(self.annotators_per_document, 2 if self.double_share else 1)

    @property
    def has_both_arms(self) -> bool:
        """Whether chance decides if a document gets a proposal."""
        return self.proposals == Proposals.CONTROL and 0 < self.control_share < 100

    def lock(self) -> None:
        """Take the project lock until the transaction ends, and read the settings as they now are."""
        fields = [field.attname for field in self._meta.concrete_fields if field.name not in ("id", "guidelines")]
        self.refresh_from_db(fields=fields, from_queryset=Project.objects.select_for_update(no_key=True))


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role, default=Role.ANNOTATOR)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_project")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"
