"""Text that is too long for a URL. It is held for one request, and never written down."""

from fastapi import Request

from stresstyp.readers.word_lists.reading import MAX_PASTED_CHARACTERS
from stresstyp_web.asking import ParameterError

TEXT_LIMIT = f"{MAX_PASTED_CHARACTERS:,} characters"
# The reader counts the characters. UTF-8 takes up to four bytes for one, and a form sends a byte as up to three.
MOST_BYTES = 12 * MAX_PASTED_CHARACTERS + 100_000


async def body_of(request: Request, name: str) -> str:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BYTES:
            raise ParameterError([name], f"This is over the limit of {TEXT_LIMIT}. stresstyp identify reads more.", 413)
    try:
        return body.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ParameterError([name], "This is not text in UTF-8. Save it as that.") from None
