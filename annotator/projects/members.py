"""Who takes part in a project. Leaving never deletes a person's work."""

from django.db import transaction

from annotator.core.errors import ConflictError
from annotator.models import Membership, Project, Role, User
from annotator.workflow import lifecycle
from inference.errors import InputError


def add(*, project: Project, name: str, role: Role) -> Membership:
    user = User.objects.filter(username=name).first()
    if user is None:
        raise InputError(f"Nobody is called “{name}” on this site. Send them an invitation link instead.")
    membership, created = project.memberships.get_or_create(user=user, defaults={"role": role})
    if not created:
        raise ConflictError(f"{name} is a member already.")
    return membership


@transaction.atomic
def change_role(*, membership: Membership, role: Role) -> Membership:
    if role != Role.MANAGER:
        _keep_a_manager(membership)
    membership.role = role
    membership.save(update_fields=["role"])
    return membership


@transaction.atomic
def remove(*, membership: Membership) -> None:
    _keep_a_manager(membership)
    lifecycle.release_all(project=membership.project, user=membership.user)
    membership.delete()


def _keep_a_manager(leaving: Membership) -> None:
    if list(leaving.project.memberships.select_for_update().filter(role=Role.MANAGER)) == [leaving]:
        raise ConflictError(f"{leaving.user} is the only manager. Make someone else a manager first.")
