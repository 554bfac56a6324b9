import errno
import os
import signal
import subprocess
import sys

import pytest

from hive_model import InputError
from hive_model.files.writing import write_whole


@pytest.fixture(autouse=True, params=["nameless draft", "named draft"])
def system(request, monkeypatch):
    if request.param == "named draft":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)


@pytest.mark.posix
def test_a_kill_leaves_the_old_file(tmp_path):
    script = f"""
import os, sys
from hive_model.files.writing import write_whole
{"" if hasattr(os, "O_TMPFILE") else "vars(os).pop('O_TMPFILE', None)"}
os.fsync = lambda _: os.kill(os.getpid(), 9)
write_whole(sys.argv[1], "new")
"""
    write_whole(tmp_path / "set", "old")
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "set"]).returncode == -signal.SIGKILL
    assert (tmp_path / "set").read_text() == "old"
    assert len(list(tmp_path.glob(".*.part"))) == (not hasattr(os, "O_TMPFILE"))


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_whole(tmp_path / "set", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_whole(tmp_path / "set", "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("set", "old")]


@pytest.mark.posix
def test_a_link_and_the_permissions_survive(tmp_path):
    write_whole(tmp_path / "real", "old")
    (tmp_path / "real").chmod(0o600)
    (tmp_path / "link").symlink_to("real")
    write_whole(tmp_path / "link", "new")
    assert ((tmp_path / "real").read_text(), (tmp_path / "real").stat().st_mode & 0o777) == ("new", 0o600)
