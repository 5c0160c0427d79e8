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
    "serve",
    "presence",
    "normalizing",
    "sandbox",
    "onboarding",
)
# These need a build that only the other folder needs too.
GOES_WITH = {"pairs": "normalizing", "profiles": "presence"}


def _folder(test_id):
    folder = test_id.removeprefix("tests/").partition("/")[0]
    return GOES_WITH.get(folder, folder)


class ByFolder(LoadScopeScheduling):
    def _split_scope(self, nodeid):
        return _folder(nodeid)


def pytest_xdist_make_scheduler(config, log):
    return ByFolder(config, log)


def pytest_collection_modifyitems(items):
    places = {folder: place for place, folder in enumerate(SLOWEST)}
    items.sort(key=lambda item: places.get(_folder(item.nodeid), len(places)))
