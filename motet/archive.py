"""One version of a model as one file, for `motet models export` and `import`.

It is a ZIP file without compression:

    export.json     the format, the model's name and scores, and the manifest's checksum
    manifest.json   the version's manifest, which has the checksum of every part
    CREDITS.txt     for people to read
    parts/...       the files that the manifest lists
"""

import errno
import hashlib
import re
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Annotated

import msgspec

from motet.training.naming import model_name
from motet.versions import format_size
from motet_models.bundle import NAME, Bundle
from motet_models.manifest import MANIFEST, Manifest, damaged_error, parse_manifest, read_manifest
from motet_models.versions.credits import CREDITS, credits_text, write_credits
from motet_models.versions.defaults import model_pairs
from motet_models.versions.folder import ModelFolder
from motet_models.versions.staging import staging_folder, sync_file
from motet_shared.errors import InputError, ModelError
from motet_shared.files import format_number

FORMAT = 1
MAX_DOCUMENT_BYTES = 16_000_000
MAX_PARTS = 20_000

_HEADER, _PARTS = "export.json", "parts/"
_VERSION = re.compile(r"[0-9a-f]{12}")
_PART_NAME = re.compile(r"[^/\\\x00-\x1f]{1,200}(/[^/\\\x00-\x1f]{1,200}){0,15}")
_OWN_FILES = (MANIFEST, CREDITS.lower())
_CHUNK_BYTES = 1 << 20

_Printable = Annotated[str, msgspec.Meta(pattern=r"\A[^\x00-\x1f\x7f-\x9f]{0,200}\Z")]


class _Header(msgspec.Struct, frozen=True):
    format: int
    name: str
    manifest_sha256: str
    scores: Annotated[dict[_Printable, float], msgspec.Meta(max_length=1000)] = {}


def export_model(folder: ModelFolder, version: str, out: Path) -> Bundle:
    """Writes a new file, which appears only once it is whole, and gives the version in it."""
    if out.exists():
        raise InputError(f"{out} exists: remove it, or name another file with --out")
    model = Bundle.open(folder.path, version)
    manifest = (model.folder / MANIFEST).read_bytes()
    scores = folder.history().scores.get(version, {})
    header = _Header(FORMAT, folder.name, hashlib.sha256(manifest).hexdigest(), scores)
    documents = {
        _HEADER: msgspec.json.encode(header),
        MANIFEST: manifest,
        CREDITS: credits_text(model.origin).encode(),
    }
    with staging_folder(out.parent, out.name) as staged:
        with zipfile.ZipFile(staged, "w") as archive:
            for name, content in documents.items():
                archive.writestr(_entry(name), content)
            for file, checksum in model.manifest.checksums.items():
                if not (path := model.folder / file).is_file():
                    raise damaged_error(folder.path, f"{path} is missing")
                entry = _entry(_PARTS + file, path.stat().st_size)
                with path.open("rb") as source, archive.open(entry, "w") as target:
                    if _copy(source, target) != checksum:
                        raise damaged_error(folder.path, f"{path} does not match its checksum")
        sync_file(staged)
        staged.rename(out)
    return model


def import_model(
    file: Path, models: Path, name: str | None = None, make_current: bool = True, note: str = ""
) -> Bundle:
    """Adds the file's version to a model, which it makes if need be. A bad file changes nothing."""
    if (models / MANIFEST).exists():
        raise InputError(f"{models} is one model: give the folder that holds it")
    with _reading(file) as archive:
        header = _read_header(archive, file)
        folder = ModelFolder(models / model_name(name, header.name))
        with staging_folder(models, folder.name) as scratch:
            staged = scratch / "import"
            manifest = _unpack_manifest(archive, header, staged)
            _check_fit(manifest, folder)
            _unpack_parts(archive, manifest, staged)
            write_credits(staged, manifest.origin)
            staged = staged.rename(staged.with_name(manifest.card.version))
            folder.add(staged, make_current, header.scores, note or f"imported from {file.name}")
    return Bundle.open(folder.path, manifest.card.version)


