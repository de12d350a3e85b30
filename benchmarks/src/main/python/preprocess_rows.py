"""Times CLIP's preprocessing in Pillow and NumPy, in torchvision's steps.

Usage: pillow_rows.py preprocess=FRAMESxHEIGHTxWIDTHx3
Prints "Pillow<TAB>preprocess<TAB>median milliseconds", or "missing<TAB>reason" if it cannot run.
"""

import statistics
import sys
import time

try:
    import numpy as np
    from PIL import Image
except ImportError as failure:
    print(f"missing\t{failure} in {sys.executable}")
    sys.exit()

SIDE = 224
PICTURES = 40
ROUNDS = 3
MEAN = np.array([0.48145466, 0.4578275, 0.40821073], np.float32).reshape(3, 1, 1)
STD = np.array([0.26862954, 0.26130258, 0.27577711], np.float32).reshape(3, 1, 1)


def seconds_to_preprocess(picture: Image.Image, out: np.ndarray) -> float:
    start = time.perf_counter()
    width = SIDE * picture.width // picture.height
    left = round((width - SIDE) / 2)
    crop = picture.resize((width, SIDE), Image.Resampling.BICUBIC).crop((left, 0, left + SIDE, SIDE))
    np.divide(np.asarray(crop).transpose(2, 0, 1), np.float32(255), out=out)
    out -= MEAN
    out /= STD
    return time.perf_counter() - start


def main() -> None:
    random = np.random.default_rng(6)
    out = np.empty((3, SIDE, SIDE), np.float32)
    for argument in sys.argv[1:]:
        row, sizes = argument.split("=")
        frames, *shape = (int(size) for size in sizes.split("x"))
        pictures = [Image.fromarray(random.integers(0, 256, shape, np.uint8)) for _ in range(PICTURES)]
        seconds = statistics.median(seconds_to_preprocess(picture, out) for picture in pictures * ROUNDS)
        print("Pillow", row, seconds * frames * 1000, sep="\t")


if __name__ == "__main__":
    main()
