"""Times the way from files' bytes to CLIP's input, in Pillow and in torchvision.

Usage: photo_rows.py FOLDER GATUNS_FIRST_RESULT.npy SECONDS PROCESSES|gpu
Prints "peer<TAB>pictures a second", for one thread and then for that many processes of one thread each; or for
batches on the GPU.
"""

import io
import itertools
import multiprocessing
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from preprocess_rows import MEAN, SIDE, STD, TWO_LEVELS, with_pillow, with_torchvision
from torchvision.io import ImageReadMode, decode_image, decode_jpeg
from torchvision.transforms.v2 import InterpolationMode, functional

ROUNDING = 1e-5
BATCH = 64
FILES = [bytearray(file.read_bytes()) for file in sorted(Path(sys.argv[1]).iterdir())]
SECONDS = float(sys.argv[3])
OUT = np.empty((3, 224, 224), np.float32)


def by_pillow(photo: bytearray) -> None:
    # The photo is upright and RGB, so the copies that exif_transpose and convert would make are spared.
    with_pillow(Image.open(io.BytesIO(photo)), OUT)


def by_torchvision(photo: bytearray) -> None:
    with_torchvision(decode_image(torch.frombuffer(photo, dtype=torch.uint8)), torch.from_numpy(OUT))


def rate(peer: Callable[[bytearray], Any], first: int, start: float) -> float:
    """Warms up until `start`, which all processes share, so that each is timed while the others run."""
    photos = itertools.islice(itertools.cycle(FILES), first, None)
    while time.time() < start:
        peer(next(photos))
    count, began = 0, time.perf_counter()
    while time.perf_counter() - began < SECONDS:
        peer(next(photos))
        count += 1
    return count / (time.perf_counter() - began)


def rate_on_gpu(expected: np.ndarray) -> float:
    photos = itertools.cycle([torch.frombuffer(photo, dtype=torch.uint8) for photo in FILES])
    mean, std = (torch.from_numpy(255 * each).cuda() for each in (MEAN, STD))

    def crop(pictures: torch.Tensor) -> torch.Tensor:
        resized = functional.resize(pictures, [SIDE], InterpolationMode.BICUBIC, antialias=True)
        return functional.center_crop(resized, [SIDE, SIDE])

    def batch() -> torch.Tensor:
        pictures = decode_jpeg(list(itertools.islice(photos, BATCH)), ImageReadMode.RGB, device="cuda")
        alike = len({picture.shape for picture in pictures}) == 1
        crops = crop(torch.stack(pictures)) if alike else torch.stack([crop(picture) for picture in pictures])
        result = (crops - mean).div_(std)
        torch.cuda.synchronize()
        return result

    # nvJPEG does not interpolate chroma, so single values differ by more.
    np.testing.assert_array_less(np.abs(batch()[0].cpu().numpy() - expected).mean(), TWO_LEVELS)
    return BATCH * rate(lambda _: batch(), 0, time.time() + SECONDS / 2)


def main() -> None:
    expected = np.load(sys.argv[2])[0]
    if sys.argv[4] == "gpu":
        print("nvJPEG", rate_on_gpu(expected), sep="\t")
        return
    torch.set_num_threads(1)
    for name, peer, tolerance in (("Pillow", by_pillow, ROUNDING), ("torchvision", by_torchvision, TWO_LEVELS)):
        peer(FILES[0])
        np.testing.assert_allclose(OUT, expected, rtol=0, atol=tolerance)
        print(name, rate(peer, 0, time.time() + SECONDS / 4), sep="\t")
    count = int(sys.argv[4])
    with multiprocessing.get_context("fork").Pool(count) as pool:
        start = time.time() + SECONDS / 2
        shares = [(by_torchvision, len(FILES) * process // count, start) for process in range(count)]
        print("processes", sum(pool.starmap(rate, shares, chunksize=1)), sep="\t")


if __name__ == "__main__":
    main()
