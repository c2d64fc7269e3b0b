"""Files at an fsspec address, such as s3://bucket/questions.csv, read with the user's own driver."""

import hashlib
import os
import posixpath
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from spanloop.core.addresses import expanded
from spanloop.core.errors import InputError

# The names under which drivers tell a file's version, in lower case.
VERSION_KEYS = ("etag", "md5hash", "crc", "mtime", "lastmodified", "last_modified", "last-modified", "modify")
DATABASES = ("sqlite", "postgres", "mysql", "mariadb", "mssql", "oracle")


@dataclass(frozen=True)
class RemoteFile:
    name: str  # Below the address's folder. It holds no secret.
    path: str = field(repr=False)
    system: Any = field(repr=False)

    @contextmanager
    def copy(self) -> Iterator[str]:
        """Fetch the file into a temporary one, since readers go through a file more than once."""
        with tempfile.TemporaryDirectory(prefix="spanloop-") as folder:
            local = os.path.join(folder, posixpath.basename(self.name) or "data")
            with _without_secrets(f"{self.name}: "), self._open() as source, open(local, "wb") as target:
                shutil.copyfileobj(source, target)
            yield local

    def stamp(self) -> object:
        """Give what changes with the file. Where the server tells no version, that is its content's hash."""
        with _without_secrets():
            info = {key.lower(): value for key, value in self.system.info(self.path).items()}
            if versions := [str(info[key]) for key in VERSION_KEYS if info.get(key)]:
                return self.name, info.get("size"), versions
            content = hashlib.blake2b()
            with self._open() as file:
                while block := file.read(1 << 20):
                    content.update(block)
            return self.name, content.hexdigest()

    def _open(self) -> Any:
        is_web = "http" in self.system.protocol  # Not every web server sends a file in parts.
        return self.system.open(self.path, "rb", **({"block_size": 0} if is_web else {}))


def is_folder(address: str) -> bool:
    return address.partition("?")[0].endswith("/")


def files(address: str) -> list[RemoteFile]:
    """List, in order, the file at an address, those that its * matches, or those below it if it ends in /."""
    from fsspec.core import url_to_fs

    url = expanded(address)
    if url.startswith(DATABASES):
        raise InputError("a database needs a `query`")
    with _without_secrets():
        try:
            system, path = url_to_fs(url)
        except ImportError as error:  # fsspec's own text, which says what to install.
            raise InputError(f"its driver is missing: {error}") from None
        except ValueError:
            raise InputError("fsspec knows no address of this kind, or a part of it is missing") from None
        system.invalidate_cache()  # A process that serves a schedule must see what has changed.
        plain = path.partition("?")[0]
        if is_folder(url):
            folder, found = plain, system.find(path)
        elif "*" in plain:
            folder, found = (
                posixpath.dirname(plain.partition("*")[0]),
                filter(system.isfile, system.glob(path)),
            )
        else:
            folder, found = posixpath.dirname(plain), [path]
        paths = sorted(found)
    if not paths:
        raise InputError("no file matches")
    return [RemoteFile(one.partition("?")[0].removeprefix(folder).lstrip("/"), one, system) for one in paths]


@contextmanager
def _without_secrets(prefix: str = "") -> Iterator[None]:
    """Replace a driver's errors, whose texts quote the address."""
    try:
        yield
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(f"{prefix}no such file, or its server cannot be reached or refuses it") from None
    except IsADirectoryError:
        raise InputError(f"{prefix}it is a folder, so its address must end in /") from None
    except PermissionError:
        raise InputError(f"{prefix}access is denied; check the credentials") from None
    except Exception as error:  # Each driver has types of its own.
        raise InputError(f"{prefix}it could not be fetched ({type(error).__name__})") from None
