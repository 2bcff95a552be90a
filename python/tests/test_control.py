"""Threads, signals and forks."""

import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import strokecut
from scenes import CUP

# A fork beside running threads is the very thing to test.
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


@pytest.fixture
def seeds(photo):
    seeds = strokecut.Seeds(photo.shape)
    seeds.set_region(CUP)
    return seeds


def test_progress_rises_and_may_cancel(photo, seeds):
    def cancel(done):
        if done > 0.2:
            raise TimeoutError

    segmenter = strokecut.Segmenter(photo, threads=2)
    with pytest.raises(TimeoutError):
        segmenter.run(seeds, cancel)
    with pytest.raises(ValueError, match="within its own call"):
        segmenter.run(seeds, lambda done: segmenter.run(seeds))
    shares = []
    mask = segmenter.run(seeds, shares.append).mask
    assert shares == sorted(shares) and shares[0] == 0 and shares[-1] == 1
    assert np.array_equal(mask, strokecut.segment(photo, box=CUP))


def test_another_thread_runs_and_can_press_ctrl_c(photo):
    """The call would take hours, and the signal needs the GIL to be sent."""
    endless = {"alpha": 1e-30, "tolerance": 1e-30, "max_iterations": 10**9}
    press = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell may ignore it.
    try:
        with pytest.raises(KeyboardInterrupt):
            press.start()
            strokecut.segment(photo, box=CUP, method="diffusion", diffusion=endless, threads=1)
    finally:
        press.join()
        signal.signal(signal.SIGINT, earlier)


def test_threads_share_a_segmenter(photo):
    def cut(margin):
        seeds = strokecut.Seeds(photo.shape)
        seeds.set_region(np.add(CUP, (-margin, 0, margin, 0)))
        return segmenter.run(seeds).mask

    segmenter = strokecut.Segmenter(photo, threads=2)
    with ThreadPoolExecutor(4) as pool:
        masks = list(pool.map(cut, range(8)))
    assert np.array_equal(masks, [cut(margin) for margin in range(8)])


def succeeds_in_a_child(job):
    child = multiprocessing.get_context("fork").Process(target=job, daemon=True)
    child.start()
    child.join(120)
    return child.exitcode == 0


def test_a_child_uses_and_drops_its_parents_segmenters(photo, seeds):
    segmenters = [strokecut.Segmenter(photo, threads=3) for _ in range(2)]
    expected, _ = (segmenter.run(seeds).mask for segmenter in segmenters)

    def job():
        assert np.array_equal(segmenters[0].run(seeds).mask, expected)
        assert np.array_equal(strokecut.segment(photo, box=CUP, threads=3), expected)
        segmenters.clear()

    assert succeeds_in_a_child(job)


def test_a_fork_while_another_thread_is_in_a_call(photo, seeds):
    segmenter = strokecut.Segmenter(photo, threads=2)
    inside, forked = threading.Event(), threading.Event()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(segmenter.run, seeds, lambda done: (inside.set(), forked.wait()))
        inside.wait()
        succeeded = succeeds_in_a_child(lambda: segmenter.run(seeds))
        forked.set()
    assert succeeded


def test_exit_while_a_daemon_thread_is_in_a_call():
    program = """
import threading, time, numpy, strokecut
def work():
    while True:
        strokecut.segment(numpy.eye(300), box=(9, 9, 200, 200), threads=2)
threading.Thread(target=work, daemon=True).start()
time.sleep(0.2)
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, check=False)
    assert (ended.returncode, ended.stderr) == (0, b"")
