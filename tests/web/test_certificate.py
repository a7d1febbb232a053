from datetime import timedelta
from ipaddress import IPv4Address, IPv4Network

from cryptography import x509
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from dragoman.web import certificate
from dragoman.web.certificate import certificate_for

ADDRESS = IPv4Address("192.0.2.7")


def test_the_authority_can_vouch_for_nothing_else(own_home):
    made = certificate_for(ADDRESS)
    authority = x509.load_der_x509_certificate(made.authority)
    constraints = authority.extensions.get_extension_for_class(x509.NameConstraints)
    assert constraints.critical
    assert [name.value for name in constraints.value.permitted_subtrees] == [IPv4Network(ADDRESS), "invalid"]

    (stored,) = (path.read_bytes() for path in (own_home / "certificates").iterdir())
    assert stored.count(b"BEGIN PRIVATE KEY") == 1
    server = x509.load_pem_x509_certificates(stored)[0]
    assert load_pem_private_key(stored, None).public_key() == server.public_key() != authority.public_key()
    assert not server.extensions.get_extension_for_class(x509.BasicConstraints).value.ca


def test_it_is_kept_until_it_is_about_to_expire_or_damaged(own_home, monkeypatch):
    first = certificate_for(ADDRESS)
    assert certificate_for(ADDRESS) == first
    first.path.write_text("cut off")
    second = certificate_for(ADDRESS)
    monkeypatch.setattr(certificate, "RENEWAL", certificate.LIFETIME + timedelta(days=1))
    assert len({first.authority, second.authority, certificate_for(ADDRESS).authority}) == 3
