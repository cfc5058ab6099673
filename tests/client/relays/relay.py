"""The Python client behind the line protocol that dialogue.py describes."""

import asyncio
import json
import sys

import sandglass
from options import python_options, snake_case
from sandglass.values import write_json


def emit(**event):
    print(json.dumps(event), flush=True)


class Relay:
    def __init__(self, address, settings):
        settings = snake_case(settings)
        if "tls" in settings:
            pems = snake_case(settings["tls"])
            settings["tls"] = sandglass.Tls(**{name: pem.encode() for name, pem in pems.items()})
        self.client = sandglass.AsyncSandglass(address, **settings)
        self.answers = []
        self.last_error = None

    async def tool(self, *args):
        call = sandglass.current_call()
        self.answers.append(answer := asyncio.Future())
        flags = {"key": call.idempotency_key, "repeated": call.repeated, "approved": call.approved}
        emit(call=call.name, args=json.dumps(args), id=len(self.answers) - 1, **flags)
        return await answer

    async def report(self, order):
        try:
            await getattr(self, order["do"])(order)
        except asyncio.CancelledError:
            emit(code="cancelled")
        except sandglass.SandglassError as error:
            self.last_error = error
            emit(
                code=error.code,
                message=error.failure.message,
                line=str(error.failure.location.line),
                snapshot=(error.snapshot or b"").hex(),
                pending=[call.idempotency_key for call in getattr(error, "pending", [])],
                type=type(error).__name__,
            )

    def attendance(self, order):
        tools = dict.fromkeys(order["tools"], self.tool)
        tools |= dict.fromkeys(order["blocking"], sandglass.Blocking(self.tool))
        return {"tools": tools, "on_log": lambda line: emit(log=line.text)}

    async def run(self, order):
        options = python_options(order["options"]) | self.attendance(order)
        reuse = self.last_error.calls if order.get("reuse") else []
        result = await self.client.run(order["source"], reuse=reuse, **options)
        emit(value=result.json and write_json(result.value), resumes=str(result.resumes))

    async def resume(self, order):
        snapshot, decisions = bytes.fromhex(order["snapshot"]), order["decisions"]
        result = await self.client.resume(snapshot, decisions=decisions, **self.attendance(order))
        emit(value=result.json, resumes=str(result.resumes))

    async def compile(self, order):
        program = await self.client.compile(order["source"], **python_options(order["options"]))
        emit(signature=program.safescript.json)

    async def session(self, order):
        async with await self.client.create_session() as session:
            for chunk in order["chunks"]:
                await session.parse(chunk)
                while (await session.run(100)).status == "running":
                    pass
            emit(value=write_json(await session.get("x")))

    async def declare(self, order):
        tools = [sandglass.CodeTool(handler=self.tool, **snake_case(t)) for t in order["schemas"]]
        options = python_options(order["options"])
        self.code_mode = sandglass.AsyncCodeMode(self.client, tools, **options)
        description = self.code_mode.definition["description"]
        emit(declarations=self.code_mode.declarations, description=description)

    async def execute(self, order):
        if "snapshot" in order:
            snapshot = bytes.fromhex(order["snapshot"])
            result = await self.code_mode.resume(snapshot, decisions=order["decisions"])
        else:
            result = await self.code_mode.execute(order["input"])
        emit(text=result.text, isError=result.is_error)

    def obey(self, order):
        match order["do"]:
            case "return":
                self.answers[order["id"]].set_result(json.loads(order["json"]))
            case "throw":
                self.answers[order["id"]].set_exception(RuntimeError(order["message"]))
            case "doubt":
                self.answers[order["id"]].set_exception(sandglass.OutcomeUnknown("no word"))
            case "ask":
                self.answers[order["id"]].set_exception(sandglass.NeedsApproval())
            case "cancel":
                self.task.cancel()
            case _:
                self.task = asyncio.create_task(self.report(order))


async def main():
    relay = Relay(sys.argv[1], json.loads(sys.argv[2]))
    while line := await asyncio.to_thread(sys.stdin.readline):
        relay.obey(json.loads(line))


asyncio.run(main())
