"""Times the way from a photo's bytes to CLIP's input on one thread, in Pillow and in torchvision.

Usage: photo_rows.py PHOTO GATUNS_RESULT.npy
Prints "peer<TAB>photo<TAB>median milliseconds", or "peer<TAB>missing<TAB>reason" if a peer cannot run.
"""

import io
import sys
from pathlib import Path

from preprocess_rows import TWO_LEVELS, Image, millis, np, torch, with_pillow, with_torchvision

ROUNDING = 1e-5


def from_pillow(photo: bytes, out: np.ndarray) -> None:
    # The photo is upright and RGB, so the copies that exif_transpose and convert would make are spared.
    with_pillow(Image.open(io.BytesIO(photo)), out)


def main() -> None:
    photo = Path(sys.argv[1]).read_bytes()
    expected = np.load(sys.argv[2])[0]
    out = np.empty_like(expected)
    from_pillow(photo, out)
    np.testing.assert_allclose(out, expected, rtol=0, atol=ROUNDING)
    print("Pillow", "photo", millis(from_pillow, [photo], [out], 1), sep="\t")
    if torch is None:
        return
    from torchvision.io import decode_image

    def from_torchvision(contents: torch.Tensor, result: torch.Tensor) -> None:
        with_torchvision(decode_image(contents), result)

    torch.set_num_threads(1)
    contents, result = torch.frombuffer(bytearray(photo), dtype=torch.uint8), torch.empty(expected.shape)
    try:
        from_torchvision(contents, result)
    except RuntimeError as no_decoder:
        print("torchvision", "missing", str(no_decoder).splitlines()[0], sep="\t")
        return
    np.testing.assert_allclose(result.numpy(), expected, rtol=0, atol=TWO_LEVELS)
    print("torchvision", "photo", millis(from_torchvision, [contents], [result], 1), sep="\t")


if __name__ == "__main__":
    main()
