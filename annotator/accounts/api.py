"""The caller's own account and tokens."""

from typing import Any

from django.conf import settings
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.accounts import tokens
from annotator.accounts.throttling import PASSWORDS_OFF
from annotator.core import access
from annotator.core.api.bodies import checked
from annotator.models import Token, User


class AccountSerializer(serializers.ModelSerializer[User]):
    name = serializers.CharField(source="username")
    is_admin = serializers.BooleanField(source="is_superuser")

    class Meta:
        model = User
        fields = ["name", "is_admin"]


class PasswordSerializer(serializers.Serializer[Any]):
    old_password = serializers.CharField(trim_whitespace=False)
    new_password = serializers.CharField(trim_whitespace=False)


class TokenSerializer(serializers.ModelSerializer[Token]):
    class Meta:
        model = Token
        fields = ["id", "name", "created", "last_used"]
        read_only_fields = ["last_used"]


class NewTokenSerializer(TokenSerializer):
    secret = serializers.CharField(help_text="Shown this once.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "secret"]


class Account(APIView):
    @extend_schema(responses=AccountSerializer)
    def get(self, request: Request) -> Response:
        """Whose token or session this is."""
        return Response(AccountSerializer(access.signed_in(request.user)).data)


class Password(APIView):
    @extend_schema(request=PasswordSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Change your password."""
        if not settings.TDAG_PASSWORDS:
            raise PermissionDenied(PASSWORDS_OFF)
        given = checked(PasswordSerializer, request.data)
        twice = dict.fromkeys(["new_password1", "new_password2"], given["new_password"])
        form = PasswordChangeForm(access.signed_in(request.user), given | twice)
        if not form.is_valid():
            faults: Any = {name.rstrip("12"): list(messages) for name, messages in form.errors.items()}
            raise serializers.ValidationError(faults)
        update_session_auth_hash(request, form.save())
        return Response(status=204)


class Tokens(generics.ListAPIView[Token]):
    """Your tokens."""

    serializer_class = TokenSerializer
    queryset = Token.objects.none()

    def get_queryset(self) -> QuerySet[Token]:
        return access.signed_in(self.request.user).tokens.order_by("pk")

    @extend_schema(responses={201: NewTokenSerializer})
    def post(self, request: Request) -> Response:
        """Make a token."""
        token, secret = tokens.create(user=access.signed_in(request.user), **checked(TokenSerializer, request.data))
        return Response(TokenSerializer(token).data | {"secret": secret}, 201)


class TokenDetail(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        """Revoke a token."""
        tokens.revoke(user=access.signed_in(request.user), token_id=token_id)
        return Response(status=204)


urlpatterns = [
    path("account/", Account.as_view(), name="account"),
    path("account/password/", Password.as_view(), name="password"),
    path("account/tokens/", Tokens.as_view(), name="tokens"),
    path("account/tokens/<int:token_id>/", TokenDetail.as_view(), name="token"),
]
