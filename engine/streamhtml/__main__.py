import sys

from streamhtml.command.main import main

sys.exit(main())
