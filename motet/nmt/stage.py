"""The stage of training that makes the system `neural`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from transformers.utils import logging

from motet.nmt.hub import PretrainedFiles, fetch_model
from motet.nmt.loop import Trainer
from motet.nmt.new_translator import NewTranslator
from motet.nmt.pretrained_encoder import PretrainedEncoder, check_encoder
from motet.nmt.pretrained_translator import PretrainedTranslator, check_translator
from motet.nmt.processes import Processes
from motet.nmt.start import Start
from motet.nmt.texts import collect_texts
from motet.training.context import TrainingContext
from motet.training.recipe import Recipe
from motet_models.bundle import Draft
from motet_models.nmt.settings import FOLDER_PART, NEURAL, SETTINGS_PART
from motet_models.systems.neural import NeuralSystem
from motet_models.systems.text import INITIAL_WEIGHTS
from motet_shared.languages import language, parse_pair

_NO_ENCODER = "none"


@dataclass
class NeuralTraining:
    files: PretrainedFiles | None
    processes: Processes
    _is_shared: bool = False

    @classmethod
    @contextmanager
    def open(
        cls, recipe: Recipe, pair: str, has_corpus: bool, note: Callable[[str], None]
    ) -> Iterator[Self]:
        """Fetches and checks what is pretrained now, so that a wrong name costs no training."""
        logging.disable_progress_bar()
        logging.set_verbosity_error()
        files = None
        if recipe.pretrained:
            files = fetch_model(recipe.pretrained, "check the name, or give a folder that holds it")
            check_translator(files.folder, pair, has_corpus)
        elif recipe.neural_encoder != _NO_ENCODER:
            remedy = (
                f"give its folder, or train from scratch with --set neural-encoder={_NO_ENCODER}"
            )
            files = fetch_model(recipe.neural_encoder, remedy)
            check_encoder(files.folder)
        if files:
            note(f"neural starts from {files.name}, whose licence is {files.licence}")
        with Processes.join() as processes:
            yield (training := cls(files, processes))
            if not training._is_shared:  # as when a run resumes after this stage
                processes.from_first(None)

    @property
    def resources(self) -> dict[str, str]:
        return {self.files.name: self.files.licence} if self.files else {}

    def train(self, context: TrainingContext, checkpoint: Path) -> None:
        recipe, pair, texts = context.recipe, context.draft.card.pair, collect_texts(context)
        start: Start
        if self.files and recipe.pretrained:
            start = PretrainedTranslator(self.files.folder, pair, texts)
        else:
            encoder = PretrainedEncoder(self.files.folder) if self.files else None
            start = NewTranslator(texts, language(parse_pair(pair)[0]), encoder, context.seed)
        job = self.processes.from_first(start.job(recipe.neural_minutes * 60, context.seed))
        self._is_shared = True
        Trainer(job, self.processes).run(checkpoint, context.progress.note)
        _save(context.draft, start)

    def convert(self, draft: Draft) -> None:
        """Saves the pretrained translator as it is."""
        assert self.files
        _save(draft, PretrainedTranslator(self.files.folder, draft.card.pair, None))


def assist_training() -> None:
    """All that a process other than the first does under `torchrun`."""
    with Processes.join() as processes:
        if job := processes.from_first(None):
            Trainer(job, processes).run(None, lambda _: None)


def _save(draft: Draft, start: Start) -> None:
    draft.folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=draft.folder.parent) as scratch:
        (folder := Path(scratch, "model")).mkdir()
        draft.save(SETTINGS_PART, start.export(folder))
        draft.save(FOLDER_PART, folder)
    NeuralSystem.set_weights(draft, NEURAL, INITIAL_WEIGHTS)
