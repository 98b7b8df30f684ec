"""Two toy servers hand entities over, and each logs what `ghostsim check` needs.

Usage: engine.py [COUNT] [late]. With `late`, the source keeps its real until the other answers.
"""

import itertools
import json
import sys
import time


class FactLog:
    """One process's log. This class is all that an engine needs to copy."""

    def __init__(self, node: str) -> None:
        self.node = node
        self.ids = itertools.count(1)
        self.file = open(f"{node}.jsonl", "w", encoding="utf-8", buffering=1)  # noqa: SIM115
        print(json.dumps({"format": "ghostsim-trace", "version": 1}), file=self.file)

    def fact(self, event: str, **fields: object) -> None:
        line = {
            "t": time.time_ns() // 1000,
            "node": self.node,
            "event": event,
            **fields,
        }
        print(json.dumps(line), file=self.file)

    def send(self, message: str, to: str, entity: int) -> int:
        """Returns the id, which must travel with the message."""
        message_id = next(self.ids)
        self.fact("send", id=message_id, message=message, to=to, entity=entity)
        return message_id

    def receive(self, message: str, sender: str, entity: int, message_id: int) -> None:
        self.fact(
            "receive", id=message_id, message=message, entity=entity, **{"from": sender}
        )


def hand_over(entity: int, source: FactLog, target: FactLog, *, is_late: bool) -> None:
    if not is_late:
        source.fact("real.lose", entity=entity, cause="offload", to=target.node)
    snapshot = source.send("Snapshot", target.node, entity)

    target.receive("Snapshot", source.node, entity, snapshot)
    target.fact("real.gain", entity=entity, cause="offload")
    answer = target.send("Takeover", source.node, entity)

    source.receive("Takeover", target.node, entity, answer)
    if is_late:
        source.fact("real.lose", entity=entity, cause="offload", to=target.node)


def main() -> None:
    a, b = FactLog("A"), FactLog("B")
    for entity in range(int(sys.argv[1]) if sys.argv[1:] else 1):
        a.fact("real.gain", entity=entity, cause="create")
        hand_over(entity, a, b, is_late="late" in sys.argv)
        b.fact("real.lose", entity=entity, cause="destroy")


if __name__ == "__main__":
    main()
