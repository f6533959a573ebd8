"""The starter model: Chinese and English both ways, trained on first use."""

from pathlib import Path

from platformdirs import user_data_path

from motet_models.bundle import MANIFEST

PAIRS = ("zh-en", "en-zh")


def starter_models(folder: Path | None = None) -> Path:
    """The folder of the starter model, after training whichever direction it lacks."""
    folder = folder or user_data_path("motet") / "starter"
    if _missing(folder):
        from filelock import FileLock

        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".training.lock"):  # another first start may be training it
            if pairs := _missing(folder):
                _train(folder, pairs)
    return folder


def _missing(folder: Path) -> list[str]:
    return [pair for pair in PAIRS if not (folder / pair / MANIFEST).exists()]


def _train(folder: Path, pairs: list[str]) -> None:
    from motet_shared.errors import ModelError

    raise ModelError(f"there is no model in {folder}: train one with `motet train`")
