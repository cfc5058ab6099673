"""Names for tools that a program can write without quotes."""

import re
import unicodedata
from collections.abc import Collection

_RESERVED_GLOBALS = """
    arguments await break case catch class const continue debugger default delete do else enum eval
    export extends false finally for function if implements import in instanceof interface let new
    null package private protected public return static super switch this throw true try typeof
    undefined var void while with yield __proto__ args console globalThis Array BigInt Boolean Date
    Error Infinity JSON Map Math NaN Number Object Promise Reflect RegExp Set String Symbol URL"""

# What a namespace must not be: a reserved word, or a global that programs need.
RESERVED_GLOBALS = frozenset(_RESERVED_GLOBALS.split())
RESERVED_METHODS = frozenset(["__proto__", "new", "then", "toJSON"])


def is_identifier(name: str) -> bool:
    return re.fullmatch(r"[A-Za-z_$][\w$]*", name, re.ASCII) is not None


def claim_identifier(name: str, taken: set[str]) -> str:
    """An identifier like `name` that is not yet in `taken`, to which it is added."""
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    stem = re.sub(r"^(?=\d|$)", "_", re.sub(r"[^\w$]+", "_", unaccented, flags=re.ASCII))
    identifier, suffix = stem, 2
    while identifier in taken:
        identifier, suffix = f"{stem}_{suffix}", suffix + 1
    taken.add(identifier)
    return identifier


def identifiers_for(names: Collection[str], reserved: frozenset[str]) -> dict[str, str]:
    """A name that is fine as it is keeps it, and the order of the names makes no difference."""
    fine = {name for name in names if is_identifier(name)} - reserved
    taken = fine | reserved
    return {
        name: name if name in fine else claim_identifier(name, taken) for name in sorted(set(names))
    }
