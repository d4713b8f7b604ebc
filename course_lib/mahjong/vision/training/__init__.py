"""How the reader's two networks are made.

`art` invents tiles, `tables` lays them out, and `photos` loads real ones. `examples` turns both kinds of
picture into inputs and targets, and `practice` trains on those.
"""
