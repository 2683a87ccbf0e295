import pytest

from tests.service.rig import Rig
from web.app import create_app


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path / "data") as running:
        yield running


@pytest.fixture
def app(rig):
    return create_app(rig.service)


@pytest.fixture
def stranger(app):
    return app.test_client()


@pytest.fixture
def joined(app, rig):
    client = app.test_client()
    assert client.post("/api/join", json={"code": rig.code}).status_code == 200
    return client
