import shutil
from pathlib import Path

import pytest

from pitfall.memory.projects import project_names

SAMPLES = Path(__file__).parent.parent / "fixtures" / "older-plugins"


@pytest.fixture
def samples(tmp_path):
    return Path(shutil.copytree(SAMPLES, tmp_path / "samples"))


@pytest.fixture
def bank(samples):
    return samples / "dsh-tool-memory" / "memories" / "--home-mei-shop--"


@pytest.fixture
def workspace(samples):
    return samples / "dsh-memory" / "shop"


@pytest.fixture
def lessons_json(samples):
    return samples / "dsh-pitfall-memory/profiles/desktop/.dsh-pitfall-memory/lessons.json"


@pytest.fixture
def stored(store):
    """The one lesson that holds a text, in the project of that name if one is given."""

    def find(text, project=None):
        names = project_names(store)
        (lesson,) = (
            x
            for x in store.lessons.select()
            if text in f"{x.title} {x.content} {x.symptom}" and project in (None, names[x.project])
        )
        return lesson

    return find
