"""Spares dbt work whose result it already has, or that no test reads. The SQL that it sends is the same.

dbt imports this module because its name begins with dbt_.
"""

import functools
import os

from dbt import compilation
from dbt.contracts.graph.nodes import InjectedCTE
from dbt_common.clients.jinja import MacroFuzzEnvironment
from dbt_common.events.base_types import EventLevel
from dbt_common.events.event_manager import EventManager
from jinja2 import FileSystemBytecodeCache

_PLACE = "\0"
_compile, _inject, _fire = (
    MacroFuzzEnvironment.compile,
    compilation.inject_ctes_into_sql,
    EventManager.fire_event,
)


def _folder():
    """Empty in a test that is marked `real_dbt`."""
    return os.environ.get("OSMLEADS_TEST_PARSES")


def _compile_once(environment, source, *arguments, **options):
    """Jinja's own cache, by the template's whole text."""
    if not _folder() or arguments or options or not isinstance(source, str):
        return _compile(environment, source, *arguments, **options)
    cache = FileSystemBytecodeCache(_folder())
    bucket = cache.get_bucket(environment, f"{type(environment).__name__} {source}", None, source)
    if bucket.code is None:
        bucket.code = _compile(environment, source)
        cache.set_bucket(bucket)
    return bucket.code


@functools.cache
def _with_a_place_for_ctes(sql):
    """To find that place, dbt would parse a model's SQL again for each of its unit tests."""
    return _inject(sql, [InjectedCTE(id="place", sql=_PLACE)])


def _inject_at_the_known_place(sql, ctes):
    if not (_folder() and ctes):
        return _inject(sql, ctes)
    return _with_a_place_for_ctes(sql).replace(_PLACE, ", ".join(cte.sql for cte in ctes))


def _fire_above_debug(manager, e, level=None, *arguments, **options):
    if not _folder() or (level or e.level_tag()) != EventLevel.DEBUG:
        _fire(manager, e, level, *arguments, **options)


MacroFuzzEnvironment.compile = _compile_once
compilation.inject_ctes_into_sql = _inject_at_the_known_place
EventManager.fire_event = _fire_above_debug
