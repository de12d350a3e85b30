"""Exports real models to ONNX, and compares Gatun's commands on real photos with the answers of the models' own libraries.

Usage: models.py CLI_CLASS_PATH EXAMPLES_CLASS_PATH [CHECK...]
It downloads the models from huggingface.co. The photos are those that come with Ultralytics and scikit-image.
"""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

# Ultralytics reads these as it is imported. Without them it reports its use, and installs packages.
os.environ |= {"YOLO_OFFLINE": "true", "YOLO_AUTOINSTALL": "false", "YOLO_VERBOSE": "false"}

import huggingface_hub
import numpy as np
import skimage.data
import timm
import torch
import transformers
import ultralytics
from PIL import Image, ImageOps
from transformers.image_utils import load_image

Box = tuple[str, float, Sequence[float]]

SCORE_ERROR = 1e-4
LEAST_COSINE = 0.99999
BOX_ERROR = 0.1
SAMPLES = Path(skimage.data.__file__).parent
PHOTOS = [*sorted(ultralytics.utils.ASSETS.glob("*.jpg"))] + [
    SAMPLES / name for name in ("astronaut.png", "chelsea.png", "coffee.png", "rocket.jpg", "camera.png")
]


def pictures() -> list[Image.Image]:
    return [load_image(str(photo)) for photo in PHOTOS]


def java(class_path: str, main_class: str, *arguments: object) -> list[str]:
    command = [f"{os.environ['JAVA_HOME']}/bin/java", "--enable-native-access=ALL-UNNAMED", "-cp", class_path, main_class]
    return subprocess.check_output([*command, *map(str, arguments)], encoding="utf-8").splitlines()


def gatun(command: str, model: Path, *options: object) -> list[str]:
    return java(sys.argv[1], "io.gatun.cli.Main", command, model, *PHOTOS, *options)


def answers(command: str, model: Path, *options: object) -> list[dict[str, Any]]:
    return [json.loads(line) for line in gatun(command, model, *options)]


def export(name: str, kind: Any, folder: Path, outputs: list[str]) -> Any:
    model = kind.from_pretrained(name).eval()
    processor = transformers.AutoImageProcessor.from_pretrained(name)
    save(model, processor, folder, outputs)
    return model, processor


def save(model: Any, processor: Any, folder: Path, outputs: list[str]) -> None:
    """Leaves a folder as Optimum does."""

    class Chosen(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, pixels: Any) -> Any:
            results = self.model(pixel_values=pixels)
            return tuple(results[name] for name in outputs)

    model.config.save_pretrained(folder)
    processor.save_pretrained(folder)
    axes = {"pixel_values": {0: "batch_size", 2: "height", 3: "width"}} | {name: {0: "batch_size"} for name in outputs}
    sample = processor(pictures()[0], return_tensors="pt")["pixel_values"]
    torch.onnx.export(Chosen().eval(), (sample,), folder / "model.onnx", input_names=["pixel_values"],
                      output_names=outputs, dynamic_axes=axes, dynamo=False)


def within(what: str, errors: Sequence[float], limit: float) -> None:
    worst = float(np.max(errors))
    print(f"  {what}: the worst of {len(errors)} is {worst:.2g}, and the limit is {limit:.2g}", flush=True)
    if not worst <= limit:
        sys.exit(f"The {what} is too large.")


def same(what: str, found: object, expected: object) -> None:
    if found != expected:
        sys.exit(f"Gatun's {what}: {found}; expected {expected}")


def compare_labels(model: Path, expected: list[list[tuple[str, float]]]) -> None:
    errors = []
    for line, best in zip(answers("classify", model), expected, strict=True):
        same(f"labels of {line['file']}", [label["name"] for label in line["labels"]], [name for name, _ in best])
        errors += [abs(label["score"] - score) for label, (_, score) in zip(line["labels"], best, strict=True)]
    within("score's error", errors, SCORE_ERROR)


def compare_vectors(found: Any, expected: Any) -> None:
    unit = torch.nn.functional.normalize(expected.double(), dim=1).numpy()
    within("cosine's distance from 1", np.abs(1 - (found * unit).sum(1)), 1 - LEAST_COSINE)


def compare_boxes(model: Path, expected: list[list[Box]]) -> None:
    scores, edges = [], []
    for line, boxes in zip(answers("detect", model), expected, strict=True):
        same(f"objects in {line['file']}", sorted(found["name"] for found in line["objects"]), sorted(b[0] for b in boxes))
        for name, score, box in boxes:
            edge, found = min((float(np.abs(np.subtract(found["box"], box)).max()), found["score"])
                              for found in line["objects"] if found["name"] == name)
            edges.append(edge)
            scores.append(abs(found - score))
    within("box's error in pixels", edges, BOX_ERROR)
    within("score's error", scores, SCORE_ERROR)


def classifier(name: str) -> Callable[[Path], None]:
    def check(folder: Path) -> None:
        model, processor = export(name, transformers.AutoModelForImageClassification, folder, ["logits"])
        pipeline = transformers.pipeline("image-classification", model, image_processor=processor)
        compare_labels(folder, [[(it["label"], it["score"]) for it in best] for best in pipeline(pictures())])

    return check


def timm_classifier(folder: Path) -> None:
    name = "timm/resnet18.a1_in1k"
    huggingface_hub.hf_hub_download(name, "config.json", local_dir=folder)
    model = timm.create_model(f"hf-hub:{name}", pretrained=True).eval()
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    pixels = torch.stack([transform(picture) for picture in pictures()])
    # A batch of 3 leaves the last one short.
    torch.onnx.export(model, (pixels[:3],), folder / "resnet18.onnx", dynamo=False)
    best = model(pixels).softmax(1).topk(5)
    compare_labels(folder, [[(f"LABEL_{i}", score) for i, score in zip(*row, strict=True)]
                            for row in zip(best.indices.tolist(), best.values.tolist(), strict=True)])


