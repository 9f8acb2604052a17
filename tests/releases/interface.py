"""What programs can rely on, as a set of lines: the API's routes and fields, the commands, and the library's names.

A line is a path of words, and each line's parent is a line too. One that ends in `REQUIRED` is a demand on the caller.
"""

import argparse
import dataclasses
import enum
import inspect
from functools import partial
from pathlib import Path

REQUIRED = " is required"


def describe():
    return {*_api(), *_commands(), *_library()}


def breaks(kept, present):
    """What a program that was written against `kept` would trip over: things gone, and new demands on old calls."""
    gone = {line for line in kept - present if not line.endswith(REQUIRED)}
    demands = {line for line in present - kept if line.endswith(REQUIRED)}
    return sorted(gone | {line for line in demands if line.removesuffix(REQUIRED).rpartition(" ")[0] in kept})


def _api():
    from drf_spectacular.generators import SchemaGenerator

    schema = SchemaGenerator().get_schema(public=True)
    fields = partial(_fields, schema["components"]["schemas"])
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            yield (route := f"{path} {method.upper()}")
            for parameter in operation.get("parameters", ()):
                if parameter["in"] != "path":
                    yield from fields(f"{route} ?{parameter['name']}", parameter["schema"], True)
                    yield from [f"{route} ?{parameter['name']}{REQUIRED}"] * parameter.get("required", False)
            for body in operation.get("requestBody", {}).get("content", {}).values():
                yield from fields(f"{route} body", body["schema"], True)
            for status, response in operation["responses"].items():
                if status.startswith("2"):
                    yield f"{route} {status}"
                    for body in response.get("content", {}).values():
                        yield from fields(f"{route} {status}", body["schema"], False)
    yield from fields("error", schema["components"]["schemas"]["Error"], False)


def _fields(components, line, node, is_sent):
    if "$ref" in node:
        node = components[node["$ref"].rpartition("/")[2]]
    yield line
    if kind := node.get("type"):
        yield f"{line} ({kind})"
    if is_sent:
        yield from (f"{line} ={choice}" for choice in node.get("enum", ()))
        yield from (f"{line} {name}{REQUIRED}" for name in node.get("required", ()))
    for part in (*node.get("allOf", ()), *node.get("oneOf", ())):
        yield from _fields(components, line, part, is_sent)
    for name, child in (node.get("properties", {}) | ({"[]": node["items"]} if "items" in node else {})).items():
        yield from _fields(components, f"{line} {name}", child, is_sent)


def _commands():
    from django.core.management import BaseCommand, find_commands, load_command_class

    import annotator

    djangos = {flag for action in BaseCommand().create_parser("", "")._actions for flag in action.option_strings}
    for name in find_commands(str(Path(annotator.__file__).parent / "management")):
        yield (command := f"tdag {name}")
        actions = load_command_class("annotator", name).create_parser("tdag", name)._actions
        positional = [action for action in actions if not action.option_strings]
        for action in (action for action in actions if action.help != argparse.SUPPRESS):
            for flag in set(action.option_strings or [f"#{positional.index(action)}"]) - djangos:
                yield f"{command} {flag}"
                yield from (f"{command} {flag} ={choice}" for choice in action.choices or ())
                yield from [f"{command} {flag}{REQUIRED}"] * action.required


def _library():
    import inference

    for name in inference.__all__:
        thing, line = getattr(inference, name), f"inference {name}"
        yield from _callable(line, thing)
        if inspect.isclass(thing):
            stored = [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
            for member in {*vars(thing), *stored}:
                if not member.startswith("_"):
                    yield from _callable(f"{line} .{member}", getattr(thing, member, None))


def _callable(line, thing):
    yield line
    is_plain_class = inspect.isclass(thing) and not issubclass(thing, enum.Enum | Exception)
    if not (inspect.isfunction(thing) or inspect.ismethod(thing) or is_plain_class):
        return
    for place, (name, parameter) in enumerate(inspect.signature(thing).parameters.items()):
        if name != "self":
            yield f"{line} {name}"
            if parameter.kind != parameter.KEYWORD_ONLY:
                yield f"{line} {name} #{place}"
            if parameter.default is parameter.empty and "*" not in str(parameter).partition(name)[0]:
                yield f"{line} {name}{REQUIRED}"
