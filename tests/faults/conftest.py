import pytest

from pitfall.store.store import Store
from tests.faults.writer import furnish


@pytest.fixture
def root(home):
    """A closed store with two pitfalls, a note and a disputed fact."""
    with Store(str(home / ".pitfall")) as store:
        furnish(store)
    return home / ".pitfall"
