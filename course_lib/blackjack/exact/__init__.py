"""Exact answers from a fresh shoe, with no sampling.

`hands` lists every hand, `dealer` gives the dealer's odds, `matchup` values hands against one upcard, and
`solver` puts the ten upcards together.
"""
