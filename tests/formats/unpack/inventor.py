"""Invents format declarations: mostly of the usual kind, with a twist here and there that no fast path expects."""

import itertools
import math

BLOCKS = [32] * 5 + [64, 64, 128, 128, 256, 256, 16, 8, 24, 48, 96, 160, 20, 7, 1]
WORD_BITS = {"u8": 8, "i8": 8, "u16": 16, "i16": 16, "u32": 32}
SCALE_TYPES = ["f16"] * 5 + ["bf16", "f32", "e4m3", "e4m3fnuz", "e5m2", "e5m2fnuz", "e8m0"]
SMALL_FLOATS = {4: ["e2m1"], 6: ["e2m3", "e3m2"]}


def invent(random, name="invented"):
    return _Inventor(random).declaration(name)


def invent_codebook(random, name="invented"):
    """Invents a format whose levels come four or eight at a time from one index."""
    return _CodebookInventor(random).declaration(name)


class _Inventor:
    """Each method declares what it needs, and returns an expression."""

    def __init__(self, random):
        self.random, self.pick = random, random.choice
        self.block = self.pick(BLOCKS)
        self.group = self.pick([size for size in (4, 8, 12, 16, 16, 32, 32, 32, 64) if size <= self.block] or [4])
        self.groups = math.ceil(self.block / self.group)
        self.fields, self.items = [], []

    def declaration(self, name):
        value = self.value()
        if self.sometimes():
            self.field("u8", self.pick([1, 2, 3]))
        self.random.shuffle(self.fields)
        items = [f"block {self.block}", *self.fields, *self.items, f"value(i) = {value}"]
        return f"format {name} {{\n" + "".join(f"  {item}\n" for item in items) + "}\n"

    def sometimes(self):
        return self.random.random() < 0.2

    def field(self, type, count):
        self.fields.append(f"f{len(self.fields)}: {type}[{count}]")
        return f"f{len(self.fields) - 1}"

    def table(self, entries):
        self.items.append(f"table t{len(self.items)} = {list(entries)}")
        return f"t{len(self.items) - 1}"

    def let(self, body):
        self.items.append(f"let l{len(self.items)}(j) = {body}")
        return f"l{len(self.items) - 1}"

    def value(self):
        level, scale = self.level(), self.scale()
        group = f"i / {self.group}"
        return self.pick(
            [lambda: f"{scale} * {level}"] * 5
            + [
                lambda: f"{level} * {scale}",
                lambda: f"{scale} * {level} + {self.field(self.pick(['f16', 'bf16', 'f32']), 1)}[0]",
                lambda: f"{scale} * {level} - {self.field('f16', self.groups)}[{group}]",
                lambda: f"{scale} * {level} - {self.field('f16', 1)}[0] * {self.number(4, self.groups)}({group})",
                lambda: f"{scale} * ({level} - {self.number(self.pick([2, 4, 8]), self.groups)}({group}))",
                lambda: f"{scale} * ({level} + 0.375)",
            ]
        )()

    def scale(self):
        outer, group = self.pick(SCALE_TYPES), f"i / {self.group}"
        width = self.pick([3, 4, 5, 6, 8])
        return self.pick(
            [lambda: f"{self.field(outer, 1)}[0]"] * 3
            + [lambda: f"{self.field(outer, self.groups)}[{group}]"] * 2
            + [
                lambda: f"{self.field('f16', 1)}[0] * {self.number(width, self.groups)}({group})",
                lambda: f"{self.field('f16', 1)}[0] * ({self.number(width, self.groups)}({group}) - {2**width // 2})",
                lambda: f"{self.field('f16', 1)}[0] * (2 * {self.number(4, self.groups)}({group}) + 1)",
                lambda: f"{self.field('f32', 1)}[0] * {self.field(self.pick(['i8', 'e4m3']), self.groups)}[{group}]",
                lambda: f"ldexp(1.0, {self.number(4, self.groups)}({group}) - 17)",
                lambda: f"{self.field('f16', 2)}[{self.number(1, self.groups)}({group})]",
                lambda: "0.0078125",
            ]
        )()

    def level(self):
        if self.random.random() < 0.1:
            type = self.pick(["i8", "u8", "i16", "e4m3", "e4m3fnuz", "e5m2", "e5m2fnuz", "f16", "bf16"])
            return f"{self.field(type, self.block)}[{self.order()}]"
        width = self.random.randint(1, 8)
        code, count = f"{self.number(width, self.block)}({self.order()})", 2**width
        half = count // 2
        if self.sometimes():
            return self.odd_level(code, count)
        return self.pick(
            [lambda: f"({code} - {half})"] * 2
            + [lambda name=name: f"{name}({code})" for name in SMALL_FLOATS.get(width, [])]
            + [
                lambda: code,
                lambda: f"({code} - {self.random.randrange(-3, count + 3)})",
                lambda: f"({half} - {code})",
                lambda: f"(2 * {code} - {count - 1})",
                lambda: f"(({code} ^ {half}) - {half})",
                lambda: f"({code} < {half} ? {code} : {code} - {count})",
                lambda: f"({code} & {half} ? -({code} % {half}) - 1 : {code})",
                lambda: f"{self.table(self.integers(count, self.pick([127, 127, 1000])))}[{code}]",
                lambda: f"{self.table(round(self.random.gauss(0, 1), 3) for _ in range(count))}[{code}]",
            ]
        )()

    def odd_level(self, code, count):
        half, chooser = count // 2, f"{self.number(1, self.groups)}(i / {self.group})"
        return self.pick(
            [
                lambda: f"(({code} - {half}) / {self.pick([2, 3, -2, -3])})",
                lambda: f"(({code} - {half}) % {self.pick([4, 5, -4, -5])})",
                lambda: f"(({code} - {half}) >> 1)",
                lambda: f"(-100 / ({code} + 1))",
                lambda: f"(({code} * 0x9E3779B9 >> 24 & 63) - 32)",
                lambda: f"(({code} - {half}) * abs({code} - {half}))",
                lambda: f"{self.field(self.pick(['f16', 'i8']), min(count, 8))}[{code} % 8]",
                lambda: f"{self.table(self.integers(2 * count, 127))}[{code} + {count} * {chooser}]",
                lambda: f"({chooser} ? {code} : -{code})",
                lambda: f"({code} - i % 3)",
            ]
        )()

    def integers(self, count, reach):
        return [self.random.randint(-reach, reach) for _ in range(count)]

    def order(self):
        block = self.block
        columns = self.pick([size for size in range(1, 17) if block % size == 0])
        return self.pick(
            [lambda: "i"] * 5
            + [
                lambda: f"{block - 1} - i",
                lambda: f"i ^ {self.random.randrange(block & -block)}",
                lambda: f"i % {columns} * {block // columns} + i / {columns}",
                lambda: f"{self.table(self.random.sample(range(block), block))}[i]",
            ]
        )()

    def number(self, width, count):
        """A function that gives the j-th of `count` numbers, whose bits lie in up to three planes."""
        cuts = self.random.sample(range(1, width), min(width - 1, self.pick([0, 0, 1, 1, 2])))
        edges = [0, *sorted(cuts), width]
        planes = [(self.plane(high - low, count), low) for low, high in itertools.pairwise(edges)]
        if self.pick([True, False]):
            return self.let(" | ".join(f"{plane} << {low}" for plane, low in planes))
        return self.let(" + ".join(f"{2**low} * {plane}" for plane, low in planes))

    def plane(self, width, count):
        if self.sometimes():
            stream = self.field("u8", size := math.ceil(width * count / 8))
            pair = f"{stream}[{width} * j / 8] | {stream}[min({width} * j / 8 + 1, {size - 1})] << 8"
            return f"bits({pair}, {width} * j % 8, {width})"
        type = self.pick([type for type in ["u8"] * 4 + list(WORD_BITS) if WORD_BITS[type] >= width])
        per_word = WORD_BITS[type] // width
        stride = self.pick([1, 1, *(size for size in (2, 4, 8, 16, 32) if size * per_word <= count)])
        words = self.field(type, stride * math.ceil(count / (stride * per_word)))
        word, place = f"{words}[{stride} * (j / {stride * per_word}) + j % {stride}]", f"j / {stride} % {per_word}"
        if self.sometimes():
            return f"({word} >> {width} * ({per_word - 1} - {place}) & {2**width - 1})"
        return f"bits({word}, {width} * ({place}), {width})"


