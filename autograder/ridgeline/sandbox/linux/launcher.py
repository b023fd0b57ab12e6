"""Starts confined workers, by asking the zygote for each."""

import contextlib
import json
import os
import socket
import subprocess
import sys
from collections.abc import Collection
from dataclasses import asdict
from functools import partial

from ridgeline.checker.session.plain_launcher import WORKER_ENVIRONMENT, heavy_modules
from ridgeline.checker.session.process import WorkerProcess
from ridgeline.checker.session.scratch import Scratch
from ridgeline.common.errors import GraderFault
from ridgeline.common.shipping import ENGINE
from ridgeline.sandbox.linux.confine import Plan

# Only what Python and matplotlib need to find their own files: the rest may hold secrets.
_INHERITED = ("HOME", "PATH", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "PYTHONPYCACHEPREFIX")
_START = """
import gc, sys
gc.disable()  # imports leave little garbage, and looking for it slows them
sys.path[:0] = sys.argv[2:]
from ridgeline.sandbox.linux.zygote import main
main()
"""


class LinuxLauncher:
    def __init__(
        self, files: dict[str, bytes], *, landlock: bool, libraries: list[str], readable: list[str]
    ) -> None:
        self._scratch = Scratch(files)
        if not landlock:
            self._scratch.path.chmod(0o755)
        plan = Plan(landlock, str(self._scratch.path), libraries, readable)
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        with theirs:
            arguments = [str(theirs.fileno()), *libraries, str(ENGINE.parent)]
            self._zygote = subprocess.Popen(
                [sys.executable, "-S", "-P", "-c", _START, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                cwd="/",
                env=inherited | WORKER_ENVIRONMENT | {"MALLOC_ARENA_MAX": "1"},
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # so that it outlives Ctrl-C, to tidy up
            )
        assert self._zygote.stdin
        with self._zygote.stdin as pipe:
            pipe.write(json.dumps(asdict(plan)).encode() + b"\n")

    def start(self, libraries: Collection[str]) -> WorkerProcess:
        self._scratch.reset()
        their_requests, requests = os.pipe()
        replies, their_replies = os.pipe()
        pipes = open(requests, "wb"), open(replies, "rb")  # noqa: SIM115
        try:
            message = json.dumps(heavy_modules(libraries)).encode()
            pid = self._ask(message, [their_requests, their_replies])
        finally:
            os.close(their_requests)
            os.close(their_replies)
        reap = partial(self._ask, b"stop", [])
        return WorkerProcess(pid, *pipes, reap, self._scratch, confined=True)

    def _ask(self, message: bytes, pipes: list[int]) -> int:
        try:
            socket.send_fds(self._socket, [message], pipes)
            return int(self._socket.recv(32))
        except (OSError, ValueError) as error:
            raise GraderFault("The process that starts workers has stopped.") from error

    def close(self) -> None:
        self._socket.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._zygote.wait(10)
        self._scratch.remove()
