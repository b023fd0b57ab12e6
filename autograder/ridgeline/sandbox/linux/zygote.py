"""The zygote: a clean process with NumPy loaded, from which workers are forked.

It is a new program, so it never held the reference, a case or a submission, and it only hands the
grader's pipes on: it reads nothing that a worker wrote.
"""

import contextlib
import gc
import importlib
import json
import os
import shutil
import signal
import socket
import sys
from typing import NoReturn

import numpy as np
import seccompy

from ridgeline.checker.worker import wire
from ridgeline.checker.worker.main import prepare, serve
from ridgeline.sandbox.linux.confine import Confinement, Plan


def main() -> None:
    plan = Plan(**json.loads(sys.stdin.readline()))
    plan.forbidden.touch(0o600, exist_ok=False)
    try:
        with contextlib.suppress(ConnectionError):
            _serve(socket.socket(fileno=int(sys.argv[1])), plan)
    finally:  # the grader may have been killed, with no chance to tidy up
        shutil.rmtree(plan.scratch, ignore_errors=True)
        plan.forbidden.unlink(missing_ok=True)
    os._exit(0)


def _serve(grader: socket.socket, plan: Plan) -> None:
    sys.path[:] = plan.import_path
    seccompy.supported()  # finds libc, which takes a subprocess
    prepare()
    confinement = Confinement(plan)  # last, as it measures this process
    nowhere = os.open(os.devnull, os.O_RDWR)
    while True:
        message, pipes, _, _ = socket.recv_fds(grader, 1024, 2)
        if not message:
            return
        if wanted := [name for name in json.loads(message) if name not in sys.modules]:
            for name in wanted:
                importlib.import_module(name)
            confinement.measure()
        gc.freeze()  # or a worker's first collection would copy every page
        pid = os.fork()
        if pid == 0:
            grader.close()
            _become_worker(confinement, pipes, nowhere)
        for pipe in pipes:
            os.close(pipe)
        try:
            grader.send(b"%d" % pid)
            grader.recv(16)  # told to stop it, or the grader has gone
        finally:
            os.kill(pid, signal.SIGKILL)
            _, status = os.waitpid(pid, 0)
        grader.send(b"%d" % os.waitstatus_to_exitcode(status))


def _become_worker(confinement: Confinement, pipes: list[int], nowhere: int) -> NoReturn:
    try:
        requests, replies = open(pipes[0], "rb"), open(pipes[1], "wb")  # noqa: SIM115
        confinement.enter()
        for module in (json, np):  # a library out of reach is our fault, not a student's
            os.close(os.open(module.__file__ or "", os.O_RDONLY))
        for stream in (0, 1, 2):
            os.dup2(nowhere, stream)
        gc.enable()
        serve(requests, replies)
    except Exception as error:  # answer the first request with the reason, in place of "ready"
        wire.receive_request(requests)
        wire.send_reply(replies, str(error))
    finally:
        os._exit(1)
