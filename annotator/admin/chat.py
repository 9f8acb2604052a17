"""Chat servers: their addresses and keys, and the Test button."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.shortcuts import redirect

from annotator.admin.base import Consequences, site
from annotator.chat import servers
from annotator.chat.forms import ChatServerForm
from annotator.models import ChatServer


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
