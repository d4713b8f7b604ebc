"""Seeing mahjong tiles. Pictures are arrays of rows, columns and blue, green, red, as OpenCV has them.

A picture passes once through four steps, which `reader` runs:
1. Find every face: `faces`, with a network that `layers` runs.
2. Name each: `naming`, with a second network.
3. Group them: `rows`, then `melds` and `layout`, which choose the hand, and `repairs`, which mends it.
4. Doubt: `doubts`. The result is a `reading`.

A game's own art helps with the names. `tile_sets` holds it, `cutting` and `tile_folders` collect it,
`matching` compares it with the faces, and `teaching` weighs that against the network.

`training` makes the two networks. `scenes` draws tables with known truth, `textbook` is lesson 16's method,
and `crops` cuts out labelled tiles for lesson 18.
"""

import lazy_loader

# The public names are listed in __init__.pyi. Each is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
