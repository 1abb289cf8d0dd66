"""`python -m transformer`, the same as `attention-lab`."""

from .cli import main

raise SystemExit(main())
