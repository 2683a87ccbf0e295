"""A network camera's RTSP or MJPEG stream, through FFmpeg."""

import queue
import threading
import time
from contextlib import suppress
from typing import cast

import av

from hardware.cameras.camera import FRAME_TIMEOUT_S, CameraOptions, Frame, Grey
from hardware.status import DeviceError

OPEN_TIMEOUT_S = 10.0
_FFMPEG_OPTIONS = {
    # Over UDP, a lost packet smears the picture until the next key frame.
    "rtsp_transport": "tcp",
    "fflags": "nobuffer",
    "analyzeduration": "500000",
    # A playlist must not lead to a file on this computer.
    "protocol_whitelist": "http,https,rtsp,rtsps,rtp,tcp,tls",
}


class StreamCamera:
    """A thread decodes every frame as it arrives, so that none queues up. An address may hold a password,
    and so appears in no name or status."""

    def __init__(self, address: str, options: CameraOptions) -> None:
        self.name = "RTSP" if address.lower().startswith("rtsp") else "MJPEG"
        self._delay_ns = round(options.delay_ms * 1e6)
        try:
            self._stream = av.open(
                address, options=_FFMPEG_OPTIONS, timeout=(OPEN_TIMEOUT_S, FRAME_TIMEOUT_S)
            )
        # Without their cause, which names the address.
        except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
            raise DeviceError("camera-stream-password") from None
        except av.FFmpegError as error:
            raise DeviceError("camera-stream-failed", reason=error.strerror or "") from None
        self._newest: queue.Queue[tuple[int, av.VideoFrame] | None] = queue.Queue()
        self._open = True
        threading.Thread(target=self._decode, name="stream", daemon=True).start()

    def read(self) -> Frame:
        try:
            arrived = self._newest.get(timeout=OPEN_TIMEOUT_S)
        except queue.Empty:
            arrived = None
        if arrived is None:
            raise DeviceError("camera-stream-stalled")
        at_ns, frame = arrived
        return Frame(at_ns - self._delay_ns, cast(Grey, frame.to_ndarray(format="gray").copy()))

    def close(self) -> None:
        self._open = False

    def _decode(self) -> None:
        with self._stream, suppress(av.FFmpegError, IndexError):
            for packet in self._stream.demux(self._stream.streams.video[0]):
                if not self._open:
                    break
                at_ns = time.monotonic_ns()
                with suppress(av.InvalidDataError):  # A torn frame.
                    for frame in packet.decode():
                        with suppress(queue.Empty):
                            self._newest.get_nowait()
                        self._newest.put((at_ns, frame))
        self._newest.put(None)
