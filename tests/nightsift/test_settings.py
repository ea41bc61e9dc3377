import pytest

from nightsift.errors import UsageError
from nightsift.settings import load_settings


def load(home, file="", **variables):
    (home / "nightsift.toml").write_text(file)
    named = {f"NIGHTSIFT_{name.upper()}": value for name, value in variables.items()}
    return load_settings({"NIGHTSIFT_HOME": str(home), **named})


def test_the_environment_wins_over_the_file(tmp_path):
    file = '\ufeffhost_delay = 5\nNIGHTSIFT_MAX_RESULTS = "7"\nallow_networks = ["10.0.0.1/8"]'
    settings = load(tmp_path, file, host_delay="2", max_results="")
    assert (settings.host_delay, settings.max_results) == (2, 7)
    assert list(map(str, settings.allow_networks)) == ["10.0.0.0/8"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("host_delay", "-1"),
        ("max_results", "many"),
        ("allow_networks", "10.0.0.0/8, lan"),
        ("searxng_url", "localhost:8888"),
        ("smtp_url", "smtp://host:port"),
        ("smtp_url", "smtp://me:secret@host"),
        ("mail_from", "nobody"),
    ],
)
def test_a_bad_value_names_its_setting(tmp_path, name, value):
    with pytest.raises(UsageError, match=f"NIGHTSIFT_{name.upper()}") as raised:
        load(tmp_path, **{name: value})
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(("file", "cause"), [('smpt_url = "x"', "no setting"), ("a = b", "line 1")])
def test_a_slip_in_the_file_is_not_passed_over(tmp_path, file, cause):
    with pytest.raises(UsageError, match=cause):
        load(tmp_path, file)


def test_the_sender_is_the_login_where_that_is_an_address(tmp_path):
    assert load(tmp_path, smtp_user="me@example.org").sender == "Nightsift <me@example.org>"
