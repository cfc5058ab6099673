"""Transpiled from Safescript by Sandglass. First comes the runtime, and then the program.

Requests need the package aiohttp, and ops on keys need cryptography.
"""

import asyncio as _asyncio
import base64 as _base64
import contextlib as _contextlib
import dataclasses as _dataclasses
import decimal as _decimal
import hashlib as _hashlib
import importlib as _importlib
import inspect as _inspect
import json as _json
import math as _math
import operator as _operator
import re as _re
import secrets as _secrets
import time as _time
import typing as _typing
import urllib.parse as _urls

_Value: _typing.TypeAlias = _typing.Any
_Record: _typing.TypeAlias = dict[str, _Value]
# Arguments in the order they were written, each with its position; -1 drops one.
_Arguments: _typing.TypeAlias = list[list[_Value]]
_Function: _typing.TypeAlias = _typing.Callable[..., _typing.Awaitable[_Value]]


@_dataclasses.dataclass
class ExecutionContext:
    # An aiohttp.ClientSession. Without one, each request opens its own.
    fetch: _Value = None
    # The custom ops, by name. Each takes a dict, and may be a coroutine function.
    tools: dict[str, _typing.Callable[[_Record], _Value]] = _dataclasses.field(default_factory=dict)


class SafescriptError(Exception):
    pass


def _fail(message: str) -> _typing.NoReturn:
    raise SafescriptError(message)


# Values. An int beyond 2**53 keeps its digits, and any other number acts as a double.

_MISSING: _Value = object()
_UNASSIGNED: _Value = object()
_SURROGATE = _re.compile("[\ud800-\udfff]")


class _StandIn(dict[str, _Value]):
    """An op's result that stands for its first field."""


def _bare(value: _Value) -> _Value:
    return next(iter(value.values())) if isinstance(value, _StandIn) else value


def _is_absent(value: _Value) -> bool:
    return value is None or value is _MISSING


def _is_numeric(value: _Value) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _truth(value: _Value) -> bool:
    value = _bare(value)
    if isinstance(value, list | dict):
        return True
    return value is not _MISSING and value == value and bool(value)


def _kind(value: _Value) -> str:
    kinds = [(bool, "a boolean"), (str, "a string"), (list, "an array"), (dict, "a record")]
    if _is_absent(value):
        return "null" if value is None else "missing"
    return next((name for kind, name in kinds if isinstance(value, kind)), "a number")


def _require(value: _Value, kind: str, what: str) -> _Value:
    if _kind(value) != kind:
        _fail(f"{what} must be {kind}, but it is {_kind(value)}")
    return value


def _string(value: _Value, what: str) -> str:
    return str(_require(_bare(value), "a string", what))


def _number(value: _Value, what: str) -> float:
    value = _require(_bare(value), "a number", what)
    return float(_decimal.Decimal(value) if abs(value) > 1e308 else value)


def _array(value: _Value, what: str) -> _Value:
    return _require(_bare(value), "an array", what)


def _as_record(value: _Value, what: str) -> _Value:
    return _bare(value) if isinstance(_bare(value), dict) else _require(value, "a record", what)


def _record(fields: _Record) -> _Record:
    """Keys that are array indices come first, in ascending order."""
    indices = [key for key in fields if _re.fullmatch("0|[1-9][0-9]{0,9}", key)]
    first = {key: None for key in sorted(indices, key=int) if int(key) < 2**32 - 1}
    return {**first, **fields} if first else fields


def _units(text: str) -> str:
    """One character for each UTF-16 code unit."""

    def halves(found: _re.Match[str]) -> str:
        high, low = divmod(ord(found[0]) - 0x10000, 0x400)
        return chr(0xD800 + high) + chr(0xDC00 + low)

    return _re.sub("[\U00010000-\U0010ffff]", halves, text)


def _whole(units: str, errors: str = "surrogatepass") -> str:
    """The reverse of _units."""
    if units.isascii() or not _SURROGATE.search(units):
        return units
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", errors)


