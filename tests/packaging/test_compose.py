from ipaddress import ip_network
from pathlib import Path

import yaml

from emolabel_backend.addresses import allowing_settings
from emolabel_backend.demo.servers import LABEL_STUDIO_VERSION

ROOT = Path(__file__).parents[2]
COMPOSE = yaml.safe_load((ROOT / "compose.yaml").read_text())


def test_label_studio_may_call_the_backends_network_and_no_other_private_one():
    network = ip_network(COMPOSE["networks"]["default"]["ipam"]["config"][0]["subnet"])
    settings = COMPOSE["services"]["label-studio"]["environment"]
    assert allowing_settings(f"http://{network[2]}").items() <= settings.items()


def test_label_studio_and_browsers_reach_the_backend_by_one_name_with_a_dot():
    backend = COMPOSE["services"]["backend"]
    [alias] = backend["networks"]["default"]["aliases"]
    assert alias.endswith(".localhost")
    assert backend["environment"]["EMOLABEL_BACKEND_URL"] == f"http://{alias}:9090"
    assert backend["ports"] == ["127.0.0.1:9090:9090"]


def test_ports_are_published_on_loopback_alone():
    ports = [port for service in COMPOSE["services"].values() for port in service.get("ports", [])]
    assert {port.split(":")[0] for port in ports} == {"127.0.0.1"}


def test_one_version_of_label_studio_is_named_everywhere():
    assert COMPOSE["services"]["label-studio"]["image"].endswith(f":{LABEL_STUDIO_VERSION}")
