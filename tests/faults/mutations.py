"""Seeded ways to spoil a real sample, as bytes or as JSON."""

import json

SPLINTERS = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"#$&'()*,-:;<>?@[\\]`{|}\x1b\x7f\x80\xff"),
    *(b"\xef\xbb\xbf", b"\r\n", b"---\n", b"<<EOF\n", b"$(", b"${", b"@'\n", b"!!python/x ", b"- "),
    *(b"\\ud800", b"9" * 5000, b"1e999", b"../", b"null", b"[" * 2000, b" && ", b"2>&1", b"cd "),
    "\u2028\u202e²İ密码😀".encode(),
]  # fmt: skip
ODDITIES = [
    None, True, 0, -1, 10**30, 1.5, float("nan"), float("inf"), "", " ", "\0", "\ud800", "²",
    "x" * 70_000, "0000-00-00", "9999-12-31T23:59:59-23:00", "0001-01-01", [], [None], [[]], ["x"],
    "../x", [{}], {}, {"": None}, {"type": "text", "text": 1},
]  # fmt: skip


def spoil_bytes(chance, data):
    for _ in range(chance.randint(1, 3)):
        start = chance.randint(0, len(data))
        end = min(len(data), start + chance.choice([0, 0, 1, 5, 60, len(data)]))
        insert = chance.choice([b"", data[start:end] * 2, *chance.sample(SPLINTERS, 4)])
        data = data[:start] + insert + data[end:]
    return data


def spoil_value(chance, value):
    """Replaces, drops or garbles one part of JSON data."""
    if isinstance(value, dict) and value and chance.random() < 0.9:
        key = chance.choice(list(value))
        if chance.random() < 0.1:
            return {name: part for name, part in value.items() if name != key}
        return {**value, key: spoil_value(chance, value[key])}
    if isinstance(value, list) and value and chance.random() < 0.9:
        at = chance.randrange(len(value))
        return [*value[:at], spoil_value(chance, value[at]), *value[at + 1 :]]
    if isinstance(value, str) and chance.random() < 0.4:
        return spoil_bytes(chance, value.encode("utf-8", "replace")).decode("utf-8", "replace")
    return chance.choice(ODDITIES)


def spoil_file(chance, data):
    """JSON and JSON lines mostly stay valid, so that what lies behind the decoder is reached."""
    for pieces in ([data], data.splitlines()):
        try:
            values = [json.loads(piece) for piece in pieces]
        except ValueError:
            continue
        if values and chance.random() < 0.85:
            for at in chance.choices(range(len(values)), k=1 + len(values) // 3):
                values[at] = spoil_value(chance, values[at])
            return "".join(json.dumps(value) + "\n" for value in values).encode()
    return spoil_bytes(chance, data)
