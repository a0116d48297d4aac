"""The playground in Chromium: drop, paste, choose and download."""

import base64
import shutil

import pytest
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from agreement.documents import GERMAN, RUSSIAN
from release.js_builds import serve

DROP = """
const dataTransfer = new DataTransfer();
dataTransfer.items.add(new File([Uint8Array.from(atob(arguments[1]), (c) => c.charCodeAt(0))], arguments[0]));
document.querySelector("#drop").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
"""


class Page:
    def __init__(self, browser, downloads):
        self.browser, self.downloads = browser, downloads
        downloads.mkdir()
        browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads)})

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def wait(self, condition):
        return WebDriverWait(self.browser, 60, poll_frequency=0.1).until(lambda _: condition())

    def find(self, selector):
        return self.wait(lambda: next((found for found in self.all(selector) if found.is_displayed()), None))

    def settle(self):
        self.wait(lambda: not self.all("[aria-busy=true]"))

    def text(self, selector):
        self.settle()
        return self.find(selector).get_property("textContent")

    def drop(self, name, data):
        self.browser.execute_script(DROP, name, base64.b64encode(data).decode())
        self.find(".card")
        self.settle()

    def paste(self, text):
        self.find("#garbled").click()
        self.browser.execute_cdp_cmd("Input.insertText", {"text": text})

    def download(self, name):
        self.settle()
        self.find(".download").send_keys(Keys.ENTER)
        path = self.downloads / name
        self.wait(lambda: list(self.downloads.iterdir()) == [path] and path.stat().st_size)
        data = path.read_bytes()
        path.unlink()
        return data


