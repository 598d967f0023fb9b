"""Runs in the browser: makes the kernel's messages what they are on the desktop, which is JSON.

JupyterLite's kernel hands Python's objects straight to JavaScript. So `None` is `undefined` there,
and `display` sends a picture's bytes without base64. And `null` does not come back as `None`.
"""

import base64
import json
from numbers import Integral, Real
from typing import Any


def _plain(value: Any) -> object:
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, Real):  # numpy's numbers too
        return int(value) if isinstance(value, Integral) else float(value)
    return list(value)


def _through_json(data: object) -> Any:
    """JSON has no NaN or infinity, so they become text. Pyodide's `json` knows `null`."""
    return json.loads(json.dumps(data, default=_plain), parse_constant=str)


def send_as_json(shell: Any) -> None:
    import js
    from pyodide_kernel.comm import Comm

    publish, handle, formatted = Comm.publish_msg, Comm.handle_msg, shell.display_formatter.format

    def publish_msg(comm: Any, kind: str, data: object = None, **rest: Any) -> None:
        publish(comm, kind, js.JSON.parse(json.dumps(_through_json(data or {}))), **rest)

    def handle_msg(comm: Any, message: dict[str, Any]) -> None:
        message["content"]["data"] = _through_json(message["content"]["data"])
        handle(comm, message)

    def format_output(*given: Any, **named: Any) -> Any:
        return _through_json(formatted(*given, **named))

    Comm.publish_msg, Comm.handle_msg = publish_msg, handle_msg
    shell.display_formatter.format = format_output
