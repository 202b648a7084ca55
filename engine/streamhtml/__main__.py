import sys

from streamhtml._cli.main import main

sys.exit(main())
