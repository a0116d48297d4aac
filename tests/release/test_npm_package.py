"""The packed npm package, installed outside the checkout, in Node, Chromium, Vite and TypeScript."""

import json
import shutil
import subprocess

import pytest
from selenium.webdriver.support.wait import WebDriverWait

from cli.conftest import ROOT
from release import js_cases
from release.js_builds import serve


def output_of(folder, *command):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def project(js_dist, tmp_path_factory):
    folder = shutil.copytree(ROOT / "bindings/js/test/consumer", tmp_path_factory.mktemp("user") / "project")
    (tarball,) = js_dist.glob("charsift-*.tgz")
    output_of(folder, "npm", "install", "--no-audit", "--no-fund", tarball)
    output_of(folder, "node_modules/.bin/vite", "build", "--base", "./")
    return folder


@pytest.fixture(params=["agreement", "indexes", "reports", "guessing"])
def cases(request, shared):
    if request.param == "indexes":
        return list(js_cases.index_cases(shared("conformance/whatwg-encoding")))
    if request.param == "reports":
        return list(js_cases.reported_cases(shared("cases")))
    return list(js_cases.guessing_cases() if request.param == "guessing" else js_cases.agreement_cases())


def test_cases_pass_in_node(project, cases):
    (project / "cases.json").write_text(json.dumps(cases))
    assert json.loads(output_of(project, "node", "node.js", "cases.json")) == {"passed": len(cases), "failed": []}


@pytest.mark.parametrize(
    ("page", "runner"), [("dist/index.html", "page"), ("dist/index.html", "worker"), ("unbundled.html", "page")]
)
def test_cases_pass_in_chromium(project, browser, cases, page, runner):
    with serve(project) as (address, _):
        browser.get(f"{address}/{page}")
        WebDriverWait(browser, 60).until(lambda _: browser.execute_script("return 'runners' in window"))
        result = browser.execute_script(f"return runners.{runner}(JSON.parse(arguments[0]))", json.dumps(cases))
    assert result == {"passed": len(cases), "failed": []}


def test_a_strict_typescript_project_uses_it(project):
    output_of(project, "node_modules/.bin/tsc")
    printed = output_of(project, "node", "typed/typed.mjs") + output_of(project, "node", "typed/typed.cjs")
    assert printed == "KOI8-R чай чай\nUTF-8 read as windows-1252 0 UnmappableError\ncafé UTF-8\n"


def test_the_kernel_tests_pass_in_webassembly(js_dist):
    native, build = ROOT / "bindings/js/native", ROOT / "build/wasm"
    output_of(ROOT, "cmake", "-S", native, "-B", build, "-DCHARSIFT_KERNEL_TESTS=ON")
    output_of(ROOT, "ninja", "-C", build, "simd_test.wasm")
    node = ["node", "--no-warnings", "--no-turbo-fast-api-calls"]  # With fast calls, Node 20's WASI crashes at exit.
    printed = output_of(ROOT, *node, "bindings/js/test/run-wasi.js", build / "simd_test.wasm")
    assert "[       OK ] Dispatch.HasSimd128InWebAssembly" in printed
