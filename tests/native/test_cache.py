import shutil
import subprocess

import pytest
from command_line import PROGRAM, saved, spawn

from hive_solver.runtime import cache

NAME = "0" * 40 + ".code"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HIVE_SOLVE_CACHE", str(tmp_path / "cache"))
    cache.store(NAME, b"machine ", b"code")
    return tmp_path / "cache"


def test_an_entry_comes_back(folder):
    assert cache.load(NAME) == b"machine code"


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: b"M" + data[1:], lambda data: b""])
def test_a_damaged_entry_is_not_loaded(folder, damage):
    (folder / NAME).write_bytes(damage((folder / NAME).read_bytes()))
    assert cache.load(NAME) is None


def test_an_entry_under_another_name_is_not_loaded(folder):
    shutil.copy(folder / NAME, folder / NAME.replace("0", "1"))
    assert cache.load(NAME.replace("0", "1")) is None


def test_a_copied_folder_is_not_trusted_even_with_its_secret(folder, monkeypatch):
    monkeypatch.setenv("HIVE_SOLVE_CACHE", str(shutil.copytree(folder, folder.with_name("copy"))))
    assert cache.load(NAME) is None


@pytest.mark.posix
def test_a_secret_that_others_can_read_is_replaced(folder):
    (folder / "secret").chmod(0o644)
    assert cache.load(NAME) is None


def test_the_oldest_entries_go_when_it_is_full(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 150)
    cache.store(NAME.replace("0", "1"), bytes(100))
    assert cache.load(NAME) is None
    assert cache.load(NAME.replace("0", "1")) == bytes(100)


def test_runs_at_once_and_runs_on_a_spoilt_or_unwritable_cache_all_answer(tmp_path, monkeypatch):
    puzzle = saved(tmp_path, {"game": "hex", "options": {"size": 3}, "win_in": 3, "expect": {"win_in": 3}})
    monkeypatch.setenv("HIVE_SOLVE_CACHE", str(tmp_path / "cache"))
    runs = [subprocess.Popen([*PROGRAM, puzzle, "--json"], stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    (entry,) = (tmp_path / "cache").glob("*.code")
    entry.write_bytes(entry.read_bytes()[:500])
    assert spawn(puzzle, "--json").code == 0
    assert spawn(puzzle, "--json", HIVE_SOLVE_CACHE=str(puzzle / "below-a-file")).code == 0
