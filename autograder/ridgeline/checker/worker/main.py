"""The process that runs a student's code. It gets inputs, and never an expected value."""

import os
import random
import sys
import warnings
from typing import IO, Any, NoReturn

import numpy as np

from . import standins, wire
from .calls import Reply, call_all
from .clock import Clock
from .edit_runner import RUNNER, Runner
from .encoding import Encoded
from .imitation import imitate_confinement
from .namespace import Namespace
from .objects import Objects, Request
from .program import Program


def prepare() -> None:
    """What every worker starts from. A forked worker inherits it."""
    warnings.simplefilter("ignore")
    np.random.seed(0)
    np.linalg.solve(np.eye(2) @ np.eye(2), np.ones(2))  # BLAS takes its memory on first use


def serve(requests: IO[bytes], replies: IO[bytes]) -> NoReturn:
    """Build the student's namespace, then answer requests for calls until the grader hangs up."""
    leave = os._exit
    try:
        program: Program = wire.receive_request(requests)
        random.seed(0)  # a fork seeds it anew
        sys.path.append(os.getcwd())
        standins.install(program)
        clock = Clock()
        clock.watch()
        namespace = Namespace(program, clock, lambda step: wire.send_reply(replies, step))
        wire.send_reply(replies, "ready")  # any failure before this one is ours

        wire.send_reply(replies, namespace.build())
        functions, objects = {**namespace.names, RUNNER: Runner()}, Objects(namespace.names, clock)

        def send(reply: Reply) -> None:
            wire.send_reply(replies, reply.header(), reply.outputs.numbers.tobytes())

        def other_request() -> Any:
            """Answer a test's requests until something else comes."""
            while isinstance(request := wire.receive_request(requests), Request):
                message = objects.answer(request, call_back)
                wire.send_reply(replies, {"answer": message.text}, message.floats)
            return request

        def call_back(message: Encoded) -> Any:
            wire.send_reply(replies, {"call": message.text}, message.floats)
            return other_request()

        while True:
            name, options = other_request()
            send(call_all(functions[name], clock=clock, report=send, **options))
    finally:
        leave(1)  # skips the student's threads and exit handlers


def main() -> NoReturn:
    """Serve over standard input and output, which the student's code then no longer has."""
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    prepare()
    imitate_confinement()
    serve(requests, replies)
