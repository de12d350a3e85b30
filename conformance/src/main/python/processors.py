"""Compares every processor that Gatun takes, and real configs, with transformers, timm and OpenCLIP at their real sizes.

Usage: processors.py CLASS_PATH REAL_CONFIGS [NAME...]
It writes what Python gives as conformance cases, and has $JAVA_HOME's java run them.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import open_clip
import torch
import transformers
from huggingface_hub.errors import StrictDataclassError
from PIL import Image

Config = dict[str, Any]
Processor = Callable[[list[Image.Image]], Mapping[str, Any]]

ROOT = Path(__file__).parents[4]
ROWS = json.loads((ROOT / "integrations/huggingface/src/main/resources/io/gatun/huggingface/processors.json").read_text())
NOT_CLASSES = {"", "Qwen2_5_VL", "GroundingDINO", "TimmWrapper", "OpenClip"}
FEWEST_REAL_CONFIGS = 54

SIZES = [(50, 61), (427, 640), (1333, 801), (3000, 4000), (130, 1900), (1530, 15)]
BATCHES = [[0], [1, 2], [1], [3], [4], [5]]
# These would make a gigabyte of the thinnest picture.
UNBOUNDED = {"Donut", "TextNet"}

PAN = {"pan_and_scan_min_crop_size": 100, "pan_and_scan_max_num_crops": 4, "pan_and_scan_min_ratio_to_activate": 1.2}
SETTINGS: dict[str, list[Config]] = {
    "DINOv3ViT": [{}, {"resample": 3, "size": {"shortest_edge": 200}, "do_center_crop": True, "crop_size": 224}],
    "Donut": [{"size": [960, 1280]}, {"do_align_long_axis": True}],
    "EfficientNet": [{}, {"resample": 0, "rescale_offset": True, "do_center_crop": True}],
    "Gemma3": [{}, {"do_pan_and_scan": True, "size": 896} | PAN],
    "GotOcr2": [{}, {"crop_to_patches": True, "size": 448}],
    "Llava": [{}, {"do_pad": True, "size": 336, "crop_size": 336}],
    "LlavaNext": [{"size": 336, "crop_size": 336}],
    "Mllama": [{"size": 560}],
    "SmolVLM": [{"return_row_col_info": True}, {"do_image_splitting": False}],
}


def configs() -> Iterator[tuple[str, str, Config]]:
    """Gives a name, a file's name and its contents."""
    for name in sorted(ROWS.keys() - NOT_CLASSES):
        for settings in SETTINGS.get(name, [{}]):
            yield name, "preprocessor_config.json", {"image_processor_type": f"{name}ImageProcessor"} | settings
    for size in (224, 224), (256, 192):
        for timm_mode, clip_mode in ("center", "shortest"), ("squash", "squash"), ("border", "longest"):
            timm = {"input_size": [3, *size], "crop_pct": 0.95, "crop_mode": timm_mode, "interpolation": "bilinear"}
            yield "timm", "config.json", {"architecture": "resnet18", "num_classes": 2, "pretrained_cfg": timm}
            clip = {"resize_mode": clip_mode, "fill_color": 40}
            yield "OpenClip", "open_clip_config.json", {"model_cfg": {"vision_cfg": {"image_size": size}}, "preprocess_cfg": clip}


