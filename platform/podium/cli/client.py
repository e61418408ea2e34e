"""A client of a site's API that retries after connection errors and transient HTTP errors."""

import time
from typing import Any
from urllib.parse import quote

import httpx

from evaluation.errors import InputError

TRANSIENT_STATUS_CODES = (429, 500, 502, 503, 504)
RETRY_TIMEOUT_SECONDS = 30


class ApiClient:
    def __init__(self, server: str, campaign: str, token: str, *, wait_seconds: float) -> None:
        if not server.startswith(("http://", "https://")):
            raise InputError("The server's address must start with http:// or https://.")
        self.deadline = time.monotonic() + wait_seconds
        self.http = httpx.Client(
            base_url=f"{server.rstrip('/')}/api/v1/campaigns/{quote(campaign, safe='')}/",
            headers={"Authorization": f"Bearer {quote(token.strip())}"},
            timeout=120,
        )

    def send_request(self, method: str, path: str, **options: Any) -> Any:
        retry_deadline, delay = min(self.deadline, time.monotonic() + RETRY_TIMEOUT_SECONDS), 0.5
        while True:
            try:
                response = self.http.request(method, path, **options)
            except httpx.TransportError as error:
                message = f"Cannot reach the server ({error})."
            else:
                is_json = response.headers.get("Content-Type", "").startswith("application/json")
                if response.is_success and is_json:
                    return response.json()
                message = (
                    response.json()["detail"]
                    if is_json
                    else f"The server answered {response.status_code}."
                )
                if response.status_code not in TRANSIENT_STATUS_CODES:
                    raise InputError(message)
            if time.monotonic() + delay > retry_deadline:
                raise InputError(f"{message} It is safe to run the same command again.")
            time.sleep(delay)
            delay = min(2 * delay, 8)

    def wait_for_scoring(self, submission: dict[str, Any]) -> dict[str, Any]:
        delay = 0.05
        while submission["state"] in ("queued", "scoring") and time.monotonic() < self.deadline:
            time.sleep(delay)
            delay = min(1.3 * delay, 5)
            submission = self.send_request("GET", f"submissions/{submission['id']}")
        return submission
