"""What the playground keeps and shows stays bounded."""

import http.client
import json
from urllib.parse import urlsplit

from harness import TIMEOUT, CommandTest


class Playground(CommandTest):
    def setUp(self):
        super().setUp()
        self.url = self.start("playground").stdout.readline().split()[-1]

    def post(self, path, body, **headers):
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=TIMEOUT)
        self.addCleanup(connection.close)
        connection.request("POST", path, json.dumps(body), {"Origin": self.url[:-1], **headers})
        response = connection.getresponse()
        return response.status, response.read().decode()

    def open(self, source):
        program = {"language": "LANGUAGE_SANDSCRIPT", "source": source}
        return json.loads(self.post("/api/start", {"start": {"program": program}})[1])

    def test_the_size_of_a_request(self):
        answer = self.post("/api/start", {}, **{"Content-Length": (8 << 20) + 1})
        self.assertEqual(answer, (413, "The request is over 8 MiB."))

    def test_open_programs(self):
        first, second, *_ = [self.open("1")["id"] for _ in range(9)]
        self.assertIn("Start it again", self.post("/api/advance", {"id": first})[1])
        self.assertEqual(self.post("/api/advance", {"id": second})[0], 200)

    def test_instructions_and_log_lines(self):
        view = self.open("".join(f"console.log({number});" for number in range(2000)))
        self.assertEqual(len(view["code"]["instructions"]), 5000)
        logs = json.loads(self.post("/api/advance", {"id": view["id"]})[1])["logs"]
        self.assertEqual(len(logs), 1000)
        self.assertIn("1999", str(logs[-1]))
