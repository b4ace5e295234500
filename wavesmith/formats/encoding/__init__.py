"""The encoders of a format that has no encode clause: one that rounds to nearest, and the `search`.

`form` takes the format's scale and offset apart into the numbers that a block stores, and `quantizers` rounds each of
those. `fit` finds the ideal scale and offset of each group, `derive` sets the numbers one after another, and `scratch`
packs their bits. That yields ordinary expressions, which a kernel can run.
"""
