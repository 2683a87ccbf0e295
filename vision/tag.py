"""What a tag looks like, and how texts are chosen so that no two tags look alike.

From the outside in: a white margin, a dark frame, a white gap, and a standard QR code (version 1, level H)
that any phone reads. People have printed these: nothing here may change what `tag_modules` returns.
"""

from collections.abc import Sequence
from functools import cache
from random import Random

import cv2
import numpy as np
import segno
from numpy.typing import NDArray

CODE_MODULES = 21
GAP_MODULES = 2
FRAME_MODULES = 2
MARGIN_MODULES = 2
FRAMED_MODULES = CODE_MODULES + 2 * (GAP_MODULES + FRAME_MODULES)
TAG_MODULES = FRAMED_MODULES + 2 * MARGIN_MODULES
QR_MASK = 2

TEXT_LENGTH = 10
"""All that the code holds: padding would be the same in every tag."""
ALPHABET = "0123456789BCDFGHJKLMNPQRSTVWXZ"
"""No vowels, so that no text is a word."""
LEAST_DISTANCE_MODULES = 72
"""Of the 208 data modules, however two tags are turned or mirrored."""
MOST_BLURRED_LIKENESS = 0.5
"""The correlation of two tags' data modules as a poor camera sees them."""
POOR_CAMERA_BLUR_MODULES = 0.8


def code_modules(text: str) -> NDArray[np.bool_]:
    """The 21x21 QR code; True is dark."""
    code = segno.make_qr(text, version=1, error="H", mask=QR_MASK, boost_error=False)
    return np.frombuffer(b"".join(code.matrix), np.uint8).reshape(CODE_MODULES, CODE_MODULES) > 0


def framed(code: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Any 21x21 pattern inside our gap, frame and margin."""
    return np.pad(np.pad(np.pad(code, GAP_MODULES), FRAME_MODULES, constant_values=True), MARGIN_MODULES)


def tag_modules(text: str) -> NDArray[np.bool_]:
    """The whole 33x33 tag; True is dark."""
    return framed(code_modules(text))


@cache
def data_modules() -> NDArray[np.bool_]:
    """Where one code differs from another: all but the finder, timing and format patterns."""
    data = np.ones((CODE_MODULES, CODE_MODULES), bool)
    data[:9, :9] = data[:9, -8:] = data[-8:, :9] = False
    data[6, :] = data[:, 6] = False
    return data


def views(code: NDArray[np.bool_]) -> list[NDArray[np.bool_]]:
    """Four turns, then the four of its mirror image."""
    return [np.rot90(side, turns) for side in (code, code.T) for turns in range(4)]


def distant_texts(count: int, existing: Sequence[str] = (), seed: int = 0) -> list[str]:
    """`count` new texts whose codes lie far from each other and from `existing`. Takes some seconds."""
    random = Random(f"{seed}/{len(existing)}")
    shape = (len(existing) + count, 8, int(data_modules().sum()))
    sharp, blurred = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    for index, text in enumerate(existing):
        sharp[index], blurred[index] = _signatures(text)
    most_agreement = shape[2] - 2 * LEAST_DISTANCE_MODULES
    texts = list(existing)
    while len(texts) < shape[0]:
        text = "T" + "".join(random.choices(ALPHABET, k=TEXT_LENGTH - 1))
        known = len(texts)
        sharp[known], blurred[known] = _signatures(text)
        likeness = blurred[:known].reshape(-1, shape[2]) @ blurred[known, 0]
        agreement = sharp[:known].reshape(-1, shape[2]) @ sharp[known, 0]
        if np.all(likeness <= MOST_BLURRED_LIKENESS) and np.all(agreement <= most_agreement):
            texts.append(text)
    return texts[len(existing) :]


def _signatures(text: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Each view's data modules as +1 and -1, and the same blurred and scaled to unit length."""
    signs = np.where(views(code_modules(text)), np.float32(1), np.float32(-1))
    soft = np.stack([cv2.GaussianBlur(view, (0, 0), POOR_CAMERA_BLUR_MODULES) for view in signs])
    soft = soft[:, data_modules()]
    soft -= soft.mean(axis=1, keepdims=True)
    return signs[:, data_modules()], soft / np.linalg.norm(soft, axis=1, keepdims=True)
