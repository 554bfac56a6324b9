"""Ctrl-C ends the program quietly whatever it is doing. bench/interrupts.py times it, at random moments."""

import subprocess
import sys

import pytest

PROGRAM = """
import signal, subprocess, sys, time
from hive_solver.cli import __main__, main
signal.signal(signal.SIGINT, signal.default_int_handler)

def swallows():
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        pass
    time.sleep(50)

def converts():
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        raise ImportError("initialization failed")

def finalizer():
    class Handle:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)
    Handle()

def child():
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(50)"])
    swallows()

main._run = lambda _: globals()[sys.argv[1]]()
sys.exit(__main__.run())
"""


@pytest.mark.parametrize("library", ["swallows", "converts", "finalizer", "child"])
def test_a_library_that_mishandles_it_changes_nothing(library):
    """A child that was left would hold the pipes open, until the timeout."""
    done = subprocess.run([sys.executable, "-c", PROGRAM, library], capture_output=True, timeout=30)
    assert (done.returncode, done.stderr) == (130, b"")
