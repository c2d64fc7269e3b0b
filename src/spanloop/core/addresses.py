"""Addresses of data that is not in a local file, and keeping the secrets in them out of sight."""

import os
import re
from collections.abc import Callable

from spanloop.core.errors import InputError

HUB = "hf://"
SQLITE = "sqlite:///"  # A file's path follows.
VARIABLE = re.compile(r"\$\{(\w+)\}")
ADDRESS = re.compile(r"([\w+.-]+::)*[A-Za-z][\w+.-]+://|\$\{\w+\}")
# Up to the last @, since people leave slashes and @ in a password as they are.
LOGIN = re.compile(r"(?<=://)([^/:?]*:(?!:\w+://|\d+/).*|[^/?]*)@")
PARAMETERS = re.compile(r"\?|&[\w.-]+=")  # With an @ among them, the ? goes with the login.
SECRET_PARAMETER = re.compile(
    r"(?i)[?&;][\w.-]*(?:sig|token|key|secret|pass|pwd|cred|auth|connect)[\w.-]*=([^&]*)"
)


def is_address(path: str) -> bool:
    """Is this the address of a remote file or of a database? The Hub's data sets have their own reader."""
    return ADDRESS.match(path) is not None and not path.startswith(HUB)


def shown(path: str) -> str:
    """Give a path as it is, and an address without its login and its parameters."""
    return PARAMETERS.split(LOGIN.sub("", path))[0] if is_address(path) else path


def holds_secret(path: str) -> bool:
    """Is a password, a token or a signature written out in this address?"""
    if not is_address(path):
        return False
    secrets = SECRET_PARAMETER.findall(path)
    if login := LOGIN.search(path):
        user, has_password, password = login[1].partition(":")
        if has_password or path.startswith("http"):  # On the web, a name alone is a token.
            secrets.append(password or user)
    return any(VARIABLE.sub("", secret) for secret in secrets)


def expanded(address: str) -> str:
    """Put the environment's values in place of each ${NAME}."""
    for name in VARIABLE.findall(address):
        if name not in os.environ:
            raise InputError(f"the environment variable {name} is not set")
    return VARIABLE.sub(lambda match: os.environ[match[1]], address)


def relocated(path: str, move: Callable[[str], str]) -> str:
    """Apply `move` to a local path, also to that of a SQLite file. Other addresses stay as they are."""
    if path.startswith(SQLITE) and not VARIABLE.search(path):
        return SQLITE + move(path.removeprefix(SQLITE))
    return path if path.startswith(HUB) or is_address(path) else move(path)
