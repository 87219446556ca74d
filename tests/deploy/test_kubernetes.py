import re
import sys
from pathlib import Path

import httpx
import pytest
import yaml

from tests.deploy.local import lasting_ports
from tests.deploy.programs import DEPLOY, output_of, program
from tests.deploy.settings import ROLES, variables_of
from tests.support.waiting import PATIENCE_S, eventually
from tools.prepare import ROOT

PROBES = ["startupProbe", "livenessProbe", "readinessProbe"]
MANUAL = (ROOT / "docs/hosting.md").read_text()
IN_THE_SECRET = re.findall(r"--from-literal=(\w+)=", MANUAL)


@pytest.fixture(scope="module")
def built():
    return output_of(program("kustomize"), "build", DEPLOY / "kubernetes")


@pytest.fixture(scope="module")
def find(built):
    objects = {(it["kind"], it["metadata"]["name"]): it for it in yaml.safe_load_all(built)}
    return lambda kind, name: objects[kind, name]


def pod_of(find, role):
    template = find("Deployment", f"nertz-{role}")["spec"]["template"]
    [container] = template["spec"]["containers"]
    return template, container


def test_the_manifests_fit_the_schemas_of_kubernetes(built, tmp_path):
    (tmp_path / "site.yaml").write_text(built)
    validate = Path(sys.executable).with_name("kubernetes-validate")

    said = output_of(validate, "--strict", tmp_path / "site.yaml")

    assert said.count(" passed for ") == len(list(yaml.safe_load_all(built))), said


@pytest.mark.parametrize("role", ROLES)
def test_a_role_is_confined_and_is_replaced_without_a_gap(find, role):
    pod, container = pod_of(find, role)
    budget = find("PodDisruptionBudget", f"nertz-{role}")["spec"]
    rolling = find("Deployment", f"nertz-{role}")["spec"]["strategy"]["rollingUpdate"]

    assert container["image"] == "registry.example.org/nertz:0.1.0"
    assert pod["spec"]["securityContext"]["runAsNonRoot"]
    assert container["securityContext"]["readOnlyRootFilesystem"]
    assert container["resources"].keys() == {"requests", "limits"}
    assert rolling == {"maxSurge": 1, "maxUnavailable": 0}
    assert budget["selector"]["matchLabels"] == pod["metadata"]["labels"]


@pytest.mark.parametrize("role", ROLES)
async def test_a_roles_command_and_environment_pass_its_probes_on_a_cluster(
    find, role, processes, cluster_server, new_database
):
    pod, container = pod_of(find, role)
    settings, secret = container["envFrom"]
    env = find("ConfigMap", settings["configMapRef"]["name"])["data"]
    env = env | {it["name"]: it["value"] for it in container["env"]}
    assert env.keys() - variables_of(*ROLES) == {"NERTZ_DOMAIN"}
    assert {"name": "http", "containerPort": int(env["NERTZ_PORT"])} in container["ports"]
    assert secret == {"secretRef": {"name": "nertz"}}

    local = dict(zip(("8000", "8001"), map(str, lasting_ports(2)), strict=True))
    env = {name: local.get(value, value) for name, value in env.items()}
    urls = {"NERTZ_REDIS_URL": cluster_server, "NERTZ_DATABASE_URL": new_database("postgresql")}
    assert list(urls) == IN_THE_SECRET
    env |= {"NERTZ_HOST": "127.0.0.1", **urls}
    port, scraped = env["NERTZ_PORT"], local[pod["metadata"]["annotations"]["prometheus.io/port"]]
    env = {k: v.replace("/etc/nertz/files", str(DEPLOY / "kubernetes")) for k, v in env.items()}
    assert container["command"] == ["nertz", role]
    processes.start(role, env=env)

    async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE_S) as http:

        async def passes_its_probes():
            paths = [container[probe]["httpGet"]["path"] for probe in PROBES]
            return all([(await http.get(path)).is_success for path in paths])

        async def has_its_database():
            metrics = await http.get(f"http://127.0.0.1:{scraped}/metrics")
            return "\nnertz_database_up 1" in metrics.raise_for_status().text

        await eventually(passes_its_probes)
        await eventually(has_its_database)
        if role == "gateway":
            assert (await http.get("/metrics")).status_code == 403


def test_the_ingress_leads_from_the_domain_to_the_gateways(find):
    pod, container = pod_of(find, "gateway")
    ingress = find("Ingress", "nertz")["spec"]
    [rule] = ingress["rules"]
    [path] = rule["http"]["paths"]
    service = find("Service", path["backend"]["service"]["name"])["spec"]
    [port] = service["ports"]

    assert [rule["host"]] == ingress["tls"][0]["hosts"] == ["nertz.example.org"]
    assert ingress["ingressClassName"] == "traefik"
    assert service["selector"] == pod["metadata"]["labels"]
    assert port["name"] == path["backend"]["service"]["port"]["name"]
    assert {"name": port["targetPort"], "containerPort": 8000} in container["ports"]


def test_the_sockets_have_an_ingress_of_their_own_which_hashes_on_the_address(find):
    sockets, rest = (find("Ingress", name) for name in ("nertz-sockets", "nertz"))
    [rule], [rests_rule] = sockets["spec"]["rules"], rest["spec"]["rules"]
    [path], [rests_path] = rule["http"]["paths"], rests_rule["http"]["paths"]
    its_class = find("IngressClass", sockets["spec"]["ingressClassName"])

    assert (rule["host"], sockets["spec"]["tls"]) == (rests_rule["host"], rest["spec"]["tls"])
    assert path == rests_path | {"path": "/ws/tables"}
    assert "$request_uri" in sockets["metadata"]["annotations"].values()
    assert f"controllerClass={its_class['spec']['controller']}\n" in MANUAL


def test_the_autoscaler_owns_the_count_of_gateways_and_each_lingers(find):
    target = find("HorizontalPodAutoscaler", "nertz-gateway")["spec"]["scaleTargetRef"]

    assert "replicas" not in find(target["kind"], target["name"])["spec"]
    assert pod_of(find, "gateway")[1]["lifecycle"]["preStop"]["exec"]["command"][0] == "sleep"
