"""A tool for code mode, described by JSON Schemas or by a function's type hints."""

import contextlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from sandglass.errors import message_of, new_error
from sandglass.type_hints import Schema, SchemaBuilder, fields_for, hints_of
from sandglass.values import read_json, write_json


def _input_schema(parameters: list[inspect.Parameter], hints: dict[str, Any]) -> Schema:
    builder = SchemaBuilder()
    properties = {}
    for parameter in parameters:
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise TypeError(f"{parameter} cannot be passed by name")
        schema = properties[parameter.name] = builder.schema_of(hints[parameter.name])
        with contextlib.suppress(TypeError):  # There is none, or it is not JSON.
            schema["default"] = read_json(write_json(parameter.default))
    required = [each.name for each in parameters if each.default is each.empty]
    return builder.finish({"type": "object", "properties": properties, "required": required})


@dataclass(frozen=True)
class CodeTool:
    name: str
    """Such as `Crm.find`. Without a dot or a `namespace`, it is put in `Tools`."""
    handler: Callable[[Any], Any]
    """Gets the call's one argument. It may be async."""
    description: str = ""
    input_schema: Schema | bool | None = None
    """It describes the argument, and nothing is checked against it."""
    output_schema: Schema | bool | None = None
    namespace: str | None = None

    @classmethod
    def from_function(cls, function: Callable[..., Any], name: str | None = None) -> Self:
        """A program passes one object, whose fields are checked against the parameters' hints."""
        name = name or function.__name__
        parameters = list(inspect.signature(function).parameters.values())
        try:
            written = hints_of(function)
            hints = {each.name: written.get(each.name, Any) for each in parameters}
            input_schema = _input_schema(parameters, hints)
            output = SchemaBuilder()
            output_schema = output.finish(output.schema_of(written.get("return", Any)))
        except (NameError, TypeError) as error:
            raise new_error("argument", f"{name} cannot be a tool: {message_of(error)}") from None

        def call(fields: object) -> Any:
            return function(**fields_for(hints, input_schema["required"], fields, "input"))

        handler = _awaiting(call) if inspect.iscoroutinefunction(function) else call
        return cls(name, handler, inspect.getdoc(function) or "", input_schema, output_schema)

    def as_tool(self) -> Callable[..., Any]:
        """What a run calls. A program may leave the argument out."""

        def call(fields: object = None) -> Any:
            return self.handler({} if fields is None else fields)

        return _awaiting(call) if inspect.iscoroutinefunction(self.handler) else call


def _awaiting(function: Callable[..., Any]) -> Callable[..., Any]:
    """Marks a function that returns an awaitable as async, so that it is not given a thread."""

    async def call(*args: object) -> Any:
        return await function(*args)

    return call
