import random
import string
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitfall.records.call import Call
from pitfall.records.lesson import Fix, Lesson
from pitfall.records.secrets import MASK, captured, mask, masked, opaque_tokens_in, secrets_in
from tests.support.secret_shapes import HEX, IN_COMMANDS, IN_OUTPUT, LOOK_ALIKES, RANDOM, SHORT

SHAPES = [*IN_COMMANDS, *IN_OUTPUT]
UUID = "3b1e9a52-7c04-4f6d-9a18-5d2c0e7b6f43"


@pytest.mark.parametrize(("text", "secret"), SHAPES, ids=range(len(SHAPES)))
def test_a_secret_is_masked(text, secret):
    for surrounded in (text, f"before\r\n{text}\r\nafter"):
        hidden = mask(surrounded)
        assert MASK in hidden
        assert secret[:6] not in hidden
        assert secret[-6:] not in hidden
        assert mask(hidden) == hidden
    assert hidden.startswith("before")
    assert hidden.endswith("after")


@pytest.mark.parametrize("text", [*LOOK_ALIKES, "cat > add_user.py <<EOF\nprint(1)\nEOF"])
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "prefix `DB_PASSWORD={}`, then run it",
        "API_TOKEN={}&&make",
        "Server=db;Password={};Database=shop",
        "localhost/a?token={}&page=2",
        'f(password="{}", user="dev")',
        "sqlcmd -U sa -P {} -Q go",
        "printf '%s' '{}' | vercel env add MAILER production && make",
        "fly secrets set -a shop A={0} B=$B C='{0}' --stage",
        "rabbitmqctl add_user app {}; make",
        "page.fill('#name', 'dev'); page.fill('#password', '{}'); page.click('#go')",
        "connect(process.env.DB_PASSWORD || '{}', 'shop')",
        "psql ${{DB_PASSWORD:-{}}} shop",
        "- **Password:** `{}` (change it)",
    ],
)
def test_what_surrounds_a_secret_stays(text):
    assert mask(text.format(SHORT)) == text.format(MASK)


@pytest.mark.parametrize(
    "data",
    [
        {"env": {"DB_PASSWORD": SHORT}},
        {"env": [{"value": SHORT, "name": "DB_PASSWORD"}]},
        {"args": ["deploy", "--password", SHORT]},
        {"selector": "input[type=password]", "value": SHORT},
        {"element": "Password field", "ref": "e12", "text": SHORT},
        {"fields": [{"name": "Password", "type": "textbox", "value": SHORT}]},
        {"headers": {"Cookie": f"shop={SHORT}"}},
        {"Authorization": [f"Basic {SHORT}=="]},
        Lesson(fixes=(Fix(extra={"moves": [{"what": f"GITHUB_PAT={SHORT}"}]}),)),
    ],
)
def test_a_name_counts_for_a_value_that_is_kept_apart(data):
    assert SHORT not in repr(masked(data))
    assert any(SHORT in secret for secret in secrets_in(data))
    assert secrets_in(masked(data)) == set()


def test_a_random_id_is_no_secret():
    for record in (Lesson(session=RANDOM), {"call_id": RANDOM, "session": RANDOM}):
        assert masked(record) == record


@pytest.mark.parametrize("letters", ["", "+/", "-_"])
def test_nearly_every_random_key_is_found_with_no_name(letters):
    chance, alphabet = random.Random(1), string.ascii_letters + string.digits + letters
    keys = ["".join(chance.choices(alphabet, k=40)) for _ in range(500)]
    assert sum(mask(key) == MASK for key in keys) >= 490


@given(st.text(), st.sampled_from(" \n\"'=("), st.text())
def test_a_key_is_found_in_any_surroundings(before, gap, after):
    assert RANDOM not in mask(f"{before}{gap}ghp_{RANDOM} {after}")


@given(st.lists(st.sampled_from([*(text for text, _ in SHAPES), *LOOK_ALIKES, *" \n\"'=:\\"])))
def test_masking_twice_changes_nothing_more(parts):
    once = mask("".join(parts))
    assert mask(once) == once


