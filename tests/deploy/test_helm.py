"""The chart, as Helm renders it."""

import json
import os
import subprocess
from functools import cache
from pathlib import Path

import pytest
from typer.main import get_command

from motet.cli import build_app
from tests.requirements import require_module, require_program

CHART = Path(__file__).parents[2] / "deploy" / "helm"
SMALL = f"--values={CHART / 'small.yaml'}"
EVERYTHING = (
    "--set=systems={phrase,phrase@char-pinyin,neural,engines}",
    "--set=ingress.host=example.com,ingress.className=nginx,gateway.rootPath=/motet",
    "--set=store.external=true,trainer.corpusClaim=corpus,image.pullSecrets={pull}",
    "--set=overrides.phrase.replicas=10,overrides.gateway.env.MOTET_TIMEOUT=5",
    f"--set-json=networkPolicy.egress={json.dumps([{'ports': [{'port': 6379}]}])}",
)


def helm_template(*options):
    command = [require_program("helm"), "template", "motet", CHART, *options]
    return subprocess.run(command, capture_output=True, text=True)


@cache
def render(*options):
    """The manifests, by kind and then by name."""
    run, kinds = helm_template(*options), {}
    assert run.returncode == 0, run.stderr
    for each in filter(None, require_module("yaml").safe_load_all(run.stdout)):
        kinds.setdefault(each["kind"], {})[each["metadata"]["name"]] = each
    return kinds


def containers(kinds):
    """The main container of each kind of pod, by its component."""
    workloads = (
        each
        for kind in ("Deployment", "StatefulSet", "Job")
        for each in kinds.get(kind, {}).values()
    )
    pods = (each["spec"]["template"] for each in workloads)
    return {
        pod["metadata"]["labels"]["app.kubernetes.io/component"]: pod["spec"]["containers"][0]
        for pod in pods
    }


def variables(container):
    return {each["name"]: each.get("value") for each in container.get("env", [])}


@pytest.mark.parametrize("options", [(SMALL,), EVERYTHING])
def test_it_follows_the_kubernetes_schemas(options):
    schemas = require_module("kubernetes_validate")
    for named in render(*options).values():
        for manifest in [*named.values()][:3]:  # the rest come from the same lines
            schemas.validate(manifest, "1.33", strict=True)


def test_each_listed_system_gets_a_decoder_that_the_gateway_knows():
    kinds = render(*EVERYTHING)
    running = containers(kinds)
    decoders = {name: each for name, each in running.items() if name.startswith("decoder")}
    systems = {each["args"][-1] for each in decoders.values()}
    assert systems == {"phrase", "phrase@char-pinyin", "neural", "engines"}
    assert decoders["decoder-neural"]["resources"]["limits"] == {"memory": "4Gi"}

    services = [f"motet-{name}" for name in [*decoders, "normalizer", "rescorer", "combiner"]]
    known = variables(running["gateway"])["MOTET_SERVICES"].split()
    assert sorted(known) == sorted(f"http://{name}:5000" for name in services)
    for name in [*services, "motet-gateway"]:
        spec, service = kinds["Deployment"][name]["spec"], kinds["Service"][name]["spec"]
        assert service["selector"] == spec["template"]["metadata"]["labels"]
        assert kinds["PodDisruptionBudget"][name]["spec"]["selector"] == spec["selector"]
        assert (service.get("clusterIP") == "None") == (name != "motet-gateway")
        # Applying again must not take back what an autoscaler has added.
        is_fixed = name == "motet-decoder-phrase"
        assert ("replicas" in spec) == is_fixed != (name in kinds["HorizontalPodAutoscaler"])


def test_the_gateway_takes_its_arguments_and_variables():
    gateway = containers(render(*EVERYTHING))["gateway"]
    command = get_command(build_app()).commands[gateway["args"][0]]
    others = set(variables(gateway)) - {each.envvar for each in command.params}
    assert others == {"MOTET_ADMIN_KEY", "MOTET_THREADS"}
    assert gateway["args"][1] in {name for each in command.params for name in each.opts}


