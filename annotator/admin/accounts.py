"""Users, groups, tokens and single sign-on identities."""

from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.forms import ModelForm
from django.http import HttpRequest

from annotator import access_log
from annotator.access_log import Event
from annotator.accounts import identities, people, tokens
from annotator.admin.base import Consequences, LargeTable, site
from annotator.models import Edit, Identity, Token, User

ONLY_ADMIN = "This is the only site admin who can sign in. Make someone else an admin first."
POWERS = {
    "username": "name",
    "is_active": "active",
    "is_staff": "staff",
    "is_superuser": "site admin",
    "groups": "groups",
    "user_permissions": "permissions",
    "permissions": "permissions",
}


class LoggedPowers(admin.ModelAdmin):
    """For accounts and groups: what changes who may do what goes into the access log."""

    def construct_change_message(self, request: HttpRequest, form: Any, formsets: Any, add: bool = False) -> Any:
        changes = [f"{POWERS[name]}: {_shown(form.cleaned_data[name])}" for name in form.changed_data if name in POWERS]
        if isinstance(form, ModelForm) and changes:
            did = "Made" if add else "Changed"
            subject = f"{self.opts.verbose_name} {form.initial.get('username') or form.instance}"
            access_log.record(Event.ROLE_CHANGED, f"{did} the {subject} ({'; '.join(changes)})")
        return super().construct_change_message(request, form, formsets, add)

    def delete_model(self, request: HttpRequest, obj: Model) -> None:
        access_log.record(Event.DELETED, f"The {self.opts.verbose_name} {obj}")
        super().delete_model(request, obj)


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else ", ".join(each.name for each in value) or "none"


@admin.register(Group, site=site)
class GroupAdmin(LoggedPowers, auth_admin.GroupAdmin):
    pass


class UserForm(auth_forms.UserChangeForm):
    def clean(self) -> dict[str, Any]:
        keeps_access = all(self.cleaned_data.get(name, True) for name in ("is_active", "is_staff", "is_superuser"))
        if not keeps_access and people.is_only_admin(self.instance):
            raise ValidationError(ONLY_ADMIN)
        return super().clean() or self.cleaned_data


class PasswordForm(auth_forms.AdminPasswordChangeForm):
    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("usable_password") == "false" and people.is_only_admin(self.user):
            raise ValidationError(ONLY_ADMIN)
        return super().clean() or self.cleaned_data


@admin.register(User, site=site)
class UserAdmin(LoggedPowers, auth_admin.UserAdmin):
    form, change_password_form = UserForm, PasswordForm
    list_display = ["username", "email", "is_active", "is_staff", "is_superuser", "last_login"]

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        powers = [] if request.user.is_superuser else ["is_staff", "is_superuser", "groups", "user_permissions"]
        return ["last_login", "date_joined", *powers]

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return super().has_change_permission(request, obj) and self._outranks(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return super().has_delete_permission(request, obj) and self._outranks(request, obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Consequences:
        (user,) = objs
        if people.is_only_admin(user):
            return [], {}, set(), [ONLY_ADMIN]
        if count := user.annotations.count() or Edit.objects.filter(user=user).values("annotation").distinct().count():
            return [], {}, set(), [f"Their work on annotations ({count:,}). To shut them out, clear “Active” instead."]
        return super().get_deleted_objects(objs, request)

    def _outranks(self, request: HttpRequest, user: User | None) -> bool:
        return request.user.is_superuser or not (user and (user.is_staff or user.is_superuser))


@admin.register(Token, site=site)
class TokenAdmin(LargeTable):
    list_display = ["name", "user", "created", "last_used"]
    list_select_related = ["user"]
    exclude = ["digest"]
    search_fields = ["user__username"]

    def delete_model(self, request: HttpRequest, obj: Token) -> None:
        tokens.revoke(user=obj.user, token_id=obj.pk)


@admin.register(Identity, site=site)
class IdentityAdmin(LargeTable):
    list_display = ["label", "user", "issuer", "subject"]
    list_select_related = ["user"]
    search_fields = ["user__username", "label", "subject"]

    def has_delete_permission(self, request: HttpRequest, obj: Identity | None = None) -> bool:
        return request.user.is_superuser

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Consequences:
        (identity,) = objs
        has_password = settings.TDAG_PASSWORDS and identity.user.has_usable_password()
        if not has_password and people.is_only_admin(identity.user):
            return [], {}, set(), [ONLY_ADMIN]
        return super().get_deleted_objects(objs, request)

    def delete_model(self, request: HttpRequest, obj: Identity) -> None:
        identities.disconnect(obj)
