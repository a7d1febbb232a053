"""The certificate of one installation at one address.

Phones only install authorities, and an authority could vouch for any site. So this one signs a single
certificate and its key is never written down; its name constraints also confine it to the one address.
"""

import hashlib
import os
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address, IPv4Network
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from dragoman.storage import home, replacing

LIFETIME = timedelta(days=800)  # Apple's devices refuse more than 825
CLOCK_ERROR = timedelta(days=2)
RENEWAL = timedelta(days=7)
_USES = (
    "digital_signature content_commitment key_encipherment data_encipherment key_agreement "
    "key_cert_sign crl_sign encipher_only decipher_only"
)


@dataclass(frozen=True)
class Certificate:
    path: Path
    """The server's key, its certificate and the authority's, as PEM."""
    authority: bytes
    """What a device installs, as DER."""

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.authority).digest().hex(" ").upper()


def certificate_for(address: IPv4Address) -> Certificate:
    """The same one as last time, unless that is about to expire."""
    path = home() / "certificates" / f"{address}.pem"
    if not (authority := _still_valid(path)):
        authority = _issue(address, path)
    return Certificate(path, authority.public_bytes(serialization.Encoding.DER))


def _still_valid(path: Path) -> x509.Certificate | None:
    try:
        _, authority = x509.load_pem_x509_certificates(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    valid = authority.not_valid_before_utc <= datetime.now(UTC) < authority.not_valid_after_utc - RENEWAL
    return authority if valid else None


def _issue(address: IPv4Address, path: Path) -> x509.Certificate:
    signer, key = ec.generate_private_key(ec.SECP256R1()), ec.generate_private_key(ec.SECP256R1())
    issuer = _name(f"Dragoman at {address} ({os.urandom(2).hex()})")
    start = datetime.now(UTC) - CLOCK_ERROR

    def begin(subject: x509.Name, owner: ec.EllipticCurvePrivateKey, use: str) -> x509.CertificateBuilder:
        serial = x509.random_serial_number()
        return (
            x509.CertificateBuilder(issuer, subject, owner.public_key(), serial, start, start + LIFETIME)
            .add_extension(x509.KeyUsage(**{name: name == use for name in _USES.split()}), critical=True)
            .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(owner.public_key()), critical=False)
            .add_extension(
                x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), critical=False
            )
        )

    # A kind of name that the constraints leave out is unconstrained, so host names are confined to "invalid".
    only_here = x509.NameConstraints([x509.IPAddress(IPv4Network(address)), x509.DNSName("invalid")], None)
    authority = (
        begin(issuer, signer, "key_cert_sign")
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
        .add_extension(only_here, critical=True)
        .sign(signer, hashes.SHA256())
    )
    server = (
        begin(_name("Dragoman"), key, "digital_signature")
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(address)]), critical=False)
        .sign(signer, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    with replacing(path) as draft:
        draft.touch(mode=0o600)
        draft.write_bytes(secret + server.public_bytes(pem) + authority.public_bytes(pem))
    return authority


def _name(text: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, text)])
