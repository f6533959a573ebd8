"""`motet models`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from motet.cli.options import RequiredModels, StoreAddress, canonical_pair
from motet_shared.errors import InputError

if TYPE_CHECKING:
    from motet_models.bundle import Bundle
    from motet_shared.cards import ModelId

command = Typer(no_args_is_help=True, help="Manage models' versions, and move them as files.")

Note = Annotated[str, Option(help="Why, for the history.")]


@command.command("list")
def list_models(
    models: RequiredModels,
    name: Annotated[
        str | None, Argument(help="One model, which is shown with its history.")
    ] = None,
    history: Annotated[bool, Option("--history", help="Show every model's history.")] = False,
    json: Annotated[bool, Option("--json", help="Print all of it as JSON.")] = False,
) -> None:
    """List each model's versions, with their scores and sizes."""
    from motet.versions import json_listing, show_models, summarise

    summaries = summarise(models, name)
    print(json_listing(summaries) if json else show_models(summaries, history or bool(name)))


@command.command()
def promote(
    version: Annotated[str, Argument(metavar="NAME@VERSION", help="As `models list` shows it.")],
    models: RequiredModels,
    note: Note = "",
) -> None:
    """Make a version the one that is served. Running servers follow."""
    from motet.versions import find_version

    folder, version = find_version(models, version)
    print(f"{folder.name} is now version {folder.promote(version, note)}")


@command.command()
def rollback(
    models: RequiredModels,
    name: Annotated[str | None, Argument(help="The model, if there are several.")] = None,
    pair: Annotated[str | None, Option(help="In place of a name: the pair's default.")] = None,
    note: Note = "",
) -> None:
    """Go back to the version that the current one replaced. A second call goes further back."""
    from motet.versions import find_model
    from motet_models.versions.defaults import default_models

    if pair and not name:
        name = default_models(models).get(canonical_pair(pair), pair)
    folder = find_model(models, name)
    print(f"{folder.name} is now version {folder.roll_back(note)}")


@command.command()
def default(name: Annotated[str, Argument(help="The model.")], models: RequiredModels) -> None:
    """Serve a model to the requests for its pair that name none. Running servers follow."""
    from motet.versions import find_model
    from motet_models.manifest import read_manifest
    from motet_models.versions.defaults import set_default

    folder = find_model(models, name)
    pair = read_manifest(folder.path).card.pair
    set_default(models, pair, folder.name)
    print(f"{folder.name} is now the default model for {pair}")


@command.command()
def export(
    models: RequiredModels,
    model: Annotated[
        str | None,
        Argument(metavar="[NAME[@VERSION]]", help="Default: the only model's current version."),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A new file. Default: NAME-VERSION.motet.")
    ] = None,
) -> None:
    """Write a version as one file, with its checksums and credits."""
    from motet.archive import export_model
    from motet.training_data.stored import TRAINING_DATA
    from motet.versions import find_model, find_version

    if model and "@" in model:
        folder, version = find_version(models, model)
    else:
        folder = find_model(models, model)
        version = folder.current
    out = out or Path(f"{folder.name}-{version}.motet")
    exported = export_model(folder, version, out)
    print(f"Wrote {folder.name}@{version} to {out}")
    if TRAINING_DATA in exported:
        _say("It holds the text that it was trained on, which whoever has the file can read.")
    _say_credits(exported)


@command.command("import")
def import_file(
    file: Annotated[Path, Argument(metavar="FILE", help="What `motet models export` wrote.")],
    models: RequiredModels,
    name: Annotated[
        str | None, Option(help="The model to add it to. Default: the name that it had.")
    ] = None,
    promote: Annotated[
        bool, Option(help="Serve it, or only keep it. A model's first version is always served.")
    ] = True,
    note: Note = "",
) -> None:
    """Check a file, and add its version to a folder of models. Running servers follow."""
    from motet.archive import import_model
    from motet.cli.train import report

    imported = import_model(file, models, name, promote, note)
    report(imported)
    if engines := ", ".join(imported.card.engines):
        _say(f"It can send text to outside engines, {engines}: see `motet engine list`.")
    _say_credits(imported)


@command.command()
def delete(
    targets: Annotated[
        list[str], Argument(metavar="NAME@VERSION...", help="With --keep or --all, models' names.")
    ],
    models: RequiredModels,
    keep: Annotated[
        int | None, Option(min=0, help="Keep the current version, and this many of the newest.")
    ] = None,
    whole: Annotated[bool, Option("--all", help="Delete the model with every version.")] = False,
    force: Annotated[
        bool, Option("--force", help="Even if a key or an experiment in the store uses it.")
    ] = False,
    store: StoreAddress = None,
) -> None:
    """Delete versions for good. A request that pins one then gets 400."""
    from motet.admin import with_store
    from motet.versions import find_users
    from motet_models.versions.folder import ModelFolder

    if whole and keep is not None:
        raise InputError("--all keeps nothing: give either --all or --keep")
    doomed = [*dict.fromkeys(one for each in targets for one in _chosen(models, each, keep, whole))]
    if not force and (users := with_store(store, lambda opened: find_users(opened, doomed))):
        raise InputError(
            f"nothing was deleted, since {', and '.join(users)}: change that, or --force"
        )
    for model in doomed:
        if whole:
            ModelFolder(models / model.name).remove()
        else:
            ModelFolder(models / model.name).delete(model.version)
        print(f"Deleted {model.name if whole else model}.")
    if not doomed:
        print("There is nothing to delete.")


def _say_credits(model: "Bundle") -> None:
    from motet_models.versions.credits import credits_text

    if model.origin.resources:
        _say(credits_text(model.origin).rstrip())


def _say(text: str) -> None:
    """A file from elsewhere chose some of this text, so it gets no control of the terminal."""
    print("".join(each for each in text if each.isprintable() or each == "\n"), file=sys.stderr)


def _chosen(models: Path, target: str, keep: int | None, whole: bool) -> list["ModelId"]:
    """What a target asks to delete, if that is allowed. An id without a version is a model."""
    from motet.versions import find_version, summarise
    from motet_models.versions.defaults import model_pairs
    from motet_shared.cards import ModelId

    if keep is None and not whole:
        if target in model_pairs(models):
            raise InputError(f"{target} is a model: give {target}@VERSION, --keep N or --all")
        folder, version = find_version(models, target)
        folder.check_deletable(version)
        return [ModelId(folder.name, version)]
    if not (model := {each.name: each for each in summarise(models)}.get(target)):
        raise InputError(f"there is no model named {target[:80]!r}: see `motet models list`")
    if not whole:
        others = [each.version for each in model.versions if each.state != "current"]
        return [ModelId(model.name, version) for version in others[keep:]]
    if model.is_default and [*model_pairs(models).values()].count(model.pair or "") > 1:
        raise InputError(
            f"{target} is the default for {model.pair}: "
            "first choose another with `motet models default`"
        )
    return [ModelId(model.name, "")]
