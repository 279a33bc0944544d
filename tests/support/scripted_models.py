"""A scripted stand-in for the APIs of Anthropic, OpenAI and Google, on loopback.

A reply is `{"text": ...}` or `{"tool": ..., "args": ...}`, with `input_tokens` if it matters.
Its `first` is called before it is sent. With `to`, it is only for requests that hold that text.
"""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

from tests.support.scripted_deepseek import chat_stream, messages_stream


def anthropic(reply, call_id):
    start = json.dumps({"id": f"msg_{call_id}", "type": "message", "model": "m", "content": []})
    return messages_stream(reply, call_id).replace('"message": {', f'"message": {start[:-1]}, ', 1)


def openai(reply, call_id):
    if "script" in reply:  # code mode
        item = {"type": "custom_tool_call", "name": "exec", "namespace": "functions"}
        item |= {"call_id": call_id, "input": reply["script"]}
    elif "tool" in reply:
        item = {"type": "function_call", "call_id": call_id, "name": reply["tool"]}
        item |= {"arguments": json.dumps(reply["args"]), **reply.get("item", {})}
    else:
        item = {"type": "message", "role": "assistant", "id": f"msg_{call_id}"}
        item["content"] = [{"type": "output_text", "text": reply["text"]}]
    tokens = reply.get("input_tokens", 10)
    usage = {"input_tokens": tokens, "output_tokens": 5, "total_tokens": tokens + 5}
    events = [
        {"type": "response.created", "response": {"id": call_id}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": call_id, "usage": usage}},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def google(reply, call_id):
    return f"data: {json.dumps(_google_answer(reply))}\n\n"


def _google_answer(reply):
    if "tool" in reply:
        part = {"functionCall": {"name": reply["tool"], "args": reply["args"]}}
    else:
        part = {"text": reply["text"]}
    tokens = reply.get("input_tokens", 10)
    return {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": tokens, "totalTokenCount": tokens + 5},
    }


_STREAMS = {
    "/messages": anthropic,
    "/responses": openai,
    "/completions": chat_stream,
    ":streamGenerateContent": google,
}
_SUMMARY_PROMPTS = ("write the summary now", "produce the <state_snapshot>")
_SECTIONS_PROMPT, _SECTIONS = "into a structured summary", {"text": "## Objective\nWork went on."}
_SNAPSHOT = {"text": "<state_snapshot>Work went on.</state_snapshot>"}


def _is_aside(request):
    """It asks for a title or a summary."""
    last = json.dumps(request["messages"][-1])
    return not request.get("tools") or any(words in last for words in _SUMMARY_PROMPTS)


def make_server(script, log):
    replies, addressed = list(script), {reply["to"] for reply in script if "to" in reply}

    def next_reply(body):
        to = next((text for text in addressed if text in body), None)
        place = next((n for n, reply in enumerate(replies) if reply.get("to") == to), None)
        reply = {"text": "Done."} if place is None else replies.pop(place)
        reply.get("first", bool)()
        return reply

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            path = self.path.partition("?")[0]
            stream = next((_STREAMS[end] for end in _STREAMS if path.endswith(end)), None)
            if path.endswith(":generateContent"):  # how Gemini CLI asks for a summary
                self.answer("application/json", json.dumps(_google_answer(_SNAPSHOT)))
            elif stream is chat_stream and _SECTIONS_PROMPT in body:  # OpenCode 2's summary
                self.answer("text/event-stream", stream(_SECTIONS, ""))
            elif stream is chat_stream and _is_aside(json.loads(body)):
                self.answer("text/event-stream", stream(_SNAPSHOT, ""))
            elif stream:
                log.append(body)
                self.answer("text/event-stream", stream(next_reply(body), f"call_{uuid4().hex}"))
            else:
                self.send_error(404)

        def answer(self, content_type, text):
            self.send_response(200)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *args):
            pass

    return ThreadingHTTPServer(("127.0.0.1", 0), Handler)
