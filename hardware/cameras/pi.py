"""A camera on the Pi's ribbon cable, through picamera2. Open it only in a process that can be killed."""

from typing import Any

from hardware.cameras.camera import FRAME_TIMEOUT_S, CameraOptions, Frame
from hardware.status import DeviceError

# Binned modes that see the whole sensor. They are named here, because libcamera may otherwise choose a
# cropped one, and because asking `sensor_modes` configures the camera once for each mode.
WHOLE_SENSOR_MODES = {
    "imx708": ((2304, 1296), 10),
    "imx219": ((1640, 1232), 10),
    "imx477": ((2028, 1520), 12),
    "ov5647": ((1296, 972), 10),
}
BUFFER_COUNTS = (4, 3, 2)
FOCUS_TIMEOUT_S = 5.0
# A sensor needs some lines of each frame for itself.
READ_OUT_US = 1000
# Where the lens is put when a bare table gives it nothing to focus on: the usual mounting height.
USUAL_FOCUS_CM = 100.0


class PiCamera:
    def __init__(self, options: CameraOptions) -> None:
        try:
            import picamera2
            from libcamera import ColorSpace, controls
        except ImportError as error:
            if isinstance(error, ModuleNotFoundError) and error.name == "picamera2":
                raise DeviceError("camera-no-library") from error
            raise DeviceError("camera-broken-library", reason=str(error)) from error
        except ValueError as error:  # What a NumPy of the wrong major version raises in its C parts.
            raise DeviceError("camera-numpy", reason=str(error)) from error
        self._mapped, self._enums = picamera2.MappedArray, controls
        # libcamera lists webcams too. They have no sensor modes, and OpenCV drives them better.
        listed = picamera2.Picamera2.global_camera_info()
        position = next((index for index, info in enumerate(listed) if "/usb" not in info["Id"]), None)
        if position is None:
            raise DeviceError("camera-pi-missing")
        self.name: str = listed[position]["Model"]
        try:
            self._camera = picamera2.Picamera2(position)  # Not its "Num": the list is sorted.
        except IndexError as error:
            raise DeviceError("camera-pi-missing") from error
        except RuntimeError as error:
            raise DeviceError("camera-busy") from error
        # A video's grey would run from 16 to 235 only, and glare would never look burnt out.
        self._configure(options, ColorSpace.Sycc())
        self._camera.set_controls(self._exposure(options))
        self._camera.start()
        has_motor = "AfMode" in self._camera.camera_controls
        self.can_focus = has_motor and options.focus_cm is None
        if has_motor:
            self._hold_focus(options.focus_cm)

    def focus(self) -> None:
        self._hold_focus(None)

    def read(self) -> Frame:
        try:
            request = self._camera.capture_request(wait=FRAME_TIMEOUT_S)
        except TimeoutError as error:
            self._camera.cancel_all_and_flush()
            raise DeviceError("camera-stalled") from error
        try:
            width, height = self._camera.camera_config["main"]["size"]
            with self._mapped(request, "main") as mapped:
                # YUV420 begins with the grey plane, in padded rows.
                grey = mapped.array[:height, :width].copy()
            return Frame(request.get_metadata()["SensorTimestamp"], grey)
        finally:
            request.release()

    def close(self) -> None:
        """With a loose cable this may never return."""
        self._camera.close()

    def _configure(self, options: CameraOptions, colour_space: Any) -> None:
        whole = tuple(self._camera.sensor_resolution)
        mode, bit_depth = WHOLE_SENSOR_MODES.get(self.name.partition("_")[0], (whole, 10))
        width = min(options.size[0], whole[0]) if options.size else mode[0]
        if width > mode[0]:
            mode = whole
        # The sensor's own shape, since any other is made by cropping.
        size = (width // 2 * 2, round(width * mode[1] / mode[0] / 2) * 2)
        # libcamera cuts an exposure to the frame's time.
        frame_us = max(round(1e6 / options.fps), _fixed_exposure_us(options) + READ_OUT_US)
        for buffer_count in BUFFER_COUNTS:
            configuration = self._camera.create_video_configuration(
                main={"format": "YUV420", "size": size},
                raw=None,
                colour_space=colour_space,
                sensor={"output_size": mode, "bit_depth": bit_depth},
                buffer_count=buffer_count,
                controls={"FrameDurationLimits": (frame_us, frame_us)},
            )
            try:
                self._camera.configure(configuration)
            except OSError:  # Camera memory is short.
                continue
            return
        raise DeviceError("camera-no-memory")

    def _exposure(self, options: CameraOptions) -> dict[str, Any]:
        if options.exposure_ms:
            return {"ExposureTime": _fixed_exposure_us(options)}
        wanted: dict[str, Any] = {}
        if "AeExposureMode" in self._camera.camera_controls:
            # Indoors the normal mode goes to 30 ms, which smears every hand. This one raises the gain first.
            wanted["AeExposureMode"] = self._enums.AeExposureModeEnum.Short
        if options.mains_hz and "AeFlickerMode" in self._camera.camera_controls:
            wanted["AeFlickerMode"] = self._enums.AeFlickerModeEnum.Manual
            wanted["AeFlickerPeriod"] = _flicker_period_us(options)
        return wanted

    def _hold_focus(self, focus_cm: float | None) -> None:
        if focus_cm is None:
            try:
                if self._camera.autofocus_cycle(wait=FOCUS_TIMEOUT_S):
                    return  # After one cycle the lens stays where it is.
            except TimeoutError:
                self._camera.cancel_all_and_flush()
        dioptres = 100 / (focus_cm or USUAL_FOCUS_CM)
        self._camera.set_controls({"AfMode": self._enums.AfModeEnum.Manual, "LensPosition": dioptres})


def _flicker_period_us(options: CameraOptions) -> int:
    return round(1e6 / (2 * options.mains_hz))


def _fixed_exposure_us(options: CameraOptions) -> int:
    """A fixed exposure turns flicker avoidance off, so it must span whole periods itself. 0 if automatic."""
    exposure_us = round((options.exposure_ms or 0) * 1000)
    if not (exposure_us and options.mains_hz):
        return exposure_us
    return max(1, round(exposure_us / _flicker_period_us(options))) * _flicker_period_us(options)
