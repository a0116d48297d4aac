"""What programs that were written for chardet use besides `detect(data)`."""

import copy
import pickle
import subprocess
import sys

import pytest

import charsift as chardet
from charsift import EncodingEra, LanguageFilter
from charsift.universaldetector import UniversalDetector

from .samples import FRENCH, JAPANESE, KOREAN, RUSSIAN


def streamed(data, size, *arguments, **options):
    detector = UniversalDetector(*arguments, **options)
    for start in range(0, len(data), size):
        detector.feed(data[start : start + size])
    return detector.close()


CASES = [
    (RUSSIAN.encode("cp866"), {"encoding_era": EncodingEra.DOS}, "ibm866"),
    (RUSSIAN.encode(), {"encoding_era": EncodingEra.DOS}, "utf-8"),
    (KOREAN.encode("euc-kr"), {"lang_filter": LanguageFilter.CJK}, "euc-kr"),
    (RUSSIAN.encode("koi8-r"), {"exclude_encodings": ["koi8_r"]}, "koi8-u"),
    (FRENCH.encode("cp1252"), {"include_encodings": ["utf-8", "cp1252"]}, "windows-1252"),
    (FRENCH.encode("latin-1", "ignore"), {"include_encodings": ["cp1251", "latin-1"]}, "windows-1252"),
    (FRENCH.encode("utf-16"), {"include_encodings": ["utf-16"]}, "utf-16"),
    (FRENCH.encode("utf-8-sig"), {"include_encodings": ["utf-8-sig"]}, "utf-8-sig"),
    (b"<meta charset=latin2>" + FRENCH.encode("cp1252"), {"include_encodings": "cp1252"}, "windows-1252"),
    (b"plain", {"include_encodings": ["utf-16", "cp1251"]}, "cp1251"),
    (b"plain", {"exclude_encodings": ["ascii"]}, "utf-8"),
    (RUSSIAN.encode("cp1251"), {"include_encodings": ["ascii"]}, "cp1252"),
    (RUSSIAN.encode("cp1251"), {"include_encodings": ["ascii"], "no_match_encoding": None}, None),
    (b"", {"empty_input_encoding": "utf-8"}, "utf-8"),
    (b"", {"empty_input_encoding": None}, None),
    (b"plain", {"prefer_superset": True}, "windows-1252"),
    (RUSSIAN.encode("cp1251"), {"compat_names": False}, "cp1251"),
    (b"plain" + RUSSIAN.encode("cp1251"), {"max_bytes": 5}, "ascii"),
    (JAPANESE.encode(), {"max_bytes": 31}, "utf-8"),
]


@pytest.mark.parametrize(("data", "options", "encoding"), CASES, ids=[str(case[1]) for case in CASES])
def test_a_keyword_means_the_same_in_each_call(data, options, encoding):
    found = chardet.detect(data, **options)
    assert found["encoding"] == encoding
    assert chardet.detect_all(data, **options)[0] == streamed(data, 3, **options) == found


def test_filters_hold_for_every_reading():
    def names(**options):
        return {found["encoding"].removeprefix("charsift-") for found in chardet.detect_all(data, True, **options)}

    data = b"\xb0\xa1\xb0\xa2"
    assert names(lang_filter=LanguageFilter.KOREAN) <= {"euc-kr", "johab"} and len(names()) > 2
    assert all("mac" in name for name in names(encoding_era=EncodingEra.LEGACY_MAC))
    assert streamed(data, 1, LanguageFilter.CHINESE_SIMPLIFIED)["encoding"] == "gbk"


def test_wrong_keywords_are_refused():
    with pytest.raises(ValueError, match="unknown encoding 'klingon'"):
        chardet.detect(b"a", include_encodings=["klingon"])
    with pytest.raises(ValueError, match="max_bytes"):
        UniversalDetector(max_bytes=0)
    with pytest.raises(TypeError, match="prefer_supersets"):
        chardet.detect_all(b"a", prefer_supersets=True)


@pytest.mark.parametrize("padding", [0, 5_000_000])
@pytest.mark.parametrize("clone", [copy.copy, lambda detector: pickle.loads(pickle.dumps(detector))])
def test_a_detector_goes_on_from_a_copy(clone, padding):
    data = RUSSIAN.encode("koi8-r")
    detector = chardet.detector.UniversalDetector(exclude_encodings=iter(["koi8-r"]))
    for chunk in [b"", b"ascii " * (padding // 6), data[:-2], data[-2:]]:
        detector.feed(chunk)
        assert len(pickle.dumps(detector)) < 100_000
        original, detector = detector, clone(detector)
        original.feed(JAPANESE.encode("euc-jp") * 9)
    assert detector.close() == clone(detector).close() == chardet.detect(data, exclude_encodings=["koi8-r"])


PROGRAM = r"""
import bs4, feedparser, requests, charsift, sys
text = "日本語の文章です。丸数字もあります。①"
data = charsift.encode(text, "euc-jp")  # Python's own codec lacks the last character.
def results():
    response = requests.Response()
    response._content = data
    soup = bs4.BeautifulSoup(b"<p>" + data, "html.parser")
    feed = feedparser.parse(b"<rss><channel><title>" + data + b"</title></channel></rss>")
    yield response.text, response.apparent_encoding
    yield soup.text, soup.original_encoding
    yield feed.feed.get("title"), feed.encoding
ours = (text, "charsift-euc-jp")
assert ours not in results()
assert charsift.replace_chardet() == charsift.replace_chardet() == ["requests", "bs4", "feedparser"]
assert list(results()) == [ours] * 3, list(results())
assert list(bs4.dammit.EncodingDetector(data).encodings)[:3] == ["charsift-euc-jp", "euc-jp", "utf-8"]
"""


def test_other_libraries_use_it_only_when_asked():
    subprocess.run([sys.executable, "-c", PROGRAM], check=True)
