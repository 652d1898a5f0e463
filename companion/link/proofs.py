"""The proofs of the handshake. `firefox/core/proofs.js` is the other end."""

import hmac
from dataclasses import dataclass
from typing import Literal

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature, encode_dss_signature
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from companion.link.messages import SUBPROTOCOL

CURVE = ec.SECP256R1()
ECDSA = ec.ECDSA(SHA256())


@dataclass(frozen=True)
class Transcript:
    mode: str
    port: int
    browser_key: str
    browser_nonce: str
    companion_key: str
    companion_nonce: str

    def spoken_by(self, role: Literal["browser", "companion"]) -> bytes:
        """The nonces stop a replay, the role a reflection, and the port a relay."""
        keys = f"{self.browser_key} {self.companion_key}"
        return f"{SUBPROTOCOL} {role} {self.mode} {self.port} {keys} {self.browser_nonce} {self.companion_nonce}".encode()


class Identity:
    def __init__(self, seed: bytes) -> None:
        self._key = ec.derive_private_key(int.from_bytes(seed) % (CURVE.group_order - 1) + 1, CURVE)
        self.public = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint).hex()

    def sign(self, message: bytes) -> str:
        # WebCrypto wants r and s side by side, not DER.
        return "".join(f"{half:064x}" for half in decode_dss_signature(self._key.sign(message, ECDSA)))


def is_signed(public_key: str, message: bytes, signature: str) -> bool:
    try:
        key = ec.EllipticCurvePublicKey.from_encoded_point(CURVE, bytes.fromhex(public_key))
        key.verify(encode_dss_signature(int(signature[:64], 16), int(signature[64:], 16)), message, ECDSA)
    except (InvalidSignature, ValueError):
        return False
    return True


def token_proof(proof_key: bytes, message: bytes) -> str:
    return hmac.digest(proof_key, message, "sha256").hex()
