"""Python runs this at its start where the fixture `replaying_programs` has put this folder on the path."""

import os
from pathlib import Path

from replayer import Replayer

Replayer(Path(os.environ["OSMLEADS_TEST_RECORDINGS"])).stand_in()
