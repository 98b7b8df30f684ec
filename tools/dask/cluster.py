"""Reaches or starts a Dask cluster, and hands the missing shards to its workers."""

import logging
import signal
import sys
import time
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from uuid import uuid4

import cloudpickle  # type: ignore[import-untyped]
import dask.config
from dask.system import CPU_COUNT
from distributed import Client, Future, KilledWorker, LocalCluster

from campaign import Campaign, Status, Stop, say
from state import State
from task import Outcome, run_shard

ATTEMPTS_MAX = 3
POLL_SECONDS = 0.1

for module in (Campaign.__module__, run_shard.__module__):
    cloudpickle.register_pickle_by_value(sys.modules[module])


@contextmanager
def connect(scheduler: str | None, workers: int, timeout: float) -> Iterator[Client]:
    # It would add tracebacks to what the driver says in a sentence.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        if scheduler is None:
            scheduler = start_local_cluster(workers, stack)
        stack.enter_context(dask.config.set({"distributed.comm.timeouts.connect": timeout}))
        try:
            client = Client(scheduler, timeout=timeout, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise Stop(f"Cannot reach a Dask scheduler at {scheduler}: {error}") from None
        stack.callback(client.close)
        yield client


def start_local_cluster(workers: int, stack: ExitStack) -> str:
    # A terminal sends Ctrl-C to the workers too. They inherit this mask, and so end in good order.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        # Left to itself, Dask serves HTTP on every interface, even without a dashboard. With
        # workers in this process, it would look up the route to an outside address.
        cluster = LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            processes=True,
            protocol="tcp://",
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
        )
        stack.enter_context(cluster)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return str(cluster.scheduler_address)


@dataclass(frozen=True)
class Assignment:
    worker: str
    future: Future[Outcome]


class Dispatcher:
    """Gives each free thread one shard. Dask's own queue would feed refused workers most of all,
    since they answer at once."""

    def __init__(
        self, client: Client, campaign: Campaign, program: str, state: State, timeout: float
    ) -> None:
        self.client = client
        # Dask turns to cloudpickle, which sends code along, only for what pickle cannot name.
        self.task = lambda index: run_shard(campaign, program, index)
        self.state = state
        self.timeout = timeout
        self.waiting = deque(state.missing())
        self.running: dict[int, Assignment] = {}
        self.broken_attempts: Counter[int] = Counter()
        self.threads: dict[str, int] = {}
        self.refused: set[str] = set()
        self.is_starved = False
        self.started = self.last_hope = time.monotonic()

    def run(self) -> None:
        while self.waiting or self.running:
            self.survey_workers()
            self.assign()
            time.sleep(POLL_SECONDS)
            for index, assignment in list(self.running.items()):
                if assignment.future.done():
                    del self.running[index]
                    self.take(index, outcome_of(assignment))

    def survey_workers(self) -> None:
        try:
            present: dict[str, int] = self.client.nthreads()
        except Exception as error:  # Its type depends on how far the client has closed.
            raise Stop("Lost the scheduler.", Status.INCONCLUSIVE) from error
        for worker in sorted(self.threads.keys() - present.keys()):
            say(f"Worker {worker} has left.")
        # Another worker may come to have the address of a refused one.
        self.refused &= present.keys()
        self.threads = {worker: present[worker] for worker in present.keys() - self.refused}

        if not present and not self.is_starved:
            say("Waiting for workers.")
        self.is_starved = not present
        if self.threads or not present:
            self.last_hope = time.monotonic()
        elif time.monotonic() - self.last_hope > self.timeout:
            raise Stop("Every worker of the cluster is refused.")

    def assign(self) -> None:
        busy = Counter(assignment.worker for assignment in self.running.values())
        for worker, threads in self.threads.items():
            for _ in range(min(threads - busy[worker], len(self.waiting))):
                index = self.waiting.popleft()
                # Only a preference, so that Dask reruns the task elsewhere if the worker dies.
                future = self.client.submit(
                    self.task,
                    index,
                    key=f"ghostsim-{index}-{uuid4().hex}",
                    workers=[worker],
                    allow_other_workers=True,
                )
                self.running[index] = Assignment(worker, future)

    def take(self, index: int, outcome: Outcome) -> None:
        worker, text = outcome["worker"], outcome["text"]
        match outcome["kind"]:
            case "result":
                self.state.save(index, text)
                self.show_progress(index, worker)
            case "unfit":
                if worker not in self.refused:
                    say(f"Refusing worker {worker}: {text}")
                self.refused.add(worker)
                self.waiting.appendleft(index)
            case "broken":
                say(f"Shard {index} broke off on {worker}: {text}")
                self.broken_attempts[index] += 1
                if self.broken_attempts[index] == ATTEMPTS_MAX:
                    raise Stop(
                        f"Giving up on shard {index} after {ATTEMPTS_MAX} attempts.",
                        Status.INCONCLUSIVE,
                    )
                self.waiting.append(index)
            case "bug":
                raise Stop(f"Shard {index}/{self.state.shards} on {worker}: {text}", Status.BUG)

    def show_progress(self, index: int, worker: str) -> None:
        state = self.state
        elapsed = timedelta(seconds=round(time.monotonic() - self.started))
        say(
            f"{elapsed}  {len(state.done)}/{state.shards} shards, {state.runs:,} runs, "
            f"{state.failed_runs:,} failed  (shard {index} from {worker})"
        )


def outcome_of(assignment: Assignment) -> Outcome:
    worker = assignment.worker
    try:
        return assignment.future.result()
    except (KilledWorker, CancelledError, OSError) as error:
        return {"worker": worker, "kind": "broken", "text": str(error)}
    except Exception as error:
        text = f"the task fails there with {error!r}; are its Python and Dask the same as here?"
        return {"worker": worker, "kind": "unfit", "text": text}


def run_missing_shards(
    campaign: Campaign,
    state: State,
    program: str,
    scheduler: str | None,
    workers: int | None,
    timeout: float,
) -> None:
    workers = min(workers or CPU_COUNT, len(state.missing()))
    with connect(scheduler, workers, timeout) as client:
        Dispatcher(client, campaign, program, state, timeout).run()
