"""Each Python that a test starts runs this first. The fixture `replaying_programs` sets the variable."""

import os

if recordings := os.environ.get("OSMLEADS_TEST_RECORDINGS"):
    from pathlib import Path

    from replayer import Replayer

    Replayer(Path(recordings)).stand_in()
