"""Makes the sidecar's DSN from its password, then runs the container's command.

The DSN goes into a file, because a terminal in the container inherits no variable from here.
"""

import os
import sys
from pathlib import Path

from psycopg.conninfo import make_conninfo

from osmleads.config.variables import secret_in
from osmleads_core.sidecar.errors import WrongCall


def write_dsn() -> None:
    if not (password := secret_in("OSMLEADS_SIDECAR_PASSWORD")):
        raise WrongCall("OSMLEADS_SIDECAR_PASSWORD is not set; set it, or OSMLEADS_SIDECAR_DSN.")
    host = os.environ.get("OSMLEADS_SIDECAR_HOST") or "sidecar"
    file = Path(os.environ["OSMLEADS_SIDECAR_DSN_FILE"])
    file.touch(mode=0o600)
    file.write_text(make_conninfo(host=host, user="osmleads_owner", password=password, dbname="osmleads"))


# A DSN of the owner's, in the variable or in another file, stands.
is_ours = os.environ["OSMLEADS_SIDECAR_DSN_FILE"].startswith("/run/osmleads/")
if is_ours and not os.environ.get("OSMLEADS_SIDECAR_DSN"):
    try:
        write_dsn()
    except (WrongCall, OSError) as error:
        sys.exit(f"Error: {error}")
os.execvp(sys.argv[1], sys.argv[1:])