def _number_text(number: float) -> str:
    if isinstance(number, int) or number == 0:
        return str(int(number))
    if not _math.isfinite(number):
        return _json.dumps(number)
    exact = _decimal.Decimal(repr(number)).normalize()
    return format(exact, "f" if -7 < exact.adjusted() < 21 else "e")


def _text(value: _Value, what: str) -> str:
    value = _bare(value)
    if isinstance(value, list):
        return _join(value, ",", what)
    if isinstance(value, bool):
        return "true" if value else "false"
    return _number_text(value) if _is_numeric(value) else _string(value, what)


def _join(parts: list[_Value], separator: str, what: str) -> str:
    return _whole(separator.join("" if _is_absent(_bare(p)) else _text(p, what) for p in parts))


def _parse_json(text: str) -> _Value:
    try:
        return _json.loads(
            text,
            object_hook=_record,
            parse_int=lambda digits: -0.0 if digits == "-0" else int(digits),
            parse_constant=lambda name: _fail(f"JSON has no {name}"),
        )
    except ValueError as error:
        _fail(f"This is not JSON: {error}")


def _write_json(value: _Value) -> str:
    if isinstance(value, list):
        return "[" + ",".join(_write_json(element) for element in value) + "]"
    if isinstance(value, dict):
        fields = (
            f"{_write_json(k)}:{_write_json(v)}" for k, v in value.items() if v is not _MISSING
        )
        return "{" + ",".join(fields) + "}"
    if isinstance(value, str):
        quoted = _json.dumps(value, ensure_ascii=False)
        return _SURROGATE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)
    if _is_absent(value) or (isinstance(value, float) and not _math.isfinite(value)):
        return "null"
    return _text(value, "")


# Expressions.


def _parameter(value: _Value, name: str, fallback: _Value = _MISSING) -> _Value:
    if value is _MISSING and fallback is _MISSING:
        _fail(f"`{name}` has no value: its argument is missing")
    return fallback if value is _MISSING else value


def _assigned(value: _Value, name: str) -> _Value:
    if value is _UNASSIGNED:
        _fail(f"`{name}` has no value: its branch was not taken")
    return value


def _field(base: _Value, key: str) -> _Value:
    if isinstance(base, _StandIn) and key not in base:
        base = _bare(base)
    if isinstance(base, list):
        return len(base) if key == "length" else _MISSING
    if not isinstance(base, dict):
        _fail(f"Cannot read the field `{key}` of a value that is {_kind(base)}")
    return base.get(key, _MISSING)


def _index(base: _Value, index: _Value) -> _Value:
    elements, position = _array(base, "The value before `[`"), _number(index, "An index")
    present = 0 <= position < len(elements) and position.is_integer()
    return elements[int(position)] if present else _MISSING


def _equal(left: _Value, right: _Value) -> bool:
    a, b = _bare(left), _bare(right)
    return a is b if isinstance(a, list | dict) else _kind(a) == _kind(b) and bool(a == b)


def _divide(a: float, b: float) -> float:
    return a / b if b else a * _math.copysign(_math.inf, b)


def _remainder(a: float, b: float) -> float:
    return _math.fmod(a, b) if b and _math.isfinite(a) else _math.nan


_ARITHMETIC: dict[str, _typing.Callable[[float, float], _Value]] = {
    "+": _operator.add,
    "-": _operator.sub,
    "*": _operator.mul,
    "/": _divide,
    "%": _remainder,
    "<": _operator.lt,
    ">": _operator.gt,
    "<=": _operator.le,
    ">=": _operator.ge,
}


def _unary(operator: str, operand: _Value) -> _Value:
    return not _truth(operand) if operator == "!" else -_number(operand, "The operand of `-`")


def _binary(left: _Value, operator: str, right: _Value) -> _Value:
    if operator in ("==", "!="):
        return _equal(left, right) == (operator == "==")
    a, b = _bare(left), _bare(right)
    if operator == "+" and isinstance(a, str) and isinstance(b, str):
        return _whole(a + b)
    if not (_is_numeric(a) and _is_numeric(b)):
        _fail(f"`{operator}` cannot take {_kind(a)} and {_kind(b)}")
    return _ARITHMETIC[operator](_number(a, ""), _number(b, ""))


