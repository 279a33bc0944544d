import pytest

from tests.support import clis


@pytest.fixture(scope="session")
def modules(tmp_path_factory):
    return clis.install(tmp_path_factory.mktemp("clis"))
