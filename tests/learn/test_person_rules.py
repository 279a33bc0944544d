"""Commands are text for the product to judge: none is run."""

import pytest

from pitfall.learn.command.parsed_call import parse_command
from pitfall.learn.person_rules import breaks, is_rule, jobs_against

HEREDOC = "cat > f.md <<'E'\n" + "some text\n" * 700 + "E\n"


@pytest.mark.parametrize(
    ("rule", "stopped", "spared"),
    [
        ("git push --force", "git push -f origin main", "git push --force-with-lease"),
        ("git push -f", "rtk git push --force", "rtk git push origin topic"),
        ("git push -f", "rtk proxy git push -f", "echo 'git push -f'"),
        ("git push", "git -C web push", "git --no-pager stash push"),
        ("git push", "sudo sh -c '(git push)'", "cat <<E\ngit push\nE"),
        ("git stash", "git stash pop", "git stash list"),
        ("git stash list", "git stash list -3", "git stash pop"),
        ("grep", "grep -r a", "rg a"),
        ("uv run", "uv run ruff check", "uv sync"),
        ("uv", "uv run pytest", "uv --version"),
        ("uv run pytest", "uv run --frozen pytest -q", "pytest"),
        ("rm -rf", "rm -f -R build", "rm -f a.txt"),
        ("sudo rm", "sudo -n rm a.txt", "rm a.txt"),
        ("sudo", "sudo cat a.txt", "cat a.txt"),
        ("HUSKY=0 git commit", "HUSKY='0' git commit -m a", "HUSKY=1 git commit -m a"),
        ("kubectl delete", "kubectl --context p delete pod a", "kubectl get pod delete"),
        ("depot delete", "depot --profile p delete a", "depot show delete"),
        ("docker compose down", "docker compose -f a.yml down", "docker compose up"),
        ("make deploy", "make ENV=prod build deploy", "make build"),
        ("npm test", "npm run test", "npm run build"),
        ("prisma migrate reset", "pnpm prisma migrate reset", "npx prisma migrate dev"),
        ("pip install", "python3 -m pip install a", "uv pip install a"),
        ("pytest", "timeout 60 pytest -x", "uv run pytest"),
        ("npm install", "cd web && CI=1 sudo npm i vite", "npm install --help"),
        ("npm install", "command npm install", "command -v npm install"),
        ("npm install", 'git commit -m "Run `npm install`"', "git commit -m 'Run `npm install`'"),
        ("npm install", "echo a; npm i", "echo $'it\\'s; npm install'"),
        ("npm install", "<# a #> npm i", "<#\nnpm install\n#>"),
        ("python3", "python a.py", "case $x in\n python) echo a;;\nesac"),
        ("python", "/usr/bin/python -m a", ".venv/bin/python a.py"),
        ("./deploy.sh", "bash deploy.sh", "cat deploy.sh"),
    ],
)
def test_a_rule_stops_its_form_and_no_other(rule, stopped, spared):
    assert breaks(parse_command(stopped), rule)
    assert not breaks(parse_command(spared), rule)


@pytest.mark.parametrize(
    "command",
    [f"{HEREDOC}git push -f\n{HEREDOC}", "ls;" * 500 + "git push -f", f"git push{' a' * 500} -f"],
    ids=["between heredocs", "after many jobs", "after many words"],
)
def test_a_long_command_is_read_whole(command):
    assert breaks(parse_command(command), "git push --force")


def test_each_job_says_where_it_acts():
    parsed = parse_command("git -C /srv/other push; git push")
    assert [job.folder for job in jobs_against(parsed, "git push")] == ["/srv/other", ""]


@pytest.mark.parametrize("command", ["", "cd web", "npm ci && npm test", "A=1"])
def test_a_rule_is_one_simple_command(command):
    assert not is_rule(command)
