"""The playground, in headless Chromium. $SANDGLASS_SCREENSHOTS names a folder for pictures."""

import http.client
import os
import shutil
import socket
from contextlib import suppress
from urllib.parse import urlsplit

from harness import TIMEOUT, CommandTest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

BROWSER_FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync
    --disable-background-networking --disable-component-update --disable-dev-shm-usage
    --no-proxy-server --window-size=1280,860"""


class PlaygroundTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.url = self.start("playground").stdout.readline().split()[-1]


class OtherPages(PlaygroundTest):
    def status(self, method, path, **headers):
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc)
        self.addCleanup(connection.close)
        connection.request(method, path, '{"start": {}}' if method == "POST" else None, headers)
        return connection.getresponse().status

    def test_only_its_own_page_can_drive_it(self):
        self.assertEqual(self.status("POST", "/api/start", Origin=self.url.rstrip("/")), 200)
        self.assertEqual(self.status("POST", "/api/start"), 403)
        self.assertEqual(self.status("POST", "/api/start", Origin="http://other.test"), 403)
        rebound = {"Host": "other.test", "Origin": "http://other.test"}
        self.assertEqual(self.status("POST", "/api/start", **rebound), 403)
        self.assertEqual(self.status("GET", "/", **rebound), 403)
        self.assertEqual(self.status("GET", "/api/start"), 404)

    def test_silent_connections_are_closed(self):
        url = urlsplit(self.url)
        address = (url.hostname, url.port)
        peers = [self.enterContext(socket.create_connection(address, TIMEOUT)) for _ in range(70)]
        self.assertEqual(self.status("GET", "/"), 200)
        self.assertEqual(peers[0].recv(1), b"")

    def test_long_headers(self):
        head = b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n"
        url = urlsplit(self.url)
        with socket.create_connection((url.hostname, url.port)) as peer, suppress(ConnectionError):
            peer.sendall(head + b"a: " + b"x" * 70_000 + b"\r\n\r\n")
            self.assertIn(b" 400 ", peer.recv(100))
        self.assertEqual(self.status("GET", "/", Cookie="a=" + "x" * 30_000), 200)


class InABrowser(PlaygroundTest):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in BROWSER_FLAGS.split():
            options.add_argument(flag)
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        cls.browser = webdriver.Chrome(
            options=options, service=Service(shutil.which("chromedriver"))
        )
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        super().setUp()
        self.browser.get(self.url)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])
        # The page's last request must not meet a server that is gone, and show in the next log.
        self.browser.get("about:blank")
        self.browser.get_log("browser")

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def text(self, selector):
        script = "return document.querySelector(arguments[0]).innerText"
        return self.browser.execute_script(script, selector).replace("\n", " ")

    def wait_until(self, condition):
        WebDriverWait(self.browser, TIMEOUT, poll_frequency=0.02).until(lambda _: condition())

    def press(self, button, status):
        (self.all(button)[0] if isinstance(button, str) else button).click()
        self.wait_until(lambda: self.text("#status") != "Running…")
        self.assertEqual(self.text("#status"), status, self.text("#output"))

    def reply(self, index, text, status):
        self.all(".call input")[index].send_keys(text)
        self.press(self.all(".call button:first-of-type")[index], status)

    def choose(self, title):
        Select(self.all("#example")[0]).select_by_visible_text(title)

    def edit(self, source):
        script = "document.querySelector('.CodeMirror').CodeMirror.setValue(arguments[0])"
        self.browser.execute_script(script, source)

    def picture(self, name):
        if folder := os.environ.get("SANDGLASS_SCREENSHOTS"):
            self.browser.save_screenshot(f"{folder}/{name}.png")

    def test_breakpoints_steps_and_scope(self):
        line_5 = [node for node in self.all(".CodeMirror-linenumber") if node.text == "5"]
        line_5[-1].click()
        for _ in range(3):
            self.press("#run", "Paused at line 5")
        self.assertIn("counts { the: 1, sand: 1 }", self.text("#scope"))
        self.assertRegex(self.text("#stack"), "^countWords line 5 .* line 10")
        self.assertRegex(self.text("#usage"), r"fuel \d+ · heap \d+ KiB")
        self.assertIn(":5", self.text(".instruction.current"))
        webdriver.ActionChains(self.browser).move_to_element(
            self.all(".instruction.current")[0]
        ).perform()
        self.assertTrue(self.all(".linked-source"))
        self.picture("playground")
        self.press("#back", "Paused at line 5")
        self.assertIn("counts { the: 1 }", self.text("#scope"))
        self.all(".breakpoint")[0].click()
        self.press("#out", "Paused at line 11")
        self.press("#over", "Paused at line 12")
        self.press("#run", "Done")
        self.assertEqual(self.text("#output"), "distinct words: 6 [ 'the', 2 ]")

    def test_stepping_back_replays_the_same_random_numbers(self):
        self.edit("const r = Math.random();\nconsole.log(r);\nr;")
        self.press("#run", "Done")
        first = self.text("#output")
        self.press("#back", "Paused")
        self.assertEqual(self.text("#output"), "")
        self.press("#run", "Done")
        self.assertEqual(self.text("#output"), first)

    def test_calls_are_answered_by_hand(self):
        self.choose("SandScript: answer an agent's tools")
        self.press("#run", "Waiting for a reply")
        self.reply(1, "20", "Waiting for a reply")
        self.reply(0, "5", "Done")
        self.assertIn("Lima is the warmest", self.text("#output"))
        self.press("#back", "Waiting for a reply")
        self.reply(0, "30", "Done")
        self.assertIn("Oslo is the warmest", self.text("#output"))

    def test_a_quota_ends_a_run(self):
        self.choose("SandScript: run out of fuel")
        self.press("#run", "Failed")
        self.assertRegex(self.text("#output"), "^fuel")

    def test_program_text_stays_text(self):
        self.edit("const s = '<img src=x>'; console.log(s); throw Error(s)")
        self.press("#run", "Failed")
        self.assertEqual(self.text("#output").count("<img src=x>"), 2)
        self.assertEqual(self.all("img"), [])

    def test_safescript_shows_its_flows_and_runs(self):
        self.choose("Safescript: see where a token goes")
        self.wait_until(lambda: "chat.example.com" in self.text("#signature"))
        self.assertEqual(len(self.all("#flows path")), 4)
        self.press("#run", "Waiting for a reply")
        self.reply(0, '{"status": 200, "body": "sunny"}', "Waiting for a reply")
        self.assertIn('"body":"sunny"', self.text("#calls"))
        self.picture("playground-safescript")
        self.reply(0, '{"status": 201, "body": ""}', "Done")
        self.assertEqual(self.text("#output"), "201")
        self.choose("Safescript: map, filter and reduce")
        self.press("#run", "Done")
        self.assertEqual(self.text("#output"), "50")