@pytest.fixture
def page(browser, js_dist, tmp_path):
    """From disk. No test may leave an error in the console, which is where a blocked request would show."""
    browser.set_window_size(1280, 900)
    browser.get((js_dist / "playground/index.html").as_uri())
    browser.get_log("browser")
    yield Page(browser, tmp_path / "downloads")
    assert [entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"] == []


def test_a_dropped_file_is_shown_and_downloaded(page):
    page.drop("kunden.csv", GERMAN.encode("cp1252"))
    assert (page.text(".encoding"), page.text(".preview")) == ("windows-1252", GERMAN.replace("\r", ""))
    assert "% sure" in page.text(".confidence") and "does not name its encoding" in page.text(".evidence")
    assert page.download("kunden-utf8.csv") == GERMAN.encode()
    page.find(".bom").send_keys(Keys.SPACE)
    assert page.download("kunden-utf8.csv") == GERMAN.encode("utf-8-sig")


def test_another_reading_is_one_click_away(page):
    data = b"Ren\xe8 \xe6"
    page.drop("short.txt", data)
    first, other, *_ = page.all(".reading")
    encoding, sample = other.get_property("value"), other.find_element("css selector", ".sample").text
    assert sample != page.text(".preview") and other.find_elements("css selector", "mark")
    other.click()
    assert (page.text(".encoding"), page.text(".preview")) == (encoding, sample)
    assert [button.get_attribute("aria-pressed") for button in (first, other)] == ["false", "true"]
    assert page.download("short-utf8.txt") == sample.encode()
    Select(page.find(".other")).select_by_visible_text("KOI8-R")
    assert page.download("short-utf8.txt") == data.decode("koi8-r").encode()


@pytest.mark.parametrize(
    ("name", "start", "codec"),
    [
        ("a.html", '<meta charset="{}"><p>', "koi8-r"),
        ("a.xml", '<?xml version="1.0" encoding="{}"?><p>', "utf-16"),
        ("a.css", '@charset "{}"; /* ', "cp1251"),
    ],
)
def test_a_download_declares_its_new_encoding(page, name, start, codec):
    page.drop(name, (start.format(codec) + RUSSIAN).encode(codec))
    assert page.download(name.replace(".", "-utf8.")) == (start.format("UTF-8") + RUSSIAN).encode()


def test_an_asp_page_declares_utf_8_by_its_number(page):
    page.drop("a.asp", f"<%@ CodePage=1251 %>{RUSSIAN}".encode("cp1251"))
    assert page.download("a-utf8.asp") == f"<%@ CodePage=65001 %>{RUSSIAN}".encode()


@pytest.mark.parametrize(("utf8_lines", "legacy_lines"), [(9, 1), (1, 9), (30_000, 1)])
def test_repair_reads_both_parts_of_a_mixed_file(page, utf8_lines, legacy_lines):
    line = "Müller lässt grüßen, schön wär es in Köln.\n"
    page.drop("a.txt", line.encode() * utf8_lines + line.encode("cp1252") * legacy_lines)
    assert "Repair garbled text" in page.text(".warnings")
    page.find(".repair").click()
    assert page.download("a-utf8.txt") == line.encode() * (utf8_lines + legacy_lines)
    assert not page.all(".warnings p") and set(page.text(".preview").split("\n")[:-1]) == {line[:-1]}


def test_a_garbled_file_is_repaired_only_on_request(page):
    garbled = GERMAN.encode().decode("cp1252")
    page.drop("a.csv", garbled.encode())
    assert page.download("a-utf8.csv") == garbled.encode()
    page.find(".repair").click()
    assert page.download("a-utf8.csv") == GERMAN.encode()


def test_pasted_text_is_repaired_as_it_is_typed(page):
    page.paste("Itâ€™s a caf")
    assert page.text("#repaired") == "It’s a caf"
    page.find("#garbled").send_keys("Ã©")
    assert page.text("#repaired") == "It’s a café"
    marked = "".join(mark.text for mark in page.all("#repaired mark"))
    assert [character for character in marked if not character.isascii()] == ["’", "é"]
    assert "Saved as UTF-8 but opened as windows-1252" in page.text("#stories")


def test_a_suspicion_is_told_and_the_text_left(page):
    text = "Zoë:\nun café\nZa¿ó³æ gêœl¹ jaŸñ"
    page.paste(text)
    assert page.text("#repaired") == text
    assert "means “Zażółć" in page.text("#stories")


def test_lost_characters_are_guessed_on_request_and_marked(page):
    lost = "Herr M\ufffdller aus K\ufffdln kommt sp\ufffdter ins CafÃ©."
    page.paste(lost)
    assert page.text("#repaired") == lost.replace("Ã©", "é")
    page.find("#guess").click()
    assert page.text("#repaired") == "Herr Müller aus Köln kommt später ins Café."
    assert len(page.all("#repaired mark.guess")) == 3


def test_text_is_never_run_as_markup(page):
    markup = "<img src=x onerror=alert(1)><b>é"
    page.drop(f"{markup}.html", f'<meta charset="<img src=x>">{markup}'.encode("cp1252"))
    page.paste(markup.replace("é", "cafÃ©"))
    assert markup[:-1] in page.text(".preview") and markup[:-1] in page.text("#repaired")
    assert not page.all("img, .preview *, #repaired b")


def test_a_right_to_left_line_starts_at_the_right(page):
    page.drop("a.txt", "שלום עולם, מה שלומכם היום?\nplain".encode("cp1255"))
    script = """
    const left = (index, range = new Range()) => {
      range.setStart(arguments[0].firstChild, index);
      range.setEnd(arguments[0].firstChild, index + 1);
      return range.getBoundingClientRect().left;
    };
    return [left(0), left(25), left(27)];"""
    first_letter, question_mark, next_line = page.browser.execute_script(script, page.find(".preview"))
    assert first_letter > question_mark > 640 > next_line


def test_files_that_cannot_be_read_get_a_message(page, js_dist, tmp_path):
    page.drop("package.tgz", next(js_dist.glob("*.tgz")).read_bytes()[:5000])
    assert "not a text file" in page.text(".message")
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(10**9 + 1)
    page.all("#picker")[0].send_keys(str(tmp_path / "huge.txt"))
    page.wait(lambda: "too large" in page.text(".message"))
    assert not any(button.is_displayed() for button in page.all(".download"))


def test_a_file_of_100_mb_shows_progress(page, tmp_path):
    line = f"{RUSSIAN}\n"
    count = 10**8 // len(line)
    (tmp_path / "big.txt").write_bytes(line.encode("cp1251") * count)
    # These values are seen only if the page runs while the file is read.
    watch = "window.seen = new Set(); setInterval(() => seen.add(document.querySelector('progress')?.value), 5)"
    page.browser.execute_script(watch)
    page.all("#picker")[0].send_keys(str(tmp_path / "big.txt"))
    assert page.text(".encoding") == "windows-1251"
    assert page.browser.execute_script("return seen.size") > 10
    is_right = page.download("big-utf8.txt") == line.encode() * count
    assert is_right
    shutil.rmtree(tmp_path)


def test_the_examples_work_at_a_phones_width_and_nothing_is_sent(page, js_dist):
    browser = page.browser
    metrics = {"width": 340, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    with serve(js_dist / "playground") as (address, requests):
        browser.get(f"{address}/index.html")
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        for button in page.all("#text-examples button"):
            button.send_keys(Keys.ENTER)
            assert page.text("#repaired") != page.find("#garbled").get_property("value")
        for number, button in enumerate(page.all("#file-examples button"), 1):
            button.send_keys(Keys.ENTER)
            page.wait(lambda number=number: len(page.all(".result:not([hidden])")) == number)
        found = [element.text for element in page.all(".encoding")]
        assert found == ["windows-1256", "Shift_JIS", "windows-1250", "windows-1251"]
        assert page.download("letter-utf8.txt").decode().startswith("صديقي")
        overflow = browser.execute_script("return document.documentElement.scrollWidth - innerWidth")
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
        assert overflow <= 0
        assert sorted(requests) == ["/index.html", "/lexicon.js", "/playground.js", "/style.css"]
        # The page's policy refuses even a request to its own server.
        assert browser.execute_script("return fetch('style.css').then(() => 'sent', () => 'refused')") == "refused"
        assert all("Content Security Policy" in entry["message"] for entry in browser.get_log("browser"))
