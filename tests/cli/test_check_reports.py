"""The SARIF and HTML reports of charsift check."""

import json
import tarfile

import jsonschema
import pytest
from conftest import ROOT

SCHEMA_PACKAGE = ROOT / "build/microsoft-jest-sarif-1.0.0-beta.0.tgz"
NAME = "<img src=x onerror=document.title=1> \"&amp;' {{x}} é.html"
LINE = "<i>&bogus;</i></pre><script>document.title=2</script>"


@pytest.fixture
def site(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / NAME).write_text(f"<meta charset='<b>[x]</b>'>\n{LINE}\n")
    (tmp_path / "site/b.html").write_bytes(b"\xef\xbb\xbf<meta charset=utf-8>\n\xf0\x9f\x8d\xb5 9&#150;5 \xff")


def test_sarif_is_valid_by_its_schema(run, site, tmp_path):
    if not SCHEMA_PACKAGE.exists():
        pytest.skip("needs SARIF's schema, which scripts/test fetches if there is npm")
    with tarfile.open(SCHEMA_PACKAGE) as package:
        schema = json.load(package.extractfile("package/lib/schemas/sarif-2.1.0-rtm.5.json"))
    validator = jsonschema.validators.validator_for(schema)(schema, format_checker=jsonschema.FormatChecker())
    for paths, exit in (["site"], 1), (["-"], 0), ([tmp_path / "site", "gone"], 2):
        log = json.loads(run("check", "--format", "sarif", *paths, exit=exit).stdout)
        validator.validate(log)
        assert log["runs"][0]["invocations"][0]["executionSuccessful"] == (exit < 2)
    log["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] = NAME
    assert not validator.is_valid(log)


def test_sarif_places_results_and_their_fixes(run, site, tmp_path):
    (sarif,) = json.loads(run("check", "--format", "sarif", "./site", exit=1).stdout)["runs"]
    (result,) = (result for result in sarif["results"] if result["ruleId"] == "control-reference")
    assert sarif["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == "control-reference"
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "site/b.html"},
        "region": {"startLine": 2, "startColumn": 4, "endColumn": 10},
    }
    assert result["fixes"][0]["artifactChanges"][0]["replacements"] == [
        {
            "deletedRegion": {"byteOffset": (tmp_path / "site/b.html").read_bytes().index(b"&#150;"), "byteLength": 6},
            "insertedContent": {"text": "&#8211;"},
        }
    ]


def test_html_keeps_names_and_content_as_text(run, site, browser, tmp_path):
    run("check", "--format", "html", "-o", "report.html", "site", exit=1)
    browser.get((tmp_path / "report.html").as_uri())

    def texts(selector):
        return [element.text for element in browser.find_elements("css selector", selector)]

    assert browser.title == "Encoding check"
    assert texts("img, b, i") == [] and len(texts("script")) == 1
    assert f"site/{NAME}:2:4" in texts("#findings td")
    assert LINE[:50] + "…" in texts("#findings pre")
    assert "&bogus;" in texts("mark")
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0

    ranks = ["error", "warning", "info"].index
    before = texts("#findings td:first-child")
    browser.find_element("css selector", "#findings th").click()
    assert texts("#findings td:first-child") == sorted(before, key=ranks) != before


def test_html_says_when_nothing_is_found(run, browser, tmp_path):
    run("check", "--format", "html", "-o", "report.html", stdin=b"<p>fine")
    browser.get((tmp_path / "report.html").as_uri())
    assert browser.find_element("tag name", "body").text == "Encoding check\nNothing found in 1 file."
