"""What a tag looks like, and how texts are chosen so that no two tags look alike.

From the outside in: a white margin, a dark frame, a white gap, and a standard QR code (version 1, level H)
that any phone reads. People have printed these: nothing here may change what `tag_modules` returns.
"""

from collections.abc import Sequence
from functools import cache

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
# A QR code stores these two at a time, as a number of 11 bits.
_QR_LETTERS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ $%*+-./:"
_PAIR_BITS = 11

TEXT_LENGTH = 10
"""All that the code holds: padding would be the same in every tag."""
ALPHABET = "0123456789BCDFGHJKLMNPQRSTVWXZ"
"""No vowels, so that no text is a word."""
LEAST_DISTANCE_MODULES = 72
"""Of the 208 data modules, however two tags are turned or mirrored."""
MOST_BLURRED_LIKENESS = 0.5
"""The correlation of two tags' data modules as a poor camera sees them."""
POOR_CAMERA_BLUR_MODULES = 0.8
# Tried at once. Among thousands of tags, only a few of these lie far enough from all.
_CANDIDATES = 300


def code_modules(text: str) -> NDArray[np.bool_]:
    """The 21x21 QR code; True is dark."""
    if len(text) != TEXT_LENGTH or text.isdecimal() or text.strip(_QR_LETTERS):
        return _encoded(text)
    # The encoder would take a second for all the tags, at every start. But a code is linear in its bits.
    numbers = [_QR_LETTERS.index(letter) for letter in text]
    pairs = np.dot(np.reshape(numbers, (-1, 2)), (len(_QR_LETTERS), 1))
    bits = (pairs[:, None] >> np.arange(_PAIR_BITS) & 1).astype(bool)
    of_zeros, flips = _code_of_each_bit()
    return np.asarray(of_zeros ^ np.logical_xor.reduce(flips[bits]))


@cache
def _code_of_each_bit() -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The code of a text whose bits are all 0, and the modules that each bit of each letter pair flips."""
    pairs = ["".join(_QR_LETTERS[n] for n in divmod(2**bit, len(_QR_LETTERS))) for bit in range(_PAIR_BITS)]
    texts = [[("0" * at + pair).ljust(TEXT_LENGTH, "0") for pair in pairs] for at in range(0, TEXT_LENGTH, 2)]
    of_zeros = _encoded("0" * TEXT_LENGTH, "alphanumeric")
    return of_zeros, of_zeros ^ np.array([[_encoded(text, "alphanumeric") for text in row] for row in texts])


def _encoded(text: str, mode: str | None = None) -> NDArray[np.bool_]:
    code = segno.make_qr(text, version=1, error="H", mode=mode, mask=QR_MASK, boost_error=False)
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
    random = np.random.default_rng([abs(seed), len(existing)])
    known = np.zeros((8, 2, len(existing) + count, int(data_modules().sum())), np.float32)
    texts = list(existing)
    for index, text in enumerate(texts):
        known[:, :, index] = _signatures(np.array(views(code_modules(text))))
    while len(texts) < known.shape[2]:
        candidates, codes = _random_codes(random, _CANDIDATES)
        signatures, checked = _signatures(codes), len(texts)
        for index in _far_from(known[:, :, :checked], signatures):
            if len(texts) < known.shape[2] and _far_from(
                known[:, :, checked : len(texts)], signatures[[index]]
            ):
                known[:, :, len(texts)] = _signatures(np.array(views(codes[index])))
                texts.append(candidates[index])
    return texts[len(existing) :]


def _far_from(known: NDArray[np.float32], signatures: NDArray[np.float32]) -> list[int]:
    """The indices of the signatures that are unlike every view of every known code."""
    limits = known.shape[3] - 2 * LEAST_DISTANCE_MODULES, MOST_BLURRED_LIKENESS
    left = np.arange(len(signatures))
    for view in known:
        for kind in (1, 0):
            left = left[(signatures[left, kind] @ view[kind].T <= limits[kind]).all(axis=1)]
    return [int(index) for index in left]


def _random_codes(random: np.random.Generator, count: int) -> tuple[list[str], NDArray[np.bool_]]:
    texts = ["T" + "".join(letters) for letters in random.choice(list(ALPHABET), (count, TEXT_LENGTH - 1))]
    return texts, np.array([*map(code_modules, texts)])


def _signatures(codes: NDArray[np.bool_]) -> NDArray[np.float32]:
    """For each code: its data modules as +1 and -1, and the same blurred and scaled to unit length."""
    signs = np.where(codes, np.float32(1), np.float32(-1))
    soft = np.stack([cv2.GaussianBlur(code, (0, 0), POOR_CAMERA_BLUR_MODULES) for code in signs])
    soft = soft[:, data_modules()]
    soft -= soft.mean(axis=1, keepdims=True)
    return np.stack([signs[:, data_modules()], soft / np.linalg.norm(soft, axis=1, keepdims=True)], axis=1)
