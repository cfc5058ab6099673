"""Runs each linter on the files of its language. scripts/lint installs the linters first."""

import argparse
import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# An empty file for each clean clang-tidy result, named after everything that went into it.
CLEAN_RESULTS = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "sandglass/lint")
GCC_ONLY_FLAGS = {"-fno-crossjumping", "-fno-gcse"}

Check = Callable[[], bool]


def output_of(*command: str, cwd: Path = ROOT) -> str:
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def passes(*command: str) -> bool:
    """Runs a linter, and shows what it said if it failed."""
    try:
        result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    except FileNotFoundError:
        print(f"{command[0]} is not installed: see scripts/packages/", flush=True)
        return False
    if result.returncode != 0:
        print(f"{command[0]} failed:\n{result.stdout}{result.stderr}", flush=True)
    return result.returncode == 0


@functools.cache
def file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


class ClangTidy:
    """Checks a source unless it was clean before with the same content, headers and flags."""

    def __init__(self, build_dir: Path) -> None:
        self.build_dir = build_dir
        entries = json.loads((build_dir / "compile_commands.json").read_text())
        self.commands: dict[str, str] = {entry["file"]: entry["command"] for entry in entries}
        version = output_of("clang-tidy", "--version").strip().splitlines()[0]
        self.settings = version + file_digest(ROOT / ".clang-tidy")

    def compiler_and_flags(self, source: str) -> list[str]:
        command = shlex.split(self.commands[str(ROOT / source)])
        return [word for word in command[: command.index("-o")] if word not in GCC_ONLY_FLAGS]

    def fingerprint(self, source: str) -> str:
        flags = self.compiler_and_flags(source)
        rule = output_of(*flags, "-M", str(ROOT / source), cwd=self.build_dir)
        inputs = shlex.split(rule.replace("\\\n", " "))[1:]
        digests = [file_digest(self.build_dir / name) for name in inputs]
        text = " ".join([self.settings, *flags, *digests]).replace(str(ROOT), "")
        return hashlib.sha256(text.encode()).hexdigest()

    def check(self, source: str) -> bool:
        if str(ROOT / source) not in self.commands:
            print(f"{source} is in no target of {self.build_dir}, so clang-tidy cannot check it")
            return False
        marker = CLEAN_RESULTS / self.fingerprint(source)
        if marker.exists():
            return True
        flags = self.compiler_and_flags(source)[1:]
        if not passes("clang-tidy", "--quiet", str(ROOT / source), "--", *flags):
            return False
        CLEAN_RESULTS.mkdir(parents=True, exist_ok=True)
        marker.touch()
        return True


def is_shell_script(name: str) -> bool:
    with (ROOT / name).open("rb") as file:
        return file.readline() == b"#!/usr/bin/env bash\n"


def typescript_projects(sources: list[str]) -> set[Path]:
    """The nearest tsconfig.json above each source that has one."""
    projects = set()
    for source in sources:
        configs = (folder / "tsconfig.json" for folder in Path(source).parents)
        if config := next((path for path in configs if (ROOT / path).exists()), None):
            projects.add(config)
    return projects


def checks(files: list[str], build_dir: Path) -> Iterator[Check]:
    def ending(*suffixes: str) -> list[str]:
        return [name for name in files if name.endswith(suffixes)]

    python = [name for name in ending(".py") if "_pb2" not in name]
    scripts = ending(".js", ".mjs", ".ts")
    for command, names in [
        ("clang-format --dry-run --Werror", ending(".cc", ".h")),
        ("shellcheck", list(filter(is_shell_script, files))),
        ("ruff check --quiet", python),
        ("ruff format --quiet --diff", python),
        ("mypy --strict", [name for name in python if not name.startswith("tests/")]),
        ("prettier --check", [name for name in scripts if name.startswith("client/typescript/")]),
        ("eslint --no-warn-ignored --max-warnings 0", scripts),
    ]:
        if names:
            yield functools.partial(passes, *command.split(), *names)
    if ending(".proto"):
        yield functools.partial(passes, "buf", "lint", "proto")
    for project in sorted(typescript_projects(scripts)):
        yield functools.partial(passes, "tsc", "--strict", "--noEmit", "--project", str(project))
    if sources := ending(".cc"):
        tidy = ClangTidy(build_dir)
        yield from (functools.partial(tidy.check, source) for source in sources)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/lint")
    parser.add_argument("--build-dir", type=Path, help="a finished build (default: make one)")
    parser.add_argument("files", nargs="*", type=Path)
    options = parser.parse_args()

    files = [str(path.resolve().relative_to(ROOT)) for path in options.files]
    if not files:
        listing = output_of("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        files = [name for name in listing.split("\0") if (ROOT / name).is_file()]
    # clang-tidy needs the build's flags and its generated headers.
    if not options.build_dir and any(name.endswith(".cc") for name in files):
        subprocess.run([ROOT / "scripts/build"], check=True)
    build_dir = (options.build_dir or ROOT / "build").resolve()

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda check: check(), checks(files, build_dir)))
    print(f"lint: {results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
