"""The decoder service: prepared sentences in, n-best lists out. Some systems also score lists."""

from collections.abc import Sequence

from msgspec.structs import replace

from motet_models.bundle import Bundle
from motet_models.memory.weights import LIST_SIZE, LIST_WEIGHTS
from motet_models.rescore.memory import favour_memory
from motet_models.speech.paths import PathChooser
from motet_models.systems.protocol import System
from motet_models.systems.registry import system_class
from motet_shared.errors import InputError
from motet_shared.lattice import LATTICE_SYSTEMS
from motet_shared.nbest import MARGIN, NBest
from motet_shared.sentence import Sentence
from motet_shared.stages import Candidates
from motet_shared.strategy import Decoding, Step
from motet_shared.word_lattice import WordLattice, joined_words


class Decoder:
    """Serves any kind of system, and loads each when it is first asked for."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._systems: dict[str, System] = {}
        self._choosers: dict[str, PathChooser] = {}
        self._nats: dict[str, float] = {}
        """What a nat of log-probability is worth in each system's scores."""

    def decode(self, decoding: Decoding, sentences: Sequence[Sentence]) -> list[NBest]:
        system = self._system(decoding.system)
        if not any(each.memory for each in sentences):
            return system.decode(decoding, sentences)
        # Whatever the system, a memory then chooses among its best few.
        longer = replace(decoding, nbest=max(decoding.nbest, LIST_SIZE))
        hinted = iter(system.decode(longer, [each for each in sentences if each.memory]))
        others = [each for each in sentences if not each.memory]
        plain = iter(system.decode(decoding, others) if others else ())
        weights = LIST_WEIGHTS * self._nats[decoding.system]
        return [
            favour_memory(each, next(hinted), weights, decoding.nbest)
            if each.memory
            else next(plain)
            for each in sentences
        ]

    def choose_path(self, decoding: Decoding, lattices: Sequence[WordLattice]) -> list[str]:
        """The text of the path through each of a recogniser's lattices that translates best."""
        if (name := decoding.system) not in self._choosers:
            if name not in LATTICE_SYSTEMS or name not in self._bundle.card.systems:
                raise InputError(f"no system {name!r} reads lattices: choose a stack decoder")
            self._choosers[name] = PathChooser(self._bundle, name)
        return [joined_words(self._choosers[name].choose(each)) for each in lattices]

    def score(self, step: Step, items: Sequence[Candidates]) -> list[NBest]:
        """Reranks each sentence's first list, with the features that the step's system adds."""
        if not all(item.lists and all(item.lists.values()) for item in items):
            raise InputError("there is nothing to score: give each sentence a non-empty list")
        lists = [(item.sentence, _with_margin(next(iter(item.lists.values())))) for item in items]
        scored = self._system(step.method).score(lists)
        return [one.ranked(step.weights or {MARGIN: 1.0}, step.keep) for one in scored]

    def _system(self, name: str) -> System:
        if name not in self._systems:
            card = self._bundle.card
            if name not in card.systems:
                raise InputError(
                    f"the {card.name} model has no system {name!r}: "
                    f"choose one of {', '.join(card.systems)}"
                )
            weights = system_class(name).weights(self._bundle, name)
            self._nats[name] = max(weights.get("lm", weights.get("engine-score", 1.0)), 0.01)
            self._systems[name] = system_class(name)(self._bundle, name)
        return self._systems[name]


def _with_margin(nbest: NBest) -> NBest:
    return nbest.with_features([MARGIN], (nbest.scores - nbest.scores.max())[:, None])
