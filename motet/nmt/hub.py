"""Finds a pretrained model in a folder or on Hugging Face's hub, and reads its licence."""

from pathlib import Path
from typing import NamedTuple

from huggingface_hub import ModelCard, snapshot_download
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, LocalEntryNotFoundError

from motet_shared.errors import InputError

_DESCRIPTIONS = ["README.md", "*.json", "*.model", "*.spm", "vocab.txt", "merges.txt"]
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
"""The first that a model has is fetched. Many repositories hold several copies of the weights."""


class PretrainedFiles(NamedTuple):
    name: str
    folder: Path
    licence: str


def fetch_model(name: str, remedy: str) -> PretrainedFiles:
    """`name` is a folder, or a model's id. A model's own code is never fetched or run."""
    if (folder := Path(name)).is_dir():
        name = folder.resolve().name
    else:
        try:
            for weights in _WEIGHTS:
                patterns = [*_DESCRIPTIONS, weights]
                folder = Path(
                    snapshot_download(name, allow_patterns=patterns, ignore_patterns="*/*")
                )
                if any(folder.glob(weights)):
                    break
        except (HfHubHTTPError, HFValidationError, LocalEntryNotFoundError) as error:
            cause = str(error).strip().splitlines()[0]
            raise InputError(
                f"{name} is no folder, and the hub did not give it ({cause}): {remedy}"
            ) from None
    if not (folder / "config.json").is_file() or not any(any(folder.glob(w)) for w in _WEIGHTS):
        raise InputError(f"{name} lacks config.json or PyTorch weights: {remedy}")
    card = folder / "README.md"
    licence = (
        ModelCard.load(card, ignore_metadata_errors=True).data.get("license")
        if card.exists()
        else None
    )
    return PretrainedFiles(name, folder, str(licence or "not stated"))
