import pytest
import torch

from clintime.neural.batching import shuffled_batches
from clintime.neural.checkpoints import checkpoint_path
from clintime.neural.device import choose_device, half_precision
from clintime.neural.progress import CurvePoint, write_curves
from clintime.neural.seeding import generator, seed_torch
from clintime.neural.training import Objective, Trainer, rate_at
from clintime.params.training import TrainingParams
from clintime.problems import InputError

LINE = [(x / 10, 2 * x / 10) for x in range(-10, 11)]
FLATTER = [(x, y / 2) for x, y in LINE]


class Killed(Exception):
    pass


def trainer(dropout=0.0, batches_until_killed=None, **settings):
    seed_torch(0)
    model = torch.nn.Sequential(torch.nn.Linear(1, 8), torch.nn.Dropout(dropout), torch.nn.Linear(8, 1))
    model.batches = 0

    def loss(batch):
        model.batches += model.training
        if model.batches == batches_until_killed:
            raise Killed
        return (model(batch["x"]) - batch["y"]).square().mean()

    def collate(examples):
        return dict(zip("xy", torch.tensor(examples).split(1, dim=1), strict=True))

    defaults = {"epochs": 30, "batch_size": 4, "learning_rate": 0.02, "device": "cpu"}
    return Trainer(Objective(model, collate, loss, len), TrainingParams(**defaults | settings))


def same_weights(one, other):
    return all(map(torch.equal, one.model.parameters(), other.model.parameters()))


def test_it_fits_a_line_and_reports_each_epoch():
    curve = trainer().fit(LINE, LINE)
    assert [point.step for point in curve] == list(range(6, 181, 6))
    assert curve[-1].validation_loss < 1e-4 < curve[0].validation_loss


def test_steps_are_capped_and_validation_is_optional():
    curve = trainer(max_steps=7, evaluate_every=5, patience=1).fit(LINE, [])
    assert [(point.step, point.validation_loss) for point in curve] == [(5, None), (7, None)]


def test_early_stopping_keeps_the_best_weights():
    stopped = trainer(patience=2)
    losses = [point.validation_loss for point in stopped.fit(LINE, FLATTER)]
    assert len(losses) < 30
    assert stopped.mean_loss(FLATTER) == min(losses) == losses[-3]


@pytest.mark.parametrize(("patience", "killed_at"), [(None, 3), (None, 14), (3, 28)])
def test_a_killed_run_resumes_to_the_same_weights(tmp_path, patience, killed_at):
    settings, path = {"dropout": 0.2, "patience": patience}, tmp_path / "run.safetensors"
    whole = trainer(**settings)
    whole.fit(LINE, FLATTER)
    with pytest.raises(Killed):
        trainer(batches_until_killed=killed_at, **settings).fit(LINE, FLATTER, path)
    resumed, finished = trainer(**settings), trainer(**settings)
    assert resumed.fit(LINE, FLATTER, path) == finished.fit(LINE, FLATTER, path) == whole.curve
    assert resumed.model.batches == whole.model.batches - (killed_at - 1) // 6 * 6
    assert finished.model.batches == 0
    assert same_weights(resumed, whole) and same_weights(finished, whole)


def test_the_seed_decides_the_run():
    first, again, other = (trainer(epochs=2, seed=seed).fit(LINE, []) for seed in (0, 0, 1))
    assert first == again != other


def test_a_checkpoint_is_keyed_by_code_params_data_and_weights(tmp_path):
    model, code = torch.nn.Linear(1, 1), tmp_path / "model.py"
    code.write_text("one")
    paths = [checkpoint_path(tmp_path, model, [code], *inputs) for inputs in [(1, LINE), (2, LINE), (1, FLATTER)]]
    assert checkpoint_path(tmp_path, model, [code], 1, LINE) == paths[0]
    paths.append(checkpoint_path(tmp_path, torch.nn.Linear(1, 1), [code], 1, LINE))
    code.write_text("two")
    assert len({*paths, checkpoint_path(tmp_path, model, [code], 1, LINE)}) == 5


def test_a_damaged_checkpoint_is_named(tmp_path):
    (path := tmp_path / "run.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match=r"run\.safetensors"):
        trainer().fit(LINE, [], path)


def test_divergence_is_an_error():
    with pytest.raises(InputError, match="lower rate"):
        trainer(learning_rate=1e30).fit(LINE, [])


def test_the_linear_schedule_warms_up_and_falls():
    rates = [rate_at(step, 20, TrainingParams(learning_rate=1)) for step in range(1, 21)]
    assert rates[:2] == [0.5, 1] and rates[1:] == sorted(rates[1:], reverse=True) and 0 < rates[-1] < 0.1
    assert rate_at(20, 20, TrainingParams(learning_rate=1, schedule="constant")) == 1


def test_batches_hold_each_example_once_beside_others_of_its_length():
    lengths = [1, 9] * 8
    batches = shuffled_batches(lengths, 4, True, generator(0))
    assert sorted(place for batch in batches for place in batch) == list(range(16))
    assert all(len({lengths[place] for place in batch}) == 1 for batch in batches)


@pytest.mark.parametrize(("cuda", "mps", "chosen"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")])
def test_the_best_device_present_is_chosen(monkeypatch, cuda, mps, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert choose_device().type == chosen
    if not cuda:
        with pytest.raises(InputError, match="no cuda device"):
            choose_device("cuda")


@pytest.mark.parametrize(("has_bfloat", "half"), [(True, torch.bfloat16), (False, torch.float16)])
def test_precision_is_mixed_on_cuda_only(monkeypatch, has_bfloat, half):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: has_bfloat)
    assert half_precision(torch.device("cuda"), True) == half
    assert half_precision(torch.device("cuda"), False) is half_precision(torch.device("cpu"), True) is None


def test_curves_are_csv(tmp_path):
    write_curves(tmp_path / "curve.csv", {"standard": [CurvePoint(5, 0.5, 0.25), CurvePoint(9, 0.123456, None)]})
    assert (tmp_path / "curve.csv").read_text().split() == [
        "convention,step,train_loss,validation_loss",
        "standard,5,0.5000,0.2500",
        "standard,9,0.1235,",
    ]
