"""JSON Schemas for Python's type hints, and values of the hinted types from JSON."""

import dataclasses
import datetime
import enum
import inspect
import json
import types
import typing
import uuid
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, Literal, NotRequired, Required, get_args, get_origin

from sandglass.identifiers import claim_identifier
from sandglass.values import read_json, write_json

Schema = dict[str, Any]

_PRIMITIVES: dict[object, str] = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    None: "null",
    types.NoneType: "null",
}
# Types that cross as text: their schema's format, and how to read one.
_TEXTS: dict[object, tuple[str, Callable[[str], object]]] = {
    datetime.datetime: ("date-time", datetime.datetime.fromisoformat),
    datetime.date: ("date", datetime.date.fromisoformat),
    uuid.UUID: ("uuid", uuid.UUID),
}
_UNIONS = (typing.Union, types.UnionType)
_QUALIFIERS = (Annotated, Required, NotRequired)
_ANYTHING = (Any, object, inspect.Parameter.empty)


def hints_of(owner: object) -> dict[str, Any]:
    return typing.get_type_hints(owner, include_extras=True)


def _is_a(hint: object, base: type) -> bool:
    return isinstance(hint, type) and issubclass(hint, base)


def _is_record(hint: object) -> bool:
    return typing.is_typeddict(hint) or dataclasses.is_dataclass(hint)


def _field_hints(record: Any) -> dict[str, Any]:
    """Not every annotation of a dataclass is a field: `KW_ONLY` and a `ClassVar` are not."""
    hints = hints_of(record)
    if typing.is_typeddict(record):
        return hints
    return {field.name: hints[field.name] for field in dataclasses.fields(record)}


def _is_required(record: Any, name: str, hint: Any) -> bool:
    if not typing.is_typeddict(record):
        field = record.__dataclass_fields__[name]
        return field.init and field.default is field.default_factory is dataclasses.MISSING
    # `__required_keys__` misses a qualifier in an annotation that was postponed.
    qualifier = get_origin(get_args(hint)[0] if get_origin(hint) is Annotated else hint)
    if qualifier in (Required, NotRequired):
        return qualifier is Required
    return name in record.__required_keys__


def _required_fields(record: Any, hints: Mapping[str, Any]) -> list[str]:
    return [name for name, hint in hints.items() if _is_required(record, name, hint)]


class SchemaBuilder:
    """Makes one schema. Classes go into its `$defs`, so they may be recursive."""

    def __init__(self) -> None:
        self._definitions: Schema = {}
        self._class_names: dict[type, str] = {}

    def finish(self, root: Schema) -> Schema:
        return {**root, "$defs": self._definitions} if self._definitions else root

    def schema_of(self, hint: Any) -> Schema:
        """Raises TypeError for a type that JSON has no form for."""
        origin, args = get_origin(hint) or hint, get_args(hint)
        if origin in _ANYTHING:
            return {}
        if origin in _QUALIFIERS:
            texts = [note for note in args[1:] if isinstance(note, str)]
            return self.schema_of(args[0]) | ({"description": " ".join(texts)} if texts else {})
        if origin in _PRIMITIVES:
            return {"type": _PRIMITIVES[origin]}
        if origin in _TEXTS:
            return {"type": "string", "format": _TEXTS[origin][0]}
        if origin in _UNIONS:
            return {"anyOf": [self.schema_of(member) for member in args]}
        if origin is Literal or _is_a(origin, enum.Enum):
            return {"enum": read_json(write_json(args or list(origin)))}
        if _is_record(origin) or hasattr(origin, "model_json_schema"):
            return {"$ref": f"#/$defs/{self._define(origin)}"}
        if _is_a(origin, Mapping):
            return {"type": "object", "additionalProperties": self.schema_of((Any, *args)[-1])}
        if origin is tuple and args and args[-1] is not ...:
            return {"type": "array", "prefixItems": [self.schema_of(member) for member in args]}
        if origin in (list, tuple, Sequence):
            return {"type": "array", "items": self.schema_of((*args, Any)[0])}
        raise TypeError(f"JSON has no form for {hint}")

    def _define(self, record: Any) -> str:
        if record in self._class_names:
            return self._class_names[record]
        name = claim_identifier(record.__name__, set(self._class_names.values()))
        self._class_names[record] = name
        if hasattr(record, "model_json_schema"):  # Pydantic's models.
            schema = record.model_json_schema(ref_template=f"#/$defs/{name}/$defs/{{model}}")
        else:
            fields = _field_hints(record)
            schema = {
                "type": "object",
                "properties": {field: self.schema_of(hint) for field, hint in fields.items()},
                "required": _required_fields(record, fields),
            }
        self._definitions[name] = schema
        return name


