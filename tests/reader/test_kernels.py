import pytest
import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

from spanloop.reader.kernels import PACKED_ATTENTION, onednn_linears


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.bfloat16, 0.05)])
def test_packed_attention_and_its_gradients_equal_masked_attention(dtype, tolerance):
    lengths = torch.tensor([5, 16, 1, 19])
    parts = torch.randn(4, 1, 2, 41, 8, generator=torch.Generator().manual_seed(0))
    inputs, upstream = parts[:3].clone().requires_grad_(), parts[3]
    owner = torch.repeat_interleave(lengths)
    expected = scaled_dot_product_attention(*inputs, attn_mask=owner[:, None] == owner)

    bounds = torch.tensor([0, *lengths.cumsum(0)])
    output, _ = AttentionInterface()[PACKED_ATTENTION](
        None, *inputs.to(dtype), None, bounds=bounds, longest=19
    )
    output = output.transpose(1, 2).float()
    assert torch.allclose(output, expected, atol=tolerance)
    gradients = [torch.autograd.grad(result, inputs, upstream)[0] for result in (output, expected)]
    assert torch.allclose(*gradients, atol=tolerance)


def test_onednn_linears_compute_the_same_and_leave_the_model_trainable(monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_f": True})
    model = torch.nn.Sequential(torch.nn.Linear(8, 6), torch.nn.Linear(6, 2, bias=False))
    inputs = torch.linspace(-1, 1, 120).view(3, 8, 5).mT
    with torch.no_grad(), onednn_linears(model, None):
        output = model(inputs)
    assert torch.allclose(output, model(inputs), atol=1e-6)
    model(inputs).sum().backward()
    assert all(weight.grad is not None for weight in model.parameters())


def test_without_torchs_private_kernel_the_linears_stay_as_they_are(monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_f": True})
    monkeypatch.setattr(torch.ops, "mkldnn", object())
    model, inputs = torch.nn.Linear(8, 2), torch.ones(3, 8)
    with onednn_linears(model, None):
        output = model(inputs)
    assert torch.equal(output, model(inputs))
