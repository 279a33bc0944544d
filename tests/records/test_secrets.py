import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitfall.records.secrets import MASK, mask

# Put together here, so that no scanner takes this file for a leak.
RANDOM = "Zq8" + "x7Lm2Vb9Kd4Rt6Yw1Hs3Nf5Gc0Pj8Ue2Ai4Oo"
KEY_BODY = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\nBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("export OPENAI_API_KEY={}", "sk-" + RANDOM),
        ("invalid key {} given", "sk-ant-api03-" + RANDOM),
        ("remote: {} is expired", "ghp_" + RANDOM),
        ("{}", "github_pat_" + RANDOM),
        ("id {} denied", "AKIA" + "IOSFODNN7EXAMPL1"),
        ("aws_secret_access_key = {}", RANDOM),
        ("{}", "xoxb-" + "1234-5678-" + RANDOM),
        ("{}", "eyJhbGciOiJIUzI1NiJ9." + RANDOM + ".c2lnbmF0dXJl"),
        ("git clone https://dev:{}@example.com/a.git", "hunter2"),
        ("postgres://app:{}@db:5432/shop", "p@ss:word"),
        ("curl -H 'Authorization: Bearer {}' localhost", RANDOM),
        ("curl -u admin:{} localhost", "hunter2"),
        ("mysql -u root -p{} shop", "hunter2"),
        ("docker login -u dev -p {}", "hunter2"),
        ("PGPASSWORD={} psql", "hunter"),
        ('{{"password": "{}"}}', "correct horse"),
        ('{{\\"token\\": \\"{}\\"}}', RANDOM),
        ("deploy --api-key {} --now", RANDOM),
        ("deploy --password={}", "hunter2"),
        ("$env:GITHUB_TOKEN = '{}'", RANDOM),
        ("//example.com/:_authToken={}", RANDOM),
        ("数据库密码：{}", "Hunter22"),
        ("password\t  =  {}", "Hunter22"),
        ("aws configure set aws_secret_access_key {}", RANDOM),
        ("npm config set //example.com/:_authToken {}", RANDOM),
        ("setx API_KEY {}", RANDOM),
        ("redis-cli -h db -a {} ping", "hunter2"),
        ("echo '{}' | sudo -S ls", "hunter2"),
        ("Server=db;Uid=sa;Pwd={};", "hunter2"),
        ("https://example.com/a?sv=1&sig={}", RANDOM),
        ("https://example.com/a?X-Amz-Signature={}&b=1", RANDOM),
        ("<password>{}</password>", "hunter2"),
        ("-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----", KEY_BODY),
        ("-----BEGIN PRIVATE KEY-----\n{}", KEY_BODY),
        ("{}\n-----END PRIVATE KEY-----", KEY_BODY),
    ],
)
def test_a_secret_is_masked(template, secret):
    masked = mask(template.format(secret))
    assert MASK in masked
    assert not any(part in masked for part in secret.split())
    assert mask(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "pytest -q 2>&1 | tail -5",
        "List<int> tokens = parse(text);",
        "def login(password: str, token: str | None = None):",
        "token = read_token()",
        "password = self.password",
        'export API_KEY="$API_KEY"',
        "SyntaxError: Unexpected token: punctuation",
        "Unexpected token '<'",
        "KeyError: 'secret'",
        "max_tokens=4096",
        "git@github.com:owner/repo.git",
        "http://localhost:8080/path@v2",
        "pip install scikit-learn task-runner-for-long-names",
        "commit 3f786850e387550fdab836ed7e6dc881de23001b",
        "docker run -u 1000:1000 image curl localhost",
        "mkdir -p build && mysql --version",
        "fatal: could not read Password for 'https://example.com': terminal prompts disabled",
        "PWD=/home/dev/shop",
        "cd a; PWD=/home/dev/shop make",
        "npm config set //example.com/:_authToken $NPM_TOKEN",
        "git config set credential.helper store",
        "echo $PASS | sudo -S ls",
        "https://example.com/a?key=customer_surname_initial",
        "<password>${env.PASSWORD}</password>",
        "  --token TOKEN     the token to use",
        "password:    required",
        "请输入密码后重试",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text


@given(st.text(), st.sampled_from(" \n\"'=("), st.text())
def test_a_key_is_found_in_any_surroundings(before, gap, after):
    assert RANDOM not in mask(f"{before}{gap}ghp_{RANDOM} {after}")
