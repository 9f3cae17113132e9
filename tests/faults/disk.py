"""A small file system that can really be filled."""

import ctypes
import errno
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.needs import need

_CLONE_NEWNS = 0x20000


class Disk:
    def __init__(self, path):
        self.path = path
        self._filler = path / "filler"

    def fill(self, *, but=0):
        """Leave so many bytes."""
        with self._filler.open("ab", buffering=0) as filler:
            try:
                while True:
                    filler.write(bytes(1 << 20))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise
            filler.truncate(filler.tell() - but)
        assert shutil.disk_usage(self.path).free <= but

    def free(self):
        self._filler.unlink()


@contextmanager
def small_disk(megabytes):
    """A tmpfs in a mount namespace of this process's own: only it and its children see it, and it ends with them."""
    is_apart = sys.platform == "linux" and ctypes.CDLL(None).unshare(_CLONE_NEWNS) == 0
    need(is_apart, "This process may not have a mount namespace of its own")
    subprocess.run(["mount", "--make-rprivate", "/"], check=True)
    with tempfile.TemporaryDirectory(prefix="examsmith-disk-") as folder:
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder], check=True)
        try:
            yield Disk(Path(folder))
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)
