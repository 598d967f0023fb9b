"""Calling a learner's answer: within a time limit, and with its errors turned into feedback."""

import functools
import inspect
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from types import FrameType
from typing import Any

import numpy as np

from trsat_lib.errors import shown

from .feedback import Wrong
from .stopwatch import OutOfTime, Stopwatch

Attempt = Callable[..., Any]

_LIBRARY = __name__.partition(".")[0]
_MOST_ITEMS = 100_000


class NotAttempted(Exception):
    """The answer is still the notebook's stub."""


def is_finished(given: object) -> bool:
    """Whether `given` is a result, and no function that gives one. A `Network` is callable too."""
    packages = (kind.__module__.partition(".")[0] for kind in type(given).__mro__)
    return not callable(given) or _LIBRARY in packages


def plain(value: Any) -> Any:
    """`value` with Python's numbers for numpy's, and lists for arrays and generators."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Iterator):
        items = [plain(item) for item in islice(value, _MOST_ITEMS + 1)]
        if len(items) > _MOST_ITEMS:
            raise Wrong(f"The answer yields over {_MOST_ITEMS:,} items. Does it ever end?")
        return items
    if type(value) in (list, tuple):
        return type(value)(map(plain, value))
    return value


def call_text(function: object, arguments: Sequence[object]) -> str:
    """The call as a learner would type it."""
    while isinstance(function, functools.partial):
        function = function.func
    name = getattr(function, "__name__", "")
    listed = (f"<{type(x).__name__}>" if _is_function(x) else shown(x, 200) for x in arguments)
    return f"{name if name.isidentifier() else 'answer'}({', '.join(listed)})"


def _is_function(value: object) -> bool:
    return inspect.isroutine(value) or isinstance(value, functools.partial)


class Guarded:
    """A learner's function as a judge calls it. `forbidden` holds modules, classes or functions."""

    def __init__(self, function: Attempt, seconds: float, forbidden: Sequence[Any]) -> None:
        self.function, self._seconds = function, seconds
        self._forbidden = tuple(f"{_dotted_name(each)}." for each in forbidden)
        self._used: str | None = None
        self._stopwatch = Stopwatch(seconds, self._note_call)

    def __call__(self, *arguments: Any) -> Any:
        call = call_text(self.function, arguments)  # before the answer can change its arguments
        try:
            result = self._stopwatch.run(lambda: plain(self.function(*arguments)))
        except NotImplementedError:
            raise NotAttempted from None
        except OutOfTime:
            raise Wrong(
                f"{call} was stopped: an answer has {self._seconds:g} s for all its cases. Look "
                "for a loop that never ends, or find a way that takes fewer steps."
            ) from None
        except Wrong:
            raise
        except (Exception, SystemExit) as error:
            raise Wrong(f"{call} raised {type(error).__name__}: {error}") from None
        if result is ...:
            raise NotAttempted
        if result is None:
            raise Wrong(f"{call} returned nothing. Is a `return` missing?")
        if self._used is not None:
            raise Wrong(f"{call} leaves the work to {self._used}. Work it out without that.")
        return result

    def _note_call(self, frame: FrameType) -> None:
        if self._forbidden and self._used is None:
            name = f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}."
            # A dataclass's generated methods have no name that a learner would know.
            if name.startswith(self._forbidden) and "__create_fn__" not in name:
                self._used = frame.f_code.co_qualname.partition(".")[0]


def _dotted_name(part: Any) -> str:
    return part.__name__ if inspect.ismodule(part) else f"{part.__module__}.{part.__qualname__}"
