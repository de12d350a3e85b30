"""Writes a row's picture files: seeded noise of every scale, which compresses as a detailed photo does.

Usage: photo_files.py ROW FOLDER
Prints their bits a pixel.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

SIZES = {"small": (500, 375), "1080p": (1920, 1080), "12mp": (4000, 3000)}
QUALITY = {"jpeg": 87, "webp": 80, "png": 0}
MIXED_FILES = 1024


def like_imagenet(random: np.random.Generator) -> tuple[int, int]:
    """Most of ImageNet has a longer side of 500; the rest runs from thumbnails to a few whole camera frames."""
    kind = random.random()
    longer = 500 if kind < 0.7 else random.integers(100, 1000) if kind < 0.99 else random.integers(1000, 4000)
    shorter = longer * random.choice([0.75, 0.666, random.uniform(0.5, 1)])
    return (int(longer), int(shorter)) if random.random() < 0.75 else (int(shorter), int(longer))


def write(row: str, folder: Path, number: int) -> int:
    kind, size = row.split("-")
    random = np.random.default_rng(number)
    width, height = SIZES.get(size) or like_imagenet(random)
    planes = [np.full((1, 1), 128, np.float32)] * 3
    for scale in (256, 128, 64, 32, 16, 8, 4, 2, 1):
        shape = (-(-width // scale), -(-height // scale))
        planes = [
            np.asarray(Image.fromarray(plane).resize(shape, Image.Resampling.BICUBIC))
            + min(3 + 2 * scale, 16) * random.standard_normal(shape[::-1], np.float32)
            for plane in planes
        ]
    photo = Image.fromarray(np.dstack(planes).clip(0, 255).astype(np.uint8))
    photo.save(folder / f"{number:04}", kind, quality=QUALITY[kind])
    return width * height


def main() -> None:
    row, folder = sys.argv[1], Path(sys.argv[2])
    count = {"small": 64, "1080p": 16, "12mp": 4}.get(row.split("-")[1], MIXED_FILES)
    with ProcessPoolExecutor() as pool:
        pixels = sum(pool.map(write, [row] * count, [folder] * count, range(count)))
    print(8 * sum(file.stat().st_size for file in folder.iterdir()) / pixels)


if __name__ == "__main__":
    main()