@contextmanager
def _reading(file: Path) -> Iterator[zipfile.ZipFile]:
    if not file.is_file():
        raise InputError(f"there is no file {file}: give one that `motet models export` wrote")
    try:
        with zipfile.ZipFile(file) as archive:
            entries = archive.infolist()
            # Otherwise a small file could fill the disk, by compression or by overlapping entries.
            if any(each.compress_type != zipfile.ZIP_STORED for each in entries):
                raise ValueError("it was packed again with compression")
            if sum(each.file_size for each in entries) > file.stat().st_size:
                raise ValueError("it is smaller than what it lists")
            if any(each.header_offset not in range(file.stat().st_size) for each in entries):
                raise ValueError("it lists an entry outside itself")
            yield archive
    # ZipFile raises RuntimeError for what it cannot read, such as an encrypted entry.
    except (zipfile.BadZipFile, EOFError, KeyError, RuntimeError, ValueError) as error:
        cause = error.args[0] if isinstance(error, KeyError) else str(error) or "it is cut short"
        raise InputError(
            f"{file} is not a whole exported model ({cause!s:.200}): "
            "copy it again, or write it again with `motet models export`"
        ) from None


def _read_header(archive: zipfile.ZipFile, file: Path) -> _Header:
    content = _document(archive, _HEADER)
    if (found := format_number(content)) > FORMAT:
        raise InputError(
            f"{file} has format {found}, and this Motet reads up to {FORMAT}: upgrade Motet"
        )
    header = msgspec.json.decode(content, type=_Header)
    if not NAME.fullmatch(header.name):
        raise ValueError(f"{header.name!r} cannot name a model")
    return header


def _unpack_manifest(archive: zipfile.ZipFile, header: _Header, staged: Path) -> Manifest:
    content = _document(archive, MANIFEST)
    if hashlib.sha256(content).hexdigest() != header.manifest_sha256:
        raise ValueError(f"{MANIFEST} does not match its checksum")
    manifest = parse_manifest(content, "the model in the file")
    if not _VERSION.fullmatch(manifest.card.version):
        raise ValueError(f"{manifest.card.version!r} is not a version")
    if len(manifest.checksums) > MAX_PARTS:
        raise ValueError(f"it has more than {MAX_PARTS:,} parts")
    taken = {MANIFEST, CREDITS, *manifest.checksums}
    for file in manifest.checksums:
        is_plain = _PART_NAME.fullmatch(file) and {".", ".."}.isdisjoint(file.split("/"))
        folders = map(str, Path(file).parents)
        if not is_plain or file.lower() in _OWN_FILES or not taken.isdisjoint(folders):
            raise ValueError(f"{file!r} cannot name a part")
    staged.mkdir(parents=True)
    (staged / MANIFEST).write_bytes(content)
    sync_file(staged / MANIFEST)
    return manifest


def _check_fit(manifest: Manifest, folder: ModelFolder) -> None:
    """Requests and caches go by a version's name, so its content must never change."""
    card = manifest.card
    if (pair := model_pairs(folder.path.parent).get(folder.name, card.pair)) != card.pair:
        raise InputError(f"{folder.path} translates {pair}: give {card.pair} another --name")
    with suppress(ModelError):  # a version that is absent or damaged can be put in
        if read_manifest(folder.path / card.version) != manifest:
            raise InputError(
                f"{folder.name} already has a version {card.version}, with other content: "
                "give the file another --name"
            )


def _unpack_parts(archive: zipfile.ZipFile, manifest: Manifest, staged: Path) -> None:
    """Writes only plain files, and only those that the manifest lists."""
    entries = {file: archive.getinfo(_PARTS + file) for file in manifest.checksums}
    needed, free = sum(each.file_size for each in entries.values()), shutil.disk_usage(staged).free
    if needed > free:
        cause = f"the model takes {format_size(needed)}, and {format_size(free)} is free"
        raise OSError(errno.ENOSPC, cause)
    for file, entry in entries.items():
        (path := staged / file).parent.mkdir(parents=True, exist_ok=True)
        with archive.open(entry) as source, path.open("xb") as target:
            if _copy(source, target) != manifest.checksums[file]:
                raise ValueError(f"{file!r} does not match its checksum")
        sync_file(path)


def _document(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > MAX_DOCUMENT_BYTES:
        raise ValueError(f"{name} is over {MAX_DOCUMENT_BYTES:,} bytes")
    with archive.open(name) as file:
        return file.read(MAX_DOCUMENT_BYTES)


def _entry(name: str, size: int = 0) -> zipfile.ZipInfo:
    """Without a time, so that one version always gives the same file."""
    entry = zipfile.ZipInfo(name)
    entry.file_size, entry.external_attr = size, 0o644 << 16
    return entry


def _copy(source: IO[bytes], target: IO[bytes]) -> str:
    """Gives the checksum of the very bytes that it wrote."""
    digest = hashlib.sha256()
    while chunk := source.read(_CHUNK_BYTES):
        digest.update(chunk)
        target.write(chunk)
    return digest.hexdigest()
