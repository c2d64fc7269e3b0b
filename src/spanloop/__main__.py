import sys

from spanloop.cli import main

sys.exit(main())
