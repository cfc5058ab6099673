"""Programs that would never stop, and a tenant that asks for more than its budget."""

import asyncio
from random import Random
from typing import NamedTuple

from rig import ROOT
from sandglass import Quotas, SandglassError, Tools

from soak.scene import Activity, Fault, Scene, expect


class Runaway(NamedTuple):
    source: str
    code: str
    quotas: Quotas | None = None


USUAL_QUOTAS: Quotas = {"memory_bytes": 8 << 20}
RUNAWAYS = [
    Runaway("while (true) {}", "fuel"),
    Runaway("for (;;) try { for (;;) {} } catch {} finally { continue; }", "fuel"),
    Runaway("for (;;) await null;", "fuel"),
    Runaway("[2, 1].sort(() => { for (;;) {} })", "fuel"),
    Runaway(r"/^(a*)*\1b/.test('a'.repeat(50))", "fuel"),
    Runaway("const all = []; for (;;) all.push(new Array(1000).fill(0));", "memory"),
    Runaway("let list = null; for (;;) list = { list, data: new Uint8Array(500) };", "memory"),
    # Its stack counts as memory, and a sanitizer's frames are large.
    Runaway("const dive = () => [0].map(dive); dive()", "runtime", {"memory_bytes": 64 << 20}),
    Runaway("for (;;) console.log('x'.repeat(10000));", "limit", {"log_bytes": 200_000}),
    Runaway("for (;;) await Tools.echo(1);", "limit"),
    Runaway("await Tools.hang()", "deadline", {"reply_wait_ms": 100}),
    Runaway(
        "await new Promise((wake) => setTimeout(wake, 60000))", "deadline", {"deadline_ms": 100}
    ),
    Runaway("[".ljust(100_000, "["), "limit"),
]


async def echo(value: object) -> object:
    return value


async def hang() -> None:
    await asyncio.Event().wait()


TOOLS: Tools = {"Tools.echo": echo, "Tools.hang": hang}


def runaway(scene: Scene, random: Random) -> None:
    source, code, quotas = random.choice(RUNAWAYS)
    client = scene.clients["runaway"]
    try:
        client.run(source, quotas=USUAL_QUOTAS | (quotas or {}), tools=TOOLS)
    except SandglassError as error:
        expect(f"the failure of `{source[:80]}` ({error})", error.code, code)
    else:
        raise Fault(f"`{source[:80]}` succeeded")


def flood(scene: Scene, _: Random) -> None:
    program = [ROOT / "bench/fleet/compute.js", '--args={"rounds": 2}']
    load = scene.rig.load(scene.server.address, "greedy", *program, "--runs=1000", "--rate=500")
    expect("the kinds of failure", list(load.report()["errors"]), ["overloaded"])


ACTIVITIES = [
    Activity("A runaway program, which must fail with the right code", runaway, 0.25),
    Activity("A flood beyond a tenant's budget, which must be refused", flood, 10),
]
