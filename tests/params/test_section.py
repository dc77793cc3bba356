import pytest

from clintime.dates.resolver.ranker.params import ResolverParams
from clintime.problems import InputError


def load(folder, content, encoding="utf-8"):
    (folder / "params.yaml").write_bytes(f"version: 1\n{content}".encode(encoding))
    return ResolverParams.load(folder / "params.yaml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_params_as_windows_saves_them(tmp_path, encoding):
    assert load(tmp_path, "resolver:\r\n  learning_rate: 3e-4\r\n", encoding).learning_rate == 0.0003


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("resolver: {tress: 3}", "resolver.tress: no such param; did you mean `trees`?"),
        ("resolvr: {trees: 3}", "resolvr: no such section; did you mean `resolver`?"),
        ("resolver: {depth: 13}", "resolver.depth: Input should be less than or equal to 12, not 13"),
        ("resolver: {trees: yes}", "resolver.trees: Input should be a number, not True"),
        ("resolver: {learning_rate: .inf}", "resolver.learning_rate: Input should be a finite number"),
        ("resolver: {learning_rate: '0,06'}", "resolver.learning_rate: Input should be a valid number"),
        ("resolver: {corpora: [sampel]}", "resolver.corpora.0: Input should be 'sample'"),
        ("resolver: 3", "resolver: expected `key: value` lines"),
        ("resolver:\n  trees: 3\n  trees: 4", "line 4: resolver.trees: set twice"),
        ("resolver:\n\ttrees: 3", "line 3: not valid YAML"),
    ],
)
def test_a_bad_param_names_its_key(tmp_path, content, cause):
    with pytest.raises(InputError) as caught:
        load(tmp_path, content)
    assert cause in str(caught.value)
