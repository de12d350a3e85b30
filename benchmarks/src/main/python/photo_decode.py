"""Times Pillow on one file, which it first writes if that is missing. The file's name is its row.

Usage: photo_decode.py FILE SECONDS
Prints the checksum of the RGB pixels, and the milliseconds.
"""

import io
import string
import sys
import time
import zlib
from pathlib import Path

import numpy as np
from photo_files import photo
from PIL import Image, ImageDraw

COMPRESSIONS = {"lzw": "tiff_lzw", "deflate": "tiff_adobe_deflate", "g4": "group4"}


def with_text(page: Image.Image, size: int, random: np.random.Generator) -> Image.Image:
    draw = ImageDraw.Draw(page)
    for y in range(4 * size, page.height - 4 * size, 3 * size // 2):
        letters = random.choice(list(string.ascii_lowercase + " " * 6), random.integers(20, 90))
        draw.text((6 * size, y), "".join(letters), "black", font_size=size)
    return page


def write(file: Path) -> None:
    _, kind, content = file.name.split("-")
    random = np.random.default_rng(0)
    picture = Image.fromarray(photo(random, 1920, 1080))
    if content == "screenshot":
        screen = Image.new("RGB", picture.size, (246, 246, 250))
        screen.paste((40, 60, 90), (0, 0, 1920, 48))
        screen.paste(picture.crop((0, 0, 480, 320)), (1300, 120))
        picture = with_text(screen, 16, random)
    elif content == "g4":
        picture = with_text(Image.new("1", (1728, 2292), "white"), 28, random)
    picture.save(file, kind, compression=COMPRESSIONS.get(content))


def decode(contents: bytes) -> Image.Image:
    picture = Image.open(io.BytesIO(contents))
    picture.load()
    return picture if picture.mode == "RGB" else picture.convert("RGB")


def main() -> None:
    file = Path(sys.argv[1])
    if not file.exists():
        write(file)
    contents = file.read_bytes()
    print(zlib.crc32(decode(contents).tobytes()))
    count, start = 0, time.perf_counter()
    while time.perf_counter() - start < float(sys.argv[2]):
        decode(contents)
        count += 1
    print(1000 * (time.perf_counter() - start) / count)


if __name__ == "__main__":
    main()
