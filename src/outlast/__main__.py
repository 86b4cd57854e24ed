import sys

from outlast.cli.main import main

sys.exit(main())
