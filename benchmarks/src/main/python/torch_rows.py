"""Times the benchmark rows in PyTorch: eager and compiled on a CUDA device, or eager on some threads of the CPU.

Usage: torch_rows.py [THREADS] [ROW=INPUT_SHAPE]...    as in hypot=262144x768
Prints "peer<TAB>row<TAB>median milliseconds", or "peer<TAB>missing<TAB>reason" if it cannot run.
"""

import multiprocessing
import os
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple, NoReturn

# The rows compile side by side, so none needs a pool of compilers of its own.
os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
ON_CPU = len(sys.argv) > 1 and sys.argv[1].isdigit()
DEVICE = "cpu" if ON_CPU else "cuda"
PEERS = ("PyTorch eager",) if ON_CPU else ("PyTorch eager", "torch.compile")


def give_up(reason: str) -> NoReturn:
    for peer in PEERS:
        print(peer, "missing", reason, sep="\t")
    sys.exit()


try:
    import torch
    import torch._inductor.config
    from torch import Tensor
    from torch.linalg import vector_norm
    from torch.nn.functional import interpolate, normalize
except ImportError as failure:
    give_up(f"{failure} in {sys.executable}")

# Launch settings that were tuned while other processes used the GPU must not be reused for the timing.
torch._inductor.config.autotune_local_cache = False

CALLS = 40
HOST_SECONDS = 1.5
INPUT_SETS = 2
WORKER_GPU_BYTES = 6 << 30

SIDE, RESIZED_WIDTH, LEFT = 224, 398, 87
# The columns that the crop's filter reaches. Resized column 85 starts at 410.05, so a resize can start there too.
COLUMNS = slice(410, 1510)
MARGIN = LEFT - 85
THREE_LEVELS = 0.046


def pool(tokens: Tensor, mask: Tensor) -> Tensor:
    weights = mask.unsqueeze(-1).to(tokens.dtype)
    return normalize((tokens * weights).sum(1) / weights.sum(1).clamp(min=1e-9), dim=-1)


def search(corpus: Tensor, queries: Tensor) -> Tensor:
    return (queries @ corpus.T).topk(10).values


class Weights(NamedTuple):
    """The bicubic filter as two matrices, and as the positions and values of their taps."""

    across: Tensor
    down: Tensor
    taps: list[Tensor]


def levels(x: Tensor) -> Tensor:
    return x.round().clamp(0, 255)


def by_taps(frames: Tensor, mean: Tensor, std: Tensor, weights: Weights) -> Tensor:
    """Gatun's work: only the crop, a weighted sum across and then down, and whole levels after each."""
    columns, column_weights, rows, row_weights = weights.taps
    narrow = levels((frames[:, :, COLUMNS][:, :, columns] * column_weights[..., None]).sum(3)).byte()
    resized = levels((narrow[:, rows] * row_weights[..., None, None]).sum(2))
    return (resized.permute(0, 3, 1, 2).contiguous() - mean) / std


def by_products(frames: Tensor, mean: Tensor, std: Tensor, weights: Weights) -> Tensor:
    """The same sums as dense f16 matrix products."""
    planes = frames[:, :, COLUMNS].permute(0, 3, 1, 2).to(torch.float16, memory_format=torch.contiguous_format)
    return (levels(weights.down.T @ levels(planes @ weights.across)) - mean) / std


def by_interpolate(frames: Tensor, mean: Tensor, std: Tensor, weights: Weights) -> Tensor:
    """PyTorch's own resize, of the same columns. It does not round between its passes."""
    scales = (SIDE / frames.shape[1], RESIZED_WIDTH / frames.shape[2])
    planes = frames[:, :, COLUMNS].permute(0, 3, 1, 2).float()
    resized = interpolate(planes, scale_factor=scales, mode="bicubic", antialias=True)
    return (levels(resized[..., MARGIN : MARGIN + SIDE]).contiguous() - mean) / std


def bicubic_weights(source: int, resized: int) -> Tensor:
    """The weight of each source position (a row) in each resized one (a column)."""
    identity = torch.eye(source, device="cuda")[None, None]
    return interpolate(identity, size=(source, resized), mode="bicubic", antialias=True)[0, 0]


