"""Times YOLO's letterbox on the CPU in OpenCV with NumPy, from RGB pictures and from NV12 frames.

Usage: opencv_rows.py THREADS [ROW=1xHEIGHTxWIDTHx3 | ROW=1xROWSxWIDTH]...
Prints "peer<TAB>row<TAB>median milliseconds", or "peer<TAB>missing<TAB>reason" if the peer cannot run.
"""

import statistics
import sys
import time

PEER = "OpenCV+NumPy"

try:
    import cv2
    import numpy as np
except ImportError as failure:
    print(PEER, "missing", f"{failure} in {sys.executable}", sep="\t")
    sys.exit()

SIDE = 640
FILL = 114
PICTURES = 64
SECONDS = 1.5


class Letterbox:
    """For pictures that are wider than tall. It keeps its intermediate arrays, so a call allocates nothing."""

    def __init__(self, height: int, width: int) -> None:
        rows = round(height * SIDE / width)
        self.top = (SIDE - rows) // 2
        self.rgb = np.empty((height, width, 3), np.uint8)
        self.resized = np.empty((rows, SIDE, 3), np.uint8)
        self.planes = np.empty((3, rows, SIDE), np.uint8)

    def __call__(self, picture: np.ndarray, out: np.ndarray) -> None:
        if picture.ndim == 2:
            picture = cv2.cvtColor(picture, cv2.COLOR_YUV2RGB_NV12, self.rgb)
        bottom = self.top + len(self.resized)
        cv2.resize(picture, (SIDE, len(self.resized)), self.resized, interpolation=cv2.INTER_LINEAR)
        cv2.split(self.resized, list(self.planes))
        np.divide(self.planes, np.float32(255), out=out[:, self.top : bottom])
        out[:, : self.top] = out[:, bottom:] = FILL / 255


def check(letterbox: Letterbox, picture: np.ndarray, out: np.ndarray) -> None:
    letterbox(picture, out)
    rgb = picture if picture.ndim == 3 else cv2.cvtColor(picture, cv2.COLOR_YUV2RGB_NV12)
    rows = len(letterbox.resized)
    margins = ((letterbox.top, SIDE - rows - letterbox.top), (0, 0), (0, 0))
    expected = np.pad(cv2.resize(rgb, (SIDE, rows)), margins, constant_values=FILL).transpose(2, 0, 1) / 255
    np.testing.assert_allclose(out, expected, rtol=1e-6)


def millis(shape: list[int]) -> float:
    random = np.random.default_rng(6)
    pictures = [random.integers(0, 256, shape, np.uint8) for _ in range(PICTURES)]
    outs = np.ones((PICTURES, 3, SIDE, SIDE), np.float32)
    letterbox = Letterbox(shape[0] if len(shape) == 3 else shape[0] * 2 // 3, shape[1])
    check(letterbox, pictures[0], outs[0])
    samples: list[float] = []
    deadline = time.perf_counter() + SECONDS
    while len(samples) < 5 or time.perf_counter() < deadline:
        index = len(samples) % PICTURES
        start = time.perf_counter()
        letterbox(pictures[index], outs[index])
        samples.append(time.perf_counter() - start)
    return statistics.median(samples) * 1000


def main() -> None:
    cv2.setNumThreads(int(sys.argv[1]))
    for argument in sys.argv[2:]:
        row, sizes = argument.split("=")
        print(PEER, row, millis([int(size) for size in sizes.split("x")[1:]]), sep="\t")


if __name__ == "__main__":
    main()
