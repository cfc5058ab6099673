"""The calls that a run has handed to tools, and those of earlier runs that it may take over."""

import json
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace


@dataclass
class CallRecord:
    """A call in full. `dataclasses.asdict` makes it JSON, to store."""

    call_id: int
    """0 for a call of an earlier run that this one did not make."""
    name: str
    args_json: str
    idempotency_key: str
    outcome: str = "unanswered"
    """`returned`, `threw` or `unanswered`. An unanswered call may have taken effect."""
    value_json: str | None = None
    error: str | None = None
    """What the tool raised, or why the value that it returned could not be sent."""


def _identity(name: str, args_json: str) -> tuple[str, str]:
    return name, json.dumps(json.loads(args_json), sort_keys=True)


class CallHistory:
    def __init__(
        self, run_id: str, own: Iterable[CallRecord], earlier: Sequence[CallRecord]
    ) -> None:
        self.run_id = run_id
        self._own = {record.call_id: record for record in own}
        self._earlier: dict[tuple[str, str], deque[CallRecord]] = {}
        # A call that threw is left out: were it counted, a write that succeeded on its second try
        # would be made again in place of the first.
        for outcome in ("returned", "unanswered"):
            for record in earlier:
                if record.outcome == outcome:
                    identity = _identity(record.name, record.args_json)
                    self._earlier.setdefault(identity, deque()).append(record)

    def take_previous(self, call_id: int, name: str, args_json: str) -> CallRecord | None:
        """This call's record from before a resume, or else the next earlier call like it."""
        if call_id in self._own or not self._earlier:
            return self._own.get(call_id)
        occurrences = self._earlier.get(_identity(name, args_json))
        return occurrences.popleft() if occurrences else None

    def add(self, record: CallRecord) -> None:
        self._own[record.call_id] = record

    def remove(self, record: CallRecord) -> None:
        del self._own[record.call_id]

    def records(self) -> list[CallRecord]:
        """The earlier calls that were not taken come last, so that a third attempt has them."""
        left = [replace(record, call_id=0) for same in self._earlier.values() for record in same]
        return [*self._own.values(), *left]