def textured(height: int, width: int) -> np.ndarray:
    """Has detail at every scale, so that a wrong filter or place shows."""
    random = np.random.default_rng(height)
    coarse = Image.fromarray(random.integers(0, 256, (height // 12 + 1, width // 12 + 1, 3), np.uint8))
    smooth = np.asarray(coarse.resize((width, height), Image.Resampling.BICUBIC))
    return np.asarray((smooth + random.integers(-40, 41, smooth.shape, np.int16)).clip(0, 255), np.uint8)


def processors(folder: Path) -> dict[str, Processor]:
    """Gives one for each backend that Python has."""
    if (folder / "open_clip_config.json").exists():
        config = json.loads((folder / "open_clip_config.json").read_text())
        size = tuple(config["model_cfg"]["vision_cfg"]["image_size"])
        transform = open_clip.image_transform(size, is_train=False, **config["preprocess_cfg"])
        return {"pil": lambda pictures: {"pixel_values": torch.stack([transform(each) for each in pictures])}}
    found: dict[str, Processor] = {}
    for backend in "torchvision", "pil":
        loaded = transformers.AutoImageProcessor.from_pretrained(folder, backend=backend, trust_remote_code=False)
        if getattr(loaded, "backend", "pil") == backend:
            found[backend] = calling(loaded)
    return found


def calling(loaded: Any) -> Processor:
    def call(pictures: list[Image.Image]) -> Mapping[str, Any]:
        result = loaded(pictures, return_tensors="pt", **({"apply_ocr": False} if hasattr(loaded, "apply_ocr") else {}))
        return result if isinstance(result, Mapping) else {"pixel_values": result}

    return call


def compare(folder: Path, batches: list[list[int]], pictures: Path, work: Path) -> tuple[int, list[str]]:
    """Returns how many tensors Python gave, and Gatun's failures."""
    lines = []
    for backend, processor in processors(folder).items():
        for batch in batches:
            files = [pictures / f"{index}.npy" for index in batch]
            try:
                tensors = processor([Image.fromarray(np.load(file)) for file in files])
            except (ValueError, RuntimeError, ZeroDivisionError):
                continue  # The pictures make no batch, or one is too thin for this processor.
            for name, values in tensors.items() if "pixel_values" in tensors else []:
                array = np.asarray(values)
                case = f"{backend}_{name}_{'_'.join(map(str, batch))}"
                np.save(work / case, array.astype(np.int64) if array.dtype.kind in "ib" else array)
                params = f"backend={backend} output={name} names={','.join(tensors)}"
                in_floats = any(kind in str(folder) for kind in ("DINOv3", "RfDetr", "Owlv2", "DepthPro"))
                tolerance = "exact" if array.dtype.kind != "f" else f"rtol=1e-6,atol={2e-5 if in_floats else 1e-6}"
                inputs = ",".join(map(str, [folder, *files]))
                lines.append("\t".join([case, "huggingface", "Python", inputs, params, f"{case}.npy", tolerance]))
    if not lines:
        return 0, []
    (work / "cases.tsv").write_text("\n".join(["name\top\tsource\tinputs\tparams\texpected\ttolerance", *lines, ""]))
    java = [f"{os.environ['JAVA_HOME']}/bin/java", "--enable-native-access=ALL-UNNAMED", "-cp", sys.argv[1]]
    run = subprocess.run([*java, "io.gatun.conformance.Conformance", work], capture_output=True, text=True, check=False)
    failures = [line for line in run.stdout.splitlines() if line.startswith("FAILED")]
    return len(lines), failures or ([run.stderr] if run.returncode else [])


def main() -> None:
    transformers.logging.set_verbosity_error()
    wanted = sys.argv[3:]
    faults = []
    with tempfile.TemporaryDirectory() as temporary:
        pictures = Path(temporary)
        for index, size in enumerate(SIZES):
            np.save(pictures / str(index), textured(*size))
        for name, file, config in configs():
            if wanted and name not in wanted:
                continue
            with tempfile.TemporaryDirectory(name) as work:
                (Path(work) / file).write_text(json.dumps(config))
                count, failures = compare(Path(work), BATCHES[: -1 if name in UNBOUNDED else None], pictures, Path(work))
            print(f"{name}: {count - len(failures)} of {count} tensors", *failures, sep="\n", flush=True)
            faults += [name] if failures or count == 0 else []
        matched = []
        for folder in sorted(Path(sys.argv[2]).absolute().glob("*/")) if not wanted or "real" in wanted else []:
            with tempfile.TemporaryDirectory() as work:
                try:
                    count, failures = compare(folder, BATCHES[1:3], pictures, Path(work))
                except (ValueError, AttributeError, OSError, StrictDataclassError):
                    continue  # Transformers does not take it.
            refused = len(failures) == count and all("is not supported" in failure for failure in failures)
            matched += [not failures] if count else []
            faults += [folder.name] if failures and not refused else []
            if failures:
                print(f"{folder.name}: {'refused' if refused else failures}", flush=True)
    print(f"{sum(matched)} of {len(matched)} real configs match.")
    if faults or (not wanted and sum(matched) < FEWEST_REAL_CONFIGS):
        sys.exit(f"Failed: {faults or 'too few real configs'}")


if __name__ == "__main__":
    main()
