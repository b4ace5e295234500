"""The TextMate grammar cuts text where the real lexer does, and marks as keywords just the words that are."""

import json
import re
from pathlib import Path

import pytest
from lark.lexer import PatternStr

from wavesmith.formats.parser.syntax import _parser

ROOT = Path(__file__).parents[2]
EXTENSION = ROOT / "editors" / "vscode"
(PATH,) = (each["path"] for each in json.loads((EXTENSION / "package.json").read_text())["contributes"]["grammars"])
GRAMMAR = json.loads((EXTENSION / PATH).read_text())
SAMPLE = """import "a b.ws"  # a "comment"
const slope = .5e-3
format f { block 0x20 by 2; assume a[i] = ~i ^ 0b1 | 2; order(i) = i; value(i) = a != 0 || a <= 1 ? 1. : 2 }
def gated(x) { return x[..., 1:] }
kernel k<W>(x: f16[M, K], w: prepacked(W)[N, K], alpha: f32) -> f32[M, N] { return gated(x) }
schedule k.y for gfx942 when M >= 8 && !(K == 1) { waves = auto }
"""
FILES = [*ROOT.glob("examples/**/*.ws"), *ROOT.glob("wavesmith/formats/builtin/*.ws")]


def rules(patterns):
    for pattern in patterns:
        rule = GRAMMAR["repository"][pattern["include"][1:]] if "include" in pattern else pattern
        yield from [rule] if "match" in rule or "begin" in rule else rules(rule["patterns"])


def highlighted(text):
    """Yields each piece with its scope, as TextMate finds them: line by line, the leftmost match and the first rule."""
    stack = [GRAMMAR]
    for line in text.splitlines():
        at = 0
        while True:
            choices = [{"match": stack[-1]["end"], "ends": True}] if len(stack) > 1 else []
            choices += rules(stack[-1]["patterns"])
            found = [(re.compile(rule.get("match") or rule["begin"]).search(line, at), rule) for rule in choices]
            if not (found := [(match, rule) for match, rule in found if match]):
                break
            match, rule = min(found, key=lambda each: each[0].start())
            captures = rule.get("captures") or rule.get("beginCaptures") or ({0: rule} if "name" in rule else {})
            yield from ((match[int(group)], capture["name"]) for group, capture in captures.items())
            stack, at = stack[:-1] if "ends" in rule else stack + [rule] * ("begin" in rule), match.end()


def tokens(text):
    """A comment keeps the lexer from taking a long table as one token."""
    return list(_parser().parse_interactive(text.replace("= [", "= [#\n")).iter_parse())


def is_keyword(scope):
    return scope.startswith(("keyword.control", "keyword.other", "storage"))


@pytest.mark.parametrize(
    "text", [SAMPLE, *(path.read_text() for path in FILES)], ids=["sample", *(path.name for path in FILES)]
)
def test_it_agrees_with_the_lexer(text):
    pieces = [piece for piece in highlighted(text) if not piece[1].startswith("comment")]
    expected = tokens(text)
    assert [piece for piece, _ in pieces] == expected
    for (_, scope), token in zip(pieces, expected, strict=True):
        assert scope.startswith("constant.numeric") == (token.type == "NUMBER"), token
        assert scope.startswith("string") == (token.type == "STRING"), token
        assert is_keyword(scope) == (token.isidentifier() and token.type != "NAME"), token


def test_those_texts_have_every_keyword_and_operator():
    literals = {each.pattern.value for each in _parser().terminals if isinstance(each.pattern, PatternStr)}
    assert literals <= {str(token) for text in (SAMPLE, *map(Path.read_text, FILES)) for token in tokens(text)}


def test_a_keyword_that_names_a_value_is_not_marked():
    pieces = list(highlighted("kernel k(def: q4_k[K]) { const = def + block\n value = const * kernel }"))
    assert [piece for piece, scope in pieces if is_keyword(scope)] == ["kernel"]
    assert dict(pieces)["q4_k"].startswith("support.type")
