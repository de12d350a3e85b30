"""Times the usual ways to cut 64 faces or boxes from a frame. Its files lie beside it.

Usage: photo_regions.py ROW [cpu|gpu SECONDS]
With only a row, it writes the frame and the regions. Otherwise it checks Gatun's result.npy, and prints the peer's name and
milliseconds.
"""

import itertools
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from photo_files import photo
from PIL import Image

HERE = Path(__file__).parent
FACE, BOX = 112, 224
# ArcFace's eyes, nose and corners of the mouth, as x + iy.
TEMPLATE = np.array([38.29 + 51.70j, 73.53 + 51.50j, 56.03 + 71.74j, 41.55 + 92.37j, 70.73 + 92.20j])
LEVEL = 1 / 127.5

Peer = Callable[[np.ndarray], Any]


def write(faces: bool) -> None:
    random = np.random.default_rng(0)
    np.save(HERE / "frame", photo(random, 1920, 1080))
    shape = (101, 64, 1)
    centres = random.uniform(200, 1720, shape) + 1j * random.uniform(200, 880, shape)
    if faces:
        turns = random.uniform(0.5, 2.5, shape) * np.exp(1j * random.uniform(-0.5, 0.5, shape))
        points = centres + turns * (TEMPLATE - TEMPLATE.mean() + random.normal(0, 1, (*shape[:2], 5)))
    else:
        points = centres + (random.uniform(30, 200, shape) + 1j * random.uniform(30, 200, shape)) * np.array([-1, 1])
    np.save(HERE / "found", points.view(np.float64))
    np.save(HERE / "template", TEMPLATE.view(np.float64))


def to_frame(landmarks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns a and b of each face's z -> a z + b, from its crop to the frame."""
    points = landmarks.view(np.complex128)
    spread = points - points.mean(1, keepdims=True)
    turns = (np.abs(spread) ** 2).sum(1) / (spread.conj() @ (TEMPLATE - TEMPLATE.mean()))
    return turns, points.mean(1) - turns * TEMPLATE.mean()


def matrices(turns: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    return np.stack([turns.real, -turns.imag, shifts.real, turns.imag, turns.real, shifts.imag], 1).reshape(-1, 2, 3)


def on_cpu(frame: np.ndarray, faces: bool) -> tuple[str, Peer]:
    out = np.empty((64, 3, *[FACE if faces else BOX] * 2), np.float32)
    picture = Image.fromarray(frame)

    def store(index: int, levels: np.ndarray) -> None:
        np.multiply(levels.transpose(2, 0, 1), np.float32(LEVEL), out=out[index])
        out[index] -= 1

    def by_pillow(boxes: np.ndarray) -> np.ndarray:
        for index, box in enumerate(boxes.tolist()):
            store(index, np.asarray(picture.resize((BOX, BOX), Image.Resampling.BILINEAR, box)))
        return out

    if not faces:
        return "Pillow", by_pillow
    import cv2

    def by_opencv(landmarks: np.ndarray) -> np.ndarray:
        for index, matrix in enumerate(matrices(*to_frame(landmarks))):
            store(index, cv2.warpAffine(frame, matrix, (FACE, FACE), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP))
        return out

    cv2.setNumThreads(1)
    return "OpenCV", by_opencv


def on_gpu(frame: np.ndarray, faces: bool) -> tuple[str, Peer]:
    import torch
    from torch.nn.functional import affine_grid, grid_sample
    from torchvision.ops import roi_align

    pixels = torch.from_numpy(frame).cuda().permute(2, 0, 1)[None].contiguous()
    halves = np.array([[frame.shape[1] / 2], [frame.shape[0] / 2]])

    def normalised(levels: torch.Tensor) -> torch.Tensor:
        result = levels.mul_(LEVEL).sub_(1)
        torch.cuda.synchronize()
        return result

    def by_grid_sample(landmarks: np.ndarray) -> torch.Tensor:
        turns, shifts = to_frame(landmarks)
        theta = matrices(turns * FACE / 2, shifts + turns * (FACE - 1) / 2 * (1 + 1j) + (0.5 + 0.5j)) / halves - [0, 0, 1]
        grid = affine_grid(torch.from_numpy(theta.astype(np.float32)).cuda(), [64, 3, FACE, FACE], align_corners=False)
        return normalised(grid_sample(pixels.float().expand(64, -1, -1, -1), grid, align_corners=False))

    def by_roi_align(boxes: np.ndarray) -> torch.Tensor:
        indexed = np.zeros((64, 5), np.float32)
        indexed[:, 1:] = boxes
        return normalised(roi_align(pixels.float(), torch.from_numpy(indexed).cuda(), BOX, aligned=True))

    return ("grid_sample", by_grid_sample) if faces else ("roi_align", by_roi_align)


def main() -> None:
    faces = sys.argv[1].endswith("faces")
    if len(sys.argv) == 2:
        write(faces)
        return
    found = np.load(HERE / "found.npy")
    gpu = sys.argv[2] == "gpu"
    name, peer = (on_gpu if gpu else on_cpu)(np.load(HERE / "frame.npy"), faces)
    first = peer(found[0])
    # roi_align has another filter, and nothing on the GPU rounds to levels.
    error = np.abs(np.asarray(first.cpu() if gpu else first) - np.load(HERE / "result.npy"))
    np.testing.assert_array_less(error.mean() if gpu else error.max(), 1.01 * LEVEL)
    calls = itertools.cycle(found)
    for seconds in float(sys.argv[3]) / 2, float(sys.argv[3]):
        count, start = 0, time.perf_counter()
        while time.perf_counter() - start < seconds:
            peer(next(calls))
            count += 1
    print(name, 1000 * (time.perf_counter() - start) / count, sep="\n")


if __name__ == "__main__":
    main()
