"""Measures the classification methods and features on public corpora."""

import argparse
from pathlib import Path

from benchmarks.methods.corpora import methods, precision, rules
from benchmarks.methods.features import features
from benchmarks.methods.few import few
from nightsift.encoder import load_encoder
from nightsift.run.progress import silent
from nightsift.settings import DEFAULT_ENCODER

# Rules come first, so that the peak of memory is theirs.
_PARTS = {part.__name__: part for part in (rules, methods, precision, few, features)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds alerts/ and corpora/")
    parser.add_argument("--only", nargs="+", choices=_PARTS, default=list(_PARTS))
    arguments = parser.parse_args()
    encoder = load_encoder(DEFAULT_ENCODER, silent)
    assert encoder is not None
    for name in arguments.only:
        for label, figures in _PARTS[name](arguments.data, encoder):
            print(f"{label:<44} {figures}", flush=True)


if __name__ == "__main__":
    main()
