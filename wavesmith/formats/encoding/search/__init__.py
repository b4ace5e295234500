"""The encoder that searches for each block's scales and offsets, on the CPU. It works from a format's `Form`.

It minimises the squared error, weighted by each column's importance. `levels` rounds values to what codes stand for,
`cells` measures the error, `lines` finds each group's best scale and offset as if they could be any numbers, `factors`
brings the stored numbers to those and improves them, and `packing` places their bits.
"""
