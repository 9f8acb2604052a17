"""A project's members and one-time links. All of it is for managers."""

from typing import Any

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.accounts import people
from annotator.core import access
from annotator.core.api.bodies import checked
from annotator.models import Link, Membership, Role
from annotator.projects import members


class RoleSerializer(serializers.Serializer[Any]):
    role = serializers.ChoiceField(Role.choices)


class MemberSerializer(RoleSerializer):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(source="user")
    can_sign_in = serializers.BooleanField(source="user.can_sign_in", read_only=True)


class InvitationSerializer(RoleSerializer):
    id = serializers.IntegerField(read_only=True)
    expires = serializers.DateTimeField(read_only=True)


class LinkSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    url = serializers.URLField(help_text="Works once, and is shown this once.")
    expires = serializers.DateTimeField()


class Members(generics.ListAPIView[Membership]):
    """A project's members."""

    serializer_class = MemberSerializer
    queryset = Membership.objects.none()

    def get_queryset(self) -> QuerySet[Membership]:
        project = access.get_project(self.request.user, self.kwargs["project_id"], Role.MANAGER)
        return project.memberships.select_related("user").order_by("pk")

    @extend_schema(responses={201: MemberSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Add someone who has an account."""
        project = access.get_project(request.user, project_id, Role.MANAGER)
        given = checked(MemberSerializer, request.data)
        membership = members.add(
            project=project, name=given["user"], role=Role(given["role"]), by=access.signed_in(request.user)
        )
        return Response(MemberSerializer(membership).data, 201)


class Member(APIView):
    @extend_schema(request=RoleSerializer, responses=MemberSerializer)
    def put(self, request: Request, project_id: int, member_id: int) -> Response:
        """Change a member's role."""
        membership = access.get_membership(request.user, project_id, member_id)
        members.change_role(
            membership=membership,
            role=Role(checked(RoleSerializer, request.data)["role"]),
            by=access.signed_in(request.user),
        )
        return Response(MemberSerializer(membership).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, member_id: int) -> Response:
        """Remove a member. Their annotations are kept."""
        members.remove(
            membership=access.get_membership(request.user, project_id, member_id), by=access.signed_in(request.user)
        )
        return Response(status=204)


class PasswordLink(APIView):
    @extend_schema(request=None, responses={201: LinkSerializer})
    def post(self, request: Request, project_id: int, member_id: int) -> Response:
        """Make a link with which a member sets a new password."""
        user = access.get_membership(request.user, project_id, member_id).user
        return _show(request, *people.password_link(user=user, issuer=access.signed_in(request.user)))


class Invitations(generics.ListAPIView[Link]):
    """Invitations that can still be used."""

    serializer_class = InvitationSerializer
    queryset = Link.objects.none()

    def get_queryset(self) -> QuerySet[Link]:
        return people.open_invitations(access.get_project(self.request.user, self.kwargs["project_id"], Role.MANAGER))

    @extend_schema(responses={201: LinkSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Make a link with which one person joins."""
        project = access.get_project(request.user, project_id, Role.MANAGER)
        role = Role(checked(RoleSerializer, request.data)["role"])
        return _show(request, *people.invite(project=project, role=role, issuer=access.signed_in(request.user)))


class Invitation(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, link_id: int) -> Response:
        """Withdraw an invitation."""
        people.withdraw(project=access.get_project(request.user, project_id, Role.MANAGER), link_id=link_id)
        return Response(status=204)


def _show(request: Request, link: Link, url: str) -> Response:
    shown = {"id": link.pk, "url": request.build_absolute_uri(url), "expires": link.expires}
    return Response(LinkSerializer(shown).data, 201)


urlpatterns = [
    path("projects/<int:project_id>/members/", Members.as_view(), name="members"),
    path("projects/<int:project_id>/members/<int:member_id>/", Member.as_view(), name="member"),
    path(
        "projects/<int:project_id>/members/<int:member_id>/password-link/", PasswordLink.as_view(), name="password-link"
    ),
    path("projects/<int:project_id>/invitations/", Invitations.as_view(), name="invitations"),
    path("projects/<int:project_id>/invitations/<int:link_id>/", Invitation.as_view(), name="invitation"),
]
