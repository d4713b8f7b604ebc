"""Shanten of random 14-tile hands on one thread, beside riichienv and the mahjong package."""

import numpy as np
import riichienv
from mahjong.shanten import Shanten

from benchmarks.timing import race
from course_lib import mahjong


def main() -> None:
    walls = np.random.default_rng(0).random((100_000, 136)).argsort(axis=1)[:, :14]
    counts = np.array([np.bincount(wall // 4, minlength=34) for wall in walls], np.int8)
    ids, lists = walls.tolist(), counts[:2000].tolist()  # Each contender is given the form that it likes.
    assert mahjong.batch_shanten(counts).tolist() == list(map(riichienv.calculate_shanten, ids))
    contenders = {
        "riichienv.calculate_shanten": lambda: len(list(map(riichienv.calculate_shanten, ids))),
        "the mahjong package": lambda: len(list(map(Shanten().calculate_shanten, lists))),
        "batch_shanten, its checks included": lambda: len(mahjong.batch_shanten(counts)),
    }
    race(contenders, "hands")


if __name__ == "__main__":
    main()
