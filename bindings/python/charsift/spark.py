"""Decodes the pages of web archives to Parquet on Apache Spark, with one task and one file for each archive.

  python -m charsift.spark crawl/ --output pages
  spark-submit "$(python -c 'import charsift.spark as job; print(job.__file__)')" warc.paths.gz --base URI --output URI

A second run keeps the files that are finished. The summary goes to standard output, as JSON.
"""

from __future__ import annotations

import argparse
import functools
import importlib
import io
import json
import os
import re
import sys
from collections.abc import Sequence
from typing import Any

from charsift import _parquet, read_warc
from charsift._inputs import find_archives
from charsift._location import Location
from charsift._warc import add_summaries

__all__ = ["main"]

_MOST_MESSAGES = 100


def _size(typed: str) -> int:
    found = re.fullmatch(r"(\d+) ?([km]?)(?:i?b)?", typed.lower())
    if not found:
        raise argparse.ArgumentTypeError("needs a size such as 1000000, 512K or 64M")
    return int(found[1]) << {"": 0, "k": 10, "m": 20}[found[2]]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m charsift.spark", None, __doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("inputs", metavar="INPUT", nargs="+", help="an archive, a folder, or a list named *.paths[.gz] or *.txt[.gz]")
    add("-o", "--output", metavar="DIR", required=True, help="a folder or URI that every executor can write to")
    add("--base", metavar="DIR", help="where a list's relative paths start, such as s3://commoncrawl")
    add("--master", metavar="URL", help="Spark's master (as Spark is configured, else all local cores)")
    add("--fix", action="store_true", help="repair encoding damage in the text")
    add("--normalize", type=str.lower, choices=["nfc", "nfd", "nfkc", "nfkd"], help="normalize the text")
    add("--trust", choices=["declared", "bytes"], default="bytes", help="what wins in a contradiction (bytes)")
    add("--max-size", metavar="SIZE", type=_size, default="16M", help="cut each body at this size (16M)")
    return parser


def _say(message: object) -> None:
    print(
        "charsift:", re.sub(r"[\0-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], str(message)), file=sys.stderr
    )


def _on_spark(
    archives: list[Location], folder: Location, options: dict[str, Any], master: str | None
) -> list[_parquet.Outcome]:
    try:
        pyspark = importlib.import_module("pyspark")
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError("this needs pyspark: install charsift with its extra [spark]") from error
    # Else the workers run whichever python3 is on the path. spark-submit sets it itself.
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    try:
        context = pyspark.SparkContext(master, conf=pyspark.SparkConf().setIfMissing("spark.app.name", "charsift"))
    except pyspark.errors.PySparkRuntimeError as error:
        raise OSError(
            f"Spark did not start; see its message above, and that it needs Java 17 or later ({error})"
        ) from None
    with context:
        task = functools.partial(_parquet.convert, folder=folder, options=options)
        return list(context.parallelize(archives, len(archives)).map(task).collect())


def _run(arguments: argparse.Namespace) -> int:
    options = {"fix": arguments.fix, "form": arguments.normalize}
    options |= {"trust": arguments.trust, "max_size": arguments.max_size}
    summary = read_warc(io.BytesIO(), threads=1, **options).summary  # This also checks the options.
    base = Location.parse(arguments.base) if arguments.base else None
    archives = find_archives(map(Location.parse, arguments.inputs), base)
    folder = Location.parse(arguments.output).absolute()
    _parquet.prepare(folder)
    outcomes = _on_spark(archives, folder, options, arguments.master)
    _parquet.remove_drafts(folder, archives)

    files = dict.fromkeys(("written", "kept", "failed"), 0)
    for outcome in outcomes:
        summary = add_summaries(summary, outcome.summary)
        files[outcome.state] += 1
    failures_first = sorted(outcomes, key=lambda outcome: outcome.state != "failed")
    messages = [message for outcome in failures_first for message in outcome.messages]
    for message in messages[:_MOST_MESSAGES]:
        _say(message)
    if len(messages) > _MOST_MESSAGES:
        _say("further problems are only counted")
    _say("files: {written} written, {kept} finished before, {failed} failed".format(**files))
    print(json.dumps({"files": files, **summary}, separators=(",", ":")))
    return 2 if files["failed"] else 1 if summary["problems"] else 0


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the job. Returns 0, or 1 if an archive is damaged, or 2 if one has no Parquet file."""
    try:
        return _run(_parser().parse_args(arguments))
    except (OSError, ValueError, ModuleNotFoundError) as error:
        _say(error)
        return 2


if __name__ == "__main__":
    sys.exit(main())
