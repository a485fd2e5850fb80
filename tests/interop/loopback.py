"""Keeps the scripts that use the official SDK on this machine."""

import ipaddress
import sys
from urllib.parse import urlsplit

import anthropic


def require_loopback(url: str) -> None:
    if not is_loopback(url):
        sys.exit(f"error: {url} is not a loopback URL such as http://127.0.0.1:4010")


def is_loopback(url: str) -> bool:
    """Only a literal address counts, since a name can resolve to anything."""
    try:
        parts = urlsplit(url)
        return parts.scheme == "http" and ipaddress.ip_address(parts.hostname or "").is_loopback
    except ValueError:
        return False


def http_client() -> anthropic.DefaultHttpxClient:
    """A proxy from the environment would take the requests off this machine."""
    return anthropic.DefaultHttpxClient(trust_env=False)
