"""Lets `git pull` of a store complete when both machines have changed one lesson.

The driver leaves git's conflict markers in the file and reports success. Such a file is read as its
two sides joined (joining.py), and written clean at the next scan. Markers cannot nest, so if a side
still has some, theirs goes beside the lesson as a copy, marked so as not to pass for a hand edit.
"""

import os
from contextlib import suppress

from pitfall.store.disk import atomic

_DRIVER = (
    "if grep -q '^<<<<<<< ' %A %B; then"
    " { echo '<<<<<<< ours'; echo =======; echo '>>>>>>> theirs'; cat %B; }"
    " >%P.$(git hash-object %B).md;"
    " else git -c merge.conflictStyle=merge merge-file -L ours -L base -L theirs %A %O %B;"
    " test $? -lt 128; fi"
)
_SETTINGS = {
    "config": f'[merge "pitfall"]\n\tdriver = "{_DRIVER}"\n\trecursive = binary\n',
    "info/attributes": "/lessons/*/*.md merge=pitfall\n",
}


def install(root: str) -> None:
    """Sets the driver, if the store is a git repository of its own. A clone does not bring it."""
    git = os.path.join(root, ".git")
    with suppress(OSError):  # then git stops at the markers, as it does without us
        for name, text in _SETTINGS.items() if os.path.isdir(git) else ():
            path = os.path.join(git, name)
            if text.partition("\n")[0].encode() not in (atomic.read(path) or b""):
                atomic.append_lines(path, text.encode())
