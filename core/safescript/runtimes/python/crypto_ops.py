# Ops on keys and random bytes.

import importlib as _importlib
import secrets as _secrets

from .context import _fail, _Record, _Value
from .expressions import _field
from .text import _from_base64, _from_utf8, _parse_json, _to_base64, _utf8, _write_json
from .values import _string


def _random_bytes(length: float) -> list[_Value]:
    if not 0 <= length <= 65536:
        _fail("The `length` is out of range")
    return [_to_base64(_secrets.token_bytes(int(length)))]


def _primitive(module: str) -> _Value:
    return _importlib.import_module(f"cryptography.hazmat.primitives.{module}")


# A private key is PKCS#8: its curve's header, and then 32 bytes.
_KEY_HEADERS = {
    "Ed25519": bytes.fromhex("302e020100300506032b657004220420"),
    "X25519": bytes.fromhex("302e020100300506032b656e04220420"),
}


def _private_key(curve: str, text: _Value) -> _Value:
    data = _from_base64(text, "A private key")
    if len(data) != 48 or not data.startswith(_KEY_HEADERS[curve]):
        _fail(f"This is not an {curve} private key")
    return _primitive("serialization").load_der_private_key(data, None)


def _public_key(curve: str, text: _Value) -> str:
    formats = _primitive("serialization")
    key = _private_key(curve, text).public_key()
    return _to_base64(key.public_bytes(formats.Encoding.Raw, formats.PublicFormat.Raw))


def _key_pair(curve: str) -> list[_Value]:
    private_key = _to_base64(_KEY_HEADERS[curve] + _secrets.token_bytes(32))
    return [_public_key(curve, private_key), private_key]


def _aes(key: str) -> _Value:
    return _primitive("ciphers.aead").AESGCM(_from_base64(key, "An AES key"))


def _encrypt(plaintext: str, key: str) -> list[_Value]:
    nonce = _secrets.token_bytes(12)
    return [_to_base64(_aes(key).encrypt(nonce, _utf8(plaintext), None)), _to_base64(nonce)]


def _decrypt(sealed: _Value, nonce: _Value, key: str) -> list[_Value]:
    if nonce is None and isinstance(sealed, dict):
        sealed, nonce = sealed.get("ciphertext"), sealed.get("iv")
    data = _from_base64(sealed, "The `ciphertext`")
    return [_from_utf8(_aes(key).decrypt(_from_base64(nonce, "The `iv`"), data, None))]


def _derive_key(mine: str, theirs: str, salt: str | None, info: str | None) -> list[_Value]:
    peers = _primitive("asymmetric.x25519").X25519PublicKey
    peer = peers.from_public_bytes(_from_base64(theirs, "A public key"))
    hkdf = _primitive("kdf.hkdf").HKDF(
        _primitive("hashes").SHA256(), 32, _from_base64(salt or "", "The `salt`"), _utf8(info or "")
    )
    return [_to_base64(hkdf.derive(_private_key("X25519", mine).exchange(peer)))]


def _export_identity(signing: _Value, encryption: _Value, keys: _Value) -> list[_Value]:
    def part(key: _Value, name: str) -> _Record:
        return {"privateKey": _string((keys or {}).get(name) if key is None else key, name)}

    identity = {
        "signing": part(signing, "signingPrivateKey"),
        "encryption": part(encryption, "encryptionPrivateKey"),
        "algorithm": {"signing": "Ed25519", "keyExchange": "X25519", "symmetric": "AES-GCM-256"},
    }
    return [_to_base64(_utf8(_write_json(identity)))]


def _import_identity(exported: str) -> list[_Value]:
    identity = _parse_json(_from_utf8(_from_base64(exported, "An exported identity")))
    signing = _field(_field(identity, "signing"), "privateKey")
    encryption = _field(_field(identity, "encryption"), "privateKey")
    return [_public_key("Ed25519", signing), signing, _public_key("X25519", encryption), encryption]