def test_the_ingress_has_tls_and_the_gateways_root_path():
    kinds = render(*EVERYTHING)
    ingress = kinds["Ingress"]["motet"]["spec"]
    assert ingress["tls"] == [{"hosts": ["example.com"], "secretName": "motet-tls"}]
    [path] = ingress["rules"][0]["http"]["paths"]
    assert path["path"] == variables(containers(kinds)["gateway"])["MOTET_ROOT_PATH"] == "/motet"
    assert path["backend"]["service"]["name"] in kinds["Service"]
    assert "Ingress" not in render()


def test_the_small_profile_fits_two_cores_even_during_an_upgrade():
    kinds, millicores, mebibytes = render(SMALL), 0, 0
    assert "HorizontalPodAutoscaler" not in kinds
    assert {each["spec"].get("replicas", 1) for each in kinds["Deployment"].values()} == {1}
    for name, container in containers(kinds).items():
        if requests := container["resources"].get("requests"):
            pods = 1 if name in ("cache", "store") else 2
            millicores += pods * int(requests["cpu"].removesuffix("m"))
            mebibytes += pods * int(requests["memory"].removesuffix("Mi"))
    assert millicores <= 1500  # the rest is for the cluster's own pods
    assert mebibytes <= 3072


def test_waiting_servers_cannot_keep_the_trainer_from_starting():
    assert containers(render())["trainer"]["resources"] == {}


def test_a_trainers_command_succeeds_once_however_often_it_is_applied(tmp_path):
    motet, calls = tmp_path / "motet", tmp_path / "calls"
    motet.write_text(f'#!/bin/sh\necho "$*" >> {calls}\nexit $STATUS\n')
    motet.chmod(0o755)

    def apply(*options, status=0):
        kinds = render("--set=trainer.args={train,--corpus,my corpus.tsv,--seed,1}", *options)
        trainer = containers(kinds)["trainer"]
        command = [word.replace("/models", str(tmp_path)) for word in trainer["command"]]
        given = {"PATH": f"{tmp_path}:{os.defpath}", "STATUS": str(status)}
        assert subprocess.run([*command, *trainer["args"]], env=given).returncode == status
        [job] = kinds["Job"]
        return job, len(calls.read_text().splitlines())

    job, _ = apply(status=1)
    assert apply() == apply() == (job, 2)
    upgraded, runs = apply("--set=image.tag=next")
    assert upgraded != job  # since a Job cannot be changed
    assert runs == 2
    assert apply("--set=trainer.run=2")[1] == apply()[1] == 3
    assert set(calls.read_text().splitlines()) == {"train --corpus my corpus.tsv --seed 1"}


def test_models_outlast_the_release_and_earlier_volumes_can_be_used():
    for claim in render()["PersistentVolumeClaim"].values():
        assert claim["metadata"]["annotations"] == {"helm.sh/resource-policy": "keep"}
    kinds = render("--set=volumes.models.existingClaim=models")
    assert list(kinds["PersistentVolumeClaim"]) == ["motet-kernels"]
    volumes = kinds["Deployment"]["motet-normalizer"]["spec"]["template"]["spec"]["volumes"]
    assert {"name": "models", "persistentVolumeClaim": {"claimName": "models"}} in volumes
    [claim] = kinds["StatefulSet"]["motet-store"]["spec"]["volumeClaimTemplates"]
    assert claim["metadata"]["name"] == "data"


def test_only_pods_with_the_engines_keys_have_a_way_out():
    kinds = render(*EVERYTHING)
    running = containers(kinds).items()
    with_keys = {name for name, each in running if "MOTET_ENGINE_KEYS" in variables(each)}
    policy = kinds["NetworkPolicy"]["motet-no-way-out"]["spec"]
    [selector] = policy["podSelector"]["matchExpressions"]
    assert selector["operator"] == "NotIn"
    assert set(selector["values"]) == with_keys == {"decoder-engines", "trainer"}


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("systems={phrase@pinyin,phrase-pinyin}", "list each once"),
        ("system={phrase}", "system"),
        ("gateway.rootPath=motet", "rootPath"),
        ("gateway.requireKey=true", "requireKey"),
    ],
)
def test_a_mistake_in_the_values_is_refused(setting, cause):
    run = helm_template(f"--set={setting}")
    assert run.returncode
    assert cause in run.stderr
