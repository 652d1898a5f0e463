"""Caddy on loopback with a test authority and host name, standing where a tunnel would."""

import datetime
import os
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.harness.waiting import free_ports, until

HOST = "tunnel.test"
CADDYFILE = """{{
    admin off
    auto_https off
    default_bind 127.0.0.1
    servers {{
        protocols h1 h2
    }}
}}
{scheme}://{host}:{port} {{
    {tls}
    {directives}
}}
"""


def resolve_only_test_names(monkeypatch):
    """For this process: the proxy's name leads to loopback, and no name is looked up outside."""
    real = socket.getaddrinfo

    def getaddrinfo(host, *rest, **options):
        if host not in (HOST, HOST.encode(), "127.0.0.1", b"127.0.0.1", "localhost", b"localhost"):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return real("127.0.0.1", *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)


def _certificate(name, key, issuer, issuer_key, *extensions):
    now = datetime.datetime.now(datetime.UTC)
    builder = x509.CertificateBuilder(
        issuer_name=x509.Name.from_rfc4514_string(f"CN={issuer}"),
        subject_name=x509.Name.from_rfc4514_string(f"CN={name}"),
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=now - datetime.timedelta(days=1),
        not_valid_after=now + datetime.timedelta(days=1),
    )
    for extension in (
        x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()),
        *extensions,
    ):
        builder = builder.add_extension(extension, critical=isinstance(extension, x509.BasicConstraints))
    return builder.sign(issuer_key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


class Proxy:
    def __init__(self, folder):
        self.folder = folder
        (self.port,) = free_ports(1)
        self.origin = f"https://{HOST}:{self.port}"
        self.authority = folder / "authority.pem"

        root, leaf = ec.generate_private_key(ec.SECP256R1()), ec.generate_private_key(ec.SECP256R1())
        signs_certificates = x509.KeyUsage(*[False] * 5, True, *[False] * 3)
        is_authority = x509.BasicConstraints(ca=True, path_length=0)
        self.authority.write_bytes(_certificate("Test", root, "Test", root, is_authority, signs_certificates))
        names = x509.SubjectAlternativeName([x509.DNSName(HOST)])
        (folder / "leaf.pem").write_bytes(_certificate(HOST, leaf, "Test", root, names))
        (folder / "leaf.key").write_bytes(
            leaf.private_bytes(
                serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
            )
        )
        self.trust = ssl.create_default_context(cafile=self.authority)

    @contextmanager
    def serving(self, directives, *, tls=True, host=HOST):
        caddy = shutil.which("caddy")
        assert caddy, "Install Caddy, which stands in for a tunnel."
        (self.folder / "Caddyfile").write_text(
            CADDYFILE.format(
                scheme="https" if tls else "http",
                host=host,
                port=self.port,
                tls="tls leaf.pem leaf.key" * tls,
                directives=directives,
            )
        )
        own_folders = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self.folder))
        log = self.folder / "caddy.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [caddy, "run"], cwd=self.folder, env=os.environ | own_folders, stderr=output
            )
        try:
            until(lambda: "serving initial configuration" in log.read_text(), log.read_text)
            yield self
        finally:
            process.kill()
            process.wait()
