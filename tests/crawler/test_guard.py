from ipaddress import ip_address, ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.fetch.guard import is_allowed, is_local_name

NOT_GLOBAL = [
    *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
    *("0.0.0.0", "224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1", "fd00::1", "fec0::1"),
    *("ff0e::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "2001::1"),
]


@pytest.mark.parametrize("address", NOT_GLOBAL)
def test_addresses_that_are_not_global_are_refused(address):
    assert not is_allowed(ip_address(address), [])


@pytest.mark.parametrize("address", ["93.184.215.14", "2606:2800::1", "64:ff9b::5db8:d70e"])
def test_global_addresses_are_allowed(address):
    assert is_allowed(ip_address(address), [])


def test_an_allowed_network_opens_only_itself():
    networks = [ip_network("10.1.0.0/16")]
    assert is_allowed(ip_address("10.1.2.3"), networks)
    assert not is_allowed(ip_address("10.2.2.3"), networks)


@given(st.ip_addresses(v=4), st.sampled_from(["::ffff:", "64:ff9b::"]))
def test_wrapping_an_address_in_ipv6_changes_nothing(address, prefix):
    assert is_allowed(ip_address(f"{prefix}{address}"), []) == is_allowed(address, [])


def test_names_that_only_a_private_network_has_are_local():
    assert all(map(is_local_name, ["wiki", "printer.local", "db.internal."]))
    assert not is_local_name("example.org")
