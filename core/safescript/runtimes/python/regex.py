# Regular expressions: JavaScript's syntax, rewritten for `re`, on UTF-16 code units.

import re as _re

from .context import _fail
from .text import _units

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
