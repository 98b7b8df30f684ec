import pytest

pytest.register_assert_rewrite("bench")

from bench import Cluster, Processes  # noqa: E402


def hosts_of(processes):
    return {host for _, _, host in processes.sockets()}


@pytest.fixture
def here(tmp_path):
    with Processes(tmp_path) as processes:
        yield processes
    assert hosts_of(processes) <= {"127.0.0.1"}


@pytest.fixture(scope="session")
def shared_cluster(tmp_path_factory):
    with Processes(tmp_path_factory.mktemp("cluster")) as processes:
        yield Cluster(processes)
    assert hosts_of(processes) == {"127.0.0.1"}


@pytest.fixture
def cluster(shared_cluster):
    shared_cluster.gates.reset()
    shared_cluster.have_two_workers()
    return shared_cluster
