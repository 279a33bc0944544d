"""What a person allows of a repository's lessons. It is kept in their store's project file."""

from typing import Literal, NamedTuple

from pitfall.memory.checkout import shared_folder
from pitfall.memory.checkout.shared_file import Shared, as_lesson
from pitfall.memory.checkout.shared_folder import APPROVED, OWN, TRUSTED, versions_noted
from pitfall.memory.gate import holds
from pitfall.memory.gate.place import Place
from pitfall.records.errors import Unreadable
from pitfall.records.project import Project
from pitfall.store.store import Store

State = Literal["yours", "trusted", "untrusted", "held"]


class Offer(NamedTuple):
    path: str
    shared: Shared
    state: State
    hold: str = ""  # why it needs an approval of its own


class Survey(NamedTuple):
    """What one working tree offers."""

    project: Project
    top: str
    offers: list[Offer]
    problems: list[Unreadable]

    def that_are(self, *states: State) -> list[Offer]:
        return [offer for offer in self.offers if offer.state in states]

    @property
    def is_trusted(self) -> bool:
        return is_trusted(self.project)

    @property
    def waiting(self) -> list[Offer]:
        return self.that_are("untrusted", "held")


def survey(store: Store, project: Project, top: str) -> Survey:
    """The shared files of a working tree, each with its state."""
    own, approved = (set(versions_noted(project, key)) for key in (OWN, APPROVED))
    place = Place(store, project, top)

    def offer(path: str, shared: Shared) -> Offer:
        if shared.version in own:
            return Offer(path, shared, "yours")
        hold = (
            "" if shared.version in approved else holds.of_words(as_lesson(shared, project), place)
        )
        # Trusting a project approves the files that are shown then, unless they are risky.
        if hold and (is_trusted(project) or _is_risky(shared, place)):
            return Offer(path, shared, "held", hold)
        return Offer(path, shared, "trusted" if is_trusted(project) else "untrusted")

    lessons, problems = shared_folder.read(top)
    return Survey(project, top, [offer(*each) for each in lessons.items()], problems)


def _is_risky(shared: Shared, place: Place) -> bool:
    said = f"{shared.heading}\n\n{shared.text}"
    return bool(shared.forbids or shared.risk or holds.risk_in(said, place))


def is_trusted(project: Project) -> bool:
    return project.extra.get(TRUSTED) is True and project.mode != "ignored"
