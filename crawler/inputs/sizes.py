"""How large a user's file may be, as it is and unpacked."""

from crawler.errors import ReadError

# 100,000 references with abstracts take 200 to 350 MB.
MAX_FILE_BYTES = 500_000_000
# Text shrinks about fivefold and a sheet twentyfold; a bomb shrinks a thousandfold.
MAX_RATIO = 200
ALWAYS_UNPACKED_BYTES = 20_000_000


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise ReadError(f"it is over {MAX_FILE_BYTES // 10**6} MB; split it")


def unpacked_limit(packed: int) -> int:
    return min(MAX_FILE_BYTES, max(ALWAYS_UNPACKED_BYTES, MAX_RATIO * packed))


def check_unpacked(size: int, packed: int) -> None:
    if size > (limit := unpacked_limit(packed)):
        raise ReadError(f"it unpacks to over {limit // 10**6} MB, too large for a file of its size")
