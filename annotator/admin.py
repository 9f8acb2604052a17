"""Django's admin, for site staff. It writes through the services, and only reads texts, annotations and edits."""

from typing import Any, ClassVar

from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import Group
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Model, Q, QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse, reverse_lazy
from django.utils.decorators import method_decorator

from annotator import access_log
from annotator.access_log import Event
from annotator.accounts import identities, people, tokens
from annotator.chat import servers
from annotator.chat.forms import ChatServerForm
from annotator.core import access
from annotator.models import (
    Annotation,
    ChatServer,
    Document,
    Edit,
    Identity,
    Kind,
    Membership,
    Project,
    Role,
    Token,
    User,
)
from annotator.projects import documents, members, projects
from annotator.projects.forms import SeenSettingsForm
from annotator.workflow import lifecycle, policy
from inference.errors import InputError

# What a deletion takes with it: rows, counts, permissions that are lacking, and rows that forbid it.
Consequences = tuple[list[Any], dict[str, int], set[str], list[str]]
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


class StaffSite(admin.AdminSite):
    site_header = site_title = "TDAG Annotator admin"
    site_url = reverse_lazy("home")  # type: ignore[assignment]

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """There is one way in: the site's own sign-in page."""
        if not request.user.is_authenticated:
            return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
        if not self.has_permission(request):
            raise PermissionDenied("The admin is for site staff.")
        return redirect("admin:index")


site = StaffSite()
# It would list every related row, and go round the services.
site.disable_action("delete_selected")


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


class LargeTable(admin.ModelAdmin):
    """Rows that only the site's own pages make, and that may be too many to count twice."""

    ordering = ["-pk"]
    list_per_page = 50
    # Related rows are prefetched for one page; a join would carry them through the sorting of the whole table.
    list_select_related: ClassVar[Any] = ()
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


class WorkTable(LargeTable):
    """Its `search_fields` lead to a document and to a person."""

    search_help_text = "A document's id or an annotator's name, in full."

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        """By subqueries, which can use the indexes that a search across joins cannot."""
        if term := search_term.strip():
            document, person = self.search_fields
            on = Q((f"{document}__in", Document.objects.filter(external_id=term)))
            queryset = queryset.filter(on | Q((f"{person}__in", User.objects.filter(username=term))))
        return queryset, False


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


@admin.register(ChatServer, site=site)
class ChatServerAdmin(admin.ModelAdmin):
    """For site admins alone: no permission that staff can be given lets them say where texts go."""

    form = ChatServerForm
    list_display = ["name", "model", "address", "test"]

    def has_module_permission(self, request: HttpRequest, obj: ChatServer | None = None) -> bool:
        return request.user.is_superuser

    has_add_permission = has_view_permission = has_module_permission
    has_change_permission = has_delete_permission = has_module_permission

    def get_fields(self, request: HttpRequest, obj: ChatServer | None = None) -> list[Any]:
        key = ["api_password", "forget_key"] if obj and servers.key_state(obj) else ["api_password"]
        return [*ChatServerForm.Meta.fields[:3], *key, *ChatServerForm.Meta.fields[3:]]

    def get_readonly_fields(self, request: HttpRequest, obj: ChatServer | None = None) -> list[str]:
        return ["name"] if obj else []

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Consequences:
        (server,) = objs
        return [str(server), [str(choice) for choice in server.choices.all()]], {}, set(), []

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if server := context["original"]:
            context["is_being_tested"] = servers.is_being_tested(server)
            context["restored"] = servers.NOT_SET_UP if servers.key_state(server) is None else ""
        return super().render_change_form(request, {**context, "show_save_and_add_another": False}, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: ChatServer, form: Any, change: bool) -> None:
        servers.save(server=obj, key=form.key)
        if "_test" in request.POST:
            servers.request_test(server=obj)

    def response_post_save_change(self, request: HttpRequest, obj: ChatServer) -> Any:
        if "_test" in request.POST:
            return redirect("admin:annotator_chatserver_change", obj.pk)
        return super().response_post_save_change(request, obj)

    response_post_save_add = response_post_save_change


