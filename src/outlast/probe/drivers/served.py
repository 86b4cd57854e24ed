"""Harnesses that are driven over HTTP."""

import contextlib
import http.client
import json
from typing import Any

from outlast.probe.drivers.base import MODEL_PORT, Driver
from outlast.probe.model.protocols import Json

HOST, PORT = "127.0.0.1", MODEL_PORT + 1


class ServedDriver(Driver):
    """A harness that listens on `PORT` in its sandbox, and takes and answers JSON."""

    def post(self, path: str, body: Json) -> Any:
        with contextlib.closing(http.client.HTTPConnection(HOST, PORT)) as connection:
            connection.sock = self.process.borrow_socket()
            try:
                connection.sock.settimeout(self.process.timeout)
                connection.sock.connect((HOST, PORT))
                connection.request("POST", path, json.dumps(body), {"content-type": "application/json"})
                response = connection.getresponse()
                answer = json.load(response)
            except (OSError, ValueError, http.client.HTTPException) as error:
                raise self.process.failure(f"did not answer {path}: {error}") from error
        if response.status != http.HTTPStatus.OK:
            raise self.process.failure(f"refused {path}: {str(answer)[:300]}")
        return answer
