"""Looking inside a chapter's values, to tell when a statement has changed one."""

import pickle
import zlib
from functools import cached_property
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from kdelib.book.live.contents import has_module
from kdelib.book.live.steps import reads


class Look(NamedTuple):
    """What can be told of a value at one moment."""

    checksum: object
    late: set[str]  # the chapter's names that its functions will look up
    foreign: set[str]  # the modules of its parts that the page does not have


def look(value: object) -> Look:
    """A value that cannot be pickled, such as a generator, looks different every time."""
    total = _Checksum()
    walker = _Walker(total, protocol=5, buffer_callback=lambda buffer: total.write(buffer.raw()))
    walker.late, walker.foreign = set(), set()
    try:
        walker.dump(value)
    except Exception:  # a class may raise anything
        return Look(object(), walker.late, walker.foreign)
    return Look(total.value, walker.late, walker.foreign)


class _Checksum:
    value = 0

    def write(self, data: Any) -> None:
        self.value = zlib.crc32(data, self.value)


class _Walker(pickle.Pickler):
    """Pickles only to visit every part of a value. Nothing is ever loaded."""

    late: set[str]
    foreign: set[str]

    def reducer_override(self, part: Any) -> Any:
        if part is tuple:
            return NotImplemented
        if isinstance(part, ModuleType | FunctionType | type):
            return tuple, (), self._definition(part)
        module = type(part).__module__
        if not module.startswith(("__main__", "_cython")) and not has_module(module):
            self.foreign.add(module)
            return tuple, ()
        if isinstance(part, property | classmethod | staticmethod | cached_property):
            return tuple, (), [getattr(part, key, None) for key in ("fget", "__func__", "func")]
        if type(part).__name__ == "_lru_cache_wrapper":
            return tuple, (), part.__wrapped__
        if hasattr(part, "__dataclass_fields__"):  # a cached property is no change
            return tuple, (), [type(part), *(getattr(part, n) for n in part.__dataclass_fields__)]
        return NotImplemented

    def _definition(self, part: ModuleType | FunctionType | type) -> object:
        """The insides of the chapter's own functions and classes. A library's do not change."""
        if isinstance(part, FunctionType):
            if part.__globals__.get("__name__") == "__main__":
                self.late |= reads(part.__code__)
            return [part.__defaults__, [cell.cell_contents for cell in part.__closure__ or ()]]
        if isinstance(part, type) and part.__module__ == "__main__":
            own = {k: v for k, v in vars(part).items() if callable(v) or not k.startswith("_")}
            return [part.__bases__, own]
        return part.__name__
