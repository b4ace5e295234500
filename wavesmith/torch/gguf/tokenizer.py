"""The tokenizer that a GGUF file describes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gguf import TokenType
from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers
from transformers import PreTrainedTokenizerFast

from wavesmith.errors import FileError
from wavesmith.torch.gguf.keys import read_metadata

_PREFIX, _SPACE = "tokenizer.ggml.", "\N{LOWER ONE EIGHTH BLOCK}"
_WAY_OUT = "pass tokenizer=False, and take the tokenizer from the model's own repository"


class _Splitting(NamedTuple):
    """How a byte-level BPE cuts text into words: by each pattern in turn."""

    patterns: tuple[str, ...]
    takes_whole_words: bool = False
    """Whether a word that is a token stays one, whatever the merges would make of it."""
    adds_bos: bool = False


_SUFFIX, _LEAD = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)", r"[^\r\n\p{L}\p{N}]?"
_BLANKS = r"\s*[\r\n]+|\s+(?!\S)|\s+"
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_GPT2 = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
_DEEPSEEK = (
    r"\p{N}{1,3}",
    "[\u4e00-\u9fa5\u3040-\u30ff]+",
    r"[!-/:-@\[-`{-~][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+| ?[\p{P}\p{S}]+[\r\n]*|" + _BLANKS,
)
# DeepSeek V2 lists its letters: those with a case, but for some blocks of Unicode.
_UNLISTED = (
    "\u0560-\u0588\u10c7-\u10ff\u1c80-\u1c8f\u2d00-\u2d2d\ua790-\uab68"
    "\U00010570-\U000105bc\U00010d40-\U00010d8f\U00016e40-\U0001dfff"
)
_DEEPSEEK_V2 = (
    r"[\r\n]",
    rf"\s?[\p{{Lu}}\p{{Ll}}\p{{Lt}}&&[^{_UNLISTED}]]+",
    "\\s?[!-/:-~\uff01-\uff0f\uff1a-\uff5e\u2018-\u201f\u3000-\u3002]+",
    r"\s+$",
    "[\u0800-\u9fa5\uac00-\ud7ff]+",
    r"\p{N}+",
)


def _words(digits: int, letters: str = r"\p{L}") -> tuple[str]:
    return (rf"{_SUFFIX}|{_LEAD}[{letters}]+|\p{{N}}{{1,{digits}}}| ?[^\s{letters}\p{{N}}]+[\r\n]*|{_BLANKS}",)


def _cased_words(digits: int, suffix: str = "") -> tuple[str]:
    words = f"{_LEAD}{_UPPER}*{_LOWER}+{suffix}|{_LEAD}{_UPPER}+{_LOWER}*{suffix}"
    return (rf"{words}|\p{{N}}{{1,{digits}}}| ?[^\s\p{{L}}\p{{N}}]+[\r\n/]*|{_BLANKS}",)


# By the file's `tokenizer.ggml.pre`.
_SPLITTINGS = {
    **dict.fromkeys(("llama-bpe", "llama3", "llama-v3", "falcon3"), _Splitting(_words(3), True, True)),
    **dict.fromkeys(("qwen2", "deepseek-r1-qwen"), _Splitting(_words(1))),
    "qwen35": _Splitting(_words(1, r"\p{L}\p{M}")),
    **dict.fromkeys(("glm4", "glm5"), _Splitting(_words(3), True)),
    "chatglm-bpe": _Splitting(_words(3)),
    **dict.fromkeys(("gpt-4o", "llama4"), _Splitting(_cased_words(3, f"{_SUFFIX}?"), True)),
    **dict.fromkeys(("tekken", "pixtral"), _Splitting(_cased_words(1), True, True)),
    "deepseek-llm": _Splitting(_DEEPSEEK_V2),
    "deepseek-v3": _Splitting(_DEEPSEEK),
    "smollm": _Splitting((r"\p{N}", _GPT2)),
    "gpt-2": _Splitting((_GPT2,)),
}
# A file names one end of a text, but a chat model may end its turn with any of these.
_ENDS = frozenset(
    """<|eot_id|> <|eom_id|> <|eot|> <|eom|> <|im_end|> <|endoftext|> <|end_of_text|> <|return|> <|call|> <end_of_turn>
    <eos> <turn|> <|tool_response>""".split()  # noqa: SIM905
)


def read_vocabulary(path: Path) -> dict[str, Any]:
    """Returns the file's keys for the tokenizer, without their common start."""
    found = read_metadata(path, f"{_PREFIX}tokens", f"{_PREFIX}merges")
    keys = {key.removeprefix(_PREFIX): each for key, each in found.items() if key.startswith("tokenizer.")}
    for key, value in keys.items():
        if key.endswith("_token_id") and "tokens" in keys and value not in range(len(keys["tokens"])):
            raise FileError(f"{path} has {_PREFIX}{key} = {value}, but only {len(keys['tokens'])} tokens")
    return keys


