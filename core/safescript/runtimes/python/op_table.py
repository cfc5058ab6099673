# Ops. Each takes its fields in order, with None for one left out, and gives its results in order.

import hashlib as _hashlib
import json as _json
import time as _time
import typing as _typing

from .context import ExecutionContext, _Arguments, _fail, _Function, _Value
from .crypto_ops import (
    _decrypt,
    _derive_key,
    _encrypt,
    _export_identity,
    _import_identity,
    _key_pair,
    _private_key,
    _public_key,
    _random_bytes,
)
from .data_ops import _assert, _includes, _match, _merge, _pick, _replace, _split, _url_encode
from .expressions import _arrange, _settled
from .http_ops import _multipart, _request
from .text import (
    _from_base64,
    _from_utf8,
    _join,
    _parse_json,
    _text,
    _to_base64,
    _utf8,
    _write_json,
)
from .values import (
    _MISSING,
    _array,
    _as_record,
    _bare,
    _is_absent,
    _number,
    _StandIn,
    _string,
    _truth,
)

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
