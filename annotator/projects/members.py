"""Who takes part in a project. Leaving never deletes a person's work, and coming back returns it."""

from typing import NamedTuple

from annotator import access_log
from annotator.access_log import Event
from annotator.accounts import people
from annotator.core import access
from annotator.core.errors import ConflictError
from annotator.models import Kind, Link, Membership, Project, Role, User
from annotator.workflow import held_up, lifecycle, policy
from annotator.workflow.locking import project_lock
from annotator.workflow.policy import Action
from inference.errors import InputError


class Departure(NamedTuple):
    """What removing a member would do."""

    submitted: int
    unfinished: int
    annotators_left: int | None  # None if the person is not one of the annotators.


def add(*, project: Project, name: str, role: Role, by: User | None = None) -> Membership:
    user = User.objects.filter(username=name).first()
    if user is None:
        raise InputError(f"Nobody is called “{name}” on this site. Send them an invitation link instead.")
    with project_lock(project):
        policy.require(by, Action.ADD_MEMBER, project)
        membership, created = project.memberships.get_or_create(user=user, defaults={"role": role})
        if not created:
            raise ConflictError(f"{name} is a member already.")
        access_log.record(Event.ROLE_CHANGED, f"Added {user} as {role}", project=project)
        lifecycle.restore(project=project, user=user)
    return membership


def would_gain(*, invitation: Link, user: User) -> bool:
    """Whether the invitation gives more than the person has."""
    held = Membership.objects.filter(project=invitation.project, user=user.pk).first()
    return held is None or not Role(held.role).includes(Role(invitation.role))


def accept(*, invitation: Link, user: User) -> User:
    """Use the invitation up for `user`, who may be unsaved. A member is promoted to its role."""
    project, role = invitation.project, Role(invitation.role)
    assert project is not None
    with project_lock(project):
        if not would_gain(invitation=invitation, user=user):
            raise ConflictError(f"You can do all that in {project} already. The link is still unused.")
        people.redeem(link=invitation, user=user)
        access_log.record(Event.ROLE_CHANGED, f"Accepted an invitation from {invitation.issuer}", project=project)
        if held := project.memberships.filter(user=user).first():
            change_role(membership=held, role=role, by=invitation.issuer)
        else:
            add(project=project, name=user.username, role=role, by=invitation.issuer)
    return user


def change_role(*, membership: Membership, role: Role, by: User | None = None, seen: str = "") -> Membership:
    """`seen` is the role that was on screen."""
    with project_lock(membership.project):
        _refresh(membership)
        policy.require(by, Action.CHANGE_ROLE, membership, role=role)
        if seen and membership.role not in (seen, role):
            raise ConflictError(f"Someone has made {membership.user} {membership.role} since that page was shown.")
        if role != membership.role:
            change = f"Changed {membership.user} from {membership.role} to {role}"
            access_log.record(Event.ROLE_CHANGED, change, project=membership.project)
        membership.role = role
        membership.save(update_fields=["role"])
        if not access.has_role(membership.user, membership.project, Role.ADJUDICATOR):
            lifecycle.release(project=membership.project, user=membership.user, kinds=(Kind.GOLD,))
    return membership


def departure(membership: Membership) -> Departure:
    theirs = membership.project.annotations.filter(annotator=membership.user)
    annotators = held_up.annotators(membership.project)
    left = len(annotators) - 1 if membership.user_id in annotators else None
    return Departure(theirs.finished().count(), theirs.unfinished().count(), left)


def remove(*, membership: Membership, by: User | None = None) -> None:
    with project_lock(membership.project):
        _refresh(membership)
        policy.require(by, Action.REMOVE_MEMBER, membership)
        lifecycle.release(project=membership.project, user=membership.user)
        membership.delete()
        removal = f"Removed {membership.user}, who was {membership.role}"
        access_log.record(Event.ROLE_CHANGED, removal, project=membership.project)


def _refresh(membership: Membership) -> None:
    try:
        membership.refresh_from_db(fields=["role"])
    except Membership.DoesNotExist:
        raise ConflictError(f"{membership.user} is no longer a member.") from None
