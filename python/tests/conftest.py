import pytest
from scenes import room

import vkpick


@pytest.fixture(scope="session")
def scene() -> vkpick.Scene:
    """One room, and so one device, for the tests that do not edit it."""
    return room()
