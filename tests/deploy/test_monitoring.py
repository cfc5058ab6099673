"""The alert rules and the dashboard, against a real Prometheus that scrapes a loaded server."""

import json
import math
import re
import subprocess
import unittest
from urllib.parse import urlencode

from rig import REQUEST, ROOT, Process, Rig, Server, fetch, free_address, wait_until

RULES = ROOT / "deploy/prometheus"
DASHBOARD = json.loads((ROOT / "deploy/grafana/sandglass.json").read_text())
PANELS = {panel["title"]: panel for panel in DASHBOARD["panels"] if panel["type"] != "row"}
ANSWERED = 200


class RulesTest(unittest.TestCase):
    def test_rules_pass_their_unit_tests(self):
        subprocess.run(["promtool", "test", "rules", RULES / "alerts_test.yml"], check=True)

    def test_every_alert_has_a_unit_test_and_is_documented(self):
        alerts = set(re.findall(r"alert: (\w+)", (RULES / "alerts.yml").read_text()))
        tested = re.findall(r"alertname: (\w+)", (RULES / "alerts_test.yml").read_text())
        documented = re.findall(r"\| `(Sandglass\w+)`", (ROOT / "docs/operations.md").read_text())
        self.assertEqual(alerts, set(tested))
        self.assertEqual(alerts, set(documented))


class LoadedServerTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        rig = cls.enterClassContext(Rig())
        tenants = rig.tenants(acme="", capped="limits.requests_per_second = 1", idle="")
        server = Server(rig, "--config", tenants, "--redis", rig.redis())
        cls.start_prometheus(rig, server)
        wait_until(lambda: cls.query("sandglass_redis_up == 1"), "the first scrape")

        rig.load(
            server.address, "acme", *REQUEST, f"--runs={ANSWERED}", "--reply-delay=40"
        ).report()
        rig.load(server.address, "capped", rig.write("throw 1", ".js"), "--runs=20").report()
        rig.load(
            server.address, "acme", *REQUEST, "--runs=7", "--streams=1", "--reply-delay=600000"
        )
        waiting = f'sandglass_runs_total{{outcome="ok"}} == {ANSWERED} and on (tenant) '
        wait_until(lambda: cls.query(waiting + "sandglass_active_runs == 7"), "the last scrape")

    @classmethod
    def start_prometheus(cls, rig, server):
        target = {"targets": [server.metrics_address]}
        config = {
            "global": {"scrape_interval": "500ms", "evaluation_interval": "1s"},
            "rule_files": [str(RULES / "alerts.yml")],
            "scrape_configs": [{"job_name": "sandglass", "static_configs": [target]}],
        }
        cls.address = free_address()
        command = [
            "prometheus",
            f"--config.file={rig.write(json.dumps(config), '.yml')}",
            f"--storage.tsdb.path={rig.folder}/samples",
            f"--web.listen-address={cls.address}",
        ]
        process = Process(rig, command)
        process.await_start(lambda: "Server is ready" in process.log.read_text())

    @classmethod
    def api(cls, path, **parameters):
        return json.loads(fetch(f"http://{cls.address}/api/v1/{path}?{urlencode(parameters)}"))

    @classmethod
    def query(cls, expression):
        return cls.api("query", query=expression)["data"]["result"]

    def lines(self, target, tenant=".+"):
        """What Grafana would draw for one query: each line's legend and its latest value."""
        expression = target["expr"]
        for name, value in {"__rate_interval": "5m", "instance": ".+", "tenant": tenant}.items():
            expression = expression.replace("$" + name, value)
        legend = target.get("legendFormat", "").replace("{{", "{").replace("}}", "}")
        found = self.query(expression)
        return {legend.format(**series["metric"]): float(series["value"][1]) for series in found}

    def panel(self, title, **variables):
        return self.lines(PANELS[title]["targets"][0], **variables)

    def test_every_query_draws_finite_values_under_labels_that_exist(self):
        for title, panel in PANELS.items():
            for target in panel["targets"]:
                with self.subTest(title, expr=target["expr"]):
                    values = self.lines(target).values()
                    self.assertTrue(values)
                    self.assertTrue(all(map(math.isfinite, values)), values)

    def test_panels_show_what_happened(self):
        self.assertEqual(self.panel("Replicas up"), {"": 1})
        self.assertEqual(self.panel("Cut off from Redis"), {"": 0})
        self.assertEqual(self.panel("Runs in progress"), {"": 7})
        self.assertEqual(self.panel("Runs in progress", tenant="idle"), {"": 0})
        self.assertEqual(set(self.panel("Runs by outcome")), {"ok", "runtime"})
        self.assertEqual(set(self.panel("Runs by outcome", tenant="acme")), {"ok"})
        self.assertEqual(set(self.panel("Refusals by limit")), {"requests_per_second"})
        self.assertGreater(self.panel("Wait for a tool")["p50"], 0.025)
        self.assertGreater(self.panel("Cache hit ratio")["hits"], 0.5)

    def test_variables_have_values(self):
        values = {}
        for variable in DASHBOARD["templating"]["list"]:
            if variable["type"] == "query":
                metric, label = re.findall(r"label_values\((\w+), (\w+)\)", variable["query"])[0]
                values[variable["name"]] = {found["metric"][label] for found in self.query(metric)}
        self.assertEqual(values["tenant"], {"acme", "capped", "idle"})
        self.assertEqual(len(values["instance"]), 1)

    # The unit tests feed the rules made-up series, and so would not notice a renamed one.
    def test_alerts_select_series_that_the_server_has(self):
        groups = self.api("rules")["data"]["groups"]
        rules = [rule for group in groups for rule in group["rules"]]
        self.assertTrue(rules)
        for rule in rules:
            selectors = re.findall(r"\b(?:up|process_\w+|sandglass_\w+)(?:{.*?})?", rule["query"])
            with self.subTest(rule["name"]):
                self.assertTrue(selectors)
                self.assertEqual([name for name in selectors if not self.query(name)], [])
