"""Real servers on a folder of models that somebody copies into."""

import shutil
import subprocess

from motet_models.bundle import Bundle
from tests.commands import running_motet
from tests.fleets import publish_revision, traffic, translate


def test_it_starts_on_the_last_good_version_and_outlives_a_copy_over_it(models, tmp_path):
    served = shutil.copytree(models / "zh-en", tmp_path / "served" / "zh-en").parent
    shutil.copytree(models / "en-zh", served / "en-zh", ignore=shutil.ignore_patterns("*.npy"))
    good = f"zh-en@{Bundle.open(served / 'zh-en').card.version}"
    damaged = publish_revision(served, lambda draft: draft.save("mark", 1)).partition("@")[2]
    shutil.rmtree(served / "zh-en" / damaged / "lm")
    (served / "en-zh" / "manifest.json").write_text("")
    source = shutil.copytree(served, tmp_path / "source")
    with (
        (tmp_path / "log").open("w") as log,
        running_motet("serve", "--models", served, stderr=log) as server,
        traffic(server.client) as replies,
    ):
        subprocess.run(["cp", "-r", f"{source}/.", served], check=True, timeout=120)
        for file in served.glob("zh-en/**/*.npy"):  # as a copy that is interrupted leaves them
            file.write_bytes(b"")
        replies.append(translate(server.client))
    assert {(each.json()["translatedText"], each.json()["model"]) for each in replies} == {
        ("Thank you.", good)
    }
    for words in (f"using the last good version, {good}", "leaving out the model en-zh"):
        assert words in (tmp_path / "log").read_text()
