"""Writes a row's picture files: seeded noise of every scale, which compresses as a detailed photo does.

Usage: photo_files.py ROW FOLDER
Prints their bits a pixel.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

QUALITY = {"jpeg": 87, "webp": 80, "png": 0}
# A prime, so that no batch has the sizes of an earlier one.
MIXED_FILES = 1021
HARD: dict[str, dict[str, int]] = {
    "white": {},
    "stripes": {},
    "product": {"optimize": True},
    "fine": {"quality": 98, "subsampling": 0},
    "noise": {"quality": 100},
}
SIZES = {"small": (500, 375), "12mp": (4000, 3000)} | dict.fromkeys(["1080p", *HARD], (1920, 1080))


def like_imagenet(random: np.random.Generator) -> tuple[int, int]:
    """Most of ImageNet has a longer side of 500; the rest runs from thumbnails to a few whole camera frames."""
    kind = random.random()
    longer = 500 if kind < 0.7 else random.integers(100, 1000) if kind < 0.99 else random.integers(1000, 4000)
    shorter = longer * random.choice([0.75, 0.666, random.uniform(0.5, 1)])
    return (int(longer), int(shorter)) if random.random() < 0.75 else (int(shorter), int(longer))


def photo(random: np.random.Generator, width: int, height: int) -> np.ndarray:
    planes = [np.full((1, 1), 128, np.float32)] * 3
    for scale in (256, 128, 64, 32, 16, 8, 4, 2, 1):
        shape = (-(-width // scale), -(-height // scale))
        planes = [
            np.asarray(Image.fromarray(plane).resize(shape, Image.Resampling.BICUBIC))
            + min(3 + 2 * scale, 16) * random.standard_normal(shape[::-1], np.float32)
            for plane in planes
        ]
    return np.dstack(planes).clip(0, 255).astype(np.uint8)


def write(row: str, folder: Path, number: int) -> int:
    kind, size = row.split("-")
    random = np.random.default_rng(number)
    width, height = SIZES.get(size) or like_imagenet(random)
    pixels = photo(random, width, height)
    if size == "noise":
        pixels = random.integers(0, 256, pixels.shape, np.uint8)
    elif size == "product":
        pixels[:300] = pixels[-200:] = pixels[:, :500] = pixels[:, -500:] = 255
    elif size in ("white", "stripes"):
        pixels[:] = 255
        pixels[:, ::8] = 0 if size == "stripes" else 255
    options: dict[str, Any] = {"quality": QUALITY[kind]} | HARD.get(size, {})
    Image.fromarray(pixels).save(folder / f"{number:04}", kind, **options)
    return width * height


def main() -> None:
    row, folder = sys.argv[1], Path(sys.argv[2])
    count = {"small": 64, "12mp": 4, "imagenet": MIXED_FILES}.get(row.split("-")[1], 16)
    with ProcessPoolExecutor() as pool:
        pixels = sum(pool.map(write, [row] * count, [folder] * count, range(count)))
    print(8 * sum(file.stat().st_size for file in folder.iterdir()) / pixels)


if __name__ == "__main__":
    main()