def _arrange(count: int, written: _Arguments) -> list[_Value]:
    values = {pair[0]: pair[1] for pair in written}
    return [values.get(position, _MISSING) for position in range(count)]


async def _call(ctx: ExecutionContext, callee: _Function, written: _Arguments) -> _Value:
    return await callee(ctx, *_arrange(callee.__code__.co_argcount - 1, written))


async def _map(ctx: ExecutionContext, callee: _Function, overlap: bool, array: _Value) -> _Value:
    """If the calls overlap, the failure that is reported has the lowest index."""
    elements = _array(array, "The last argument of map or filter")
    if not overlap:
        return [await callee(ctx, element) for element in elements]
    results = await _asyncio.gather(*(callee(ctx, e) for e in elements), return_exceptions=True)
    for result in results:
        if isinstance(result, BaseException):
            raise result
    return list(results)


async def _filter(ctx: ExecutionContext, callee: _Function, overlap: bool, array: _Value) -> _Value:
    verdicts = await _map(ctx, callee, overlap, array)
    return [element for i, element in enumerate(_bare(array)) if _truth(verdicts[i])]


async def _reduce(ctx: ExecutionContext, callee: _Function, total: _Value, array: _Value) -> _Value:
    for element in _array(array, "The last argument of reduce"):
        total = await callee(ctx, total, element)
    return total


async def _settled(value: _Value) -> _Value:
    return await value if _inspect.isawaitable(value) else value


async def _tool(ctx: ExecutionContext, name: str, fields: _Record) -> _Value:
    if name not in ctx.tools:
        _fail(f"The context has no tool `{name}`")
    plain = _leave({key: _bare(value) for key, value in fields.items()}, None)
    return _admit(await _settled(ctx.tools[name](plain)), None, name)


# The edges of a run. A type is "string", "number", "boolean", [T], {field: T} or None.


def _admit(value: _Value, declared: _Value, path: str) -> _Value:
    if declared is not None:
        kind = f"a {declared}" if isinstance(declared, str) else _kind(declared)
        _require(value, kind, f"The argument `{path}`")
    if isinstance(value, list):
        element_type = declared[0] if declared else None
        return [_admit(element, element_type, f"{path}[{i}]") for i, element in enumerate(value)]
    if not isinstance(value, dict):
        return value
    types = declared or {}
    fields = {**value, **{key: value.get(key, _MISSING) for key in types}}
    return _record({k: _admit(v, types.get(k), f"{path}.{k}") for k, v in fields.items()})


def _leave(value: _Value, declared: _Value) -> _Value:
    """The value as its JSON would read, with op results shaped as the type asks."""
    if isinstance(declared, str | list):
        value = _bare(value)
    if isinstance(value, list):
        return [_leave(e, declared[0] if isinstance(declared, list) else None) for e in value]
    if isinstance(value, dict):
        types = declared if isinstance(declared, dict) else {}
        return {k: _leave(v, types.get(k)) for k, v in value.items() if v is not _MISSING}
    if isinstance(value, float) and value.is_integer() and abs(value) <= 2**53:
        return int(value)
    unwritable = value is _MISSING or (isinstance(value, float) and not _math.isfinite(value))
    return None if unwritable else value


async def _enter(ctx: ExecutionContext, callee: _Function, declared: str, args: _Record) -> _Value:
    """`declared` is the JSON of each parameter's name and type, and of the return type."""
    parameters, return_type = _json.loads(declared)
    values = [_admit(args[n], kind, n) if n in args else _MISSING for n, kind in parameters]
    return _leave(await callee(ctx, *values), return_type)


# Regular expressions: JavaScript's syntax, rewritten for `re`, on UTF-16 code units.

