"""Checks for lesson 18, learning to see."""

from collections.abc import Callable

import numpy as np
import torch
from scipy.signal import correlate2d

from course_tools.checks.verdicts import exercise, expect, require


@exercise
def convolve(answer: Callable) -> str:
    rng = np.random.default_rng(18)
    for shape, size in (((4, 4), (3, 3)), ((4, 6), (2, 3))):
        picture, kernel = rng.integers(9, size=shape).astype(float), rng.integers(-2, 3, size).astype(float)
        want, got = correlate2d(picture, kernel, "valid"), answer(picture, kernel)
        call = f"convolve of a {shape} picture with a {size} kernel"
        if got is not None:
            expect(f"The shape of {call}", np.shape(got), want.shape, hint="Count the places where it fits.")
        expect(
            call,
            got,
            want,
            (want / kernel.size, "Add the products up, and do not average them."),
            hint="Multiply the patch by the kernel pixel by pixel, with `*`, and add.",
        )
    return "A mathematician would flip the kernel first. Since the network learns it, nobody bothers."


@exercise
def cutout(answer: Callable) -> str:
    batch = torch.zeros(40, 3, 32, 24)
    result = answer(batch, 6)
    require(not batch.any(), "The batch that you were given has changed. Work on `batch.clone()`.")
    require(getattr(result, "shape", None) == batch.shape, "Return a tensor of the batch's own shape.")
    covered = result == 0.5
    require(
        (covered.sum((1, 2, 3)) == 3 * 6 * 6).all(),
        "Each picture needs one whole square of `size` by `size`, in all three colours, inside its edges.",
    )
    require(len(covered.unique(dim=0)) > 10, "Every picture has the same square. Draw a new one for each.")
    return "Try it: `train(crops, labels, STEPS, lambda batch: cutout(augment(batch)))`."


@exercise
def confusions(answer: Callable) -> str:
    truth = ["1m"] * 5 + ["6p", "3m", "3m", "3m", "6p", "2m"]
    names = ["1m"] * 5 + ["4p", "2m", "2m", "2m", "4p", "3m"]
    got = answer(truth, names, 2)
    pairs = [pair for pair, _ in got]
    require(("1m", "1m") not in pairs, "1m read as 1m is no mistake. Leave the right answers out.")
    require(pairs[:1] != [("2m", "3m")], "Put the true tile first, and the answer second.")
    want = [(("3m", "2m"), 3), (("6p", "4p"), 2)]
    require(list(got) == want, f"You gave {got}, not {want}. Give the `most` commonest, commonest first.")
    return 'Try `confusions(truth, given["templates"])`.'


@exercise
def trade(answer: Callable) -> str:
    chances = np.array([[0.9, 0.1], [0.25, 0.75], [0.05, 0.95], [0.6, 0.4], [0.45, 0.55]])
    expect(
        "trade of five rows at 0.75",
        answer(chances, np.array([0, 1, 0, 0, 0]), 0.75),
        (3 / 5, 2 / 3),
        ((3 / 5, 3 / 5), "Take the accuracy among the answered rows only."),
        ((3 / 5, 2 / 5), "Divide by the number of rows answered, not by all of them."),
        ((2 / 5, 1 / 2), "A chance equal to the threshold is answered: use >=."),
        hint="Give two shares: answered of all, and right of answered.",
        tolerance=1e-3,
    )
    return "Drawn for every threshold, this is a risk-coverage curve."
