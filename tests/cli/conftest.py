"""Runs the built command, which the variable CHARSIFT names, as a user would."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def program():
    return str(Path(os.environ.get("CHARSIFT", ROOT / "build/test/charsift")).resolve())


@pytest.fixture
def run(program, tmp_path):
    """Runs the command in a scratch folder and checks its exit status."""

    def run(*arguments, stdin=b"", exit=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": tmp_path, "timeout": 120, **options}
        result = subprocess.run([program, *arguments], input=stdin, **options)
        result.messages = result.stderr.decode()
        assert result.returncode == exit, result.messages
        return result

    return run


@pytest.fixture
def shared():
    """Gives a path below ../shared, or skips the test."""

    def shared(relative):
        path = ROOT.parent / "shared" / relative
        if not path.exists():
            pytest.skip(f"needs ../shared/{relative}")
        return path

    return shared


@pytest.fixture(scope="session")
def browser():
    """A Selenium driver for headless Chromium, or a skip where that is missing."""
    webdriver = pytest.importorskip("selenium.webdriver")
    chromium, driver_program = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver_program):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    flags = (
        "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update "
        "disable-sync disable-dev-shm-usage no-proxy-server window-size=1280,900"
    )
    for flag in flags.split():
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    # As root or in a container, Chromium does not start without this. It only ever sees the tests' own pages.
    options.add_argument("--no-sandbox")
    driver = webdriver.Chrome(service=webdriver.chrome.service.Service(driver_program), options=options)
    yield driver
    driver.quit()
