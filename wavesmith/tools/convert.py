"""Carries out `wavesmith convert`. Its help and its arguments are in tools/usage/convert.py."""

from __future__ import annotations

import argparse
import json
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from tqdm import tqdm

from wavesmith import frontend
from wavesmith.api.checkpoints import configuration, files
from wavesmith.api.checkpoints.bounds import bound_for
from wavesmith.api.checkpoints.conversion import Change, changes_for, has_layers_left, is_plain, matches
from wavesmith.api.checkpoints.destination import Destination
from wavesmith.api.checkpoints.files import File
from wavesmith.api.checkpoints.index import INDEX_SUFFIX, Checkpoint, shards_of, updated_index
from wavesmith.api.checkpoints.published.schemes import Layers
from wavesmith.api.checkpoints.published.weight import LayerWeight
from wavesmith.api.checkpoints.weights import metadata_for, weights_of
from wavesmith.api.codec import resolve_format
from wavesmith.api.importance import read_imatrix
from wavesmith.errors import ArgumentError
from wavesmith.formats.encoding import several
from wavesmith.formats.encoding.search.encoder import chosen_search
from wavesmith.formats.format import Format
from wavesmith.runtime.guard import Guard
from wavesmith.tools import terminal

_BAR = "{desc:9} " + terminal.BAR


def main(given: argparse.Namespace) -> int:
    source = given.source
    declared = frontend.load(given.formats).formats if given.formats else {}
    try:
        target = declared[given.to]
    except KeyError:
        target = resolve_format(given.to)
    several.require_encoder(target.stored or target)
    shards = Checkpoint(source).files if source.is_dir() else [File(source)]
    inputs = source.rglob("*") if source.is_dir() else shards_of(source)
    destination = Destination(
        given.destination, source, Guard([*inputs, given.formats, given.imatrix]), force=given.force
    )
    changes: list[Change] = []
    for own in _checkpoints(shards):
        rest = {path for shard in own for path in shards_of(shard.path)} - {shard.path for shard in own}
        others = {name: each.form for path in rest if path.exists() for name, each in File(path).tensors.items()}
        published = Layers(Checkpoint(own[0].path, partial=True))
        changes += changes_for(weights_of(own, declared.values()).values(), others, published, target, given.keep)
    _check_changes(changes, given)
    if given.imatrix or given.search:
        _ask_for_search(changes, target, given.imatrix)
    destination.check({shard.path.name: _plain_forms(shard, changes) for shard in shards})

    size = sum(change.weight.size for change in changes)
    with destination.staged() as staged, tqdm(total=2 * size, disable=None, leave=False, bar_format=_BAR) as bar:
        if source.is_dir():
            _copy_the_rest(source, staged, shards, changes)
            destination.check_written(staged)
        written = {
            shard.path.name: _convert(shard, changes, staged / shard.path.name if source.is_dir() else staged, bar)
            for shard in shards
        }
        for path in source.glob(f"*{INDEX_SUFFIX}") if source.is_dir() else ():
            _write_json(staged / path.name, updated_index(path, written))
    print("\n".join(_summary(changes, target, list(written.values()), destination.path)))
    return 0


def _checkpoints(shards: Sequence[File]) -> list[list[File]]:
    """Groups shards by checkpoint, since a folder may hold a sharded model beside its copy in one file."""
    groups: dict[Path, list[File]] = defaultdict(list)
    for shard in shards:
        groups[min(shards_of(shard.path))].append(shard)
    return list(groups.values())


def _plain_forms(shard: File, changes: Sequence[Change]) -> dict[str, files.Form] | None:
    """Returns the forms of the shard's new tensors, or None if any of its weights will be in a format."""
    own = [change for change in changes if change.weight.path == shard.path]
    return None if any(change.format for change in own) else dict(item for each in own for item in each.largest.items())


def _check_changes(changes: Sequence[Change], given: argparse.Namespace) -> None:
    for pattern in given.keep:
        if not any(matches(name, pattern) for change in changes for name in (change.weight.name, change.layer)):
            raise ArgumentError(f"--keep '{pattern}' names no weight of {given.source}")
    if all(change.kept for change in changes):
        reasons = "; ".join(_reasons(changes)) or "it has no tensors"
        raise ArgumentError(f"nothing in {given.source} can become {given.to}: {reasons}")


def _ask_for_search(changes: Sequence[Change], target: Format, path: Path | None) -> None:
    if is_plain(target) or several.coder_for(target):
        raise ArgumentError(f"{target.name} has no scales to search for; leave out --imatrix and --search")
    chosen_search(target.stored or target, asked=True)
    imatrix = read_imatrix(path) if path else None
    for change in (each for each in changes if not each.kept):
        change.search = True
        change.importance = imatrix.of(change.weight.name, change.weight.shape) if imatrix else None
    if imatrix and all(change.importance is None for change in changes):
        raise ArgumentError(f"{path} is for none of these weights; it names such as {next(iter(imatrix))}")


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


def _copy_the_rest(source: Path, staged: Path, shards: Sequence[File], changes: Sequence[Change]) -> None:
    """The configuration, the tokenizer and so on, but no hidden file and no index.

    A configuration that tells GPTQModel to expect its own names for a format is left out, as those names are gone.
    So is one whose layers have all been converted.
    """
    skipped = {shard.path.name for shard in shards}
    stored = {change.weight.format.name for change in changes if change.weight.format and change.weight.format.escape}
    is_stale = any(isinstance(each.weight, LayerWeight) for each in changes) and not has_layers_left(changes)
    for path in sorted(source.iterdir()):
        if path.name in skipped or path.name.startswith(".") or path.name.endswith(INDEX_SUFFIX):
            continue
        is_config = path.name in (configuration.MODEL_CONFIG, *configuration.QUANTIZER_CONFIGS)
        fields = configuration.read_json(path) if (stored or is_stale) and is_config else {}
        if is_stale and path.name in configuration.QUANTIZER_CONFIGS:
            continue
        if (is_stale and is_config) or configuration.names_any(fields.get(configuration.SECTION), stored):
            _write_json(staged / path.name, configuration.without_sections(fields))
        elif path.is_dir():
            shutil.copytree(path, staged / path.name, copy_function=shutil.copyfile)
        elif not configuration.names_any(fields, stored):
            shutil.copyfile(path, staged / path.name)


def _write_json(path: Path, fields: object) -> None:
    path.write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")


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
    without = [change.weight.name for change in converted if change.importance is None]
    if 0 < len(without) < len(converted):
        yield f"the importance matrix lacks {without[0]}{f' and {len(without) - 1:,} more' * (len(without) > 1)}"
    worst = max(converted, key=lambda change: change.error)
    if not worst.error:
        yield "verified: every value reads back exactly"
        return
    within = f"within the bound of {bound_for(target).limit:g} for {target.name}"
    kind = "relative" if worst.importance is None else "weighted relative"
    yield f"verified: the largest {kind} error is {worst.error:.2e}, in {worst.weight.name}, {within}"
