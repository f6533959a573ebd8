"""For `motet models`: finds versions and their users, and describes a folder of models."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

import msgspec

from motet.admin import format_table, format_time
from motet_gateway.experiments.registry import ExperimentRegistry
from motet_gateway.store import Store
from motet_gateway.store.keys import Keys
from motet_models.bundle import model_paths
from motet_models.versions.defaults import default_models, model_pairs
from motet_models.versions.folder import ModelFolder
from motet_models.versions.history import Event, History
from motet_shared.cards import ModelId
from motet_shared.errors import InputError

LISTING_FORMAT = 1


class VersionSummary(msgspec.Struct, frozen=True):
    version: str
    state: str
    """`current`, `earlier`, `rolled back` or `never served`."""
    added: datetime
    bytes: int
    own_bytes: int
    """Of the files that no other version shares, which deleting it would free."""
    scores: dict[str, float]
    note: str


class ModelSummary(msgspec.Struct, frozen=True):
    name: str
    pair: str | None
    """None if its manifest cannot be read."""
    is_default: bool
    versions: list[VersionSummary]
    """Newest first."""
    spare_bytes: int
    """What deleting every version but the current one would free."""
    history: list[Event]


def find_model(models: Path, name: str | None) -> ModelFolder:
    """A pair that names no model stands for its default. Without a name, the only model."""
    names = [path.name for path in model_paths(models)]
    if name is None and len(names) == 1:
        name = names[0]
    if name not in names and (name := default_models(models).get(name or "", name)) not in names:
        cause = "name a model" if name is None else f"there is no model {name[:64]!r} in {models}"
        raise InputError(f"{cause}: choose from {', '.join(names)}")
    return ModelFolder(models / str(name))


def find_version(models: Path, reference: str) -> tuple[ModelFolder, str]:
    """From `name@version`, or a version that only one model has. Its start is enough."""
    name, _, version = reference.rpartition("@")
    folders = [find_model(models, name)] if name else [*map(ModelFolder, model_paths(models))]
    if not name:
        folders = [one for one in folders if any(v.startswith(version) for v in one.versions)]
    if len(folders) != 1:
        raise InputError(
            f"{reference[:80]!r} is not one version: write NAME@VERSION, "
            "as `motet models list` shows them"
        )
    return folders[0], folders[0].find(version)


async def find_users(store: Store, models: Sequence[ModelId]) -> list[str]:
    """The keys and experiments that name these versions or, for an id without one, its model."""
    keys, experiments = await Keys(store).by_digest(), await ExperimentRegistry(store).read()
    uses = [(model, f"the key {key.name}") for key in keys.values() for model in key.models]
    for name, each in experiments.items():
        if each.promoted_model:
            uses.append((each.promoted_model.model, f"the promotion in the experiment {name}"))
        if not each.stopped:
            arms = each.arms.items()
            uses += [(a.model, f"arm {n} of the experiment {name}") for n, a in arms if a.model]
    return [
        f"{user} uses {reference}"
        for reference, user in uses
        if (used := ModelId.parse(reference)) in models or ModelId(used.name, "") in models
    ]


def summarise(models: Path, name: str | None = None) -> list[ModelSummary]:
    folders = [find_model(models, name)] if name else map(ModelFolder, model_paths(models))
    pairs = model_pairs(models)
    defaults, summaries = default_models(models, pairs).values(), []
    for folder in folders:
        history, current = folder.history(), folder.current if folder.name in pairs else None
        files = {version: _files(folder.path / version) for version in folder.versions}
        added = [event.version for event in history.events if event.action in ("published", "kept")]
        newest_first = dict.fromkeys([*reversed(added), *files])
        summaries.append(
            ModelSummary(
                folder.name,
                pairs.get(folder.name),
                folder.name in defaults,
                [_summary(each, current, history, files) for each in newest_first if each in files],
                _own_bytes(files.keys() - {current}, files),
                history.events,
            )
        )
    return summaries


_Files = dict[int, int]
"""The size of each file, by its inode, which hard links have in common."""


def _files(folder: Path) -> _Files:
    found = (path.stat() for path in folder.rglob("*") if path.is_file())
    return {status.st_ino: status.st_size for status in found}


def _own_bytes(versions: Iterable[str], files: dict[str, _Files]) -> int:
    own = {inode: size for version in versions for inode, size in files[version].items()}
    shared = {inode for version in files.keys() - set(versions) for inode in files[version]}
    return sum(size for inode, size in own.items() if inode not in shared)


def _summary(
    version: str, current: str | None, history: History, files: dict[str, _Files]
) -> VersionSummary:
    events = [event for event in history.events if event.version == version]
    if version == current:
        state = "current"
    elif version in history.lineage:
        state = "earlier"
    else:
        state = "rolled back" if any(event.is_switch for event in events) else "never served"
    return VersionSummary(
        version,
        state,
        events[0].time,
        sum(files[version].values()),
        _own_bytes([version], files),
        history.scores.get(version, {}),
        next((event.note for event in reversed(events) if event.note), ""),
    )


def show_models(summaries: Sequence[ModelSummary], with_history: bool) -> str:
    parts = []
    for model in summaries:
        role = f"{'the default' if model.is_default else 'a model'} for {model.pair}"
        parts.append(f"{model.name}: {role if model.pair else 'damaged'}\n{_version_table(model)}")
        if with_history:
            rows = [
                [format_time(event.time.timestamp()), event.action, event.version, event.note]
                for event in model.history
            ]
            parts.append(format_table(["when", "what", "version", "note"], rows))
    return "\n\n".join([*parts, *_spare_space(summaries)])


def training_notes(model: Path) -> list[str]:
    """What someone who has just added a version to this model might not expect."""
    [summary] = summarise(model.parent, model.name)
    if summary.is_default:
        return _spare_space([summary])
    default = default_models(model.parent).get(summary.pair or "")
    return [
        f"{default} stays the default for {summary.pair}. Ask for the model {model.name} by name, "
        f"or run `motet models default {model.name}`.",
        *_spare_space([summary]),
    ]


def _spare_space(summaries: Sequence[ModelSummary]) -> list[str]:
    spare = sum(model.spare_bytes for model in summaries)
    note = f"Versions that are not current take {format_size(spare)}: see `motet models delete`."
    return [note] if spare else []


def _version_table(model: ModelSummary) -> str:
    measures = list(dict.fromkeys(name for each in model.versions for name in each.scores))
    rows = [
        [
            f"{model.name}@{each.version}",
            each.state,
            format_time(each.added.timestamp()),
            *map(format_size, (each.bytes, each.own_bytes)),
            *(f"{each.scores[name]:.2f}" if name in each.scores else "-" for name in measures),
            each.note,
        ]
        for each in model.versions
    ]
    return format_table(["version", "state", "added", "size", "unshared", *measures, "note"], rows)


def json_listing(summaries: Sequence[ModelSummary]) -> str:
    document = {"format": LISTING_FORMAT, "models": summaries}
    return msgspec.json.format(msgspec.json.encode(document)).decode()


def format_size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"