_SPACES = "\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
_NOT_SPACES = (
    "\0-\x08\x0e-\x1f!-\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e"
    "\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\uffff"
)
_ESCAPE = r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|c[a-zA-Z]|0[0-7]{0,2}|.)"
_SYNTAX = {".": "[^\n\r\u2028\u2029]", "$": r"\Z", "{": r"\{", "[]": "(?!)", "[^]": "(?s:.)"}


def _regex_escape(escape: str, in_class: bool) -> str:
    letter = escape[1]
    if letter in "sS":
        members = _SPACES if letter == "s" else _NOT_SPACES
        return members if in_class else f"[{members}]"
    if letter == "c" and len(escape) == 3:
        return _re.escape(chr(ord(escape[2]) % 32))
    known = len(escape) > 2 or letter in "0dDwWbfnrtv" or (letter == "B" and not in_class)
    return escape if known else _re.escape(letter)


def _regex_class(members: str) -> str:
    """A hyphen next to \\d, \\s or \\w is a plain character."""
    tokens = _re.findall(f"{_ESCAPE}|.", members, _re.DOTALL)
    sets = [bool(_re.fullmatch(r"\\[dDsSwW]", token)) for token in tokens]
    rewritten = []
    for i, token in enumerate(tokens):
        if token[0] == "\\":
            rewritten.append(_regex_escape(token, in_class=True))
        elif token in "[&~|" or (token == "-" and True in sets[max(i - 1, 0) : i + 2]):
            rewritten.append("\\" + token)
        else:
            rewritten.append(token)
    return "[" + "".join(rewritten) + "]"


def _regex_token(found: _re.Match[str]) -> str:
    token = found[0]
    if token in _SYNTAX:
        return _SYNTAX[token]
    if found["members"]:
        return _regex_class(found["members"])
    if found["reference"]:
        # A group that did not take part matches nothing, rather than failing.
        group = token[3:-1].replace("$", "_") if token[1] == "k" else token[1:]
        return f"(?({group})" + (f"(?P={group}))" if token[1] == "k" else f"{token})")
    if found["name"]:
        return f"(?P<{found['name'].replace('$', '_')}>"
    if found["foreign"]:
        _fail("This is not a JavaScript regular expression")
    return _regex_escape(token, in_class=False) if token[0] == "\\" else token


def _regex(pattern: str) -> _re.Pattern[str]:
    tokens = (
        r"\[\^?\]|\[(?P<members>(?:\\.|[^]\\])+)\]|\\(?P<reference>[1-9][0-9]*|k<[\w$]+>)"
        r"|\(\?<(?P<name>[\w$]+)>|(?P<foreign>\(\?(?![:=!<])|(?:[*+?]|\{\d+,?\d*\})\+)"
        r"|\{\d+,?\d*\}|[.${]|" + _ESCAPE
    )
    try:
        rewritten = _re.sub(tokens, _regex_token, _units(pattern), flags=_re.DOTALL)
        return _re.compile(rewritten, _re.ASCII)
    except _re.error as error:
        _fail(f"Python cannot run this regular expression: {error}")


# Ops. Each takes its fields in order, with None for one left out, and gives its results in order.


def _given(value: _Value, what: str) -> _Value:
    return _fail(f"{what} is missing") if _bare(value) is _MISSING else _bare(value)


_CONVERSIONS: dict[str, _typing.Callable[[_Value, str], _Value]] = {
    "value": _given,
    "string": _string,
    "text": _text,
    "number": _number,
    "truth": lambda value, _what: _truth(value),
    "array": _array,
    "record": _as_record,
}


def _defineOp(name: str, description: str) -> _Function:
    op = _json.loads(description)

    def convert(value: _Value, field: str, accepts: str, optional: bool, fallback: str) -> _Value:
        if accepts == "anything":
            return value
        if optional and _is_absent(_bare(value)):
            return fallback or None
        return _CONVERSIONS[accepts](value, f"The `{field}` of {name}")

    async def run(ctx: ExecutionContext, written: _Arguments) -> _Value:
        values = _arrange(len(op["fields"]), written)
        inputs = [convert(values[i], *field) for i, field in enumerate(op["fields"])]
        outputs = await _settled(_OPS[name](*inputs, *([ctx] if name == "httpRequest" else [])))
        result = {key: outputs[i] for i, key in enumerate(op["results"])}
        return _StandIn(result) if op["standsIn"] else result

    return run


