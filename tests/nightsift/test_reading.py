from nightsift.run.read import sites_in_turn


def test_sites_are_read_in_turn():
    addresses = {at: f"https://{site}.example/{at}" for at, site in enumerate("aaabbc")}
    assert sites_in_turn(addresses) == [0, 3, 5, 1, 4, 2]
