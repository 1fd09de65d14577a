"""Short vectors for Numba kernels, which LLVM maps to whatever SIMD instructions the machine has.

Numba vectorises long loops by itself, but an update here is a few operations on 11 parameters. `Lanes`
holds one value a lane and takes the usual operators; a number beside it stands for that number in each lane.
Every operation is exact or IEEE-rounded, so results do not depend on the machine.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import accumulate
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numpy.typing import DTypeLike, NDArray

Lanes = Any
Blocks = tuple[tuple[int, ...], ...]
CACHE_LINE = 64


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype} x {count})")


class _LanesModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.count))


extending.register_model(LanesType)(_LanesModel)


def aligned_rows(rows: int, width: int, dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that start on a cache line, so that no load or store straddles two."""
    size = rows * width * np.dtype(dtype).itemsize
    raw = np.zeros(size + CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(rows, width)


def _intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], extending.intrinsic(prefer_literal=True)(definition))


def _shuffle(builder: Any, vector: Any, order: Sequence[int | None]) -> Any:
    """The lanes that `order` names, with 0 for None."""
    sources = [vector.type.count if lane is None else lane for lane in order]
    return builder.shuffle_vector(vector, vector.type(None), ir.VectorType(ir.IntType(32), len(order))(sources))


def _width(given: Any) -> int:
    """A number of lanes, given as a constant or as blocks."""
    return int(given.literal_value) if isinstance(given, types.Literal) else sum(map(len, given))


def _as_lanes(context: Any, builder: Any, value: Any, given: Any, wanted: LanesType) -> Any:
    if isinstance(given, LanesType):
        return value
    empty = ir.Constant(context.get_value_type(wanted), ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, value, given, wanted.dtype), ir.IntType(32)(0))
    return _shuffle(builder, first, [0] * wanted.count)


def _row_address(context: Any, builder: Any, signature: Any, arguments: Any, kind: LanesType) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    first = builder.gep(data, [builder.mul(row, row.type(kind.count))])
    return builder.bitcast(first, context.get_value_type(kind).as_pointer())


@_intrinsic
def load(typing: Any, rows: Any, row: Any, width: Any) -> Any:
    """Row `row` of a contiguous array whose rows have `width` lanes."""
    kind = LanesType(rows.dtype, _width(width))
    return kind(rows, row, width), lambda c, b, s, a: b.load(_row_address(c, b, s, a, kind), align=1)


@_intrinsic
def store(typing: Any, rows: Any, row: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _row_address(context, builder, signature, arguments, values), align=1)

    return types.void(rows, row, values), generate


@_intrinsic
def lane_numbers(typing: Any, width: Any) -> Any:
    """1, 2, ..., width as unsigned 64-bit lanes."""
    kind = LanesType(types.uint64, _width(width))
    return kind(width), lambda c, b, s, a: ir.Constant(c.get_value_type(kind), list(range(1, kind.count + 1)))


