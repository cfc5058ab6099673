"""A sandglassd that serves one client, on a socket that only this user can reach."""

import contextlib
import shutil
import subprocess
import tempfile

from sandglass.errors import new_error

# The server is stopped when its standard input closes, so it ends with this process however that
# dies. $1 is the socket's folder.
_LAUNCHER = """
exec 3<&0
(read -r _ <&3; kill $$; rm -rf "$1") 2>/dev/null &
exec sandglassd --listen "unix:$1/socket" --metrics off --drain-grace 0"""


class PrivateServer:
    def __init__(self) -> None:
        """Blocks until the server listens."""
        self._folder = tempfile.mkdtemp(prefix="sandglass-")
        self.address = f"unix:{self._folder}/socket"
        self._process = subprocess.Popen(
            ["/bin/sh", "-c", _LAUNCHER, "sh", self._folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            errors="replace",
            start_new_session=True,
        )
        log = ""
        with self._process.stderr or contextlib.nullcontext(()) as lines:
            for line in lines:
                if '"event":"listening"' in line:
                    return
                log += line
        self.close()
        message = f"no address was given, and sandglassd did not start from PATH: {log.strip()}"
        raise new_error("unavailable", message)

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def close(self) -> None:
        # A line as well, since a forked child may be holding the pipe open.
        with contextlib.suppress(BrokenPipeError), self._process:
            print(file=self._process.stdin, flush=True)
        shutil.rmtree(self._folder, ignore_errors=True)
