import json
import os
import shutil
import socket

import pytest

from bench import DRIVER, Gates, ghostsim
from campaign import Campaign
from state import State

CAMPAIGN = ["--seed", "7", "--runs", "2"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--runs", "0"], "not a whole number above 0"),
        (["--shards", "3"], "--shards may be neither above --runs"),
        (["--time", "5s"], "unrecognized arguments: --time"),
        (["--scheduler", ""], "not an address"),
        (["--scheduler", "127.0.0.1"], "not an address"),
        (["--program", "./absent"], 'There is no program "./absent"'),
        (["--program", "true"], "does not answer as ghostsim does"),
        (["--mutant", "MUT-nothing"], "MUT-nothing"),
        (["absent.json"], "absent.json"),
    ],
)
def test_bad_input_starts_nothing(here, arguments, complaint):
    driver = here.driver(*CAMPAIGN, *arguments)
    assert driver.status() == 2
    assert complaint in driver.errors
    assert not (here.folder / "state").exists()
    assert here.sockets() == []


def test_an_unreachable_scheduler_is_named(here):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        driver = here.driver(*CAMPAIGN, "--scheduler", address, "--timeout", 1)
        assert driver.status() == 2
    assert f"Cannot reach a Dask scheduler at {address}" in driver.errors
    assert "Traceback" not in driver.errors


def test_a_folder_with_other_files_is_left_alone(here):
    (here.folder / "state").mkdir()
    (here.folder / "state/notes.txt").touch()
    driver = here.driver(*CAMPAIGN)
    assert driver.status() == 2
    assert "holds other files" in driver.errors
    assert os.listdir(here.folder / "state") == ["notes.txt"]


def test_only_the_same_campaign_and_build_resume(here):
    def complaint(*arguments):
        # Without its site packages the driver gets as far as importing Dask.
        flags = ["--state", "state", "--program", program, *CAMPAIGN, *arguments]
        driver = here.python("-S", DRIVER, *flags, "world.json")
        assert driver.status() == 2
        return driver.errors

    gates = Gates(here.folder)
    program, copy = (gates.install_program(here.folder / name) for name in ("bin", "copy"))
    other = gates.install_program(here.folder / "other", ending="# another build\n")
    ghostsim(here.folder, "new", "world.json")
    assert "This needs Dask" in complaint()
    assert "This needs Dask" in complaint("--program", copy)
    assert "different build" in complaint("--program", other)

    assert "different campaign" in complaint("--seed", 8)
    assert "shards: 1 there, 2 now" in complaint("--shards", 2)
    with (here.folder / "world.json").open("a") as file:
        file.write("// edited\n")
    assert "different campaign" in complaint()
    (here.folder / "state/campaign.json").write_text("{")
    assert "damaged" in complaint()


def result_of(index):
    shard = {"index": index, "interrupted": False}
    return json.dumps({"shard": shard, "stats": {"runs": 5, "failed_runs": 0}})


def test_a_write_that_breaks_off_leaves_no_result(tmp_path, monkeypatch):
    def fail(_):
        raise OSError("the disk is full")

    state = State(tmp_path, Campaign("build", 1, [], {}))
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="the disk is full"):
        state.save(1, result_of(1))
    assert not state.file_of(1).exists()
    assert state.missing() == [1]


def test_a_damaged_or_misplaced_result_counts_as_missing(tmp_path):
    campaign = Campaign("build", 3, [], {})
    state = State(tmp_path / "first", campaign)
    state.save(1, result_of(1))
    state.file_of(2).write_text(result_of(2)[:-1])
    state.file_of(3).write_text(result_of(1))
    # A copy, since the first is locked.
    resumed = State(shutil.copytree(state.folder, tmp_path / "second"), campaign)
    assert resumed.missing() == [2, 3]
    assert resumed.runs == 5
