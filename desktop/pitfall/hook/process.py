"""One hook process: reads payloads from its input, and answers each in time."""

import gc
import json
import sys
from collections.abc import Callable
from threading import Lock, Thread
from typing import BinaryIO

from pitfall.harnesses.fields import MAX_EVENT_BYTES, Json, parse
from pitfall.harnesses.interface import Harness
from pitfall.hook import events
from pitfall.hook.deadline import THREAD_TURN_SECONDS, in_own_process


class HookProcess:
    """Events are answered in order, and a plugin's requests by their id."""

    def __init__(self, harness: Harness, root: str, source: BinaryIO, sink: BinaryIO) -> None:
        self._harness, self._root, self._source, self._sink = harness, root, source, sink
        self._writing = Lock()
        self._has_served = False
        self._requests: list[Thread] = []

    def serve(self) -> None:
        """Answers the one payload of the input, or each of its lines until it ends."""
        sys.setswitchinterval(THREAD_TURN_SECONDS)
        if not self._harness.line_based:
            self._answer(lambda: self._read(self._source.read))
            return
        while line := self._read(self._source.readline):
            self._answer(lambda: line)
            gc.enable()
            self._has_served = True
        for request in self._requests:
            request.join(events.DEADLINE / len(self._requests))

    @staticmethod
    def _read(read: Callable[[int], bytes]) -> bytes:
        """Past the limit the rest is dropped, but read, so that the harness can finish writing."""
        data = rest = read(MAX_EVENT_BYTES + 1)
        while len(rest) > MAX_EVENT_BYTES and not rest.endswith(b"\n"):
            rest = read(MAX_EVENT_BYTES + 1)
        return data

    def _answer(self, read: Callable[[], bytes]) -> None:
        harness, root = self._harness, self._root
        payload: Json = {}

        def load() -> str:
            data = read()
            if len(data) > MAX_EVENT_BYTES:
                raise ValueError("an event over the limit of 16 MB was skipped")
            payload.update(parse(data) if data.strip() else {})
            return ""

        events.guarded(harness, root, lambda: in_own_process(events.KEEPING_LIMIT, load))
        if self._is_request(payload):
            self._start_request(payload)
        elif (answer := events.answer(harness, root, payload, self._has_served)) is not None:
            self._write(answer)

    def _write(self, answer: Json) -> None:
        # ASCII, so that no console's code page can spoil it.
        with self._writing:
            self._sink.write(json.dumps(answer).encode() + b"\n")
            self._sink.flush()

    def _is_request(self, payload: Json) -> bool:
        kind = None if "event" in payload else payload.get("request")
        return kind == "probe" or (kind is not None and self._harness.takes_requests)

    def _start_request(self, request: Json) -> None:
        """A tool may take long, mining above all, and must not hold up the events behind it."""

        def reply() -> None:
            from pitfall.hook import requests  # all of the memory, which few processes need

            answer = requests.reply(self._harness, self._root, request)
            self._write({"id": request.get("id"), **answer})

        self._requests = [thread for thread in self._requests if thread.is_alive()]
        self._requests.append(Thread(target=reply, daemon=True))
        self._requests[-1].start()
        if not self._harness.line_based:
            self._requests[-1].join(events.DEADLINE)
