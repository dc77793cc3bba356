import pytest
import torch

from clintime.neural.device import Float32Lstm, moved
from clintime.papers.leeuwenberg.regression.encoders import Lstm
from clintime.papers.leeuwenberg.tl2atl.network import LinkNetwork
from clintime.papers.leeuwenberg.tl2atl.params import Tl2atlParams
from clintime.timelines.joint.layers.network import Network
from tests.neural.devices import NoFloat64OnDevice


def test_an_lstm_computes_in_float32_under_autocast():
    torch.manual_seed(0)
    lstm, inputs = Float32Lstm(3, 4), torch.randn(5, 3).bfloat16()
    with torch.autocast("cpu", torch.bfloat16):
        states = lstm.states(inputs)
    assert torch.equal(states, lstm(inputs.float())[0])


@pytest.mark.parametrize("build", [lambda: Network(8, 4), lambda: LinkNetwork(8, Tl2atlParams()), lambda: Lstm(3, 4)])
def test_every_model_uses_that_lstm(build):
    assert {type(part) for part in build().modules() if isinstance(part, torch.nn.LSTM)} == {Float32Lstm}


def test_the_stand_in_for_mps_refuses_what_mps_refuses():
    made_on_cpu = torch.ones(1).double()
    with NoFloat64OnDevice():
        assert torch.ones(2).cpu().double().sum().item() == 2
        with pytest.raises(TypeError, match="float64"):
            torch.ones(1).double()
        with pytest.raises(TypeError, match="float64"):
            moved({"values": made_on_cpu}, torch.device("cpu"))
