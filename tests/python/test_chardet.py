import codecs
import random

import pytest

import charsift as chardet
from charsift._python_names import _MULTI_BYTE, python_name

from .samples import FRENCH, JAPANESE, KOREAN, LEGACY, RUSSIAN

CASES = [(text.encode(codec), codec) for text, _, codec in LEGACY] + [
    (b"plain", "ascii"),
    (FRENCH.encode(), "utf-8"),
    (FRENCH.encode("utf-8-sig"), "utf-8-sig"),
    (FRENCH.encode("utf-16"), "utf-16"),
    (FRENCH.encode("utf-16-be"), "utf-16-be"),
    (b"<meta charset=latin1>" + FRENCH.encode(), "utf-8"),
    ((JAPANESE + "①～").encode("cp932"), "cp932"),
    ((KOREAN + "똠").encode("cp949"), "cp949"),
    (JAPANESE.encode("euc-jp") + b"\xad\xa1", "charsift-euc-jp"),
    (b"<meta charset=windows-1252>" + FRENCH.encode("cp1252") * 9 + b"\x81", "charsift-windows-1252"),
]


@pytest.mark.parametrize(("data", "codec"), CASES, ids=[codec for _, codec in CASES])
def test_names_a_codec_that_gives_the_webs_text(data, codec):
    found = chardet.detect(data)
    assert list(found) == ["encoding", "confidence", "language"]
    assert codecs.lookup(found["encoding"]).name == codecs.lookup(codec).name
    assert data.decode(found["encoding"]) == chardet.decode(data, trust="bytes").text
    assert chardet.detect_all(data)[0] == found

    detector = chardet.UniversalDetector()
    for size in 1, 1000:
        detector.reset()
        for start in range(0, len(data), size):
            detector.feed(data[start : start + size])
        assert detector.close() == detector.result == found and detector.done


def test_only_a_declaration_at_the_start_counts():
    meta, padding = b"<meta charset=iso-8859-2>", b"<html>" + b" " * 2000
    assert chardet.detect(meta + padding + b"caf\xe9")["encoding"] == "iso-8859-2"
    assert chardet.detect(padding + meta + b"caf\xe9")["encoding"] == "windows-1252"
    assert chardet.sniff(padding + meta + b"caf\xe9").encoding == "ISO-8859-2"


def test_language_and_binary():
    assert chardet.detect(RUSSIAN.encode("koi8-r"))["language"] == "ru"
    assert chardet.detect(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR") == {"encoding": None, "confidence": 0.0, "language": None}
    assert chardet.detect(b"")["encoding"] == "ascii"


def test_detect_all_ranks_the_readings():
    every, likely = chardet.detect_all(b"\xe4\xe0", ignore_threshold=True), chardet.detect_all(b"\xe4\xe0")
    confidences = [found["confidence"] for found in every]
    assert len(every) > len(likely) and confidences == sorted(confidences, reverse=True)
    assert len({b"\xe4\xe0".decode(found["encoding"], "replace") for found in every}) == len(every)


def test_a_long_stream_is_done_early_with_a_name_that_fits_the_rest():
    detector, chunks = chardet.UniversalDetector(), 0
    while not detector.done:
        detector.feed(JAPANESE.encode("shift_jis") * 1000)
        chunks += 1
    assert chunks < 20
    assert detector.close()["encoding"] == "charsift-shift_jis"


@pytest.mark.parametrize("encoding", [*_MULTI_BYTE, "windows-1252", "windows-1255", "KOI8-U", "macintosh", "IBM737"])
def test_the_shortcuts_agree_with_decoding_twice(encoding):
    generator = random.Random(encoding)
    candidates = _MULTI_BYTE.get(encoding) or [python_name(b"", encoding, False)]
    for _ in range(3000):
        data = b"".join(
            generator.choice([b"a", b"~\\", bytes([generator.randrange(128, 256), generator.randrange(48, 256)])])
            for _ in range(3)
        )[: generator.choice([3, 9])]
        text = data.decode(f"charsift-{encoding}", "replace")
        equal = [codec for codec in candidates if data.decode(codec, "replace") == text]
        assert python_name(data, encoding, False) == [*equal, f"charsift-{encoding.lower()}"][0], data