def dinov2(folder: Path) -> None:
    model, processor = export("facebook/dinov2-small", transformers.AutoModel, folder, ["last_hidden_state"])
    gatun("embed", folder, "--out", folder / "vectors.npy")
    compare_vectors(np.load(folder / "vectors.npy"), model(**processor(pictures(), return_tensors="pt")).pooler_output)


def detr(folder: Path) -> None:
    kind = transformers.AutoModelForObjectDetection
    model, processor = export("facebook/detr-resnet-50", kind, folder, ["logits", "pred_boxes"])
    expected = []
    for picture in pictures():
        outputs = model(**processor(picture, return_tensors="pt"))
        found = processor.post_process_object_detection(outputs, target_sizes=[picture.size[::-1]])[0]
        names = [model.config.id2label[index] for index in found["labels"].tolist()]
        expected.append(list(zip(names, found["scores"].tolist(), found["boxes"].tolist(), strict=True)))
    compare_boxes(folder, expected)


def spread(layer: Any, _: object, logits: Any) -> None:
    """Lets a few places pass the threshold, and none round to a score of 1, where the order is open."""
    layer.weight.mul_(5 / (logits - layer.bias[:, None, None]).max())
    layer.bias.fill_(-3.5)


def yolo(design: str, **options: object) -> Callable[[Path], None]:
    def check(folder: Path) -> None:
        model = ultralytics.YOLO(f"{design}.yaml")
        network = model.model
        network.names = {index: f"driver's café {index}" for index in network.names}
        # Untrained, it gives every place one score. Statistics of real photos keep the signal alive to the last layer, and
        # small gains keep one photo's from swamping the others'.
        for layer in network.modules():
            if isinstance(layer, torch.nn.BatchNorm2d):
                layer.momentum, layer.eps = 1, 1e-12
                layer.weight.fill_(0.005)
        frames = [ImageOps.pad(picture, (640, 640), color=(114, 114, 114)) for picture in pictures()]
        pixels = torch.tensor(np.array(frames)).permute(0, 3, 1, 2) / 255
        network.train()(pixels)
        branches = [*network.model[-1].cv3, *(getattr(network.model[-1], "one2one_cv3", None) or [])]
        hooks = [branch[-1].register_forward_hook(spread) for branch in branches]
        network.eval()(pixels)
        for hook in hooks:
            hook.remove()
        with contextlib.chdir(folder):
            file = Path(model.export(format="onnx", simplify=False, **options)).absolute()
        compare_boxes(file, [
            [(found.names[int(index)], score, box) for *box, score, index in found.boxes.data.tolist()]
            for found in (model.predict(photo, rect=False, **options)[0] for photo in PHOTOS)])

    return check


def segformer(folder: Path) -> None:
    model = transformers.SegformerForSemanticSegmentation(transformers.SegformerConfig(num_labels=7)).eval()
    processor = transformers.SegformerImageProcessor()
    save(model, processor, folder, ["logits"])
    margins = []
    for line, picture in zip(answers("segment", folder, "--masks", folder), pictures(), strict=True):
        outputs = model(**processor(picture, return_tensors="pt"))
        expected = processor.post_process_semantic_segmentation(outputs, [picture.size[::-1]])[0]
        same("mask's shape", np.load(line["mask"]).shape, tuple(expected.shape))
        same("mask has several classes", len(line["classes"]) > 2, True)
        # Two runtimes may round a tie either way.
        logits = torch.nn.functional.interpolate(outputs.logits, expected.shape, mode="bilinear")[0] / outputs.logits.std()
        chosen = logits.gather(0, torch.stack([expected, torch.tensor(np.load(line["mask"])).long()]))
        margins.append(float((chosen[0] - chosen[1]).abs().max()))
    within("lead of Python's class, in the logits' deviations", margins, SCORE_ERROR)


def minilm(folder: Path) -> None:
    sentences = ["A cat sits on the mat.", "Où est la bibliothèque ?", "Vectors, labels, boxes and masks come from photos."]
    huggingface_hub.snapshot_download("Xenova/all-MiniLM-L6-v2", local_dir=folder, allow_patterns=["tokenizer.json", "onnx/model.onnx"])
    found = [json.loads(line) for line in java(sys.argv[2], "io.gatun.examples.onnx.EmbedText", folder, *sentences)]
    name = "sentence-transformers/all-MiniLM-L6-v2"
    inputs = transformers.AutoTokenizer.from_pretrained(name)(sentences, padding=True, return_tensors="pt")
    tokens = transformers.AutoModel.from_pretrained(name)(**inputs).last_hidden_state
    compare_vectors(np.array(found), (tokens * inputs["attention_mask"][..., None]).sum(1))


CHECKS = {
    "resnet-50": classifier("microsoft/resnet-50"),
    "vit": classifier("google/vit-base-patch16-224"),
    "timm": timm_classifier,
    "dinov2": dinov2,
    "detr": detr,
    "yolo11": yolo("yolo11n"),
    "yolo26": yolo("yolo26n", nms=False),
    "segformer": segformer,
    "minilm": minilm,
}

if __name__ == "__main__":
    for check_name in sys.argv[3:] or CHECKS:
        print(check_name, flush=True)
        torch.manual_seed(0)
        with tempfile.TemporaryDirectory() as scratch, torch.no_grad():
            CHECKS[check_name](Path(scratch))
