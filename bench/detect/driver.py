"""driver.py MODULE FILE...: runs chardet or charset_normalizer as driver.cpp runs the other detectors."""

import importlib
import sys
import time
from pathlib import Path


def main() -> None:
    detect = importlib.import_module(sys.argv[1]).detect
    files = [Path(name).read_bytes() for name in sys.argv[2:]]
    detect(b"caf\xe9 cr\xe8me")  # Loads the models.
    start = time.process_time()
    names = [str(detect(data)["encoding"]) for data in files]
    seconds = time.process_time() - start
    print("\n".join(names))
    print(len(files), sum(map(len, files)), seconds, file=sys.stderr)


if __name__ == "__main__":
    main()
