import numpy as np
import pytest

from tests.models import checkpoints

torch = pytest.importorskip("torch")

from dragoman.models.checkpoint import read_weights  # noqa: E402
from dragoman.models.convert import read_json  # noqa: E402
from dragoman.teach.neural.export import marian_shape  # noqa: E402
from dragoman.teach.neural.gradients import gradients  # noqa: E402
from dragoman.teach.neural.hardware import Hardware  # noqa: E402
from dragoman.teach.neural.network import Network  # noqa: E402
from dragoman.teach.neural.optimiser import orthogonalised  # noqa: E402
from dragoman.teach.neural.plan import choose_plan, choose_shape  # noqa: E402

SOURCES, TARGETS = np.array([[5, 6, 7, 0], [8, 9, 0, -1]]), np.array([[10, 11, 0, -1], [12, 13, 14, 0]])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return checkpoints.marian(tmp_path_factory.mktemp("base") / "marian")


@pytest.fixture
def network(folder):
    return Network.from_weights(marian_shape(read_json(folder / "config.json")), read_weights(folder)).eval()


def test_the_loss_is_that_of_transformers_however_sentences_are_grouped(folder, network):
    reference = pytest.importorskip("transformers").MarianMTModel.from_pretrained(folder)
    sources, targets = torch.tensor(SOURCES), torch.tensor(TARGETS)
    loss = reference(
        sources.clamp(min=0), sources >= 0, labels=targets.masked_fill(targets < 0, -100)
    ).loss.item()
    assert network([(SOURCES, TARGETS)]).item() == pytest.approx(loss, abs=1e-4)
    apart = [(SOURCES[:1], TARGETS[:1, :3]), (SOURCES[1:, :3], TARGETS[1:])]
    assert network(apart).item() == pytest.approx(loss, abs=1e-4)


def test_bfloat16_gives_nearly_the_same_gradient(network):
    gradients = []
    for half in (False, True):
        with torch.autocast("cpu", torch.bfloat16, half):
            loss = network.train()([(SOURCES, TARGETS)])
        gradients.append(torch.autograd.grad(loss, network.table)[0].ravel())
    assert torch.cosine_similarity(*gradients, dim=0) > 0.99


def test_threads_that_share_a_batch_find_the_gradient_of_the_whole(network, monkeypatch):
    batch = [(SOURCES, TARGETS), (SOURCES[:1], TARGETS[:1])]
    whole = torch.autograd.grad(loss := network(batch), network.table)[0]
    monkeypatch.setattr(torch, "get_num_threads", lambda: 2)
    monkeypatch.setattr(torch, "set_num_threads", lambda count: None)
    with gradients(network, [network.table], Hardware("cpu", False, 0)) as backward:
        assert backward(batch) == pytest.approx(loss.item())
    assert torch.allclose(network.table.grad, whole, atol=1e-5)


def test_the_sampled_softmax_estimates_the_full_one():
    torch.manual_seed(0)
    network = Network(choose_shape(0, 0), torch.arange(3000)[:, None]).eval()
    network.bias.data.normal_()
    full = network([(SOURCES, TARGETS)]).item()
    network.chances = np.full(3000, 0.3, np.float32)
    assert 0 < abs(network([(SOURCES, TARGETS)]).item() - full) < 0.15


def test_muon_evens_out_an_updates_singular_values():
    torch.manual_seed(0)
    (update,) = orthogonalised([torch.randn(96, 32) * torch.linspace(1, 5, 32)])
    assert torch.linalg.svdvals(update).sub(1).abs().max() < 0.35


def test_more_time_buys_a_larger_network_until_the_data_is_used_up():
    widths = [choose_shape(1_500_000, flops).width for flops in (1e12, 1e14, 1e16, 1e18)]
    assert widths[0] < widths[1] < widths[2] == widths[3]
    short, long = (choose_plan(choose_shape(1_500_000, flops), 1_500_000, flops) for flops in (1e13, 1e16))
    assert (short.dropout, short.reverse_share) == (0, 0.1)
    assert (long.dropout, long.reverse_share) == (0.3, 0.5)
