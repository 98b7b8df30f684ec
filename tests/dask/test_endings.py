"""These need no shared cluster, so they run beside the tests that do."""

import signal
import subprocess

import psutil

from bench import GHOSTSIM, SOUND, Gates, has_ended, saved_shards, wait_for
from task import judge


def test_what_an_interrupted_shard_prints_is_no_result(tmp_path):
    command = [GHOSTSIM, "fuzz", "--seed=1", "--runs=9999999", "--shard=1/1", "--jobs=1", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGTERM)
        output, errors = process.communicate()
    ended = subprocess.CompletedProcess(command, process.returncode, output, errors)
    assert judge(ended) == ("broken", "ghostsim was interrupted")


def test_the_driver_waits_for_workers_but_not_for_a_lost_scheduler(here):
    scheduler, address = here.scheduler()
    driver = here.driver("--scheduler", address, "--timeout", 1, *SOUND)
    driver.wait_until_it_says("Waiting for workers")
    scheduler.kill()
    assert driver.status() == 3
    assert "Lost the scheduler" in driver.errors
    assert "Traceback" not in driver.errors


def test_a_local_cluster_keeps_to_loopback_and_ends_with_the_driver(here):
    gates = Gates(here.folder)
    gates.reset()
    gates.hold(2, 3)
    program = gates.install_program(here.folder / "bin")
    driver = here.driver("--workers", 2, "--program", program, *SOUND, "--shards", 3)
    workers = {gates.wait_for_start(shard)[1] for shard in (2, 3)}
    assert len(workers - {driver.pid}) == 2

    family = [psutil.Process(driver.pid), *psutil.Process(driver.pid).children(recursive=True)]
    assert {int(pid) for pid, _, _ in here.sockets()} >= {driver.pid, *workers}
    assert {host for _, _, host in here.sockets()} == {"127.0.0.1"}

    driver.press_ctrl_c()
    assert driver.status() == 3, driver.errors
    assert "Traceback" not in driver.errors
    assert saved_shards(here) == ["shard-1.json"]
    wait_for(lambda: all(map(has_ended, family)))
