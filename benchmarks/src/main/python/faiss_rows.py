"""Times the search rows in FAISS's exact index.

Usage: faiss_rows.py THREADS [ROW=CORPUS_SHAPE]...
Prints "FAISS<TAB>row<TAB>median milliseconds", or "FAISS<TAB>missing<TAB>reason" if it cannot run.
"""

import statistics
import sys
import timeit

try:
    import faiss
    import numpy as np
except ImportError as missing:
    print("FAISS", "missing", missing, sep="\t")
    sys.exit()


def millis(row: str, rows: int, width: int) -> float:
    random = np.random.default_rng(0)
    corpus = random.uniform(-1, 1, (rows, width)).astype(np.float32)
    queries = random.uniform(-1, 1, (int(row.partition("-")[2] or 1), width)).astype(np.float32)
    index = faiss.IndexFlatIP(width)
    index.add(corpus)
    np.testing.assert_allclose(index.search(queries, 10)[0][:, 0], (queries @ corpus.T).max(1), rtol=1e-4)
    return 1e3 * statistics.median(timeit.repeat(lambda: index.search(queries, 10), number=1, repeat=15))


faiss.omp_set_num_threads(int(sys.argv[1]))
for argument in sys.argv[2:]:
    name, shape = argument.split("=")
    print("FAISS", name, millis(name, *map(int, shape.split("x"))), sep="\t")
