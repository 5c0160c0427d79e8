import sys

from osmleads.cli import main

sys.exit(main())