@_intrinsic
def where(typing: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """As `numpy.where`, given a comparison of lanes."""
    kind = if_true if isinstance(if_true, LanesType) else if_false

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        choices = (_as_lanes(context, builder, arguments[i], signature.args[i], kind) for i in (1, 2))
        return builder.select(arguments[0], *choices)

    return kind(condition, if_true, if_false), generate


@_intrinsic
def to_bits(typing: Any, condition: Any) -> Any:
    """A comparison of lanes as an integer, lane 0 lowest."""
    narrow, wide = ir.IntType(condition.count), ir.IntType(64)
    return types.int64(condition), lambda c, b, s, a: b.zext(b.bitcast(a[0], narrow), wide)


@_intrinsic
def any_lane(typing: Any, condition: Any) -> Any:
    bits = ir.IntType(condition.count)
    return types.boolean(condition), lambda c, b, s, a: b.icmp_unsigned("!=", b.bitcast(a[0], bits), bits(0))


@_intrinsic
def extract(typing: Any, values: Any, index: Any) -> Any:
    """The value in one lane."""
    return values.dtype(values, index), lambda c, b, s, a: b.extract_element(a[0], a[1])


@_intrinsic
def total(typing: Any, values: Any) -> Any:
    """The sum of all lanes of integers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = arguments[0].type
        name = f"llvm.vector.reduce.add.v{vector.count}{vector.element}"
        function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(vector.element, [vector]), name)
        return builder.call(function, arguments)

    return values.dtype(values), generate


@_intrinsic
def widen(typing: Any, values: Any) -> Any:
    """Unsigned lanes as 64-bit ones."""
    kind = LanesType(types.uint64, values.count)
    return kind(values), lambda c, b, s, a: b.zext(a[0], c.get_value_type(kind))


@_intrinsic
def reinterpret(typing: Any, values: Any, dtype: Any) -> Any:
    """The same bits as lanes of another type, such as `np.uint32`."""
    kind = LanesType(dtype.dtype, values.count * values.dtype.bitwidth // dtype.dtype.bitwidth)
    return kind(values, dtype), lambda c, b, s, a: b.bitcast(a[0], c.get_value_type(kind))


def _define(operation: Callable[..., Any], for_unsigned: str, for_floats: str = "") -> None:
    """Make an operator work on lanes, given the name of its IR instruction or the symbol of its comparison."""
    compares = not (for_unsigned or for_floats).isidentifier()

    def result_type(left: Any, right: Any) -> Any:
        kind = left if isinstance(left, LanesType) else right
        if not isinstance(kind, LanesType):
            return None
        return LanesType(types.boolean, kind.count) if compares else kind

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = next(given for given in signature.args if isinstance(given, LanesType))
        operands = [_as_lanes(context, builder, *pair, kind) for pair in zip(arguments, signature.args, strict=True)]
        floating = isinstance(kind.dtype, types.Float)
        if compares:
            return (builder.fcmp_ordered if floating else builder.icmp_unsigned)(for_unsigned, *operands)
        return getattr(builder, for_floats if floating else for_unsigned)(*operands)

    extending.type_callable(operation)(lambda context: result_type)
    for operand_types in ((LanesType, LanesType), (LanesType, types.Number), (types.Number, LanesType)):
        extending.lower_builtin(operation, *operand_types)(generate)


_define(operator.add, "add", "fadd")
_define(operator.sub, "sub", "fsub")
_define(operator.mul, "mul", "fmul")
_define(operator.truediv, "", "fdiv")
_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")
_define(operator.rshift, "lshr")
_define(operator.lt, "<")
_define(operator.ge, ">=")


# Blocks are runs of adjacent lanes, such as the values of one parameter. Their sizes are part of their type, so a
# kernel is compiled for each arrangement, and moves values between lanes at almost no cost.


def make_blocks(sizes: Iterable[int]) -> Blocks:
    return tuple((0,) * size for size in sizes)


def _block_of_each_lane(blocks: Any) -> list[range]:
    ends = list(accumulate(map(len, blocks)))
    return [range(end - len(block), end) for block, end in zip(blocks, ends, strict=True) for _ in block]


@_intrinsic
def lane_count(typing: Any, blocks: Any) -> Any:
    return types.intp(blocks), lambda c, b, s, a: c.get_constant(types.intp, _width(blocks))


@_intrinsic
def block_sums(typing: Any, values: Any, blocks: Any) -> Any:
    """In each lane, the sum of its block's lanes, added from first to last."""
    owners = _block_of_each_lane(blocks)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        terms = (
            _shuffle(builder, arguments[0], [block[place] if place < len(block) else None for block in owners])
            for place in range(max(map(len, owners)))
        )
        return reduce(builder.fadd if isinstance(values.dtype, types.Float) else builder.add, terms)

    return values(values, blocks), generate


@_intrinsic
def next_in_block(typing: Any, values: Any, blocks: Any) -> Any:
    """In each lane, the value of the next, or 0 at the end of a block."""
    order = [lane + 1 if lane + 1 in block else None for lane, block in enumerate(_block_of_each_lane(blocks))]
    return values(values, blocks), lambda c, b, s, a: _shuffle(b, a[0], order)


@_intrinsic
def repeat_in_blocks(typing: Any, values: Any, blocks: Any) -> Any:
    """Lane n of `values` in every lane of block n, or 0 if there is no such lane."""
    order = [number if number < values.count else None for number, block in enumerate(blocks) for _ in block]
    return LanesType(values.dtype, len(order))(values, blocks), lambda c, b, s, a: _shuffle(b, a[0], order)