class _CodebookInventor(_Inventor):
    def __init__(self, random):
        super().__init__(random)
        self.block = self.pick([16, 32, 32, 48, 64, 96, 128, 256])
        self.group = self.pick([size for size in (16, 32, 32, 64) if size <= self.block])
        self.groups = math.ceil(self.block / self.group)

    def level(self):
        size, width = self.pick([4, 8, 8]), self.pick([2, 4, 5, 6, 8, 9, 10])
        vectors, octets = self.block // size, self.block // 8
        entry = self.entry(f"{self.number(width, vectors)}(i / {size})", 2**width, size)

        def with_parity():
            signs = f"{self.number(7, octets)}(i / 8)"
            return f"({signs} + 128 * bits(0x6996, ({signs} ^ {signs} >> 4) & 15, 1) >> i % 8 & 1)"

        return self.pick(
            [
                lambda: entry,
                lambda: f"({entry} + 0.25 - 0.5 * {self.number(1, vectors)}(i / {size}))",
                lambda: f"({self.number(1, self.block)}(i) ? -{entry} : {entry})",
                lambda: f"({entry} * (2 * bits({self.number(8, octets)}(i / 8), 7 - i % 8, 1) - 1))",
                lambda: f"({entry} * (1 - 2 * {self.number(1, vectors)}(i / {size})))",
                lambda: f"({entry} * ({with_parity()} ? -1.0 : 1.0))",
            ]
        )()

    def entry(self, index, count, size):
        levels = self.pick(
            [
                lambda: [-1, 0, 1],
                lambda: self.random.sample(range(1, 128), 4),
                lambda: self.integers(8, 127),
                lambda: list(range(16)),
                lambda: self.integers(16, 1000),
                lambda: [round(self.random.gauss(0, 1), 3) for _ in range(16)],
            ]
        )()
        picks = [[self.random.randrange(len(levels)) for _ in range(size)] for _ in range(count)]
        if count * size <= 512:
            return f"{self.table(levels[pick] for row in picks for pick in row)}[{size} * {index} + i % {size}]"
        grid = self.table(sum(pick << 4 * place for place, pick in enumerate(row)) for row in picks)
        return f"{self.table((levels * 16)[:16])}[bits({grid}[{index}], 4 * (i % {size}), 4)]"
