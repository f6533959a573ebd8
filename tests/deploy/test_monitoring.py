import json
import re
import subprocess
from pathlib import Path

from motet_shared.serving.metrics import exposition
from tests.requirements import require_program

ROOT = Path(__file__).parents[2]
ALERTS = ROOT / "deploy" / "prometheus" / "alerts.yml"
DASHBOARD = ROOT / "deploy" / "grafana" / "dashboards" / "motet.json"
GATEWAY = 'job="motet-gateway"'


def promtool(*arguments):
    run = subprocess.run([require_program("promtool"), *arguments], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def test_every_query_is_valid_and_names_metrics_that_exist(tmp_path):
    panels = json.loads(DASHBOARD.read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]
    rules = [{"record": "q", "expr": each.replace("$__rate_interval", "1m")} for each in queries]
    (tmp_path / "rules").write_text(json.dumps({"groups": [{"name": "panels", "rules": rules}]}))
    promtool("check", "rules", "--lint=none", tmp_path / "rules")
    promtool("check", "config", ALERTS.with_name("prometheus.yml"))

    used = re.findall(r"(motet_\w+?)(?:_bucket|_sum|_count)?\b", f"{queries}{ALERTS.read_text()}")
    assert set(used) <= set(re.findall(r"# TYPE (\w+)", exposition().decode()))


def test_each_alert_is_documented_and_fires_only_when_it_should(tmp_path):
    names = re.findall(r"alert: (\w+)", ALERTS.read_text())
    assert all(f"`{name}`" in (ROOT / "docs" / "operations.md").read_text() for name in names)

    well = {
        f"up{{{GATEWAY}}}": "1x20",
        f'motet_requests_total{{{GATEWAY}, route="/translate", status="200"}}': "0+100x20",
        f'motet_replicas{{{GATEWAY}, service="combiner"}}': "1x20",
    }
    latency = f'motet_request_seconds_bucket{{{GATEWAY}, route="/translate", le='
    refusals = f'motet_requests_total{{{GATEWAY}, status="503", route='
    ill = {
        f"up{{{GATEWAY}}}": "0x20",
        f'motet_replicas{{{GATEWAY}, service="combiner"}}': "0x20",
        f'{latency}"1.0"}}': "0x20",
    } | dict.fromkeys(
        [
            f'{latency}"5.0"}}',
            f'{latency}"+Inf"}}',
            f'{refusals}"refused"}}',
            f'{refusals}"/translate"}}',
            f'motet_degraded_answers_total{{{GATEWAY}, service="combiner"}}',
            f"motet_cache_failures_total{{{GATEWAY}}}",
            f"motet_store_failures_total{{{GATEWAY}}}",
            "motet_failed_model_loads_total",
        ],
        "0+50x20",
    )
    firing = 'count(ALERTS{alertstate="firing"}) or vector(0)'
    cases = [
        {
            "interval": "1m",
            "input_series": [{"series": name, "values": values} for name, values in series.items()],
            "promql_expr_test": [
                {"expr": firing, "eval_time": "19m", "exp_samples": [{"value": count}]}
            ],
        }
        for series, count in ((well, 0), (well | ill, len(names)))
    ]
    (tmp_path / "test").write_text(json.dumps({"rule_files": [str(ALERTS)], "tests": cases}))
    promtool("test", "rules", tmp_path / "test")
