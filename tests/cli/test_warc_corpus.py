"""Real archives, beside warcio."""

import json

import brotli
import pytest
import zstandard

warcio = pytest.importorskip("warcio", reason="needs warcio")

# Their gzip members are out of step with their records, which warcio refuses.
RECORDS_WITHOUT_A_PEER = {"daft/example": 30, "warcio/example-bad-non-chunked": 6, "warcio/example-wrong-chunks": 2}
CUT_SHORT = {"resiliparse/clipped", "solrwayback/transfer_compression_none_truncated"}
# Where the web's EUC-JP follows Windows, and Python's does not.
AS_BROWSERS_READ = str.maketrans("〜−‖¢£¬", "～－∥￠￡￢")
# Each page that is not read as it declares, with a part of its text that shows why.
OVERRULED = {
    "http://www.archive.org/account/login.createaccount.php": ("windows-1252", "§§1280"),
    "http://www.archive.org/iathreads/forums.php": ("windows-1252", "Net Café"),
    "http://www.archive.org/about/about.php": ("UTF-8", "Archive\ufffds"),
}


def body_of(record):
    """warcio undoes neither zstd nor br."""
    coding = record.http_headers.get_header("Content-Encoding") if record.http_headers else None
    if coding not in ("br", "zstd"):
        return record.content_stream().read()
    record.http_headers.remove_header("Content-Encoding")
    stored = record.content_stream().read()
    return brotli.decompress(stored) if coding == "br" else zstandard.decompress(stored, 1 << 24)


def text_of(body, encoding):
    text = body.decode({"GBK": "gb18030"}.get(encoding, encoding), "replace").removeprefix("\ufeff")
    return text.translate(AS_BROWSERS_READ) if encoding == "EUC-JP" else text


def test_records_and_texts_agree_with_warcio(run, shared, tmp_path):
    paths = sorted(shared("corpus/warc").glob("*/*"))
    assert paths
    for path in paths:
        name = f"{path.parent.name}/{path.name.removesuffix('.warc.gz')}"
        result = run("warc", "--summary", "summary", path, exit=int(name in CUT_SHORT))
        count = json.loads((tmp_path / "summary").read_text())["records"]
        if name in RECORDS_WITHOUT_A_PEER:
            assert count == RECORDS_WITHOUT_A_PEER[name]
            continue
        with path.open("rb") as file:
            records = warcio.ArchiveIterator(file, arc2warc=True)
            theirs = [
                (one.rec_headers["WARC-Target-URI"], one.rec_type, one.http_headers, body_of(one)) for one in records
            ]
        assert count == len(theirs), name

        rows = [json.loads(line) for line in result.stdout.splitlines()]
        for row in rows:
            assert row["text"] in [text_of(body, row["encoding"]) for url, *_, body in theirs if url == row["url"]]
            if row["contradicted"]:
                encoding, proof = OVERRULED[row["url"]]
                assert row["encoding"] == encoding and proof in row["text"]
        pages = {
            url
            for url, kind, http, _ in theirs
            if kind == "response" and http and "text/html" in http.get_header("Content-Type", "")
        }
        assert pages <= {row["url"] for row in rows}, name
