"""Times transformers' processor and ONNX Runtime, from JPEG files to DINOv2-small's unit vectors. Its files lie beside it.

Usage: photo_model.py [PHOTO...]
With no photos, it downloads and exports the model. Otherwise it checks Gatun's result.npy, and prints the milliseconds for a
photo of a plain loop, and of one whose photos are prepared by a pool of threads.
"""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
import torch
import transformers
from transformers.image_utils import load_image

HERE = Path(__file__).parent
NAME = "facebook/dinov2-small"
BATCH = 4


def export() -> None:
    model = transformers.AutoModel.from_pretrained(NAME).eval()
    model.config.save_pretrained(HERE)
    transformers.AutoImageProcessor.from_pretrained(NAME).save_pretrained(HERE)
    outputs = ["last_hidden_state", "pooler_output"]
    axes = {name: {0: "batch_size"} for name in ["pixel_values", *outputs]}
    torch.onnx.export(model, (torch.zeros(1, 3, 224, 224),), HERE / "model.onnx", input_names=["pixel_values"],
                      output_names=outputs, dynamic_axes=axes, dynamo=False)


def compare(photos: list[str]) -> None:
    cores = len(os.sched_getaffinity(0))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores
    session = onnxruntime.InferenceSession(HERE / "model.onnx", options)
    processor = transformers.AutoImageProcessor.from_pretrained(HERE)

    def prepare(files: list[str]) -> Any:
        return processor([load_image(file) for file in files], return_tensors="np")["pixel_values"]

    batches = [photos[first : first + BATCH] for first in range(0, len(photos), BATCH)]
    session.run(None, {"pixel_values": prepare(batches[0])})
    with ThreadPoolExecutor(cores) as pool:
        for each in map, pool.map:
            start = time.perf_counter()
            vectors = np.concatenate([session.run(["pooler_output"], {"pixel_values": it})[0] for it in each(prepare, batches)])
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
            print((time.perf_counter() - start) * 1e3 / len(photos))
            if not (vectors * np.load(HERE / "result.npy")).sum(1).min() >= 0.99999:
                sys.exit("Gatun's vectors differ")


if __name__ == "__main__":
    if sys.argv[1:]:
        compare(sys.argv[1:])
    else:
        export()
