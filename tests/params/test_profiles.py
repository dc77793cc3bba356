import pytest
import yaml

from clintime.cli.init import Profile
from clintime.params.profiles import PROFILES, profile_params
from clintime.params.run import RunParams
from clintime.problems import InputError
from clintime.timelines.joint.params import JointParams
from tests.params.sections import SECTIONS


def test_init_offers_every_profile(repository):
    assert {*Profile} == {*PROFILES} == {"default", *(path.stem for path in (repository / "profiles").iterdir())}


@pytest.mark.parametrize("profile", PROFILES)
def test_every_section_of_every_profile_is_typed_and_valid(repository, tmp_path, profile):
    params = profile_params(repository, profile)
    (tmp_path / "params.yaml").write_text(yaml.safe_dump(params))
    loaded = {key: section.load(tmp_path / "params.yaml") for key, section in SECTIONS.items()}
    assert set(params) == {"version", *loaded}
    assert loaded["run"].profile == profile


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("version: 1\njoint: {epoch: 3}", "joint.epoch: no such param"),
        ("version: 1\njoint: {epochs: 0}", "joint.epochs: Input should be greater"),
        ("version: 2", "reads version 1, not 2"),
        ("joint: [", "not valid YAML"),
    ],
)
def test_a_bad_param_is_named(tmp_path, content, cause):
    (tmp_path / "params.yaml").write_text(content)
    with pytest.raises(InputError, match=cause):
        JointParams.load(tmp_path / "params.yaml")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"glove": []}, "run.dlstm needs 'sample' in run.glove"),
        ({"tl2atl": []}, "run.timeline_models, which has 'tl2atl', needs 'sample' in run.tl2atl"),
        ({"timeline_models": ["constnat"]}, "no stage trains 'constnat'"),
        ({"svm": ["e3c"]}, "run.svm needs 'e3c' in run.parse"),
    ],
)
def test_lists_of_stages_that_do_not_fit_together_are_named(repository, tmp_path, change, cause):
    params = profile_params(repository, "default")
    (tmp_path / "params.yaml").write_text(yaml.safe_dump(params | {"run": params["run"] | change}))
    with pytest.raises(InputError, match=cause):
        RunParams.load(tmp_path / "params.yaml")