def special_ids(keys: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the ids that start, end and pad a text, as fields of a configuration."""
    ends = [keys[key] for name in ("eos", "eot", "eom") if (key := f"{name}_token_id") in keys]
    ends += [at for at, text in _added(keys) if text in _ENDS]
    pad = keys.get("padding_token_id", keys.get("eos_token_id"))
    return {
        "bos_token_id": keys.get("bos_token_id"),
        "eos_token_id": list(dict.fromkeys(ends)) or None,
        "pad_token_id": pad,
    }


def tokenizer_of(keys: Mapping[str, Any], path: Path) -> Any:
    """Builds the tokenizer, or returns None for a file that has no tokens."""
    kind, tokens = keys.get("model"), keys.get("tokens")
    if not tokens:
        return None
    ids = {text: at for at, text in enumerate(tokens)}
    named = {"bos": "bos", "eos": "eos", "unk": "unknown", "pad": "padding" if "padding_token_id" in keys else "eos"}
    special = {f"{own}_token": tokens[keys[key]] for own, name in named.items() if (key := f"{name}_token_id") in keys}
    if kind == "gpt2":
        if (splitting := _SPLITTINGS.get(keys.get("pre", ""))) is None:
            raise FileError(f"{path} cuts text into words as {keys.get('pre')!r} does, which is not known; {_WAY_OUT}")
        core, adds_bos = _byte_level(ids, _stated_merges(keys, ids, path), splitting), splitting.adds_bos
    elif kind in ("llama", "gemma4"):
        merges = _stated_merges(keys, ids, path) if kind == "gemma4" else _scored_merges(keys, ids)
        has_prefix = keys.get("add_space_prefix", kind == "llama")
        core, adds_bos = _sentence_piece(ids, merges, special.get("unk_token"), has_prefix), True
    else:
        raise FileError(f"{path} has a tokenizer of the kind {kind!r}, which is not known; {_WAY_OUT}")
    types = keys.get("token_type", ())
    core.add_tokens(
        [AddedToken(text, normalized=False, special=types[at] != TokenType.USER_DEFINED) for at, text in _added(keys)]
    )
    return PreTrainedTokenizerFast(
        tokenizer_object=core,
        add_bos_token=keys.get("add_bos_token", adds_bos),
        add_eos_token=keys.get("add_eos_token", False),
        chat_template=keys.get("tokenizer.chat_template"),
        padding_side="left",
        **special,
    )


def _added(keys: Mapping[str, Any]) -> list[tuple[int, str]]:
    """Returns the tokens that are found in a text before it is cut into words."""
    kinds = (TokenType.UNKNOWN, TokenType.CONTROL, TokenType.USER_DEFINED)
    pairs = zip(keys.get("tokens", ()), keys.get("token_type", ()), strict=False)
    return [(at, text) for at, (text, kind) in enumerate(pairs) if kind in kinds]


def _stated_merges(keys: Mapping[str, Any], ids: Mapping[str, int], path: Path) -> list[tuple[str, str]]:
    merges = []
    for text in keys.get("merges", ()):
        left, _, right = text[1:].partition(" ")
        merges.append((left := text[:1] + left, right))
        if not (left in ids and right in ids and left + right in ids):
            raise FileError(f"{path} has the merge {text!r}, whose tokens it lacks; {_WAY_OUT}")
    return merges


def _scored_merges(keys: Mapping[str, Any], ids: Mapping[str, int]) -> list[tuple[str, str]]:
    """SentencePiece joins the two neighbours whose union has the best score. That is a BPE with these merges."""
    scores, added = keys.get("scores") or [0.0] * len(keys["tokens"]), {text for _, text in _added(keys)}
    unions = sorted(ids.keys() - added, key=lambda text: (-scores[ids[text]], ids[text]))
    cuts = ((text[:at], text[at:]) for text in unions for at in range(1, len(text)))
    return [(left, right) for left, right in cuts if left in ids and right in ids]


def _byte_level(ids: dict[str, int], merges: Sequence[tuple[str, str]], splitting: _Splitting) -> Any:
    core = Tokenizer(models.BPE(ids, list(merges), ignore_merges=splitting.takes_whole_words))
    cuts = [pre_tokenizers.Split(Regex(pattern), "isolated") for pattern in splitting.patterns]
    to_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    core.pre_tokenizer, core.decoder = pre_tokenizers.Sequence([*cuts, to_bytes]), decoders.ByteLevel()
    return core


def _sentence_piece(
    ids: dict[str, int], merges: Sequence[tuple[str, str]], unknown: str | None, has_prefix: bool
) -> Any:
    core = Tokenizer(models.BPE(ids, list(merges), unk_token=unknown, fuse_unk=True, byte_fallback=True))
    core.normalizer = normalizers.Sequence(
        [normalizers.Prepend(_SPACE)] * has_prefix + [normalizers.Replace(" ", _SPACE)]
    )
    steps = [decoders.Replace(_SPACE, " "), decoders.ByteFallback(), decoders.Fuse()]
    core.decoder = decoders.Sequence(steps + [decoders.Strip(" ", 1, 0)] * has_prefix)
    return core
