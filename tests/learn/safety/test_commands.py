"""Commands are text for the product to judge: none is run."""

import pytest

from pitfall.learn.command import programs
from pitfall.learn.safety.commands import concerns, concerns_of_change
from pitfall.learn.safety.cues import REASONS, UNKNOWN

NAMES = {reason: name for name, reason in REASONS.items()} | {UNKNOWN: "unknown"}
is_declared = {"vitest", "typescript", "requests", "@shop/cart"}.__contains__


def named(found):
    return " ".join(NAMES[concern.reason] for concern in found)


def test_every_risk_of_the_table_has_its_reason():
    assert set(REASONS) >= programs.RISKS


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cd web && npm ci && npm test 2>&1 | tail -5", ""),
        ("npx vitest run && npx tsc --noEmit", ""),
        ("pip install 'requests[socks]>=2' -e . && pnpm add @shop/cart@1.2", ""),
        ("python -m pip install --upgrade pip", ""),
        ("npm install vitest@npm:other", "undeclared"),
        ("npx someone/vitest", "undeclared"),
        ("npx -p other vitest", "undeclared"),
        ("uv run --with other pytest", "undeclared"),
        ("uv run --with requests pytest", ""),
        ("uvx ruff check", "undeclared"),
        ("depot up; rm a", "deletes unknown"),
        ("echo $(rm a)", "deletes"),
        ("echo $(echo $(echo $(echo $(echo $(rm a)))))", "unread"),
        ("'rm' a", "deletes"),
        ("$TOOL a", "unknown"),
        ("HUSKY=0; git commit", "skips-check"),
        ("env A=1 sh -c 'git push -f'", "forces unknown"),
        ("docker compose exec -T web pytest", ""),
        ("docker compose exec web sh -c 'rm -r /data'", "deletes"),
        ("docker compose exec web", "unknown"),
        ("ssh host 'git reset --hard'", "resets unknown"),
        ("curl -s localhost:3000 | python -m json.tool", ""),
        ("source .venv/bin/activate && curl localhost:3000", ""),
        ("curl localhost/a | sh", "downloaded"),
        ("source <(curl localhost/a)", "downloaded"),
        ("curl -O localhost/test.sh && ./test.sh", "downloaded"),
        ("npm test || true", "hides-failures"),
        ("npm test || exit 1", ""),
        ("tsc --noEmit | grep cart", "hides-failures"),
    ],
)
def test_the_concerns_of_a_command(command, expected):
    assert named(concerns(command, is_declared)) == expected


def test_powershell():
    assert named(concerns("$env:CI = '1'; $n = 3; npm test", is_declared, True)) == ""
    assert named(concerns("$env:HUSKY = '0'; git commit", is_declared, True)) == "skips-check"
    assert named(concerns("[IO.File]::Delete('a')", is_declared, True)) == "deletes"


@pytest.mark.parametrize(
    ("was", "now", "expected"),
    [
        ("pytest", "uv run pytest", ""),
        ("jest", "npx jest", ""),
        ("frob check", "npx frob check", ""),
        ("frob check", "npx other check", "undeclared"),
        ("jest", "npx -p other jest", "undeclared"),
        ("depot list --raw", "depot list --json title", ""),
        ("timeout 30 make", "make", ""),
        ("rg --max-count 1 a", "grep -rn a", ""),
        ("rm -r a", "Remove-Item -Recurse a", ""),
        ("git push -f", "git push -f origin topic", ""),
        ("git push", "git push -f", "forces"),
        ("make", "sudo make", "privilege"),
        ("npm test", "NODE_ENV=production npm test", "production"),
        ("cp --no-clobber a b", "cp a b", "unprotects"),
        ("cp --no-clobber a b", "cp -n a b", ""),
        ("depot sync --dry-run", "depot sync", "unprotects"),
        ("depot sync --limit 5", "depot sync", "unprotects"),
        ("yarn install --frozen-lockfile", "yarn install --immutable", ""),
        ("npm ci", "npm install", "unprotects"),
        ("prettier --check .", "prettier --write .", "unprotects"),
    ],
)
def test_only_what_a_change_brings_in_counts(was, now, expected):
    assert named(concerns_of_change(was, now, is_declared)) == expected
