import pytest

from motet import starter


@pytest.fixture
def trained(monkeypatch):
    """The pairs that were trained. The first run is interrupted after its first pair."""
    pairs = []

    def train(folder, missing):
        for pair in missing:
            add_model(folder, pair)
            pairs.append(pair)
            if len(pairs) == 1:
                raise KeyboardInterrupt

    monkeypatch.setattr(starter, "_train", train)
    return pairs


def add_model(folder, name):
    (folder / name).mkdir()
    (folder / name / "manifest.json").touch()


@pytest.mark.parametrize("name", ["es-en", "zh-en"])
def test_a_folder_with_any_model_is_left_alone(tmp_path, trained, name):
    add_model(tmp_path, name)
    starter.starter_if_empty(tmp_path)
    assert trained == []


@pytest.mark.parametrize("adds_a_model", [False, True])
def test_it_finishes_a_starter_unless_another_model_has_come(tmp_path, trained, adds_a_model):
    with pytest.raises(KeyboardInterrupt):
        starter.starter_if_empty(tmp_path)
    if adds_a_model:
        add_model(tmp_path, "es-en")
    starter.starter_if_empty(tmp_path)
    assert trained == (["zh-en"] if adds_a_model else ["zh-en", "en-zh"])
