import os
import sys

if not __package__:
    # Run by its path, where the interpreter would not find outlast by itself.
    sys.path.append(os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__)))))

from outlast.hooks.run.entry import main

sys.exit(main())
