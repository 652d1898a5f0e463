"""OAuth parameters, parsed once and strictly, in the shape that authlib reads."""

from collections.abc import Mapping
from urllib.parse import parse_qsl

from authlib.oauth2.rfc6749 import InvalidRequestError, OAuth2Request
from authlib.oauth2.rfc6749.requests import BasicOAuth2Payload

from companion.oauth.clients import Client

MOST_PARAMETERS = 50


class Form(OAuth2Request[Client, str]):
    """A request's parameters. Its user is the id of the connection that an approval made."""

    def __init__(self, method: str, url: str, encoded: bytes, authorization: str = "") -> None:
        super().__init__(method, url, headers={"Authorization": authorization})
        try:
            pairs = parse_qsl(
                encoded.decode(), keep_blank_values=True, errors="strict", max_num_fields=MOST_PARAMETERS
            )
        except ValueError:
            raise InvalidRequestError("The parameters are not UTF-8, or there are too many.") from None
        # RFC 6749, section 3.1: no parameter repeats, and an empty one counts as left out.
        # RFC 8707 lets `resource` repeat.
        self.resources = [value for name, value in pairs if name == "resource" and value]
        single = [(name, value) for name, value in pairs if name != "resource"]
        if len(dict(single)) < len(single):
            raise InvalidRequestError("A parameter is repeated.")
        self.payload = BasicOAuth2Payload({name: value for name, value in single if value})

    @property
    def form(self) -> Mapping[str, str]:
        return self.payload.data
