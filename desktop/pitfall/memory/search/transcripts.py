"""Finding, among what was said in a past session, the message that best answers a query."""

from collections.abc import Iterable
from typing import NamedTuple

from pitfall.records.event import Event, Item
from pitfall.records.secrets import captured
from pitfall.records.text import clip, one_line
from pitfall.store.index import tokens

_MAX_WORDS = 32
_SHORTEST_LATIN_WORD = 3
_LEAST_SHARE = 0.5
_MAX_SEARCHED = 20_000
_BEFORE, _SNIPPET = 80, 320


class SessionHit(NamedTuple):
    session: str
    harness: str
    time: str
    text: str  # masked, on one line, around the first word found
    score: float  # the share of the query that it holds, from 0.5 to 1
    seq: int  # its place among the session's messages that were considered


class Question:
    def __init__(self, query: str) -> None:
        every = list(dict.fromkeys(tokens.indexed(query[:_MAX_SEARCHED]).split()))[:_MAX_WORDS]
        telling = [w for w in every if len(w) >= (_SHORTEST_LATIN_WORD if w.isascii() else 2)]
        self.words = telling or every

    def may_be_in(self, line: bytes) -> bool:
        """A quick look at a log's raw line, which spares parsing most of them."""
        text = line.decode("utf-8", "replace").casefold()
        return self._share(text) >= _LEAST_SHARE

    def best(self, start: Event, items: Iterable[Item]) -> list[SessionHit]:
        """The session's message that holds most of the question, as a list of one hit or none."""
        best: list[SessionHit] = []
        for seq, item in enumerate(items):
            if item["event"] == "remark" and item["kind"] == "message":
                said = item["text"][:_MAX_SEARCHED]
                score = self._share(f" {tokens.indexed(said)}", before=" ")
                if score >= (best[0].score if best else _LEAST_SHARE):
                    who = (start["session"], start["harness"])
                    best = [SessionHit(*who, item["time"], said, score, seq)]
        return [hit._replace(text=self._snippet(hit.text)) for hit in best]

    def _share(self, text: str, before: str = "") -> float:
        """Longer words say more, so they weigh more."""
        found = sum(len(word) for word in self.words if before + word in text)
        return found / sum(map(len, self.words))

    def _snippet(self, said: str) -> str:
        line = "".join(filter(str.isprintable, one_line(captured(said))))
        places = [place for word in self.words if (place := line.lower().find(word)) >= 0]
        begin = max(min(places, default=0) - _BEFORE, 0)
        return ("…" if begin else "") + clip(line[begin:], _SNIPPET)
