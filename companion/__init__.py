"""Table Companion: a camera referee for real tabletop games."""

import sys

from companion import _moved

sys.meta_path.insert(0, _moved.Finder())
