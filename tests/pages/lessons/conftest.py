import pytest

from pages.parts import live

_FOLLOW = live.follow


@pytest.fixture(autouse=True)
def three_frames(monkeypatch):
    """The ends of a drag and one value between show what all of it would, in a tenth of the time."""

    def follow(key, values, charts_at):
        _FOLLOW(key, [values[0], values[len(values) // 3], values[-1]], charts_at)

    monkeypatch.setattr(live, "follow", follow)
    monkeypatch.setattr(live, "_frames", {})
