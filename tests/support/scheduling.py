"""A folder's tests share builds and stories, so one process runs them all. The slowest folders go first."""

from xdist.scheduler import LoadScopeScheduling

SLOWEST = (
    "end_to_end",
    "dbt_project",
    "unattended",
    "writer",
    "columns",
    "docs",
    "operations",
    "upgrade",
    "safety",
    "planning",
)


def _folder(test_id):
    return test_id.removeprefix("tests/").partition("/")[0]


class ByFolder(LoadScopeScheduling):
    def _split_scope(self, nodeid):
        return _folder(nodeid)


def pytest_xdist_make_scheduler(config, log):
    return ByFolder(config, log)


def pytest_collection_modifyitems(items):
    places = {folder: place for place, folder in enumerate(SLOWEST)}
    items.sort(key=lambda item: places.get(_folder(item.nodeid), len(places)))
