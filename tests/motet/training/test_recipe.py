from pathlib import Path

import pytest

from motet.training.recipe import PRESETS, read_options, recipe_for
from motet.training.system_choice import choose_systems
from motet.tuning.plans import plan_model
from motet_shared.errors import InputError


def test_settings_override_the_file_which_overrides_the_preset(tmp_path):
    file = tmp_path / "recipe.toml"
    file.write_bytes(b'\xef\xbb\xbfaligners = ["ibm4", "itg"]\r\nlm-order = 3\r\nstems = 6\r\n')
    recipe = recipe_for("quick", read_options(file, ["lm-order=4", "heuristics=grow, union"]))
    assert (recipe.aligners, recipe.heuristics) == (("ibm4", "itg"), ("grow", "union"))
    assert (recipe.lm_order, recipe.stems, recipe.effort) == (4, 6, "quick")


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("aligners=giza", "aligners has a wrong value.*Choose from ibm1, hmm"),
        ("aligners=", "aligners has a wrong value"),
        ("lm-order=many", "lm-order has a wrong value"),
        ("colour=red", "no option 'colour'"),
        ("table-limit=0", "table-limit has a wrong value"),
        ("operation-model=true", "was removed.*leave it out"),
        ("two-step", "write --set two-step=VALUE"),
    ],
)
def test_a_wrong_setting_is_refused_with_the_remedy(setting, cause):
    with pytest.raises(InputError, match=cause):
        recipe_for("default", read_options(None, [setting]))


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_names_real_systems_and_strategies(preset):
    recipe = recipe_for(preset, {})
    systems = choose_systems(recipe.decoders, "zh-en", {"zh": Path(), "en": Path()}, None)
    assert plan_model(systems, recipe.effort, recipe.strategies).keys() >= {*recipe.strategies}
    assert set(systems) == set(recipe.decoders)
