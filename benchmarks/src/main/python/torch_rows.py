"""Times the benchmark rows in PyTorch, eager and compiled, on a CUDA device.

Usage: torch_rows.py ROW=INPUT_SHAPE...    as in hypot=262144x768
Prints "peer<TAB>row<TAB>median milliseconds", or "missing<TAB>reason" if it cannot run.
"""

import multiprocessing
import os
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

# The rows compile side by side, so none needs a pool of compilers of its own.
os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"

try:
    import torch
    import torch._inductor.config
    from torch import Tensor
    from torch.linalg import vector_norm
    from torch.nn.functional import interpolate, normalize
except ImportError as failure:
    print(f"missing\t{failure} in {sys.executable}")
    sys.exit()

# Launch settings that were tuned while other processes used the GPU must not be reused for the timing.
torch._inductor.config.autotune_local_cache = False

CALLS = 40
LATENCY_CALLS = 5000
INPUT_SETS = 2
WORKER_GPU_BYTES = 6 << 30


def pool(tokens: Tensor, mask: Tensor) -> Tensor:
    weights = mask.unsqueeze(-1).to(tokens.dtype)
    return normalize((tokens * weights).sum(1) / weights.sum(1).clamp(min=1e-9), dim=-1)


def preprocess(frames: Tensor, mean: Tensor, std: Tensor) -> Tensor:
    resized = interpolate(frames.permute(0, 3, 1, 2).float(), size=(224, 398), mode="bicubic", antialias=True)
    return (resized[..., 87 : 87 + 224] / 255 - mean) / std


ROWS: dict[str, Callable[..., Tensor]] = {
    "copy": lambda x: x.clone(),
    "hypot": lambda x, y: torch.hypot(x, y),
    "length-3": lambda x: vector_norm(x, dim=-1),
    "length-rows": lambda x: vector_norm(x, dim=-1),
    "normalize-rows": lambda x: normalize(x, dim=-1),
    "normalize-rows-f16": lambda x: normalize(x, dim=-1),
    "normalize-channels": lambda x, scale: normalize(x, dim=1) * scale,
    "mean-columns": lambda x: x.mean(0),
    "mean-spatial": lambda x: x.mean((2, 3)),
    "resize-up": lambda x: interpolate(x, scale_factor=2, mode="bilinear"),
    "resize-odd": lambda x: interpolate(x, size=(487, 866), mode="bilinear"),
    "pool": pool,
    "preprocess": preprocess,
    "latency": lambda x: normalize(x, dim=-1),
}


def uniform(*shape: int) -> Tensor:
    return torch.empty(shape, device="cuda").uniform_(-1, 1)


def make_inputs(row: str, shape: list[int]) -> list[Tensor]:
    if row == "preprocess":
        statistics_of_clip = [(0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)]
        frames = torch.randint(0, 256, shape, dtype=torch.uint8, device="cuda")
        return [frames] + [torch.tensor(values, device="cuda").view(1, 3, 1, 1) for values in statistics_of_clip]
    x = uniform(*shape)
    if row == "hypot":
        return [x, uniform(*shape)]
    if row == "normalize-channels":
        return [x, uniform(1, shape[1], 1, 1)]
    if row == "pool":
        return [x, torch.ones(shape[:2], dtype=torch.int64, device="cuda")]
    return [x.half() if row.endswith("f16") else x]


def compiled(row: str) -> Callable[..., Tensor]:
    return torch.compile(ROWS[row], dynamic=False)


def compile_into_cache(row: str, shape: list[int]) -> None:
    compiled(row)(*make_inputs(row, shape))
    torch.cuda.synchronize()
    torch.cuda.empty_cache()


def device_millis(function: Callable[..., Tensor], sets: list[list[Tensor]]) -> float:
    """Queues all calls before waiting, so that Python's own time stays out of the events."""
    events = [[torch.cuda.Event(enable_timing=True) for _ in range(2)] for _ in range(CALLS)]
    for call, (start, end) in enumerate(events):
        start.record()
        function(*sets[call % len(sets)])
        end.record()
    torch.cuda.synchronize()
    return statistics.median(start.elapsed_time(end) for start, end in events)


def host_millis(function: Callable[..., Tensor], sets: list[list[Tensor]]) -> float:
    samples = []
    for _ in range(LATENCY_CALLS):
        start = time.perf_counter()
        function(*sets[0])
        torch.cuda.synchronize()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples) * 1000


def measure(row: str, shape: list[int]) -> None:
    sets = [make_inputs(row, shape) for _ in range(INPUT_SETS)]
    millis = host_millis if row == "latency" else device_millis
    expected = ROWS[row](*sets[0])
    for peer, function in (("PyTorch eager", ROWS[row]), ("torch.compile", compiled(row))):
        try:
            torch.testing.assert_close(function(*sets[0]), expected, rtol=2e-3, atol=1e-3)
        except (AssertionError, RuntimeError) as failure:
            print(f"{peer} failed on {row}: {failure}", file=sys.stderr)
            continue
        millis(function, sets)
        print(peer, row, millis(function, sets), sep="\t", flush=True)


def main() -> None:
    if not torch.cuda.is_available():
        print("missing\tPyTorch finds no CUDA device")
        return
    pairs = (argument.split("=") for argument in sys.argv[1:])
    shapes = {row: [int(size) for size in shape.split("x")] for row, shape in pairs}
    if len(shapes) > 1:
        workers = min(len(shapes), len(os.sched_getaffinity(0)), torch.cuda.mem_get_info()[0] // WORKER_GPU_BYTES)
        with ProcessPoolExecutor(max(workers, 1), multiprocessing.get_context("spawn")) as executor:
            # A row that fails here fails again when it is measured, and is reported there.
            for row, shape in shapes.items():
                executor.submit(compile_into_cache, row, shape)
    for row, shape in shapes.items():
        measure(row, shape)


if __name__ == "__main__":
    main()
