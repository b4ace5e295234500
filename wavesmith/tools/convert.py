"""Converts the matrices of a safetensors checkpoint to a format, or back to plain numbers.

It holds one tensor at a time, copies those that do not fit, and reads back all that it wrote before DEST appears.

example:
  wavesmith convert model.safetensors nf12.safetensors --to nf12
  wavesmith convert nf12.safetensors back.safetensors --to bf16
  wavesmith convert model-folder q4-folder --to q4_0 --keep '*embed*'
"""

from __future__ import annotations

import argparse
import contextlib
import json
import shutil
import signal
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from tqdm import tqdm

from wavesmith import dsl
from wavesmith.api.codec import resolve_format
from wavesmith.checkpoints import files
from wavesmith.checkpoints.conversion import Change, matches
from wavesmith.checkpoints.files import File
from wavesmith.checkpoints.weights import files_at, metadata_for, weights_of
from wavesmith.encoding import several
from wavesmith.errors import ArgumentError, FileError
from wavesmith.formats.format import Format
from wavesmith.runtime.files import read_text

_INDEX = ".safetensors.index.json"
_BAR = "{desc:9} {percentage:3.0f}% |{bar}| {elapsed} gone, {remaining} left"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="SOURCE", help="a .safetensors file, or a checkpoint's folder")
    parser.add_argument("destination", type=Path, metavar="DEST", help="a new file, or for a folder a new folder")
    parser.add_argument("--to", default="nf12", metavar="FORMAT", help="nf12 by default; bf16, f16 or f32 to go back")
    parser.add_argument("--formats", type=Path, metavar="FILE.ws", help="declares formats of your own")
    parser.add_argument("--keep", action="append", default=[], metavar="GLOB", help="leave these weights as they are")
    parser.add_argument("--force", action="store_true", help="replace the file DEST if it exists")


def main(given: argparse.Namespace) -> int:
    source, destination = given.source, given.destination
    declared = dict(dsl.load(given.formats).formats) if given.formats else {}
    target = declared.get(given.to) or declared.get(given.to.lower()) or resolve_format(given.to)
    several.require_encoder(target.stored or target)
    shards = files_at(source) if source.is_dir() else [File(source)]
    _check_destination(source, destination, force=given.force)
    weights = (weight for own in _checkpoints(shards) for weight in weights_of(own, declared.values()).values())
    changes = [Change.of(weight, target, given.keep) for weight in weights]
    _check_changes(changes, given)

    size = sum(change.weight.size for change in changes)
    with _staging(destination) as staged, tqdm(total=2 * size, disable=None, leave=False, bar_format=_BAR) as bar:
        if source.is_dir():
            staged.mkdir()
        written = {
            shard.path.name: _convert(shard, changes, staged / shard.path.name if source.is_dir() else staged, bar)
            for shard in shards
        }
        if source.is_dir():
            _copy_the_rest(source, staged, written)
    print("\n".join(_summary(changes, target, list(written.values()), destination)))
    return 0


def _checkpoints(shards: Sequence[File]) -> list[list[File]]:
    """A folder may hold several, as it does a model and its copy in one piece."""
    groups: dict[Path, list[File]] = defaultdict(list)
    for shard in shards:
        groups[min(files.shards_of(shard.path))].append(shard)
    return list(groups.values())


def _check_destination(source: Path, destination: Path, *, force: bool) -> None:
    if not destination.exists():
        if source.is_dir() and source.resolve() in destination.resolve().parents:
            raise ArgumentError(f"{destination} is inside {source}; choose a folder beside it")
    elif destination.samefile(source):
        raise ArgumentError(f"{destination} is the source itself; give another name")
    elif source.is_dir():
        if not destination.is_dir() or any(destination.iterdir()):
            raise FileError(f"{destination} exists; a folder is converted into a new or empty one")
    elif not destination.is_file():
        raise FileError(f"{destination} is not a regular file; give the name of the new file")
    elif not force:
        raise FileError(f"{destination} exists; --force replaces it")


