# Ops that build and send requests.

import contextlib as _contextlib
import importlib as _importlib
import re as _re
import secrets as _secrets
import urllib.parse as _urls

from .context import _fail, _Value
from .text import _from_utf8, _text, _utf8, _whole
from .values import _MISSING, _as_record, _bare, _is_absent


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
