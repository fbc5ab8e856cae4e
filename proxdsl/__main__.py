import sys

from proxdsl.cli import main

sys.exit(main())
