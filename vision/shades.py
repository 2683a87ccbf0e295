"""The coarse picture that goes with a reading."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.geometry import Grey


@dataclass(frozen=True, eq=False)
class CellShades:
    """The mean grey level of each square cell of the frame."""

    cells: Grey
    cell_px: int

    def span(self, x: float, y: float, radius_px: float) -> tuple[float, float]:
        """Of the cells whose centres lie in the square, and always of the one under the point."""
        rows, columns = self.cells.shape
        x, y, radius = (x + 0.5) / self.cell_px, (y + 0.5) / self.cell_px, max(radius_px / self.cell_px, 0.5)
        if not (0 <= x < columns and 0 <= y < rows):
            return 0.0, 0.0
        left, top = max(int(x - radius + 0.5), 0), max(int(y - radius + 0.5), 0)
        square = self.cells[top : int(y + radius + 0.5), left : int(x + radius + 0.5)].tobytes()
        return float(min(square)), float(max(square))

    def warped(self, to_px: NDArray[np.float64], size: tuple[int, int]) -> Grey:
        scale, offset = 1 / self.cell_px, 0.5 / self.cell_px - 0.5
        to_cell = np.array([(scale, 0, offset), (0, scale, offset), (0, 0, 1)]) @ to_px
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return np.asarray(cv2.warpPerspective(self.cells, to_cell, size, flags=flags), np.uint8)