def _check_changes(changes: Sequence[Change], given: argparse.Namespace) -> None:
    for pattern in given.keep:
        if not any(matches(change.weight.name, pattern) for change in changes):
            raise ArgumentError(f"--keep '{pattern}' names no weight of {given.source}")
    if all(change.kept for change in changes):
        reasons = "; ".join(_reasons(changes)) or "it has no tensors"
        raise ArgumentError(f"nothing in {given.source} can become {given.to}: {reasons}")


@contextlib.contextmanager
def _staging(destination: Path) -> Iterator[Path]:
    """A name beside the destination, which takes that one's place only if all goes well."""
    destination = destination.resolve()
    try:
        with contextlib.ExitStack() as cleanup:
            if threading.current_thread() is threading.main_thread():
                cleanup.callback(
                    signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, signal.default_int_handler)
                )
            folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix=".staging-", dir=destination.parent))
            yield (staged := Path(folder, "new"))
            staged.replace(destination)
    except OSError as error:
        raise FileError(f"cannot write {destination}: {error.strerror or error}") from None


def _convert(shard: File, changes: Sequence[Change], path: Path, bar: tqdm) -> File:
    """Each weight goes to the shard that had its first tensor."""
    own = [change for change in changes if change.weight.path == shard.path]
    formats = [format for change in own if (format := change.format)]
    if not formats:
        own.sort(key=lambda change: files.usual_order(*change.largest.popitem()))

    def advancing(verb: str) -> Iterator[Change]:
        bar.set_description_str(verb)
        for change in own:
            yield change
            bar.update(change.weight.size)

    largest = {name: form for change in own for name, form in change.largest.items()}
    tensors = (tensor for change in advancing("writing") for tensor in change.tensors())
    files.write(path, largest, metadata_for(shard.metadata, formats), tensors, is_usual=not formats)
    weights = weights_of([written := File(path)])
    for change in advancing("verifying"):
        change.verify(weights[change.weight.name])
    return written


def _copy_the_rest(source: Path, staged: Path, written: dict[str, File]) -> None:
    """The configuration, the tokenizer and so on, but no hidden file. An index gets the new names."""
    for path in sorted(source.iterdir()):
        if path.name.endswith(_INDEX):
            (staged / path.name).write_text(json.dumps(_new_index(path, written), indent=2) + "\n", encoding="utf-8")
        elif path.name not in written and not path.name.startswith("."):
            (shutil.copytree if path.is_dir() else shutil.copyfile)(path, staged / path.name)


def _new_index(path: Path, written: dict[str, File]) -> dict[str, object]:
    try:
        index = json.loads(read_text(path))
        shards, metadata = set(index["weight_map"].values()), dict(index.get("metadata") or {})
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise FileError(f"{path} is not the index of a checkpoint, which is JSON with a weight_map") from None
    if missing := shards - written.keys():
        raise FileError(f"{path} names {min(map(str, missing))}, which is not in {path.parent}")
    tensors = {name: (shard, stored) for shard in shards for name, stored in written[shard].tensors.items()}
    metadata["total_size"] = sum(stored.form.size for _, stored in tensors.values())
    return {**index, "metadata": metadata, "weight_map": {name: tensors[name][0] for name in sorted(tensors)}}


def _reasons(changes: Sequence[Change]) -> list[str]:
    names = defaultdict(list)
    for change in changes:
        names[change.kept].append(change.weight.name)
    return [
        f"{own[0]}{f' and {len(own) - 1:,} more' * (len(own) > 1)}: {reason}" for reason, own in names.items() if reason
    ]


def _summary(changes: Sequence[Change], target: Format, written: Sequence[File], destination: Path) -> Iterator[str]:
    converted = [change for change in changes if not change.kept]
    before = sum(change.weight.size for change in changes)
    after = sum(stored.form.size for file in written for stored in file.tensors.values())
    yield f"wrote {destination}: {len(converted):,} of {len(changes):,} weights became {target.name}"
    yield f"{before:,} bytes of tensors became {after:,} ({after / max(before, 1):.1%})"
    yield from (f"kept {reason}" for reason in _reasons(changes))
    worst = max(converted, key=lambda change: change.error)
    loss = f"the largest relative error is {worst.error:.2e}, in {worst.weight.name}"
    yield f"verified: {loss if worst.error else 'every value reads back exactly'}"
