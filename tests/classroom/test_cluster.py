"""A real scheduler and real workers, on loopback."""

import contextlib
import json
import os
import subprocess

import pytest

from tests.classroom.running import (
    descendants,
    have_ended,
    needs_confinement,
    outcomes,
    outputs,
    started,
    wait_until,
)
from tests.classroom.students import QUIZ

distributed = pytest.importorskip("distributed")
pytestmark = needs_confinement
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    file = tmp_path_factory.mktemp("scheduler") / "scheduler.json"
    options = [*LOOPBACK, "--port", 0, "--scheduler-file", file]
    with started("distributed.cli.dask_scheduler", *options, stderr=subprocess.DEVNULL):
        wait_until(lambda: file.exists() and file.read_text().strip().endswith("}"))
        with distributed.Client(json.loads(file.read_text())["address"]) as client:
            yield client


@pytest.fixture
def add_worker(client, tmp_path):
    """Each has a cache of its own, as on another machine."""

    def add(name, **variables):
        home = tmp_path / name
        home.mkdir()
        options = [*LOOPBACK, "--no-nanny", "--nthreads", 1, "--local-directory", home]
        worker = started(
            "distributed.cli.dask_worker",
            *(client.scheduler.address, *options),
            cwd=home,
            env=os.environ | {"PROPGRADE_CACHE": str(home)} | variables,
            stderr=subprocess.DEVNULL,
        )
        return workers.enter_context(worker)

    with contextlib.ExitStack() as workers:
        yield add
    wait_until(lambda: not client.nthreads())


@pytest.fixture
def command(client, batch_of, tmp_path):
    home = batch_of("moodle").parent
    return [
        *("batch", home / "download.zip", "--out", tmp_path / "quiz", "--assignment", QUIZ),
        *("--roster", home / "roster.csv", "--seed", 7, "--scheduler", client.scheduler.address),
    ]


def test_losing_a_worker_changes_nothing(client, add_worker, command, batch_of, tmp_path):
    doomed, survivor = add_worker("doomed"), add_worker("survivor")
    client.wait_for_workers(2, timeout=120)
    with started("grader", *command) as batch:
        wait_until(lambda: len(descendants(doomed)) >= 3)  # it has reached a student's kernel
        helpers = descendants(doomed)
        doomed.kill()
        assert len(outcomes(tmp_path / "quiz")) < 7
        assert batch.wait(180) == 0
    assert outcomes(tmp_path / "quiz") == outcomes(batch_of("moodle"))
    assert outputs(tmp_path / "quiz") == outputs(batch_of("moodle"))
    wait_until(lambda: have_ended([*helpers, *descendants(survivor)]), seconds=30)


def test_a_worker_with_other_versions_is_refused(client, add_worker, command, run_grade, tmp_path):
    metadata = tmp_path / "site/scikit_learn-1.0.dist-info/METADATA"
    metadata.parent.mkdir(parents=True)
    metadata.write_text("Name: scikit-learn\nVersion: 1.0\n")
    add_worker("old", PYTHONPATH=str(tmp_path / "site"))
    client.wait_for_workers(1, timeout=120)
    run = run_grade(*command)
    assert run.returncode == 2
    assert "is refused" in run.stderr
    assert "scikit-learn 1.0 ≠" in run.stderr
    assert not outcomes(tmp_path / "quiz")
