"""Runs restock.js through `sandglass run --json`, and answers its tool calls.

Any arguments, such as `--server 127.0.0.1:7433`, are passed on to sandglass.
"""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

PRICES = {"hinge": 4, "screw": 1, "bracket": 5}


def list_stock(warehouse: str) -> list[dict[str, Any]]:
    counts = {"north": {"hinge": 2, "screw": 40, "bracket": 13}}[warehouse]
    minimums = {"hinge": 5, "screw": 20, "bracket": 14}
    return [{"name": name, "count": counts[name], "minimum": minimums[name]} for name in counts]


def order(line: dict[str, Any]) -> dict[str, int]:
    return {"cost": PRICES[line["name"]] * line["count"]}


TOOLS: dict[str, Callable[..., object]] = {"Stock.list": list_stock, "Stock.order": order}


def answer(call: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"id": call["id"], "value": TOOLS[call["name"]](*call["args"])}
    except (KeyError, TypeError) as error:
        return {"id": call["id"], "error": repr(error)}


def main() -> int:
    command = ["sandglass", "run", str(Path(__file__).with_name("restock.js")), "--json"]
    command += ["--args", json.dumps({"warehouse": "north"}), *sys.argv[1:]]
    for name in TOOLS:
        command += ["--bind", f"{name}:async"]

    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as run:
        for event in map(json.loads, run.stdout or []):
            if event["event"] == "call":
                print("call  ", event["name"], json.dumps(event["args"]))
                print(json.dumps(answer(event)), file=run.stdin, flush=True)
            elif event["event"] == "log":
                print("log   ", event["text"])
            elif event["event"] == "done":
                print("result", json.dumps(event.get("value")), f"({event['fuel']} fuel)")
            else:
                print("failed", event["code"], event["message"])
    return run.returncode


if __name__ == "__main__":
    sys.exit(main())
