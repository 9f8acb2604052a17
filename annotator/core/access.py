"""Who may see what. An outsider gets 404, so as not to learn that a thing exists; too low a role gets 403."""

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from annotator.models import Annotation, Document, Kind, Membership, Project, Role, User

Visitor = User | AnonymousUser
_PERSONAL = (Kind.WORK, Kind.PRACTICE)


def signed_in(visitor: Visitor) -> User:
    if not isinstance(visitor, User):
        raise PermissionDenied("Sign in first.")
    return visitor


def role_in(user: Visitor, project: Project) -> Role | None:
    if user.is_superuser:
        return Role.MANAGER
    # In SQL because every request asks, and building the query would cost more than running it.
    query = "SELECT id, role FROM annotator_membership WHERE project_id = %s AND user_id = %s"
    return next((Role(member.role) for member in Membership.objects.raw(query, [project.pk, signed_in(user).pk])), None)


def has_role(user: Visitor, project: Project, role: Role) -> bool:
    held = role_in(user, project)
    return held is not None and held.includes(role)


def projects_of(user: Visitor) -> QuerySet[Project]:
    projects = Project.objects.order_by("name")
    return projects if user.is_superuser else projects.filter(memberships__user=signed_in(user))


def can_create_projects(user: Visitor) -> bool:
    return user.is_staff or user.is_superuser or signed_in(user).memberships.filter(role=Role.MANAGER).exists()


def require_project_creator(user: Visitor) -> User:
    if not can_create_projects(user):
        raise PermissionDenied("Only site staff and those who manage a project can create one.")
    return signed_in(user)


def get_membership(user: Visitor, project_id: int, member_id: int) -> Membership:
    return get_object_or_404(get_project(user, project_id, Role.MANAGER).memberships, pk=member_id)


def get_project(user: Visitor, project_id: int, role: Role = Role.ANNOTATOR) -> Project:
    project = get_object_or_404(Project, pk=project_id)
    _require(user, project, role)
    return project


def get_document(user: Visitor, document_id: int, role: Role = Role.ANNOTATOR) -> Document:
    document = get_object_or_404(Document.objects.select_related("project"), pk=document_id)
    _require(user, document.project, role)
    return document


def get_annotation(user: Visitor, annotation_id: int) -> Annotation:
    """One's own work or, for adjudicators and managers, anybody's."""
    annotation = get_object_or_404(Annotation.objects.select_related("project", "document"), pk=annotation_id)
    annotation.document.project = annotation.project
    if not has_role(user, annotation.project, Role.ANNOTATOR if _is_own(user, annotation) else Role.ADJUDICATOR):
        raise Http404
    return annotation


def annotations_visible(user: Visitor, project: Project) -> QuerySet[Annotation]:
    if has_role(user, project, Role.ADJUDICATOR):
        return project.annotations.all()
    return project.annotations.filter(annotator=signed_in(user), kind__in=_PERSONAL)


def can_edit(user: Visitor, annotation: Annotation) -> bool:
    """Work belongs to its author; an adjudication, to all adjudicators."""
    if annotation.kind == Kind.GOLD:
        return has_role(user, annotation.project, Role.ADJUDICATOR)
    return _is_own(user, annotation)


def _is_own(user: Visitor, annotation: Annotation) -> bool:
    return annotation.kind in _PERSONAL and annotation.annotator_id == user.pk


def _require(user: Visitor, project: Project, role: Role) -> None:
    held = role_in(user, project)
    if held is None:
        raise Http404
    if not held.includes(role):
        raise PermissionDenied(f"This needs the {role.value} role in {project.name}; yours is {held.value}.")
