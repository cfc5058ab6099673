"""Clients that follow the rules. Each result is checked, and none may fail or be refused."""

import json
from random import Random

from rig import ROOT
from sandglass import ApprovalRequired, NeedsApproval, current_call

from soak.scene import Activity, Fault, Scene, expect

REQUEST_FOLDER = ROOT / "bench/request"
BULK_RUNS = 5000
BULK_RATE = 500

# It throws unless its result is right, since `sandglass bench` looks only at whether a run fails.
SELF_CHECKING = """
const rows = await Promise.all([Tools.rows(1), Tools.rows(2)]);
const text = rows.flat().map((row) => `${row.name}:${row.count * 2}`).sort().join();
if (text !== "a:2,a:2,b:4,b:4") throw new Error(`wrong result: ${text}`);
"""
ROWS = '{"Tools.rows": [{"name": "b", "count": 2}, {"name": "a", "count": 1}]}'


def typical_request(scene: Scene, random: Random) -> None:
    def data(name: str) -> dict[str, object]:
        return dict(json.loads((REQUEST_FOLDER / f"request.{name}.json").read_text()))

    tools = {name: lambda *_, reply=reply: reply for name, reply in data("host").items()}
    source = (REQUEST_FOLDER / "request.js").read_text()
    client = scene.clients[random.choice(["steady", "metered"])]
    result = client.run(source, args=data("input"), tools=tools, durable=random.random() < 0.5)
    expect("the result", result.value, data("expected"))


def new_program(scene: Scene, random: Random) -> None:
    numbers = [random.randrange(10**6) for _ in range(50)]
    name = f"field{random.getrandbits(48)}"
    source = f"console.log('{name}'); ({{ {name}: {numbers}.sort((a, b) => a - b) }})"
    result = scene.clients["steady"].run(source)
    expect("the result", result.value, {name: sorted(numbers)})
    expect("the log", [line.text for line in result.logs], [name])


def long_computation(scene: Scene, random: Random) -> None:
    rounds = random.randrange(1, 100)
    source = (ROOT / "bench/fleet/compute.js").read_text()
    result = scene.clients["metered"].run(source, args={"rounds": rounds})
    prices = (row * turn % 97 for turn in range(rounds) for row in range(1000))
    expect("the result", result.value, sum(price for price in prices if price > 10))


def safescript(scene: Scene, random: Random) -> None:
    numbers = [random.randrange(1000) for _ in range(100)]
    source = (ROOT / "bench/safescript/collections.ss").read_text()
    source += f"// A cosmetic change: {random.getrandbits(48)}\n"
    client = scene.clients["steady"]
    result = client.run(source, language="safescript", args={"numbers": numbers})
    expect("the result", result.value, sum(3 * number for number in numbers if number % 2 == 0))


def session(scene: Scene, random: Random) -> None:
    count = random.randrange(1000)
    with scene.clients["steady"].create_session() as opened:
        opened.parse(f"let sum = 0; for (let i = 0; i < {count}; i++) sum += i;")
        while opened.run(1000).status == "running":
            opened.gc()
        expect("the variable", opened.get("sum"), sum(range(count)))


def approval(scene: Scene, random: Random) -> None:
    def pay(amount: int) -> int:
        if not current_call().approved:
            raise NeedsApproval("it costs money")
        return amount + 1

    client, tools, amount = scene.clients["steady"], {"Tools.pay": pay}, random.randrange(1000)
    try:
        client.run("2 * await Tools.pay(args)", args=amount, tools=tools)
    except ApprovalRequired as held:
        decisions = {call.idempotency_key: True for call in held.pending}
        result = client.resume(held.snapshot, tools=tools, decisions=decisions)
        expect("the result", result.value, 2 * (amount + 1))
    else:
        raise Fault("the run did not wait for its approval")


def bulk(scene: Scene, random: Random) -> None:
    rig = scene.rig
    program = [rig.write(SELF_CHECKING, ".js"), f"--replies={rig.write(ROWS, '.json')}"]
    flags = random.sample(["--journal", "--uncached", "--reply-delay=50"], random.randrange(3))
    pace = [f"--runs={BULK_RUNS}", f"--rate={BULK_RATE}"]
    report = rig.load(scene.server.address, "steady", *program, *flags, *pace).report()
    outcome = (report["succeeded"], report["resumes"], report["errors"])
    expect("the count of successes and of resumes, with the errors,", outcome, (BULK_RUNS, 0, {}))


ACTIVITIES = [
    Activity("A typical request, with three calls", typical_request, 0.1),
    Activity("A program never seen before", new_program, 0.05),
    Activity("A computation of many slices", long_computation, 1),
    Activity("A Safescript program", safescript, 0.1),
    Activity("A session, run in steps", session, 0.5),
    Activity("An approval, and a resume from its snapshot", approval, 0.5),
    Activity(f"{BULK_RUNS:,} runs through the C++ client", bulk, BULK_RUNS / BULK_RATE),
]