def preprocess_inputs(shape: list[int]) -> list:
    statistics_of_clip = [(0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)]
    mean, std = (255 * torch.tensor(values, device="cuda").view(1, 3, 1, 1) for values in statistics_of_clip)
    across = bicubic_weights(shape[2], RESIZED_WIDTH)[COLUMNS, LEFT : LEFT + SIDE]
    down = bicubic_weights(shape[1], SIDE)
    taps = []
    for weights in (across.T, down.T):
        positions = weights.abs().topk(int(weights.count_nonzero(1).max())).indices.sort().values
        taps += [positions, weights.gather(1, positions)]
    frames = torch.randint(0, 256, shape, dtype=torch.uint8, device="cuda")
    return [frames, mean, std, Weights(across.half().contiguous(), down.half(), taps)]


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
    "search": search,
    "search-f16": search,
    "search-8": search,
    "search-64": search,
    "search-256": search,
    "resize-argmax": lambda x: interpolate(x, size=(1080, 1920), mode="bilinear").argmax(1),
    "latency": lambda x: normalize(x, dim=-1),
}


def uniform(*shape: int) -> Tensor:
    return torch.empty(shape, device=DEVICE).uniform_(-1, 1)


def make_inputs(row: str, shape: list[int]) -> list:
    if row == "preprocess":
        return preprocess_inputs(shape)
    x = uniform(*shape)
    if row == "hypot":
        return [x, uniform(*shape)]
    if row == "normalize-channels":
        return [x, uniform(1, shape[1], 1, 1)]
    if row == "pool":
        return [x, torch.ones(shape[:2], dtype=torch.int64, device="cuda")]
    queries = row.removeprefix("search-")
    inputs = [x, uniform(int(queries) if queries.isdigit() else 1, shape[1])] if row.startswith("search") else [x]
    return [each.half() if row.endswith("f16") else each for each in inputs]


def spellings(row: str) -> list[Callable[..., Tensor]]:
    """The fastest counts, and the first is the reference for the others."""
    return [by_taps, by_products, by_interpolate] if row == "preprocess" else [ROWS[row]]


def compiled(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    return torch.compile(function, dynamic=False)


def compile_into_cache(row: str, shape: list[int]) -> None:
    for function in spellings(row):
        compiled(function)(*make_inputs(row, shape))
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
    deadline = time.perf_counter() + HOST_SECONDS
    while len(samples) < 3 or time.perf_counter() < deadline:
        start = time.perf_counter()
        function(*sets[len(samples) % len(sets)])
        if not ON_CPU:
            torch.cuda.synchronize()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples) * 1000


def check(row: str, actual: Tensor, expected: Tensor) -> None:
    if row == "resize-argmax":
        # Sums in another order pick another class where two nearly tie.
        assert (actual != expected).float().mean() < 1e-4, "too many pixels have another class"
    elif row == "preprocess":
        torch.testing.assert_close(actual, expected, rtol=0, atol=THREE_LEVELS)
    else:
        torch.testing.assert_close(actual, expected, rtol=2e-3, atol=1e-3)


def measure(row: str, shape: list[int]) -> None:
    sets = [make_inputs(row, shape) for _ in range(INPUT_SETS)]
    millis = host_millis if ON_CPU or row == "latency" else device_millis
    expected = spellings(row)[0](*sets[0])
    for peer, prepare in zip(PEERS, (lambda function: function, compiled)):
        times = {}
        for spelling in spellings(row):
            function = prepare(spelling)
            try:
                check(row, function(*sets[0]), expected)
            except (AssertionError, RuntimeError) as failure:
                print(f"{peer} failed on {row} ({spelling.__name__}): {failure}", file=sys.stderr)
                continue
            millis(function, sets)
            times[spelling.__name__] = millis(function, sets)
        if len(times) > 1:
            print(f"{peer} on {row}, in ms: {times}", file=sys.stderr)
        if times:
            print(peer, row, min(times.values()), sep="\t", flush=True)


def main() -> None:
    if ON_CPU:
        torch.set_num_threads(int(sys.argv.pop(1)))
    elif not torch.cuda.is_available():
        give_up("PyTorch finds no CUDA device")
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
