"""Long statements live in `.sql` files, where sqlfluff sees them."""

import functools
import re
from pathlib import Path

import jinja2

_PARAMETER = re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|(?<![:\w]):([a-z_]\w*)""")


def statement(beside: str, name: str, **names: object) -> str:
    """The file `sql/NAME.sql` beside the module whose `__file__` is given, ready for psycopg.

    Values are `:parameters`, so always run it with a mapping, if only an empty one. `names` fill its Jinja, which
    is for schemas and lists of columns, and never for anyone's text.
    """
    text = _templates(Path(beside).with_name("sql")).get_template(f"{name}.sql").render(names)
    return _PARAMETER.sub(lambda found: f"%({found[1]})s" if found[1] else found[0], text.replace("%", "%%"))


@functools.cache
def _templates(folder: Path) -> jinja2.Environment:
    return jinja2.Environment(loader=jinja2.FileSystemLoader(folder), undefined=jinja2.StrictUndefined)
