import shutil
import subprocess
from pathlib import Path

import pytest

from tests.requirements import require_module, require_program

FOLDER = Path(__file__).parents[2] / "deploy" / "kubernetes"


@pytest.fixture(scope="module")
def manifests(tmp_path_factory):
    """With every optional service turned on."""
    folder = shutil.copytree(FOLDER, tmp_path_factory.mktemp("deploy") / "kubernetes")
    listing = folder / "kustomization.yaml"
    listing.write_text(listing.read_text().replace("# - services/", "- services/"))
    built = subprocess.check_output([require_program("kubectl"), "kustomize", folder])
    return list(require_module("yaml").safe_load_all(built))


def test_they_follow_the_kubernetes_schemas(manifests):
    schemas = require_module("kubernetes_validate")
    for manifest in manifests:
        schemas.validate(manifest, "1.33", strict=True)


def test_each_server_has_its_own_service_autoscaler_and_budget(manifests):
    specs = {(each["kind"], each["metadata"]["name"]): each.get("spec") for each in manifests}
    servers = {name for kind, name in specs if kind == "Deployment"} - {"motet-cache"}
    assert {"motet-gateway", "motet-normalizer", "motet-decoder-phrase"} < servers
    for name in servers:
        labels = specs["Deployment", name]["template"]["metadata"]["labels"]
        assert f"motet-{labels['app.kubernetes.io/component']}" == name
        assert specs["Service", name]["selector"] == labels
        assert (specs["Service", name].get("clusterIP") == "None") == (name != "motet-gateway")
        assert specs["PodDisruptionBudget", name]["selector"]["matchLabels"] == labels
        assert specs["HorizontalPodAutoscaler", name]["scaleTargetRef"]["name"] == name


def test_only_pods_with_the_engines_keys_have_a_way_out(manifests):
    pods = [each["spec"]["template"] for each in manifests if "template" in each.get("spec", {})]
    with_keys = {
        pod["metadata"]["labels"]["app.kubernetes.io/component"]
        for pod in pods
        for variable in pod["spec"]["containers"][0].get("env", [])
        if variable["name"] == "MOTET_ENGINE_KEYS" and "secretKeyRef" in variable["valueFrom"]
    }
    [policy] = [each["spec"] for each in manifests if "egress" in each.get("spec", {})]
    [selector] = policy["podSelector"]["matchExpressions"]
    assert selector["operator"] == "NotIn"
    assert set(selector["values"]) == with_keys == {"decoder-engines", "trainer"}
