"""A project's members, and the links that let people in."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils import dateformat
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from annotator.accounts import people, shown_once
from annotator.core import access
from annotator.models import Kind, Link, Project, Role
from annotator.projects import members
from annotator.workflow import assignment, policy
from annotator.workflow.policy import Action
from inference.errors import InputError


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=Role)


class AddForm(RoleForm):
    name = forms.CharField()
    field_order = ["name"]


@never_cache
def show(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.get_project(request.user, project_id, Role.MANAGER)
    form = AddForm(request.POST or None)
    if form.is_valid():
        try:
            membership = members.add(project=project, by=access.signed_in(request.user), **form.cleaned_data)
        except InputError as error:
            form.add_error("name", str(error))
        else:
            returned = assignment.unfinished(project=project, user=membership.user).exists()
            note = " The unfinished work that nobody took over is theirs again." if returned else ""
            messages.success(request, f"{membership.user} is now a member.{note}")
            return redirect("members", project_id)
    return _page(request, project, add_form=form)


@require_POST
def invite(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.get_project(request.user, project_id, Role.MANAGER)
    link, url = people.invite(project=project, role=_role(request), issuer=access.signed_in(request.user))
    return _show_link(request, project, link, url, f"Send this link to the new {link.role}.")


@require_POST
def withdraw(request: HttpRequest, project_id: int, link_id: int) -> HttpResponse:
    people.withdraw(project=access.get_project(request.user, project_id, Role.MANAGER), link_id=link_id)
    messages.success(request, "The invitation is withdrawn.")
    return redirect("members", project_id)


@require_POST
def change_role(request: HttpRequest, project_id: int, member_id: int) -> HttpResponse:
    membership = members.change_role(
        membership=access.get_membership(request.user, project_id, member_id),
        role=_role(request),
        by=access.signed_in(request.user),
        seen=request.POST.get("seen", ""),
    )
    messages.success(request, f"{membership.user} is now {membership.role}.")
    return _back(request, membership.project)


@require_http_methods(["GET", "HEAD", "POST"])
def remove(request: HttpRequest, project_id: int, member_id: int) -> HttpResponse:
    membership, user = access.get_membership(request.user, project_id, member_id), access.signed_in(request.user)
    if request.method != "POST":
        policy.require(user, Action.REMOVE_MEMBER, membership)
        context = {"project": membership.project, "member": membership, "departure": members.departure(membership)}
        return render(request, "projects/remove_member.html", context)
    members.remove(membership=membership, by=user)
    messages.success(request, f"{membership.user} is no longer a member. Their annotations are kept.")
    return _back(request, membership.project)


@require_POST
def password_link(request: HttpRequest, project_id: int, member_id: int) -> HttpResponse:
    membership = access.get_membership(request.user, project_id, member_id)
    link, url = people.password_link(user=membership.user, issuer=access.signed_in(request.user))
    purpose = "to get into their account" if settings.TDAG_OIDC else "to set a password"
    return _show_link(request, membership.project, link, url, f"Send this link to {link.user}, {purpose}.")


def _show_link(request: HttpRequest, project: Project, link: Link, url: str, advice: str) -> HttpResponse:
    page = reverse("members", args=[project.pk])
    label = f"{advice} It works once, until {dateformat.format(link.expires, 'j M, H:i e')}, and is not shown again."
    shown_once.show_next(request, page=page, secret=request.build_absolute_uri(url), label=label)
    return redirect(page)


def _page(request: HttpRequest, project: Project, **extra: Any) -> HttpResponse:
    user = access.signed_in(request.user)
    authors = project.annotations.filter(kind=Kind.WORK).values("annotator")
    resettable = set(people.resettable_by(user).filter(memberships__project=project, is_active=True))
    permissions = policy.Permissions(user, project)
    context = {
        "project": project,
        "secret": shown_once.take(request),
        "memberships": [
            {
                "member": member,
                "can_remove": permissions.allows(Action.REMOVE_MEMBER, member),
                "can_reset": member.user in resettable,
            }
            for member in project.memberships.select_related("user").order_by("user__username")
        ],
        "imported": people.imported_accounts().filter(pk__in=authors).exclude(memberships__project=project)[:20],
        "invitations": people.open_invitations(project),
        "roles": Role.choices,
        "link_name": people.link_name(),
        "add_form": AddForm(),
        "invite_form": RoleForm(auto_id="invite_%s"),
    }
    return render(request, "projects/members.html", context | extra)


def _role(request: HttpRequest) -> Role:
    form = RoleForm(request.POST)
    if not form.is_valid():
        raise InputError(f"The role must be one of: {', '.join(Role.values)}.")
    return form.cleaned_data["role"]


def _back(request: HttpRequest, project: Project) -> HttpResponse:
    """Managers can remove or demote themselves."""
    return redirect("members", project.pk) if access.has_role(request.user, project, Role.MANAGER) else redirect("home")


urlpatterns = [
    path("projects/<int:project_id>/members/", show, name="members"),
    path("projects/<int:project_id>/members/invite/", invite, name="invite"),
    path("projects/<int:project_id>/members/invitations/<int:link_id>/withdraw/", withdraw, name="withdraw"),
    path("projects/<int:project_id>/members/<int:member_id>/role/", change_role, name="change-role"),
    path("projects/<int:project_id>/members/<int:member_id>/remove/", remove, name="remove-member"),
    path("projects/<int:project_id>/members/<int:member_id>/password-link/", password_link, name="password-link"),
]
