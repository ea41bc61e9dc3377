import subprocess
import sys

import pytest

# Only the event that a connection raises: no socket is opened.
ANNOUNCE = "import sys; sys.audit('socket.connect', None, ('outside.invalid', 80))"


def test_a_test_that_reaches_beyond_loopback_is_refused_and_recorded(violations):
    with pytest.raises(OSError, match="loopback only"):
        exec(ANNOUNCE)
    assert "outside.invalid" in violations.read_text()
    violations.unlink()


def test_so_is_a_process_that_it_starts(violations):
    assert subprocess.run([sys.executable, "-c", ANNOUNCE], capture_output=True).returncode == 1
    assert "outside.invalid" in violations.read_text()
    violations.unlink()
