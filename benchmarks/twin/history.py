"""What became of each business, from the extracts alone."""

from collections.abc import Sequence
from datetime import timedelta

from osmleads.demo.businesses import Extract, is_same_business, is_same_tenant
from osmleads.demo.legacy.table import Origin

WAIT_EXTRACTS, WAIT = 2, timedelta(days=60)

# A business's object in each extract; None before its origin, and wherever it has ended.
Course = tuple[str | None, ...]


class History:
    def __init__(self, extracts: Sequence[Extract]) -> None:
        self.extracts = extracts
        self._courses: dict[Origin, Course] = {}

    def course(self, origin: Origin) -> Course:
        if origin not in self._courses:
            self._courses[origin] = self._follow(origin)
        return self._courses[origin]

    def last_seen(self, course: Course, now: int) -> int:
        return max(step for step in range(now + 1) if course[step])

    def wait_is_over(self, course: Course, now: int) -> bool:
        last = self.last_seen(course, now)
        return now - last >= WAIT_EXTRACTS and self.extracts[now].time - self.extracts[last].time >= WAIT

    def _follow(self, origin: Origin) -> Course:
        course: list[str | None] = []
        name, seen_in = origin.object, None
        for extract in self.extracts:
            found = name if extract.time == origin.time else seen_in and _find(name, seen_in, extract)
            course.append(found or None)
            if found:
                name, seen_in = found, extract
        return tuple(course)


def _find(name: str, earlier: Extract, extract: Extract) -> str | None:
    """The same object with the same tenant, else another object of the business."""
    if extract.is_open(name) and is_same_tenant(earlier.values[name], extract.values[name]):
        return name
    item = earlier.objects[name]
    others = [
        other
        for other, candidate in extract.objects.items()
        if other != name and extract.is_open(other) and is_same_business(item, candidate)
    ]
    # An object that is new is likelier the successor than one that stood beside it.
    return min(others, key=lambda other: other in earlier.objects, default=None)
