import random

import pytest

from typer_app.verdicts.version_order import in_order


@pytest.mark.parametrize(
    "order",
    [
        # From the specification of Semantic Versioning, without its bare "alpha.beta".
        "1.0.0-alpha 1.0.0-alpha.1 1.0.0-beta 1.0.0-beta.2 1.0.0-beta.11 1.0.0-rc.1 1.0.0 2.0.0",
        # In the order of PEP 440.
        "1.0.dev456 1.0a1 1.0a12 1.0b2 1.0rc1 1.0 1.0.15 1.1.dev1",
        "1.9 v1.10 2.0-SNAPSHOT 2-preview 2.0_RC2 2.0.0-rc10 2.0 2.0.1-rc1 2.1",
        "large-v3-beta large-v3-rc1 large-v3",
    ],
)
def test_versions_take_their_order_however_they_were_measured(order):
    expected = order.split()
    for seed in range(20):
        assert in_order(random.Random(seed).sample(expected, len(expected))) == expected


@pytest.mark.parametrize(
    "measured",
    [
        "nightly-b nightly-a 7b 3b",
        "2.0 2.0-hotfix 2.0-pretrained 2.0-device 2.0+rc.1",
        "2.0-dev-9fa3 2.0-dev-1bc2",
        "1.0 small 2.0",
    ],
)
def test_other_names_stay_as_they_were_measured(measured):
    assert in_order(measured.split()) == measured.split()
