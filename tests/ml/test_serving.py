import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from annotator.errors import InputError
from annotator.layer import Entity, Layer, Relation
from tests.requirements import need_ml

need_ml()

import torch  # noqa: E402

from ml.serving import choosing  # noqa: E402
from ml.serving.batching import in_batches  # noqa: E402
from ml.serving.lanes import in_lanes  # noqa: E402


def test_batches_hold_items_of_like_size_and_results_keep_their_order(on_cpu):
    sizes, batches = [3, 900, 100_000, 0, 901], []
    assert in_batches(sizes, sizes, lambda batch: batches.append(batch) or batch) == sizes
    assert batches == [[100_000], [901, 900], [3, 0]]


def test_a_batch_that_runs_out_of_memory_is_freed_and_halved():
    tried, held = [], weakref.WeakSet()

    def compute(batch):
        assert not held
        held.add(work := torch.ones(1))
        tried.append(len(batch))
        torch.empty(2**60 if len(batch) > 3 else 1, dtype=torch.uint8)
        return [number * int(work) for number in batch]

    assert in_batches(range(12), [10] * 12, compute) == list(range(12))
    assert tried == [12, 6, 3, 3, 3, 3]


@pytest.mark.parametrize(
    ("error", "tries"), [(torch.OutOfMemoryError("CUDA out of memory"), 3), (KeyError(), 1)]
)
def test_an_error_that_smaller_batches_cannot_cure_is_raised(error, tries):
    tried = []

    def compute(batch):
        tried.append(batch)
        raise error

    with pytest.raises(type(error)):
        in_batches("abcd", [1] * 4, compute)
    assert len(tried) == tries


@pytest.fixture
def two_cores():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


def test_lanes_work_at_once_on_a_core_each_and_leave_other_threads_theirs(two_cores):
    texts, together = [f"{number:0100}" for number in range(100)], threading.Barrier(2)

    def predict(own):
        together.wait(60)
        return [(text, torch.get_num_threads()) for text in own]

    assert in_lanes(texts, predict) == [(text, 1) for text in texts]
    assert in_lanes(["short"], lambda _: [torch.get_num_threads()]) == [2]
    with ThreadPoolExecutor(1) as later:
        assert later.submit(torch.get_num_threads).result() == 2


class Forgetful(torch.nn.Module):
    """Links two entities in every text, but each precision misses a part in the first few."""

    has_int8 = True
    ENDS = Entity("a", "medC", ((0, 1),)), Entity("b", "medC", ((1, 2),))
    FOUND = Layer(ENDS, (Relation("r", "cause_of", "a", "b"),))

    def __init__(self, part, **missed):
        super().__init__()
        self.part, self.missed = part, missed

    def serve(self, precision):
        self.precision = precision

    def predict(self, texts, schema):
        whole = self.FOUND if self.part == "relations" else Layer(self.ENDS)
        rest = Layer(self.ENDS) if self.part == "relations" else Layer()
        return [whole if int(text) >= self.missed[self.precision] else rest for text in texts]


@pytest.fixture
def hardware(monkeypatch):
    faster = ["int8", "bfloat16"]
    monkeypatch.setattr(choosing, "faster_precisions", lambda: faster)
    monkeypatch.delenv(choosing.VARIABLE, raising=False)
    return faster


@pytest.mark.parametrize(
    ("texts", "part", "missed", "expected"),
    [
        # Of 500, missing 19 leaves an F1 of 98.06, and missing 20 one of 97.96.
        (500, "entities", (0, 19, 19), "int8"),
        (500, "entities", (0, 19, 20), "bfloat16"),
        (500, "entities", (0, 20, 20), "float32"),
        (500, "relations", (0, 19, 20), "bfloat16"),
        # Finding more than float32 counts against a precision too.
        (500, "entities", (20, 20, 0), "bfloat16"),
        (99, "entities", (0, 0, 0), "float32"),
    ],
)
def test_a_precision_is_served_only_if_it_agrees_with_float32(
    hardware, tmp_path, texts, part, missed, expected
):
    network = Forgetful(part, **dict(zip(("float32", "bfloat16", "int8"), missed, strict=True)))
    [note] = choosing.choose_precision(network, tmp_path, [f"{n:02}" for n in range(texts)], None)
    assert choosing.served_precision(tmp_path) == expected
    assert note.startswith(f"Served in {expected}")


def test_a_checked_precision_is_not_served_on_hardware_that_lacks_it(hardware, tmp_path):
    (tmp_path / choosing.CHECKED).write_text('["int8"]')
    hardware.remove("int8")
    assert choosing.served_precision(tmp_path) == "float32"


def test_the_operator_can_set_the_precision(hardware, tmp_path, monkeypatch):
    monkeypatch.setenv(choosing.VARIABLE, "int8")
    assert choosing.served_precision(tmp_path) == "int8"
    hardware.remove("int8")
    with pytest.raises(InputError, match=r"hardware lacks\. Use bfloat16 or float32"):
        choosing.served_precision(tmp_path)
