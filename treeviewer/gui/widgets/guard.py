"""A base class whose event handlers pass exceptions to `sys.excepthook`, as slots do.

PySide 6.12 crashes the process on some exceptions that leave a method which Qt called.
"""

import re
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

_CALLED_BY_QT = re.compile(r"\w+Event|event|eventFilter|data|headerData|paint")


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(*arguments: Any) -> Any:
        try:
            return method(*arguments)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return False if method.__name__ in ("event", "eventFilter") else None

    return call


class Guarded:
    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name, method in list(vars(cls).items()):
            if _CALLED_BY_QT.fullmatch(name):
                setattr(cls, name, _guarded(method))