def _utf8(text: str) -> bytes:
    return _whole(text, "replace").encode()


def _from_utf8(data: bytes) -> str:
    return data.decode("utf-8-sig", "replace")


def _to_base64(data: bytes) -> str:
    return _base64.urlsafe_b64encode(data).decode().rstrip("=")


def _from_base64(value: _Value, what: str) -> bytes:
    text = _re.sub("[\t\n\f\r ]", "", _string(value, what))
    digits = _re.sub(r"={1,2}\Z", "", text) if len(text) % 4 == 0 else text
    if len(digits) % 4 == 1 or _re.search("[^A-Za-z0-9+/_-]", digits):
        _fail(f"{what} is not base64url")
    return _base64.urlsafe_b64decode(digits + "==")


def _includes(haystack: _Value, needle: _Value) -> list[_Value]:
    if isinstance(haystack, list):
        return [True in (_equal(element, needle) for element in haystack)]
    return [_units(_text(needle, "The `needle`")) in _units(_string(haystack, "The `haystack`"))]


def _replace(haystack: str, needle: str, replacement: str, every: _Value) -> list[_Value]:
    if not needle:
        _fail("The `needle` of stringReplace must not be empty")
    text, sought = _units(haystack), _units(needle)

    def expand(found: _re.Match[str]) -> str:
        def meaning(sign: _re.Match[str]) -> str:
            if sign[1] in "$&":
                return "$" if sign[1] == "$" else sought
            return text[: found.start()] if sign[1] == "`" else text[found.end() :]

        return _re.sub("[$]([$&`'])", meaning, replacement)

    count = 0 if every is None or _truth(every) else 1
    return [_whole(_re.sub(_re.escape(sought), expand, text, count=count)), text.count(sought)]


def _match(text: str, pattern: str) -> list[_Value]:
    found = _regex(pattern).search(_units(text))
    groups = found.groups() if found else ()
    return [found is not None, [_MISSING if group is None else _whole(group) for group in groups]]


def _split(text: str, delimiter: str) -> list[_Value]:
    parts = _units(text).split(_units(delimiter)) if delimiter else list(_units(text))
    return [[_whole(part) for part in parts]]


def _url_encode(text: str) -> list[_Value]:
    if _SURROGATE.search(text):
        _fail("urlEncode cannot encode a lone surrogate")
    return [_urls.quote(text, safe="!'()*")]


def _pick(record: _Record, keys: list[_Value]) -> list[_Value]:
    wanted = {_bare(key) for key in keys if isinstance(_bare(key), str)}
    return [{key: value for key, value in record.items() if key in wanted}]


def _merge(a: _Value, b: _Value, objects: _Value) -> list[_Value]:
    records = [
        _as_record(r, "An input") for r in [a, b, *(objects or [])] if not _is_absent(_bare(r))
    ]
    return [_record({key: value for record in records for key, value in record.items()})]


def _assert(condition: bool, message: _Value) -> list[_Value]:
    if condition:
        return [True]
    text = "" if isinstance(message, dict | None) else _text(message, "A message")
    _fail(text or "assertion failed")


def _texts(record: _Value, what: str) -> dict[str, str]:
    return {k: _text(v, what) for k, v in (record or {}).items() if not _is_absent(_bare(v))}


def _multipart(fields: _Value, files: _Value) -> list[_Value]:
    boundary = "----SafescriptMultipartBoundary" + _secrets.token_hex(12)
    opening = f'--{boundary}\r\nContent-Disposition: form-data; name="'
    parts = [
        f'{opening}{name}"\r\n\r\n{text}\r\n' for name, text in _texts(fields, "A field").items()
    ]
    for file in files or []:
        name, filename, kind, content = (
            _text(_as_record(file, "A file").get(key, _MISSING), f"A file's `{key}`")
            for key in ("name", "filename", "contentType", "content")
        )
        parts.append(f'{opening}{name}"; filename="{filename}"\r\n')
        parts.append(f"Content-Type: {kind}\r\n\r\n{content}\r\n")
    return ["".join(parts) + f"--{boundary}--\r\n", boundary]


