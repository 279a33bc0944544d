"""`pitfall mcp` as a real process, called by the SDK's own client."""

import json
import os
import sys

import anyio
from mcp import Client, StdioServerParameters

from pitfall.harnesses.launching import server_command
from pitfall.memory.settings import configure
from pitfall.records.change import PERSON
from tests.support.captures import payload
from tests.support.command_line import hit_and_fix
from tests.support.serving import client_of, hook_call

READ_ONLY = {"pitfall_list", "pitfall_review", "recall", "reflect", "memory_read"}


def talk(store, folder, conversation, **options):
    program, *arguments = server_command(store.root)
    environment = {name: os.environ[name] for name in ("HOME", "USERPROFILE")}
    server = StdioServerParameters(command=program, args=arguments, cwd=folder, env=environment)

    async def run():
        async with Client(server, read_timeout_seconds=120, **options) as client:
            await conversation(client)

    anyio.run(run)


def test_a_client_calls_all_thirteen(store, shop):
    hit_and_fix(shop)

    async def conversation(client):
        assert client.protocol_version == "2026-07-28"
        called = set()

        async def call(name, **arguments):
            result = await client.call_tool(name, arguments, meta={"sessionId": "s1"})
            assert not result.is_error, result.content
            called.add(name)
            return json.loads(result.content[0].text)

        listed = (await client.list_tools()).tools
        assert {tool.name for tool in listed if tool.annotations.read_only_hint} == READ_ONLY
        assert [tool.name for tool in listed if tool.annotations.destructive_hint] == [
            "memory_edit"
        ]
        (pitfall,) = (await call("pitfall_list"))["lessons"]
        assert (await call("pitfall_review"))["observations"] == 1
        assert "pytest" in (await call("pitfall_summary", period="day"))["text"]
        assert (await call("pitfall_resolve", id=pitfall["id"]))["ok"]
        assert (await call("pitfall_remember", title="t", symptom="s", advice="a"))["ok"]
        assert (await call("retain", items=[{"content": "先启动数据库"}]))["stored"] == 1
        assert (await call("recall", query="启动"))["items"][0]["content"] == "先启动数据库"
        learned = await call("learn", memory="Deploy on Mondays")
        assert learned["id"] in (await call("reflect", query="deploy"))["message"]
        assert (await call("memory_edit", op="forget", id=learned["id"]))["status"] == "forgotten"
        assert (await call("mine_sessions"))["sessions"] == 0
        assert (await call("memory_save", topic="tone", content="Brief", scope="user"))["ok"]
        assert "Brief" in (await call("memory_read", scope="both"))["text"]
        assert called == {tool.name for tool in listed}

    talk(store, shop, conversation)
    latest = store.changes.select(limit=1)[0]
    assert (latest.op, latest.who, latest.session) == ("save", "model", "s1")


def test_errors_reach_the_model_and_the_server_goes_on(store, shop):
    configure(store, {"factTools": False}, PERSON)

    async def conversation(client):
        assert len((await client.list_tools()).tools) == 11
        for name, arguments, message in (
            ("recall", {}, "recall needs `query`"),
            ("pitfall_resolve", {"id": "nope"}, "No lesson has the id"),
            ("memory_read", {"scope": "both"}, "memory_read is off"),
            ("nothing", None, "There is no tool"),
        ):
            result = await client.call_tool(name, arguments)
            assert result.is_error
            assert message in result.content[0].text
        async with anyio.create_task_group() as group:
            for number in range(5):
                group.start_soon(client.call_tool, "learn", {"memory": f"Note {number}"})

    talk(store, shop, conversation, mode="legacy")  # the handshake that harnesses use
    store.reindex()
    assert store.lessons.count() == 5


def test_it_can_be_discovered_and_names_its_versions_to_a_later_client(store):
    def meta(version):
        given = {"protocolVersion": version, "clientCapabilities": {}}
        return {"_meta": {f"io.modelcontextprotocol/{key}": x for key, x in given.items()}}

    with client_of(server_command(store.root)) as client:
        found = client.ask("server/discover", meta("2026-07-28"))["result"]
        assert (found["resultType"], found["ttlMs"]) == ("complete", 0)
        error = client.ask("tools/list", meta("2099-01-01"))["error"]
        assert (error["code"], error["data"]["supported"]) == (-32022, found["supportedVersions"])
        assert list(client.ask("tools/list", {})["result"]) == ["tools"]


def test_a_slow_tool_holds_up_no_event_and_once_cancelled_is_not_answered(store, shop):
    slow = (
        "import threading; from pitfall import cli, tools;"
        "tools.call = lambda *_: threading.main_thread().join() or {}; cli.main()"
    )
    with client_of([sys.executable, "-c", slow, "mcp"]) as client:
        for key in ("cancelled", "awaited"):
            client.send("tools/call", {"name": "mine_sessions"}, id=key)
        assert client.hook(hook_call("codex", payload("codex", "pre-shell", cwd=str(shop)))) == ""
        client.send("notifications/cancelled", {"requestId": "cancelled"})
        assert [answer["id"] for answer in client.remaining_answers()] == ["awaited"]
