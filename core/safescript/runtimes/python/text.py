# Text, JSON and base64url, as JavaScript has them.

import base64 as _base64
import decimal as _decimal
import json as _json
import math as _math
import re as _re

from .context import _fail, _Value
from .values import _MISSING, _bare, _is_absent, _is_numeric, _record, _string

_SURROGATE = _re.compile("[\ud800-\udfff]")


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
