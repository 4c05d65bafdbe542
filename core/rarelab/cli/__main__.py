import sys

from rarelab.cli import main

sys.exit(main())
