"""Where the model runs, and in what precision."""

import ctypes
import gc
import platform

import torch

from spanloop.core.errors import InputError
from spanloop.reader.torch_private import clear_cublas_workspaces


def choose_device(name: str = "auto") -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    counts = {"cpu": 1, "cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available())}
    kind, _, index = name.partition(":")
    if (index or "0") not in map(str, range(counts.get(kind, 0))):
        raise InputError(f"model.device is {name}, but this machine has no such device. Use `auto` or `cpu`.")
    return torch.device(name)


def describe(device: torch.device) -> str:
    return f"{device} ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else str(device)


def half_precision(device: torch.device) -> torch.dtype | None:
    """The 16-bit type that the hardware computes in. Emulating one is slower than fp32."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.get_device_capability(device)[0] >= 8 else torch.float16
    if device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
        return torch.bfloat16
    return None


def to_device(tensor: torch.Tensor, device: torch.device) -> torch.Tensor:
    if device.type == "cuda":  # From pinned memory the copy does not wait for the card.
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)


def release_memory(device: torch.device) -> None:
    gc.collect()
    if platform.libc_ver()[0] == "glibc":  # It would keep the freed tensors' pages for itself.
        ctypes.CDLL(None).malloc_trim(0)
    if device.type == "cuda":
        clear_cublas_workspaces()
        torch.cuda.empty_cache()
    elif device.type == "mps":
        torch.mps.empty_cache()
