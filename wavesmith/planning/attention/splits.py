"""Split-KV: among how many workgroups a call shares the keys of each tile of queries.

A variant serves many batches and all lengths, so the count is an expression of the call's sizes.
"""

from __future__ import annotations

from wavesmith.ir.graph.types import Shape, product_range
from wavesmith.planning.attention.view import Attention, AttentionPlan
from wavesmith.runtime import expression
from wavesmith.runtime.expression import Expression

# A second launch takes as long as the first count of tiles of keys, plus the second for each key group.
_UNSPLIT_TILES, _UNSPLIT_TILES_A_GROUP = 2, 4
# Many queries leave a large part. Writing and reading it takes as long as this many keys for each query.
_KEYS_A_QUERY = 2


def tiles_of_call(attention: Attention, plan: AttentionPlan) -> Expression:
    """Counts the tiles of queries of all heads. Each packed sequence may end in a partial tile of its own."""
    batch, _, queries, _ = attention.types.q.shape
    tiles = expression.ceildiv(expression.mul(queries, attention.rows_per_query(plan.tile_m)), plan.tile_m)
    if ends := attention.types.q_ends:
        tiles = expression.add(tiles, ends.shape[0], 1)
    return expression.mul(batch, tiles, attention.groups)


def splits_of_call(attention: Attention, plan: AttentionPlan) -> Expression:
    return splits_for(attention, plan, tiles_of_call(attention, plan), expression.mul(*key_shape(attention)))


def within_variant(attention: Attention, keys: int) -> int:
    """Returns the count of keys nearest to this one that a sequence of the variant can have room for."""
    least, most = product_range(attention.guards, key_shape(attention))
    return max(least, min(keys, most or keys))


def key_shape(attention: Attention) -> Shape:
    """Returns the dimensions whose product is the most keys that a tile of queries goes through."""
    types = attention.types
    if types.indices:
        return types.indices.shape[2:]
    return types.k.shape[2], *(types.block_table.shape[1:] if types.block_table else ())


def splits_for(attention: Attention, plan: AttentionPlan, tiles: Expression, keys: Expression) -> Expression:
    """Returns the splits for `tiles` tiles of queries, whose sequences have room for `keys` keys."""
    if not plan.split_until or plan.splits == 1:
        return plan.splits
    if attention.reach and not attention.types.indices:
        keys = expression.minimum(keys, attention.reach + (plan.tile_m - 1) // attention.sharing)
    for_parts = 0 if attention.has_few_queries else _KEYS_A_QUERY * plan.tile_m
    least = plan.tile_n * plan.key_groups + for_parts
    short = plan.tile_n * (_UNSPLIT_TILES + _UNSPLIT_TILES_A_GROUP * plan.key_groups) + 4 * for_parts
    unless_short = expression.mul(expression.sub(keys, short), plan.splits)
    limits = expression.div(plan.split_until, tiles), expression.ceildiv(keys, least), unless_short, plan.splits
    return expression.maximum(expression.minimum(*limits), 1)
