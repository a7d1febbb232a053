"""Reading a checkpoint's weights as NumPy arrays, without PyTorch and without running code from it."""

import pickle
import zipfile
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
import safetensors
from numpy.typing import NDArray

from dragoman.errors import ModelError

Weights = Callable[[str], NDArray[np.float32] | None]
"""Gives a fresh float32 copy of the named tensor, or None if there is none."""

WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")
_STORAGE_TYPES = {"FloatStorage": "<f4", "HalfStorage": "<f2", "DoubleStorage": "<f8", "LongStorage": "<i8"}


def read_weights(folder: Path) -> Weights:
    safe, pickled = (folder / name for name in WEIGHT_FILES)
    if safe.is_file():
        file: Any = safetensors.safe_open(safe, "np")
        names = set(file.keys())
        return lambda name: file.get_tensor(name).astype(np.float32) if name in names else None
    if not pickled.is_file():
        raise ValueError(f"it has neither {' nor '.join(WEIGHT_FILES)}")
    tensors, storages = _read_zipped(pickled) if zipfile.is_zipfile(pickled) else _read_unzipped(pickled)
    return lambda name: tensors[name].array(storages) if name in tensors else None


@dataclass(frozen=True)
class _Tensor:
    key: str
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]

    def array(self, storages: Callable[[str], NDArray[Any]]) -> NDArray[np.float32]:
        flat = storages(self.key)
        strides = [stride * flat.itemsize for stride in self.strides]
        # Unlike as_strided, this constructor refuses a view that leaves its buffer.
        view: NDArray[Any] = np.ndarray(self.shape, flat.dtype, flat, self.offset * flat.itemsize, strides)
        return view.astype(np.float32, order="C")


class _Unpickler(pickle.Unpickler):
    """Knows only what a dictionary of tensors needs."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.types: dict[str, str] = {}

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("collections", "OrderedDict"):
            return OrderedDict
        if (module, name) == ("torch._utils", "_rebuild_tensor_v2"):
            return lambda key, offset, shape, strides, *_: _Tensor(key, offset, shape, strides)
        if (module, name) == ("torch._utils", "_rebuild_parameter"):
            return lambda tensor, *_: tensor
        if module == "torch" and name in _STORAGE_TYPES:
            return _STORAGE_TYPES[name]
        raise ModelError(f"its checkpoint holds more than weights ({module}.{name}), so it was not opened")

    def persistent_load(self, pid: Any) -> str:
        _, dtype, key, *_ = pid
        self.types[key] = dtype
        return str(key)


_Contents = tuple[dict[str, _Tensor], Callable[[str], NDArray[Any]]]


def _read_zipped(path: Path) -> _Contents:
    with zipfile.ZipFile(path) as archive:
        root = archive.namelist()[0].partition("/")[0]
        with archive.open(f"{root}/data.pkl") as file:
            reader = _Unpickler(file)
            tensors = reader.load()

    def storage(key: str) -> NDArray[Any]:
        with zipfile.ZipFile(path) as archive:
            return np.frombuffer(archive.read(f"{root}/data/{key}"), reader.types[key])

    return tensors, storage


def _read_unzipped(path: Path) -> _Contents:
    """Before PyTorch 1.6: three header pickles, the tensors, the storages' keys, then each storage."""
    places = {}
    with path.open("rb") as file:
        for _ in range(3):
            _Unpickler(file).load()
        reader = _Unpickler(file)
        tensors = reader.load()
        for key in _Unpickler(file).load():
            count = int.from_bytes(file.read(8), "little")
            places[key] = (count, file.tell())
            file.seek(count * np.dtype(reader.types[key]).itemsize, 1)
    return tensors, lambda key: np.fromfile(path, reader.types[key], places[key][0], offset=places[key][1])