def _checked_url(host: str, subdomain: str, path: str) -> str:
    name = f"{subdomain}.{host}" if subdomain else host
    label = "(?!-)[A-Za-z0-9_-]{1,63}(?<!-)"
    if len(name) > 253 or not _re.fullmatch(rf"{label}(\.{label})*", name):
        _fail("A `subdomain` must be DNS labels")
    if path[:1] not in "/?" or _re.search("[\0-\x1f\x7f-\x9f]", path):
        _fail("A `path` must be empty or start with `/` or `?`, and have no control character")
    return f"https://{name}" + _urls.quote(_utf8(path), safe="!$%&'()*+,/:;=?@[]")


def _checked_headers(record: _Value) -> dict[str, str]:
    headers = _texts(record, "A header's value")
    for name, value in headers.items():
        is_token = _re.fullmatch("[A-Za-z0-9_!#$%&'*+.^`|~-]+", name)
        if not is_token or name.lower() in ("host", "transfer-encoding"):
            _fail("A request cannot set this header")
        if _re.search("[\0-\x08\n-\x1f\x7f]", value):
            _fail("A header's value has a control character")
    return {name: value for name, value in headers.items() if name.lower() != "content-length"}


async def _request(*inputs: _Value) -> list[_Value]:
    host, method, path, headers, body, subdomain, timeout, ctx = inputs
    if not _re.fullmatch("(?ai)GET|POST|PUT|PATCH|DELETE", method):
        _fail("This `method` is not supported")
    if timeout is not None and not 0 < timeout < 2**31:
        _fail("A `timeout` must be a positive number")
    url, headers = _checked_url(host, subdomain or "", path or ""), _checked_headers(headers)
    aiohttp, yarl = _importlib.import_module("aiohttp"), _importlib.import_module("yarl")
    opened = _contextlib.nullcontext(ctx.fetch) if ctx.fetch else aiohttp.ClientSession()
    async with (
        opened as session,
        session.request(
            method.upper(),
            yarl.URL(url, encoded=True),
            headers=headers,
            data=None if body is None else _whole(body, "replace"),
            allow_redirects=False,
            timeout=aiohttp.ClientTimeout(total=(timeout or 10000) / 1000),
        ) as response,
    ):
        return [response.status, _from_utf8(await response.read())]


def _random_bytes(length: float) -> list[_Value]:
    if not 0 <= length <= 65536:
        _fail("The `length` is out of range")
    return [_to_base64(_secrets.token_bytes(int(length)))]


def _primitive(module: str) -> _Value:
    return _importlib.import_module(f"cryptography.hazmat.primitives.{module}")


# A private key is PKCS#8: its curve's header, and then 32 bytes.
_KEY_HEADERS = {
    "Ed25519": bytes.fromhex("302e020100300506032b657004220420"),
    "X25519": bytes.fromhex("302e020100300506032b656e04220420"),
}


def _private_key(curve: str, text: _Value) -> _Value:
    data = _from_base64(text, "A private key")
    if len(data) != 48 or not data.startswith(_KEY_HEADERS[curve]):
        _fail(f"This is not an {curve} private key")
    return _primitive("serialization").load_der_private_key(data, None)


def _public_key(curve: str, text: _Value) -> str:
    formats = _primitive("serialization")
    key = _private_key(curve, text).public_key()
    return _to_base64(key.public_bytes(formats.Encoding.Raw, formats.PublicFormat.Raw))


def _key_pair(curve: str) -> list[_Value]:
    private_key = _to_base64(_KEY_HEADERS[curve] + _secrets.token_bytes(32))
    return [_public_key(curve, private_key), private_key]


def _aes(key: str) -> _Value:
    return _primitive("ciphers.aead").AESGCM(_from_base64(key, "An AES key"))


