"""What a process has used. It imports nothing that would add to the figure."""

import resource
import sys

MEGABYTE = 2**20


def peak_bytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024
