"""Finding the harnesses' session logs, and reading them as streams."""

import errno
import json
import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import BinaryIO, NamedTuple

import zstandard

from pitfall.harnesses import fields
from pitfall.harnesses.fields import Json
from pitfall.harnesses.interface import Installed
from pitfall.records import times
from pitfall.records.event import Event, Item

_CHUNK = 256 * 1024
_PACKED_CHUNK = 1024  # at Zstandard's highest ratio this unpacks to 32 MB
_ROWS_BEFORE_THE_START = 200
_MAX_DOCUMENT_BYTES = 128 * 1024 * 1024


class Log(NamedTuple):
    harness: Installed
    path: str
    size: int
    modified: float


def logs_of(harnesses: Iterable[Installed]) -> list[Log]:
    """The session logs of these harnesses, newest first."""
    found = []
    for harness in harnesses:
        for path in filter(os.path.isfile, harness.logs()):
            try:
                found += [Log(harness, *each) for each in harness.measure(path)]
            except OSError:
                continue  # the harness has just cleared it away
    return sorted(found, key=lambda log: -log.modified)


class Reading:
    """One pass over a log. `proceed` hears how many of its bytes are read, and may stop it."""

    def __init__(self, log: Log, proceed: Callable[[int], bool] = lambda _: True) -> None:
        self._log, self._proceed = log, proceed
        self.skipped = 0  # rows
        self.unread = 0  # calls
        self.stopped = False

    def start(self) -> Event | None:
        """Whose session it is, where and when; None if the log does not say."""
        for item in self._items(islice(self._lines(), _ROWS_BEFORE_THE_START)):
            if item["event"] == "start" and item["session"] and item["cwd"]:
                return item | {"harness": self._log.harness.name}
        return None

    def items(self, wanted: Callable[[bytes], bool] | None = None) -> Iterator[Item]:
        """From the lines that are `wanted`. Each item has a time, if need be the one before it."""
        return self._items(filter(wanted, self._lines()))

    def _items(self, lines: Iterable[bytes]) -> Iterator[Item]:
        time = times.read(self._log.modified) or times.now()
        for item in self._log.harness.read_log(self._log.path, self._rows(lines)):
            if item["event"] == "unread":
                self.unread += 1
                continue
            item["time"] = time = times.read(item.get("time")) or time
            yield item

    def _rows(self, lines: Iterable[bytes]) -> Iterator[Json]:
        for line in lines:
            row = fields.parse_or_empty(line)
            if self._log.harness.knows(row):
                yield row
            elif line.strip():
                self.skipped += 1

    def _lines(self) -> Iterator[bytes]:
        if (rows := self._log.harness.stored_rows(self._log.path)) is not None:
            return self._stored(rows)
        return self._document() if self._log.path.endswith(".json") else self._split()

    def _stored(self, rows: Iterable[Json]) -> Iterator[bytes]:
        position = 0
        for row in rows:
            if not self._proceed(min(position, self._log.size)):
                self.stopped = True
                return
            line = json.dumps(row, ensure_ascii=False).encode()
            position += len(line)
            yield line

    def _document(self) -> Iterator[bytes]:
        """A log that is one JSON object, as the lines of its header and its `messages`."""
        if self._log.size > _MAX_DOCUMENT_BYTES:
            raise OSError(errno.EFBIG, "it is one JSON document of over 128 MB")
        document = fields.parse_or_empty(b"".join(self._chunks()))
        for row in (document | {"messages": []}, *fields.mappings(document, "messages")):
            yield json.dumps(row, ensure_ascii=False).encode()

    def _split(self) -> Iterator[bytes]:
        unfinished: list[bytes] = []
        length = 0
        for chunk in self._chunks():
            *ends, rest = chunk.split(b"\n")
            for end in ends:
                if length + len(end) > fields.MAX_EVENT_BYTES:
                    self.skipped += 1
                else:
                    yield b"".join([*unfinished, end])
                unfinished, length = [], 0
            length += len(rest)
            if length <= fields.MAX_EVENT_BYTES:
                unfinished.append(rest)
        if not self.stopped:
            yield b"".join(unfinished)

    def _chunks(self) -> Iterator[bytes]:
        with open(self._log.path, "rb") as file:
            packed = self._log.path.endswith((".zstd", ".zst"))
            for chunk in self._unpacked(file) if packed else iter(partial(file.read, _CHUNK), b""):
                if not self._proceed(file.tell()):
                    self.stopped = True
                    return
                yield chunk

    def _unpacked(self, file: BinaryIO) -> Iterator[bytes]:
        """Frame by frame, since a reader across frames does not say that the last was torn."""
        decompressor, frame = zstandard.ZstdDecompressor(), None
        try:
            for packed in iter(partial(file.read, _PACKED_CHUNK), b""):
                while packed:
                    frame = frame or decompressor.decompressobj()
                    if chunk := frame.decompress(packed):
                        yield chunk
                    packed, frame = (frame.unused_data, None) if frame.eof else (b"", frame)
        except zstandard.ZstdError:
            self.skipped += 1
        else:
            self.skipped += frame is not None
