"""Tools as a model sees them: the names that programs use, and TypeScript declarations."""

from collections.abc import Iterable, Mapping

from sandglass.code_tool import CodeTool
from sandglass.errors import message_of, new_error
from sandglass.identifiers import RESERVED_GLOBALS, RESERVED_METHODS, identifiers_for
from sandglass.schema_types import SchemaTypes, braced, description_of, doc_comment


def _place_of(tool: CodeTool) -> tuple[str, str]:
    if tool.namespace is not None:
        return tool.namespace, tool.name
    namespace, dot, method = tool.name.partition(".")
    return (namespace, method) if dot else ("Tools", tool.name)


def _needs_input(schema: object) -> bool:
    if not isinstance(schema, Mapping):
        return False
    is_composed = any(keyword in schema for keyword in ("$ref", "allOf", "anyOf", "oneOf"))
    return is_composed or bool(schema.get("required")) or schema.get("type", "object") != "object"


class Declarations:
    def __init__(self, tools: Iterable[CodeTool]) -> None:
        self.tools: dict[str, CodeTool] = {}
        """By what a program calls, such as `Tools.get_weather`."""
        self._type_names = {*RESERVED_GLOBALS, "Record"}
        self._aliases: list[str] = []

        groups: dict[str, dict[str, CodeTool]] = {}
        for tool in tools:
            namespace, method = _place_of(tool)
            if method in groups.setdefault(namespace, {}):
                raise new_error("argument", f"two tools are named {namespace}.{method}")
            groups[namespace][method] = tool
        namespaces = identifiers_for(groups, RESERVED_GLOBALS)
        blocks = [self._declare(namespaces[given], members) for given, members in groups.items()]
        self.text = "\n".join([*self._aliases, *blocks])

    def _declare(self, namespace: str, members: dict[str, CodeTool]) -> str:
        methods = identifiers_for(members, RESERVED_METHODS)
        self.tools |= {f"{namespace}.{methods[given]}": tool for given, tool in members.items()}
        signatures = [self._signature(methods[given], tool) for given, tool in members.items()]
        return f"declare const {namespace}: {braced(signatures)};"

    def _signature(self, method: str, tool: CodeTool) -> str:
        takes = self._type_of(tool.input_schema, f"the input schema of {tool.name}")
        gives = self._type_of(tool.output_schema, f"the output schema of {tool.name}")
        returns = description_of(tool.output_schema)
        comment = doc_comment(f"{tool.description.strip()}\n{returns and f'@returns {returns}'}")
        mark = "" if _needs_input(tool.input_schema) else "?"
        return f"{comment}{method}(input{mark}: {takes}): Promise<{gives}>;"

    def _type_of(self, schema: object, role: str) -> str:
        types = SchemaTypes(schema, self._type_names)
        try:
            text = types.convert()
        except (TypeError, ValueError) as error:
            raise new_error("argument", f"{role} is malformed: {message_of(error)}") from None
        self._aliases += types.aliases
        return text
