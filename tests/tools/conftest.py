import pytest

from pitfall import tools
from pitfall.memory.opening import open_store


@pytest.fixture
def call(shop):
    def call(name, session="s1", cwd=shop, **arguments):
        with open_store() as store:
            return tools.call(store, name, arguments, session, str(cwd))

    return call


@pytest.fixture
def blog(tmp_path):
    """Another project's folder."""
    (tmp_path / "blog" / ".git").mkdir(parents=True)
    return tmp_path / "blog"
