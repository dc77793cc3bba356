import json
import multiprocessing
import os
from itertools import count, islice

import psutil
import pytest

from clintime.batch import sizing, workers
from clintime.batch.workers import run_job
from clintime.document.note import Note
from clintime.inputs.requests import Request
from clintime.problems import InputError
from tests.batch.scripted_job import Scripted

GB = 2**30


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(workers, "CHUNK", 250)
    monkeypatch.setenv("OMP_NUM_THREADS", "7")
    before = set(multiprocessing.active_children())
    yield
    assert set(multiprocessing.active_children()) <= before


def notes(texts):
    return (Request(Note(str(number), text)) for number, text in enumerate(texts))


def machine(monkeypatch, cores, memory=64 * GB):
    monkeypatch.setattr(sizing, "cores", lambda: cores)
    monkeypatch.setattr(sizing, "free_cores", lambda: cores)
    monkeypatch.setattr(sizing, "free_memory", lambda: memory)


def makers(results):
    return {json.loads(result.line)["model"] for result in results}


def test_results_keep_their_order_and_each_worker_has_one_thread(tmp_path):
    results = list(run_job(Scripted(tmp_path), notes(["wait for the last", *"abcdefgh", "last"]), jobs=2))
    assert [result.id for result in results] == list("0123456789")
    assert [maker.split()[1] for maker in makers(results)] == ["1", "1"]


def test_a_death_loses_nothing_and_only_a_note_that_kills_twice_fails(tmp_path):
    texts = ["a", "die once", "b", "c", "die", "d", "e"]
    results = list(run_job(Scripted(tmp_path), notes(texts[:3]), jobs=2))
    assert [result.error for result in results] == [None] * 3
    results = list(run_job(Scripted(tmp_path), notes(texts), jobs=2))
    assert [json.loads(result.line)["text"] for result in results] == texts
    assert [result.error for result in results if result.error] == [
        "4: two worker processes died on this note (signal 9); is memory short?"
    ]


@pytest.mark.parametrize(("order", "cause"), [("refuse", "the model: is broken"), ("die", "died while loading")])
def test_a_model_that_cannot_load_stops_the_run(tmp_path, order, cause):
    with pytest.raises(InputError, match=cause):
        list(run_job(Scripted(tmp_path, order), notes("abc"), jobs=2))


def test_an_endless_input_is_read_only_a_little_ahead_and_a_gpu_gets_few_workers(tmp_path, monkeypatch):
    machine(monkeypatch, cores=4)
    monkeypatch.setitem(sizing.COSTS, "torch", sizing.WorkerCost(characters=100, megabytes=1))
    numbers = count()
    results = run_job(Scripted(tmp_path, "gpu", needs_torch=True), notes(f"note {number}" for number in numbers))
    first = list(islice(results, 500))
    assert len(multiprocessing.active_children()) == 1
    results.close()
    assert (len(first), next(numbers) < 600) == (500, True)


def test_a_small_job_stays_in_this_process(tmp_path):
    assert makers(run_job(Scripted(tmp_path), notes(["x" * 5000] * 20))) == {f"{os.getpid()} 7"}


@pytest.mark.parametrize(
    ("cores", "memory", "texts", "expected", "with_torch"),
    [
        (2, 64 * GB, [5000] * 1000, 2, 2),
        (64, 64 * GB, [5000] * 200, 17, 4),
        (64, 2 * GB, [5000] * 1000, 5, 2),
        (64, GB // 4, [5000] * 1000, 1, 1),
        (0, 64 * GB, [5000] * 1000, 1, 1),
        (8, 64 * GB, [4_000_000], 1, 1),
    ],
)
def test_workers_follow_the_cores_the_memory_and_the_work(monkeypatch, cores, memory, texts, expected, with_torch):
    machine(monkeypatch, cores, memory)
    found, requests = sizing.workers_for(notes("x" * length for length in texts), "timeline")
    assert (found, len(list(requests))) == (expected, len(texts))
    assert sizing.workers_for(notes("x" * length for length in texts), "timeline", True)[0] == with_torch


@pytest.mark.parametrize(
    ("percents", "allowed", "quota", "expected"),
    [
        ([3, 0, 5, 1], {0, 1, 2, 3}, 4, 4),
        ([100, 100, 50, 50], {0, 1, 2, 3}, 4, 1),
        ([100, 100, 0, 0], {2, 3}, 2, 2),
        ([100, 0, 0, 0], {0, 1, 2, 3}, 2, 2),
    ],
)
def test_cores_that_others_keep_busy_are_not_free(monkeypatch, percents, allowed, quota, expected):
    monkeypatch.setattr(psutil, "cpu_percent", lambda *_, percpu: percents)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: allowed, raising=False)
    monkeypatch.setattr(sizing, "cores", lambda: quota)
    assert sizing.free_cores() == expected
