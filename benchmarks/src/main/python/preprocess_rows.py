"""Times CLIP's preprocessing on the CPU, in Pillow with NumPy and in torchvision v2 on u8 tensors.

Usage: preprocess_rows.py THREADS [ROW=FRAMESxHEIGHTxWIDTHx3]...
Prints "peer<TAB>row<TAB>median milliseconds", or "peer<TAB>missing<TAB>reason" if a peer cannot run.
"""

import statistics
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

try:
    import numpy as np
    from PIL import Image
except ImportError as failure:
    for name in ("Pillow", "torchvision"):
        print(name, "missing", f"{failure} in {sys.executable}", sep="\t")
    sys.exit()

try:
    import torch
    from torchvision.transforms.v2 import InterpolationMode, functional
except ImportError as failure:
    print("torchvision", "missing", f"{failure} in {sys.executable}", sep="\t")
    torch = None

SIDE = 224
PICTURES = 64
SECONDS = 1.5
MEAN = np.array([0.48145466, 0.4578275, 0.40821073], np.float32).reshape(3, 1, 1)
STD = np.array([0.26862954, 0.26130258, 0.27577711], np.float32).reshape(3, 1, 1)
TWO_LEVELS = 0.04


def with_pillow(picture: Image.Image, out: np.ndarray) -> None:
    width, height = (SIDE * side // min(picture.size) for side in picture.size)
    left, top = round((width - SIDE) / 2), round((height - SIDE) / 2)
    crop = picture.resize((width, height), Image.Resampling.BICUBIC).crop((left, top, left + SIDE, top + SIDE))
    np.divide(np.asarray(crop).transpose(2, 0, 1), np.float32(255), out=out)
    out -= MEAN
    out /= STD


def with_torchvision(picture: "torch.Tensor", out: "torch.Tensor") -> None:
    resized = functional.resize(picture, [SIDE], InterpolationMode.BICUBIC, antialias=True)
    out.copy_(functional.center_crop(resized, [SIDE, SIDE]))
    out.sub_(torch.from_numpy(255 * MEAN)).div_(torch.from_numpy(255 * STD))


def millis(preprocess: Callable[[Any, Any], None], pictures: Sequence[Any], outs: Sequence[Any], threads: int) -> float:
    """Both libraries release the interpreter's lock as they resize, so the frames of a batch are shared out."""
    samples = []
    deadline = time.perf_counter() + SECONDS
    with ThreadPoolExecutor(threads) as pool:
        each = pool.map if threads > 1 and len(outs) > 1 else map
        while len(samples) < 5 or time.perf_counter() < deadline:
            first = len(samples) * len(outs) % len(pictures)
            start = time.perf_counter()
            list(each(preprocess, pictures[first : first + len(outs)], outs))
            samples.append(time.perf_counter() - start)
    return statistics.median(samples) * 1000


def measure(row: str, frames: int, shape: list[int], threads: int) -> None:
    random = np.random.default_rng(6)
    arrays = [random.integers(0, 256, shape, np.uint8) for _ in range(PICTURES)]
    outs = list(np.empty((frames, 3, SIDE, SIDE), np.float32))
    if threads == 1 or frames > 1:
        print("Pillow", row, millis(with_pillow, [Image.fromarray(a) for a in arrays], outs, threads), sep="\t")
    if torch is not None:
        torch.set_num_threads(threads if frames == 1 else 1)
        # Interleaved channels, as a decoder gives them, take torchvision's fastest path.
        tensors = [torch.from_numpy(array).permute(2, 0, 1) for array in arrays]
        expected, actual = np.empty_like(outs[0]), torch.empty(outs[0].shape)
        with_pillow(Image.fromarray(arrays[0]), expected)
        with_torchvision(tensors[0], actual)
        np.testing.assert_allclose(actual.numpy(), expected, rtol=0, atol=TWO_LEVELS)
        tensor_outs = [torch.from_numpy(out) for out in outs]
        print("torchvision", row, millis(with_torchvision, tensors, tensor_outs, threads), sep="\t")


def main() -> None:
    for argument in sys.argv[2:]:
        row, sizes = argument.split("=")
        frames, *shape = (int(size) for size in sizes.split("x"))
        measure(row, frames, shape, int(sys.argv[1]))


if __name__ == "__main__":
    main()