def _encrypt(plaintext: str, key: str) -> list[_Value]:
    nonce = _secrets.token_bytes(12)
    return [_to_base64(_aes(key).encrypt(nonce, _utf8(plaintext), None)), _to_base64(nonce)]


def _decrypt(sealed: _Value, nonce: _Value, key: str) -> list[_Value]:
    if nonce is None and isinstance(sealed, dict):
        sealed, nonce = sealed.get("ciphertext"), sealed.get("iv")
    data = _from_base64(sealed, "The `ciphertext`")
    return [_from_utf8(_aes(key).decrypt(_from_base64(nonce, "The `iv`"), data, None))]


def _derive_key(mine: str, theirs: str, salt: str | None, info: str | None) -> list[_Value]:
    peers = _primitive("asymmetric.x25519").X25519PublicKey
    peer = peers.from_public_bytes(_from_base64(theirs, "A public key"))
    hkdf = _primitive("kdf.hkdf").HKDF(
        _primitive("hashes").SHA256(), 32, _from_base64(salt or "", "The `salt`"), _utf8(info or "")
    )
    return [_to_base64(hkdf.derive(_private_key("X25519", mine).exchange(peer)))]


def _export_identity(signing: _Value, encryption: _Value, keys: _Value) -> list[_Value]:
    def part(key: _Value, name: str) -> _Record:
        return {"privateKey": _string((keys or {}).get(name) if key is None else key, name)}

    identity = {
        "signing": part(signing, "signingPrivateKey"),
        "encryption": part(encryption, "encryptionPrivateKey"),
        "algorithm": {"signing": "Ed25519", "keyExchange": "X25519", "symmetric": "AES-GCM-256"},
    }
    return [_to_base64(_utf8(_write_json(identity)))]


def _import_identity(exported: str) -> list[_Value]:
    identity = _parse_json(_from_utf8(_from_base64(exported, "An exported identity")))
    signing = _field(_field(identity, "signing"), "privateKey")
    encryption = _field(_field(identity, "encryption"), "privateKey")
    return [_public_key("Ed25519", signing), signing, _public_key("X25519", encryption), encryption]


_OPS: dict[str, _typing.Callable[..., _Value]] = {
    "jsonParse": lambda text: [_parse_json(text)],
    "jsonStringify": lambda value: [value if value is _MISSING else _write_json(value)],
    "stringConcat": lambda parts: [_join(parts, "", "Each of the `parts`")],
    "stringIncludes": _includes,
    "stringReplace": _replace,
    "stringRegex": _match,
    "stringSplit": _split,
    "stringLower": lambda text: [text.lower()],
    "urlEncode": _url_encode,
    "base64urlEncode": lambda text: [_to_base64(_utf8(text))],
    "base64urlDecode": lambda encoded: [_from_utf8(_from_base64(encoded, "The input"))],
    "pick": _pick,
    "merge": _merge,
    "arrayAppend": lambda array, element: [[*array, element]],
    "assert": _assert,
    "doc": list,
    "timestamp": lambda: [_time.time_ns() // 1_000_000],
    "buildMultipartBody": _multipart,
    "httpRequest": _request,
    "sha256": lambda data: [_to_base64(_hashlib.sha256(_utf8(data)).digest())],
    "randomBytes": _random_bytes,
    "generateEd25519KeyPair": lambda: _key_pair("Ed25519"),
    "generateX25519KeyPair": lambda: _key_pair("X25519"),
    "ed25519PublicFromPrivate": lambda key: [_public_key("Ed25519", key)],
    "x25519PublicFromPrivate": lambda key: [_public_key("X25519", key)],
    "ed25519Sign": lambda data, key: [_to_base64(_private_key("Ed25519", key).sign(_utf8(data)))],
    "aesGenerateKey": lambda: _random_bytes(32),
    "aesEncrypt": _encrypt,
    "aesDecrypt": _decrypt,
    "x25519DeriveKey": _derive_key,
    "exportIdentity": _export_identity,
    "importIdentity": _import_identity,
}
