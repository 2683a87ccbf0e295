import sys
import time

import pytest

from hardware.cameras import CameraOptions, open_camera
from hardware.status import DeviceError
from tests.hardware.fake_picamera2 import MODELS, SCENE, AeFlickerModeEnum, AfModeEnum, Rig
from vision.flaws import BURNT_OUT


@pytest.fixture
def plug_in(monkeypatch):
    def plug_in(rig, source="pi", **options):
        for name, module in rig.modules().items():
            monkeypatch.setitem(sys.modules, name, module)
        return open_camera(source, CameraOptions(**options))

    return plug_in


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("size", [None, (1921, 1080), (8000, 6000)])
def test_it_is_configured_once_and_never_cropped(plug_in, model, size):
    rig = Rig(model)
    plug_in(rig, size=size).read()
    assert (len(rig.configured), rig.cropped) == (1, False)


def test_frames_are_the_grey_plane_without_padding_and_outlive_their_buffer(plug_in):
    rig = Rig("imx219")
    camera = plug_in(rig, "auto")
    frames = [camera.read() for _ in range(6)]
    assert all(frame.grey.shape == (1232, 1640) and (frame.grey == SCENE).all() for frame in frames)
    assert rig.lent == 0


def test_a_late_frame_keeps_the_sensors_time(plug_in):
    frame = plug_in(Rig(late_ms=200)).read()
    assert time.monotonic_ns() - frame.at_ns >= 200_000_000


def test_it_takes_fewer_buffers_when_memory_is_short(plug_in):
    rig = Rig(memory_for_buffers=2)
    plug_in(rig).read()
    assert [config["buffer_count"] for config in rig.configured] == [2]


@pytest.mark.parametrize(
    ("rig", "code"),
    [
        (Rig(model=None), "camera-pi-missing"),
        (Rig(opening_error=IndexError), "camera-pi-missing"),
        (Rig(opening_error=RuntimeError), "camera-busy"),
        (Rig(memory_for_buffers=1), "camera-no-memory"),
    ],
)
def test_a_camera_that_cannot_start_says_why(plug_in, rig, code):
    with pytest.raises(DeviceError, match=code):
        plug_in(rig)


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(DeviceError, match="camera-no-library"):
        open_camera("pi", CameraOptions())


def test_frames_that_stop_are_an_error_and_not_a_hang(plug_in):
    rig = Rig(stops_after=1)
    camera = plug_in(rig)
    camera.read()
    with pytest.raises(DeviceError, match="camera-stalled"):
        camera.read()
    assert rig.jobs_waiting == 0


@pytest.mark.parametrize(
    ("focuses", "focus_cm", "mode", "dioptres"),
    [
        (True, None, AfModeEnum.Auto, None),
        (False, None, AfModeEnum.Manual, 1),
        (True, 80, AfModeEnum.Manual, 1.25),
    ],
)
def test_the_lens_is_focused_once_and_held(plug_in, focuses, focus_cm, mode, dioptres):
    rig = Rig(focuses=focuses)
    plug_in(rig, focus_cm=focus_cm)
    assert (rig.controls["AfMode"], rig.controls.get("LensPosition")) == (mode, dioptres)


@pytest.mark.parametrize(
    ("options", "controls"),
    [
        ({}, {"AeFlickerMode": AeFlickerModeEnum.Manual, "AeFlickerPeriod": 10_000}),
        ({"mains_hz": 60}, {"AeFlickerMode": AeFlickerModeEnum.Manual, "AeFlickerPeriod": 8333}),
        ({"mains_hz": 0}, {}),
        ({"exposure_ms": 17}, {"ExposureTime": 20_000}),
        ({"exposure_ms": 2}, {"ExposureTime": 10_000}),
        ({"exposure_ms": 2, "mains_hz": 0}, {"ExposureTime": 2000}),
    ],
)
def test_exposure_avoids_mains_flicker(plug_in, options, controls):
    rig = Rig("imx219")
    plug_in(rig, **options)
    rig.controls.pop("AeExposureMode", None)
    assert rig.controls == {"FrameDurationLimits": (33_333, 33_333), **controls}


@pytest.mark.parametrize(("options", "exposure_us"), [({}, 10_000), ({"exposure_ms": 100}, 100_000)])
def test_exposure_is_short_unless_it_is_fixed_and_then_the_frame_makes_room(plug_in, options, exposure_us):
    rig = Rig()
    plug_in(rig, **options)
    assert rig.exposure_us == exposure_us


def test_glare_reaches_the_level_that_counts_as_burnt_out(plug_in):
    assert plug_in(Rig(scene=255)).read().grey.min() >= BURNT_OUT


@pytest.mark.parametrize(
    ("model", "focus_cm", "can_focus"),
    [("imx708_wide", None, True), ("imx708_wide", 80, False), ("imx219", None, False)],
)
def test_only_a_lens_with_a_motor_and_no_set_distance_focuses_again(plug_in, model, focus_cm, can_focus):
    rig = Rig(model)
    camera = plug_in(rig, focus_cm=focus_cm)
    if camera.can_focus:
        camera.focus()
    assert (camera.can_focus, rig.focusings) == (can_focus, 2 * can_focus)


def test_a_library_that_is_there_but_does_not_load_says_why(monkeypatch, tmp_path):
    (tmp_path / "picamera2.py").write_text("import pykms_that_is_missing")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(DeviceError, match="camera-broken-library") as failure:
        open_camera("pi", CameraOptions())
    assert "pykms_that_is_missing" in failure.value.status.values["reason"]
