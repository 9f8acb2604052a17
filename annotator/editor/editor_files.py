"""The editor's modules as one script, and its styles as one sheet.

A browser spends longer on fifty requests than on all that they bring; docs/performance.md has the measurement. A real
bundler would need Node wherever the site is installed from source, or a built file in every commit. So the files in
static/editor stay plain ES modules, and are joined in memory. The address holds a digest, so that a browser keeps them
until they change.
"""

import hashlib
import posixpath
import re
from functools import cache
from graphlib import TopologicalSorter

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse
from django.views.decorators.http import require_safe

from annotator import paths

_FOLDER = paths.STATIC / "editor"
# The forms that mean the same once joined. ESLint allows no other; `export let`, for one, would lose its live binding.
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([\w./-]+\.js)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|class|const) ([\w$]+))", re.MULTILINE)
_OTHER_FORM = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)


def address(extension: str) -> str:
    return reverse(f"editor-{extension}", query={"digest": _digest()})


@require_safe
@login_not_required
def joined(request: HttpRequest, extension: str) -> HttpResponse:
    content, media_type = (_script(), "text/javascript") if extension == "js" else (_sheet(), "text/css")
    caching = "public, max-age=31536000, immutable" if request.GET.get("digest") == _digest() else "no-store"
    return HttpResponse(content, content_type=f"{media_type}; charset=utf-8", headers={"Cache-Control": caching})


@cache
def _digest() -> str:
    return hashlib.sha256((_script() + _sheet()).encode()).hexdigest()[:16]


@cache
def _sheet() -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in sorted(_FOLDER.rglob("*.css")))


@cache
def _script() -> str:
    sources = {file.relative_to(_FOLDER).as_posix(): file.read_text("utf-8") for file in sorted(_FOLDER.rglob("*.js"))}
    del sources["types.js"]
    return join_modules(sources)


def join_modules(sources: dict[str, str]) -> str:
    """Each module in a block of its own, after those that it imports."""
    imports = {name: [_resolve(name, to) for _, to in _IMPORT.findall(source)] for name, source in sources.items()}
    blocks = (_block(name, sources[name]) for name in TopologicalSorter(imports).static_order())
    return "const modules = {};\n" + "".join(blocks)


def _resolve(importer: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), relative))


def _block(name: str, source: str) -> str:
    exported = ", ".join(symbol for _, symbol in _EXPORT.findall(source))

    def unpack(found: re.Match[str]) -> str:
        names = re.sub(r"\s+as\s+", ": ", found[1])
        return f'const {names} = modules["{_resolve(name, found[2])}"];'

    body = _EXPORT.sub(r"\1", _IMPORT.sub(unpack, source))
    if other := _OTHER_FORM.search(body):
        raise ImproperlyConfigured(
            f"{name}: “{other[0]}” is not a named import or an exported function, class or const."
        )
    return f'{{ // {name}\n{body}modules["{name}"] = {{ {exported} }};\n}}\n'


urlpatterns = [
    path("editor.js", joined, {"extension": "js"}, name="editor-js"),
    path("editor.css", joined, {"extension": "css"}, name="editor-css"),
]