def _require(value: object, kinds: tuple[type, ...], expected: str, path: str) -> None:
    if type(value) not in kinds:
        raise TypeError(f"{path} must be {expected}")


def value_for(hint: Any, value: Any, path: str) -> Any:
    """The JSON value as the hinted type. Raises a TypeError that names the path if it is not."""
    origin, args = get_origin(hint) or hint, get_args(hint)
    if origin in _ANYTHING:
        return value
    if origin in _QUALIFIERS:
        return value_for(args[0], value, path)
    if origin in _PRIMITIVES:
        kinds = (int, float) if origin is float else (origin or types.NoneType,)
        _require(value, kinds, f"of type {_PRIMITIVES[origin]}", path)
        return value
    if origin in _UNIONS:
        return _union_value(args, value, path)
    if origin is Literal or _is_a(origin, enum.Enum):
        for choice in (choices := args or list(origin)):
            if write_json(choice) == write_json(value):
                return choice
        raise TypeError(f"{path} must be one of {write_json(choices)}")
    if origin in _TEXTS:
        try:
            return _TEXTS[origin][1](value)
        except (AttributeError, TypeError, ValueError):
            raise TypeError(f"{path} must be a {_TEXTS[origin][0]} string") from None
    if hasattr(origin, "model_validate"):
        return origin.model_validate(value)
    return _container_value(origin, args, value, path)


def _union_value(members: tuple[Any, ...], value: Any, path: str) -> Any:
    refusals = []
    for member in members:
        try:
            return value_for(member, value, path)
        except (TypeError, ValueError) as refusal:
            refusals.append(str(refusal))
    raise TypeError(", or ".join(refusals))


def _key_for(hint: Any, key: str, path: str) -> Any:
    """JSON's keys are all text, so a number or a boolean comes spelt out."""
    place = f"the key {write_json(key)} of {path}"
    try:
        return value_for(hint, key, place)
    except TypeError as refusal:
        try:
            return value_for(hint, json.loads(key), place)
        except ValueError:
            raise refusal from None


def _container_value(origin: Any, args: tuple[Any, ...], value: Any, path: str) -> Any:
    if _is_record(origin):
        fields = _field_hints(origin)
        return origin(**fields_for(fields, _required_fields(origin, fields), value, path))
    if _is_a(origin, Mapping):
        _require(value, (dict,), "an object", path)
        key_hint, member_hint = (*args, Any)[0], (Any, *args)[-1]
        return {
            _key_for(key_hint, key, path): value_for(member_hint, inner, f"{path}.{key}")
            for key, inner in value.items()
        }
    _require(value, (list,), "an array", path)
    is_fixed = origin is tuple and args and args[-1] is not ...
    hints = args if is_fixed else (*args, Any)[:1] * len(value)
    if len(hints) != len(value):
        raise TypeError(f"{path} must have {len(hints)} elements")
    elements = [value_for(hints[at], element, f"{path}[{at}]") for at, element in enumerate(value)]
    return tuple(elements) if origin is tuple else elements


def fields_for(
    hints: Mapping[str, Any], required: Sequence[str], value: Any, path: str
) -> dict[str, Any]:
    _require(value, (dict,), f"an object with the fields {', '.join(hints)}", path)
    for name in value.keys() - hints.keys():
        raise TypeError(f"{path} has no field {name}, only {', '.join(hints)}")
    for name in required:
        if name not in value:
            raise TypeError(f"{path}.{name} is missing")
    return {name: value_for(hints[name], inner, f"{path}.{name}") for name, inner in value.items()}
