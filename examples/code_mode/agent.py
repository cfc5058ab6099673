"""An agent loop in code mode. Its model is scripted, so it needs only sandglassd on PATH."""

import re
from collections.abc import Generator
from typing import Annotated, Any, TypedDict

from sandglass import ApprovalRequired, CodeMode, NeedsApproval, Sandglass, current_call


class Order(TypedDict):
    id: int
    days_late: int
    total: Annotated[int, "In euros."]


def list_orders(customer: str) -> list[Order]:
    """A customer's open orders."""
    return [
        {"id": 1, "days_late": 9, "total": 40},
        {"id": 2, "days_late": 0, "total": 15},
        {"id": 3, "days_late": 12, "total": 250},
    ]


def refund(order: int, euros: int) -> str:
    """Pays an order back, and returns the receipt's number."""
    if euros > 100 and not current_call().approved:
        raise NeedsApproval(f"{euros} euros is over the limit")
    # A real payment service would be given current_call().idempotency_key.
    print(f"tool:  refunded order {order}")
    return f"R-{order}"


PROGRAM = """const orders = await Tools.list_orders({ customer: "ada" });
const late = orders.filter((order) => order.days_late > 7);
const receipts = await Promise.all(
  late.map(({ id, total }) => Tools.refund({ order: id, euros: total })),
);
return receipts.joined(", ");"""


def scripted_model(task: str, tool: dict[str, Any]) -> Generator[dict[str, str] | str, str, None]:
    """Yields the input of a tool call, and is sent its result; or yields its answer."""
    error = yield {"code": PROGRAM}
    rerun = re.findall(r'rerun: "(\w+)"', error)[0]
    receipts = yield {"code": PROGRAM.replace("joined", "join"), "rerun": rerun}
    yield f"I refunded the late orders: {receipts}."


def execute(code_mode: CodeMode, tool_input: dict[str, str]) -> str:
    try:
        return code_mode.execute(tool_input).text
    except ApprovalRequired as approval:
        # The snapshot is bytes: it could wait in a database for a day, and resume elsewhere.
        for call in approval.pending:
            print(f"user:  approves {call.name}, although {call.reason}")
        decisions = {call.idempotency_key: True for call in approval.pending}
        return code_mode.resume(approval.snapshot, decisions=decisions).text


with Sandglass() as sandglass:
    code_mode = CodeMode(sandglass, [list_orders, refund])
    model = scripted_model("Refund Ada's late orders.", code_mode.definition)
    turn = next(model)
    while not isinstance(turn, str):
        result = execute(code_mode, turn)
        print(f"run:   {result.splitlines()[0]}")
        turn = model.send(result)
    print(f"model: {turn}")
