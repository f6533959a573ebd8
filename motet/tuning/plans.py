"""Plans a model's strategies. A plan is a strategy whose steps may lack weights, to be tuned."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from motet.tuning.budget import BUDGETS
from motet_models.combine.methods import METHODS, NETWORK_METHODS
from motet_models.rescore.features import FEATURE_SET, FeatureSet
from motet_models.search.storage import view_of
from motet_models.systems.registry import system_cards
from motet_services.rescorer.service import RERANK
from motet_shared.cards import ModelCard
from motet_shared.errors import InputError
from motet_shared.strategy import Decoding, Step, Strategy

SCORED_POOL = "pool-scored"
ALL = "all"
_COMBINATIONS = {
    "quick": ("mbr", "pool", SCORED_POOL),
    "default": ("select", "mbr", "pool", "cascade", "cn-wra", SCORED_POOL),
    "full": (ALL,),
}
"""What each effort tunes: the candidates for `best`, and the cheapest of the other kinds."""
_CANDIDATES_FOR_BEST = ("pool", "cascade", SCORED_POOL)
_SCORED_KEEP = 12
"""How many hypotheses a system is given to score. Each costs about as much as a short search."""
_FAST_POP_LIMIT = 30
_RESCORED_KEEP = 20
"""How many hypotheses a rescoring step passes on."""
_CN_RESCORE_NBEST = 10
"""How many of each decoder's hypotheses `cn-rescore` pools with the network's paths."""


def plan_model(
    systems: Sequence[str],
    effort: str,
    named: Sequence[str],
    features: FeatureSet = "all",
    in_use: Collection[str] = (),
) -> dict[str, Strategy]:
    """The strategies of a new model, which use only the systems that allow fallback.

    If any are `named`, they are the only combinations, and the first is `best` unless it is `all`.
    Otherwise they are those of the effort, and those `in_use`, which programs may ask for.
    """
    members = [name for name, card in system_cards(systems).items() if card.allows_fallback]
    if not members:
        raise InputError(
            f"`fast` and `best` need a system that allows fallback, unlike {', '.join(systems)}: "
            "add a decoder such as phrase"
        )
    decodings = [Decoding(name, BUDGETS[effort].strategy_nbest) for name in members]
    plans = plan_strategies(decodings)
    if features != "all":
        plans = {name: _rescoring_by(features, plan) for name, plan in plans.items()}
    if unknown := [name for name in named if name not in (*plans, ALL)]:
        raise InputError(f"there is no strategy {unknown[0]!r}: choose from {', '.join(plans)}")
    wanted = {*named} or {*_COMBINATIONS[effort], *in_use}
    kept = {
        name: plan
        for name, plan in plans.items()
        if wanted & {name, ALL} or all(step.service == "rescorer" for step in plan.steps)
    }
    return kept | {"best": plans[named[0]]} if named and named[0] != ALL else kept


def plan_strategies(decodings: Sequence[Decoding]) -> dict[str, Strategy]:
    """Each system alone and rescored, then the combinations, fastest first."""
    plans = {each.system: Strategy((Decoding(each.system),)) for each in decodings}
    for each in decodings:
        plans[_rescored(each).output] = Strategy((each,), (_rescored(each),))
    # A system for text without punctuation is used instead of the others, never with them.
    members = tuple(each for each in decodings if "unpunctuated" not in view_of(each.system))
    return plans | _combinations(members or tuple(decodings))


def fast_plan(card: ModelCard) -> Strategy:
    """The fastest system that allows fallback, with a narrow beam."""
    return Strategy((Decoding(card.fallbacks[0], pop_limit=_FAST_POP_LIMIT),))


def candidates_for_best(plans: Mapping[str, Strategy], effort: str) -> dict[str, Strategy]:
    """Few plans compete by default, since among many similar ones the luckiest would win."""
    names = plans if effort == "full" else _CANDIDATES_FOR_BEST
    return {name: plan for name, plan in plans.items() if name in names}


def _rescoring_by(features: FeatureSet, plan: Strategy) -> Strategy:
    steps = (
        replace(step, options={FEATURE_SET: features}) if step.method == RERANK else step
        for step in plan.steps
    )
    return replace(plan, steps=tuple(steps))


def _combinations(decodings: tuple[Decoding, ...]) -> dict[str, Strategy]:
    systems = tuple(each.system for each in decodings)
    rescorings = tuple(map(_rescored, decodings))
    rescored = tuple(step.output for step in rescorings)
    cascade = _pooled_and_rescored("concatenate", rescored, "cascade")
    expand = _pooled_and_rescored("expand", rescored, "expand")
    voters = ("expand", "cascade", *rescored)

    def lists_of(size: int) -> tuple[Decoding, ...]:
        return tuple(replace(each, nbest=size) for each in decodings)

    def after_rescoring(*steps: Step) -> Strategy:
        return Strategy(decodings, (*rescorings, *steps))

    scorers = [name for name, card in system_cards(systems).items() if card.scores]
    scored = {SCORED_POOL: Strategy(decodings, _pooled_and_scored(systems, scorers))}
    network = Step("combiner", "cn-wra", systems, "network", keep=100)
    return {
        "select": Strategy(lists_of(1), (Step("combiner", "select", systems, "select"),)),
        "mbr": Strategy(decodings, (_fixed("mbr", systems, "mbr"),)),
        "cn-rescore": Strategy(
            lists_of(_CN_RESCORE_NBEST),
            (network, *_pooled_and_rescored("pool", (*systems, "network"), "cn-rescore")),
        ),
        "pool": Strategy(decodings, _pooled_and_rescored("pool", systems, "pool")),
        "cascade": after_rescoring(*cascade),
        **{
            name: after_rescoring(Step("combiner", name, rescored, name))
            for name in NETWORK_METHODS
        },
        "expand": after_rescoring(*expand),
        "vote-simple": after_rescoring(*cascade, *expand, _fixed("vote", voters, "vote-simple")),
        "vote": after_rescoring(*cascade, *expand, Step("combiner", "vote", voters, "vote")),
        **(scored if scorers else {}),
    }


def _rescored(decoding: Decoding) -> Step:
    return _rerank(decoding.system, f"{decoding.system}-rescored")


def _pooled_and_rescored(method: str, inputs: tuple[str, ...], output: str) -> tuple[Step, Step]:
    return _fixed(method, inputs, f"{output}-candidates"), _rerank(f"{output}-candidates", output)


def _pooled_and_scored(systems: tuple[str, ...], scorers: Sequence[str]) -> tuple[Step, ...]:
    """The scorers come last, so that the pool's own ranking answers if they are away."""
    pool, rerank = _pooled_and_rescored("pool", systems, "pool")
    steps = [pool, replace(rerank, keep=_SCORED_KEEP)]
    for scorer in scorers:
        output = SCORED_POOL if scorer == scorers[-1] else f"pool-{scorer}"
        steps.append(Step("decoder", scorer, (steps[-1].output,), output, keep=_SCORED_KEEP))
    return tuple(steps)


def _rerank(source: str, output: str) -> Step:
    return Step("rescorer", RERANK, (source,), output, keep=_RESCORED_KEEP)


def _fixed(method: str, inputs: tuple[str, ...], output: str) -> Step:
    return Step("combiner", method, inputs, output, weights=dict(METHODS[method].untuned))
