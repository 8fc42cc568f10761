"""Even samples that are the same each time. Cheap to import."""

LOTS = 2**32
GOLDEN = 0x9E3779B1  # Fibonacci hashing, which scatters neighbouring ids evenly


def lot_of(pk: int) -> int:
    return pk * GOLDEN % LOTS
