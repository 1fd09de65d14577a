"""Text that is too long for a URL. It is held for one request, and never written down."""

from fastapi import Request

from stresstyp_web.asking import ParameterError

MOST_TEXT_BYTES = 1_000_000
TEXT_LIMIT = f"{MOST_TEXT_BYTES // 10**6} MB"
# A form sends a byte as up to three, and a line break as six.
MOST_FORM_BYTES = 6 * MOST_TEXT_BYTES + 100_000


def too_long(name: str) -> ParameterError:
    return ParameterError(
        [name], f"This is over the limit of {TEXT_LIMIT}. stresstyp identify reads larger files.", 413
    )


async def body_of(request: Request, name: str, most_bytes: int = MOST_TEXT_BYTES) -> str:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most_bytes:
            raise too_long(name)
    try:
        return body.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ParameterError([name], "This is not text in UTF-8. Save it as that.") from None
