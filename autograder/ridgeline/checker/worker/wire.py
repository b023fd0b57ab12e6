"""The pipes between the grader and a worker.

Requests are pickled, because the worker trusts the grader. Replies are JSON and raw floats of
bounded size, because the grader does not trust the worker.
"""

import json
import pickle
import struct
from typing import IO, Any

MOST_HEADER_BYTES = 4 * 2**20
MOST_DATA_BYTES = 64 * 2**20
_SIZES = struct.Struct("<II")


def send_request(pipe: IO[bytes], request: bytes) -> None:
    pipe.write(request)
    pipe.flush()


def pack_request(request: object) -> bytes:
    return pickle.dumps(request, pickle.HIGHEST_PROTOCOL)


def receive_request(pipe: IO[bytes]) -> Any:
    return pickle.load(pipe)


def send_reply(pipe: IO[bytes], header: object, data: bytes = b"") -> None:
    text = json.dumps(header).encode()
    pipe.write(_SIZES.pack(len(text), len(data)) + text + data)
    pipe.flush()


def receive_reply(pipe: IO[bytes]) -> tuple[Any, bytes]:
    """Raises EOFError when the worker has gone, and ValueError when it sent nonsense."""
    header_size, data_size = _SIZES.unpack(_exactly(pipe, _SIZES.size))
    if header_size > MOST_HEADER_BYTES or data_size > MOST_DATA_BYTES:
        raise ValueError("the reply is too large")
    try:
        return json.loads(_exactly(pipe, header_size)), _exactly(pipe, data_size)
    except RecursionError as error:
        raise ValueError("the reply is nested too deeply") from error


def _exactly(pipe: IO[bytes], count: int) -> bytes:
    data = pipe.read(count)
    if len(data) < count:
        raise EOFError
    return data
