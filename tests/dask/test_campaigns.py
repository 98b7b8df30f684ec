import json

from bench import SOUND, ghostsim, has_ended, saved_shards, wait_for

# Each shard shrinks what it finds, and this mutant's failures shrink at once.
BROKEN = ["--seed", "1", "--runs", "12", "--mutant", "MUT-1", "--json"]


def on_one_machine(here, *arguments):
    folder = here.folder / "alone"
    folder.mkdir(exist_ok=True)
    return ghostsim(folder, "fuzz", "--jobs", "1", *arguments).stdout


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_killed_worker_changes_neither_the_result_nor_the_reproducers(here, cluster):
    cluster.gates.hold(3)
    driver = here.driver(*cluster.flags, *BROKEN, "--shards", 4)
    _, victim = cluster.gates.wait_for_start(3)
    next(worker for worker in cluster.workers if worker.pid == victim).kill()
    driver.wait_until_it_says("has left")
    cluster.gates.release(3)

    assert driver.status() == 1, driver.errors
    assert cluster.gates.started_shards() == [1, 2, 3, 3, 4]
    assert driver.output == on_one_machine(here, *BROKEN)
    result = json.loads(driver.output)
    assert f"4/4 shards, 12 runs, {result['stats']['failed_runs']} failed" in driver.errors

    out = "ghostsim-failures"
    assert files_in(here.folder / out) == files_in(here.folder / "alone" / out)
    assert result["failures"]
    for failure in result["failures"]:
        replay = ghostsim(here.folder, "run", failure["scenario"])
        assert replay.returncode == 1
        assert f"Violation of {failure['property']}" in replay.stdout


def test_after_ctrl_c_only_the_missing_shards_run(here, cluster):
    arguments = [*cluster.flags, *SOUND, "--shards", 4]
    cluster.gates.hold(2, 4)
    first = here.driver(*arguments)
    held = [cluster.gates.wait_for_start(shard)[0] for shard in (2, 4)]

    rival = here.driver(*arguments)
    assert rival.status() == 2
    assert "in use by another driver" in rival.errors

    first.press_ctrl_c()
    assert first.status() == 3, first.errors
    assert "2 of 4 shards are done" in first.errors
    assert json.loads(first.output)["missing_shards"] == [2, 4]
    assert saved_shards(here) == ["shard-1.json", "shard-3.json"]
    wait_for(lambda: all(map(has_ended, held)))

    cluster.gates.reset()
    second = here.driver(*arguments)
    assert second.status() == 0, second.errors
    assert cluster.gates.started_shards() == [2, 4]
    assert second.output == on_one_machine(here, *SOUND)

    cluster.gates.reset()
    third = here.driver(*arguments, "--require-probes", "--junit", "fuzz.xml")
    assert third.status() == 1
    assert cluster.gates.started_shards() == []
    assert "<testsuite" in (here.folder / "fuzz.xml").read_text()


def test_a_late_worker_with_another_build_is_refused(here, cluster):
    other = cluster.gates.install_program(here.folder / "other", ending="# another build\n")
    cluster.gates.hold(1, 2)
    driver = here.driver(*cluster.flags, *SOUND, "--shards", 4, "--worker-program", "ghostsim")
    for shard in (1, 2):
        cluster.gates.wait_for_start(shard)
    here.worker(cluster.address, other)
    driver.wait_until_it_says(f"its {other} is a different build")
    cluster.gates.release(1, 2)

    assert driver.status() == 0, driver.errors
    assert driver.errors.count("Refusing worker") == 1
    assert {pid for _, _, pid in cluster.gates.starts()} == {w.pid for w in cluster.workers}
    assert driver.output == on_one_machine(here, *SOUND)


def test_workers_without_the_program_are_refused(here, cluster):
    flags = ["--shards", 2, "--worker-program", here.folder / "absent", "--timeout", 1]
    driver = here.driver(*cluster.flags, *SOUND, *flags)
    assert driver.status() == 2
    assert driver.errors.count(f"it has no program {here.folder}/absent") == 2
    assert "Every worker of the cluster is refused" in driver.errors
    assert saved_shards(here) == []


def test_files_reach_the_workers_and_passwords_do_not(here, cluster):
    files = {
        "known; $x.jsonc": '{"format": 1, "causes": ["MUT-1", "MUT-5"]}',
        "parent.xml": "<root><cellApp><backupPeriod>2.5</backupPeriod></cellApp></root>",
        "bw.xml": "<root><parentFile>parent.xml</parentFile><gameUpdateHertz>20</gameUpdateHertz>"
        "<dbApp><password>hunter2</password></dbApp></root>",
    }
    for folder in (here.folder, here.folder / "alone"):
        folder.mkdir(exist_ok=True)
        ghostsim(folder, "new", "my world.json")
        for name, text in files.items():
            (folder / name).write_text(text)
    arguments = [*BROKEN, "my world.json", "--known", "known; $x.jsonc", "--config", "bw.xml"]
    arguments += ["--faults", "network,crash", "--strategy", "swarm", "--set", "network.drop=0.1"]
    arguments += ["--mutant", "MUT-5"]

    driver = here.driver(*cluster.flags, *arguments, "--shards", 2)
    assert driver.status() == 0, driver.errors
    expected = json.loads(on_one_machine(here, *arguments))
    assert [len(file["used"]) for file in expected.pop("config")] == [1, 1]
    assert expected["stats"]["known_runs"] > 0
    assert json.loads(driver.output) == expected
    assert not any(b"hunter2" in content for content in files_in(here.folder / "state").values())


def test_a_shard_that_keeps_dying_is_given_up(here, cluster):
    cluster.gates.replace(1, "kill -KILL $$")
    driver = here.driver(*cluster.flags, *SOUND)
    assert driver.status() == 3
    assert "killed by signal 9" in driver.errors
    assert cluster.gates.started_shards() == [1, 1, 1]


def test_a_bug_in_ghostsim_ends_the_campaign(here, cluster):
    cluster.gates.replace(1, "echo 'in run 5 of seed 7' >&2; exit 70")
    driver = here.driver(*cluster.flags, *SOUND)
    assert driver.status() == 70
    assert "in run 5 of seed 7" in driver.errors
    assert cluster.gates.started_shards() == [1]
