"""Usage: drive.py ADDRESS PLAN. The Python client's part in measure_clients.py."""

import asyncio
import json
import sys
import time
from functools import partial
from pathlib import Path

from sandglass import AsyncSandglass

plan = json.loads(Path(sys.argv[2]).read_text())


async def answer(reply: object, *args: object) -> object:
    return reply


async def take_turns(client: AsyncSandglass, source: str) -> list[object]:
    tools = {name: partial(answer, reply) for name, reply in plan["replies"].items()}
    return [
        (await client.run(source, args=plan["args"], tools=tools)).value
        for _ in range(plan["runs"] // plan["concurrency"])
    ]


async def main() -> None:
    async with AsyncSandglass(sys.argv[1]) as client:
        while ending := await asyncio.to_thread(sys.stdin.readline):
            source = plan["source"] + ending
            before = time.process_time()
            batches = await asyncio.gather(
                *(take_turns(client, source) for _ in range(plan["concurrency"]))
            )
            spent = time.process_time() - before
            assert all(value == plan["expected"] for batch in batches for value in batch)
            print(spent * 1e6, flush=True)


asyncio.run(main())
