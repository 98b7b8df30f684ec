"""The folder that lets a campaign resume: what it is, and the result of each finished shard."""

import fcntl
import hashlib
import json
import os
from pathlib import Path

from campaign import Campaign, Stop


class State:
    def __init__(self, folder: Path, campaign: Campaign) -> None:
        self.folder = folder
        self.shards = campaign.shards
        self.done: set[int] = set()
        self.runs = 0
        self.failed_runs = 0
        self._claim(campaign)
        for index in range(1, self.shards + 1):
            try:
                self._count(index, self.file_of(index).read_text("utf-8"))
            except (FileNotFoundError, ValueError, KeyError, TypeError):
                continue  # A damaged result is as good as none: its shard runs again.

    def file_of(self, index: int) -> Path:
        return self.folder / f"shard-{index}.json"

    def missing(self) -> list[int]:
        return [index for index in range(1, self.shards + 1) if index not in self.done]

    def save(self, index: int, result: str) -> None:
        write_atomically(self.file_of(index), result)
        self._count(index, result)

    def _count(self, index: int, text: str) -> None:
        result = json.loads(text)
        if result["shard"]["index"] != index or result["shard"]["interrupted"]:
            raise ValueError(f"this is not the whole of shard {index}")
        runs, failed_runs = result["stats"]["runs"], result["stats"]["failed_runs"]
        self.runs += runs
        self.failed_runs += failed_runs
        self.done.add(index)

    def _claim(self, campaign: Campaign) -> None:
        record = self.folder / "campaign.json"
        self.folder.mkdir(parents=True, exist_ok=True)
        leftovers = {"lock", partial_of(record).name}
        if not record.exists() and set(os.listdir(self.folder)) - leftovers:
            raise Stop(f"--state {self.folder} holds other files; name a new or empty folder.")

        # Held until the process ends, however it ends.
        lock = os.open(self.folder / "lock", os.O_WRONLY | os.O_CREAT, 0o666)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Stop(f"--state {self.folder} is in use by another driver.") from None

        wanted = {
            "build": campaign.build,
            "shards": campaign.shards,
            "arguments": campaign.arguments,
            "files": {
                name: hashlib.sha256(content).hexdigest()
                for name, content in campaign.files.items()
            },
        }
        if not record.exists():
            write_atomically(record, json.dumps(wanted, indent=2) + "\n")
            return
        try:
            found = json.loads(record.read_bytes())
            differences = [
                f"  {key}: {json.dumps(found[key])} there, {json.dumps(value)} now"
                for key, value in wanted.items()
                if found[key] != value
            ]
        except (ValueError, KeyError, TypeError):
            raise Stop(f"{record} is damaged; name another --state.") from None
        if differences:
            what = "campaign" if found["build"] == campaign.build else "build of ghostsim"
            headline = f"--state {self.folder} is of a different {what}; remove it or name another."
            raise Stop("\n".join([headline, *differences]))


def partial_of(file: Path) -> Path:
    return file.with_name(f".{file.name}.partial")


def write_atomically(file: Path, text: str) -> None:
    with partial_of(file).open("w", encoding="utf-8") as partial:
        partial.write(text)
        partial.flush()
        os.fsync(partial.fileno())
    partial_of(file).replace(file)
