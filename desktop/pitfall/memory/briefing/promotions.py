"""Which lessons are promoted in any project."""

from pitfall.memory.briefing.promoted import promoted_ids
from pitfall.memory.projects import folder_of
from pitfall.records.ids import digest
from pitfall.records.lesson import team_origin
from pitfall.store.store import Store


def all_promoted(store: Store) -> set[str]:
    """The ids of the lessons that any project's instruction files hold."""
    tops = ((project.id, folder_of(store, project)) for project in store.projects.all())
    found = [(key, public_id) for key, top in tops if top for public_id in promoted_ids(top)]
    return {key for pair in found for key in (pair[1], digest(team_origin(*pair)))}