@pytest.mark.parametrize(
    ("text", "cut"),
    [
        (f"commit {HEX}{HEX[:8]}", "commit 9c1f07b…"),
        (
            f"https://example.com/a/{HEX}?b={HEX.upper()}",
            "https://example.com/a/9c1f07b…?b=9C1F07B…",
        ),
        (f"cache-key-{HEX}.tar", "cache-key-9c1f07b….tar"),
        (f"to 0x{HEX}{HEX}", "to 0x9c1f07b…"),
        (f"got s%3A{HEX}", "got s%3A9c1f07b…"),
        (f"logs/2026-01-22T19-45-36-{UUID}-2.jsonl", "logs/2026-01-22T19-45-36-3b1e9a5…-2.jsonl"),
        ("toolu_01A09q90qw90lq917835lq9XkT failed", "toolu_01A09q9… failed"),
        ("sha512-Xk3fQ9bT7m/W2zR5vN8cJ+1hL4pY6dS0gA==", "sha512-Xk3fQ9b…=="),
        ("cursor=Xk3fQ9bT7m-W2zR5vN8cJ_1hL4pY6dS0gA", "cursor=Xk3fQ9b…"),
        ("ID 01ARZ3NDEKTSV4RRFFQ69G5FAV", "ID 01ARZ3N…"),
        (f"\x1b[33m{HEX[:16]}\x1b[1m{HEX[16:]}\x1b[0m", "9c1f07b…"),
        (f"API_TOKEN={HEX} at {HEX}", f"API_TOKEN={MASK} at 9c1f07b…"),
    ],
)
def test_captured_text_keeps_only_the_start_of_an_opaque_token(text, cut):
    assert captured(text) == cut
    assert opaque_tokens_in(text)
    assert opaque_tokens_in(cut) == secrets_in(cut) == set()


@pytest.mark.parametrize(
    "text",
    [
        "internationalization Donaudampfschifffahrtsgesellschaft",
        "AbstractSingletonProxyFactoryBean2Impl.getOAuth2AccessTokenV3",
        "XMLHttpRequestUpload generateEd25519Key HttpTlsConfigTab AddIndex1738972800000",
        "TestFallsBackToV1AfterSSHV2Error/with_sha256_and_utf8 ERR_PNPM_NO_MATCHING_VERSION",
        "packages/ui/src/components/DataTable/useRowSelection.test.tsx",
        "numpy-1.26.4-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl",
        "v0.0.0-20230101120000-3f786850e387 aarch64-unknown-linux-gnu",
        "2026-01-22T19:45:36.249Z 20260122T194536Z 20260122194536_add_users",
        "18446744073709551615123 1.2345678901234567e-05",
        "lesson 3f9a1c2e7b6d4a10 at 0x00007ffe3b1e9a52",
        "\x1b[31m" + "=" * 40 + "x" * 40,
    ],
)
def test_captured_text_keeps_what_can_be_read(text):
    assert captured(text) == text


@pytest.mark.parametrize("name", [HEX, UUID, RANDOM, f"build-{HEX}-2", RANDOM.lower()])
def test_every_mention_of_a_folder_is_cut_the_same_way(name):
    folder = f"/home/dev/work/{name}"
    command = f'cd "{folder}" && cat {folder}/src/a.py'
    call = captured(Call(HEX, "bash", {"command": command}, f"{folder}/a.py:3: error", cwd=folder))
    assert "…" in call.cwd
    assert call.arguments["command"] == command.replace(folder, call.cwd)
    assert call.output == f"{call.cwd}/a.py:3: error"


def test_the_ids_of_records_and_calls_are_not_cut():
    for record in (Lesson(session=UUID), Call(HEX, "bash", {}), {"call_id": HEX, "session": UUID}):
        assert captured(record) == record
        assert opaque_tokens_in(record) == set()


def test_opaque_tokens_are_reported_whole_and_without_the_secrets():
    data = {"output": [f"at {HEX}", f"job {UUID}"], "password": SHORT, "command": f"go {RANDOM}"}
    assert opaque_tokens_in(data) == {HEX, UUID}


@pytest.mark.parametrize(
    "alphabet",
    ["0123456789abcdef", string.ascii_lowercase + string.digits, string.printable[:62] + "+/"],
)
def test_nearly_every_random_token_is_cut(alphabet):
    chance = random.Random(1)
    tokens = ["".join(chance.choices(alphabet, k=32)) for _ in range(500)]
    assert sum(token[8:22] in captured(f"id: {token}") for token in tokens) <= 10


@given(st.lists(st.sampled_from([*dict(SHAPES), *LOOK_ALIKES, HEX, UUID, *" \n\"'=:/-_…"])))
def test_captured_text_has_nothing_more_to_lose(parts):
    once = captured("".join(parts))
    assert captured(once) == masked(once) == once


@pytest.mark.parametrize("command", ["pnpm test --run", "pytest -q tests/unit/test_orders.py"])
def test_an_ordinary_command_compiles_no_pattern(command):
    script = (
        "import re; from pitfall.records.secrets import captured; re.purge()\n"
        f"captured({{'command': {command!r}}}); print(len(re._cache))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "0"