@admin.register(Project, site=site)
class ProjectAdmin(admin.ModelAdmin):
    form = SeenSettingsForm
    fields = (*projects.SETTINGS, "seen")
    list_display = ["name", "protocol", "proposals", "created"]
    search_fields = ["name"]
    ordering = ["name"]

    def view_on_site(self, obj: Project) -> str:
        return reverse("project", args=[obj.pk])

    def has_delete_permission(self, request: HttpRequest, obj: Project | None = None) -> bool:
        # The project's settings page deletes in small steps; the admin would hold one long lock.
        return False

    def save_model(self, request: HttpRequest, obj: Project, form: ModelForm, change: bool) -> None:
        if change:
            projects.update_project(project_id=obj.pk, **form.cleaned_data)
        else:
            del form.cleaned_data["seen"]
            obj.pk = projects.create_project(manager=access.signed_in(request.user), **form.cleaned_data).pk


@admin.register(Membership, site=site)
class MembershipAdmin(admin.ModelAdmin):
    list_display = ["user", "project", "role"]
    list_filter = ["role", "project"]
    search_fields = ["user__username"]
    autocomplete_fields = ["project", "user"]

    def get_readonly_fields(self, request: HttpRequest, obj: Membership | None = None) -> list[str]:
        return ["project", "user"] if obj else []

    def save_model(self, request: HttpRequest, obj: Membership, form: ModelForm, change: bool) -> None:
        if change:
            members.change_role(membership=obj, role=Role(obj.role))
        else:
            obj.pk = members.add(project=obj.project, name=obj.user.username, role=Role(obj.role)).pk

    def delete_model(self, request: HttpRequest, obj: Membership) -> None:
        members.remove(membership=obj)


@admin.register(Document, site=site)
class DocumentAdmin(LargeTable):
    list_display = ["external_id", "project", "taken", "submitted", "has_gold"]
    list_filter = ["project"]
    search_fields = ["external_id"]
    exclude = ["double_draw", "control_draw", "candidates"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Document]:
        return super().get_queryset(request).defer("text", "meta", "candidates").prefetch_related("project")

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **options: Any) -> Any:
        access_log.opened(context["original"], "In the site admin")
        return super().render_change_form(request, context, *args, **options)

    def view_on_site(self, obj: Document) -> str:
        return reverse("document", args=[obj.pk])

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Consequences:
        (document,) = objs
        return [str(document)], documents.losses(project=document.project, document=document), set(), []

    def delete_model(self, request: HttpRequest, obj: Document) -> None:
        documents.delete_documents(project=obj.project, ids=[obj.pk])


@admin.register(Annotation, site=site)
class AnnotationAdmin(WorkTable):
    list_display = ["id", "document", "annotator", "kind", "layers", "status", "updated"]
    list_filter = ["project", "kind", "status"]
    search_fields = ["document", "annotator"]
    actions = ["reopen"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Annotation]:
        return super().get_queryset(request).defer("snapshot").prefetch_related("document", "annotator")

    def view_on_site(self, obj: Annotation) -> str:
        return reverse("editor", args=[obj.pk])

    def has_delete_permission(self, request: HttpRequest, obj: Annotation | None = None) -> bool:
        """Not with an edit log, which only ever grows; nor gold, on which other work may rest."""
        is_kept = obj is not None and (obj.kind == Kind.GOLD or obj.edits.exists())
        return not is_kept and super().has_delete_permission(request, obj)

    def delete_model(self, request: HttpRequest, obj: Annotation) -> None:
        lifecycle.delete(annotation=obj)

    @admin.action(description="Reopen selected annotations")
    def reopen(self, request: HttpRequest, queryset: QuerySet[Annotation]) -> None:
        reopened = 0
        for annotation in queryset.filter(status__in=[Annotation.Status.SUBMITTED, Annotation.Status.SKIPPED]):
            if policy.reopening_warning(annotation):
                advice = "an adjudication rests on it. Reopen it on the document’s page, which says what follows."
                self.message_user(request, f"{annotation}: {advice}", messages.WARNING)
                continue
            try:
                lifecycle.reopen(annotation=annotation, user=access.signed_in(request.user), warned_of="")
                reopened += 1
            except (InputError, PermissionDenied) as error:
                self.message_user(request, f"{annotation}: {error}", messages.ERROR)
        self.message_user(request, f"Reopened: {reopened}.")


@admin.register(Edit, site=site)
class EditAdmin(WorkTable):
    list_display = ["__str__", "annotation", "user", "created"]
    search_fields = ["annotation__document", "user"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Edit]:
        return super().get_queryset(request).prefetch_related("annotation__document", "annotation__annotator", "user")

    def has_delete_permission(self, request: HttpRequest, obj: Edit | None = None) -> bool:
        return False
