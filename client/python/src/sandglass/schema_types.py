"""TypeScript types for JSON Schemas."""

import json
import re
import textwrap
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

from sandglass.identifiers import claim_identifier, is_identifier

_MAX_DEPTH = 64
_PRIMITIVES = {
    "boolean": "boolean",
    "integer": "number",
    "null": "null",
    "number": "number",
    "string": "string",
}
# What a type cannot say, and its comment does.
_TAGS = ["default", "format", "pattern", "minimum", "maximum", "maxLength", "maxItems"]

Schema = Mapping[str, Any]


class _Type(NamedTuple):
    text: str
    compound: bool = False

    def operand(self) -> str:
        return f"({self.text})" if self.compound else self.text


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _union(types: list[_Type]) -> _Type:
    texts = dict.fromkeys(each.text for each in types)
    if len(texts) > 1:
        return _Type(" | ".join(texts), compound=True)
    return types[0] if types else _Type("never")


def _intersection(types: list[_Type]) -> _Type:
    known = [each for each in types if each.text != "unknown"]
    if len(known) > 1:
        return _Type(" & ".join(each.operand() for each in known), compound=True)
    return known[0] if known else _Type("unknown")


def _list_at(schema: Schema, keyword: str, path: str) -> list[Any]:
    if not isinstance(schema[keyword], list | tuple):
        raise ValueError(f"{path}/{keyword} is not an array")
    return list(schema[keyword])


def braced(members: list[str]) -> str:
    return "{\n" + textwrap.indent("\n".join(members), "  ") + "\n}"


def doc_comment(text: str) -> str:
    """A doc comment and a line break, or nothing. The text cannot end the comment."""
    lines = re.split(r"\r\n?|\n", text.strip().replace("*/", "*\\/"))
    if len(lines) == 1:
        return f"/** {lines[0]} */\n" if lines[0] else ""
    return "/**\n" + "".join(f" * {line}".rstrip() + "\n" for line in lines) + " */\n"


def description_of(schema: object) -> str:
    if not isinstance(schema, Mapping):
        return ""
    text = schema.get("description")
    tags = [f"@{tag} {_literal(schema[tag])}" for tag in _TAGS if tag in schema]
    return " ".join([text if isinstance(text, str) else "", *tags]).strip()


class SchemaTypes:
    """Converts one schema. Each `$ref` becomes an alias, so recursion and sharing cost nothing."""

    def __init__(self, root: object, taken_names: set[str]) -> None:
        self.aliases: list[str] = []
        self._root = root
        self._taken_names = taken_names
        self._alias_names: dict[str, str] = {}
        self._references: list[str] = []

    def convert(self) -> str:
        """Raises a ValueError that names the place, if the schema is malformed."""
        text = self._type_of(True if self._root is None else self._root, "#", 0).text
        # The loop also comes to the references that it finds on its way.
        for reference in self._references:
            target, name = self._resolve(reference), self._alias_names[reference]
            aliased = self._type_of(target, reference, 0).text
            self.aliases.append(f"{doc_comment(description_of(target))}type {name} = {aliased};")
        return text

    def _type_of(self, schema: object, path: str, depth: int) -> _Type:
        if isinstance(schema, bool):
            return _Type("unknown" if schema else "never")
        if not isinstance(schema, Mapping):
            raise ValueError(f"{path} is not a schema")
        if depth > _MAX_DEPTH:
            raise ValueError(f"{path} is nested over {_MAX_DEPTH} deep")

        parts = [self._own_type(schema, path, depth)]
        if isinstance(schema.get("$ref"), str):
            parts.append(_Type(self._alias_for(schema["$ref"])))
        for keyword in ("anyOf", "oneOf"):
            if keyword in schema:
                parts.append(_union(self._types_at(schema, keyword, path, depth)))
        if "allOf" in schema:
            parts += self._types_at(schema, "allOf", path, depth)
        whole = _intersection(parts)
        return _union([whole, _Type("null")]) if schema.get("nullable") is True else whole

    def _own_type(self, schema: Schema, path: str, depth: int) -> _Type:
        if "const" in schema:
            return _Type(_literal(schema["const"]))
        if "enum" in schema:
            return _union([_Type(_literal(value)) for value in _list_at(schema, "enum", path)])
        implied = "object" if "properties" in schema else "array" if "items" in schema else None
        names = implied if schema.get("type") is None else schema["type"]
        if names is None:
            return _Type("unknown")
        names = names if isinstance(names, list | tuple) else [names]
        return _union([self._named_type(name, schema, path, depth) for name in names])

    def _named_type(self, name: object, schema: Schema, path: str, depth: int) -> _Type:
        if name == "object":
            return self._object_type(schema, path, depth)
        if name == "array":
            return self._array_type(schema, path, depth)
        if isinstance(name, str) and name in _PRIMITIVES:
            return _Type(_PRIMITIVES[name])
        raise ValueError(f"{path}/type is {_literal(name)}, which is no JSON type")

    def _array_type(self, schema: Schema, path: str, depth: int) -> _Type:
        for keyword in ("prefixItems", "items"):
            if isinstance(schema.get(keyword), list | tuple):
                elements = self._types_at(schema, keyword, path, depth)
                return _Type(f"[{', '.join(each.text for each in elements)}]")
        element = self._type_of(schema.get("items", True), f"{path}/items", depth + 1)
        return _Type(f"{element.operand()}[]")

    def _object_type(self, schema: Schema, path: str, depth: int) -> _Type:
        properties = schema.get("properties", {})
        if not isinstance(properties, Mapping):
            raise ValueError(f"{path}/properties is not an object")
        required = _list_at(schema, "required", path) if "required" in schema else []
        members = []
        for name, member in properties.items():
            key = name if is_identifier(name) else _literal(name)
            mark = "" if name in required else "?"
            text = self._type_of(member, f"{path}/properties/{name}", depth + 1).text
            members.append(f"{doc_comment(description_of(member))}{key}{mark}: {text};")
        if not members:
            others = schema.get("additionalProperties", True)
            values = self._type_of(others, f"{path}/additionalProperties", depth + 1)
            return _Type(f"Record<string, {values.text}>")
        if schema.get("additionalProperties", False) is not False:
            members.append("[key: string]: unknown;")
        return _Type(braced(members))

    def _types_at(self, schema: Schema, keyword: str, path: str, depth: int) -> list[_Type]:
        return [
            self._type_of(member, f"{path}/{keyword}/{index}", depth + 1)
            for index, member in enumerate(_list_at(schema, keyword, path))
        ]

    def _alias_for(self, reference: str) -> str:
        if reference not in self._alias_names:
            last = "Root" if reference == "#" else reference.rpartition("/")[2]
            name = claim_identifier(last[:1].upper() + last[1:], self._taken_names)
            self._alias_names[reference] = name
            self._references.append(reference)
        return self._alias_names[reference]

    def _resolve(self, reference: str) -> object:
        document, *steps = unquote(reference).split("/")
        try:
            target: Any = {"#": self._root}[document]
            for step in steps:
                key = step.replace("~1", "/").replace("~0", "~")
                target = target[int(key) if isinstance(target, list) else key]
        except (LookupError, TypeError, ValueError):
            raise ValueError(f"$ref {reference} is not in this schema") from None
        return target
