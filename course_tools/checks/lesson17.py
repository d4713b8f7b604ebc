"""Checks for lesson 17, reading any screen."""

from collections.abc import Callable

import numpy as np

from course_lib.mahjong import parse_tiles
from course_tools.checks.verdicts import exercise, expect


@exercise
def stands_apart(answer: Callable) -> str:
    cases = [
        ([0, 60, 120, 180, 260], True, "The last step is a third longer."),
        ([0, 60, 120, 180, 240], False, "All the steps are equal."),
        ([0, 30, 60, 90, 122], True, "Small tiles have small gaps: use a share of the step, not pixels."),
        ([0, 250, 500, 750, 1004], False, "On large tiles 4 pixels are noise: use a share of the step."),
        ([0, 60, 180, 240, 320], True, "A hole in the row throws a mean. Take the median."),
        ([0, 60, 123], True, "Leave the last step out of the usual one."),
    ]
    for lefts, want, why in cases:
        expect(f"stands_apart({lefts})", answer(np.array(lefts)), want, hint=why)
    return "The row measures itself, so no client's figures are needed."


@exercise
def weakest_lead(answer: Callable) -> str:
    rng = np.random.default_rng(17)
    for _ in range(12):
        vectors = rng.normal(size=(7, 10))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        face, templates = vectors[0], vectors[1:]
        best, *rivals = templates[np.argsort(-templates @ face)]
        weights = (best - np.array(rivals)) ** 2
        own, theirs = weights @ (face - best) ** 2, (weights * (face - np.array(rivals)) ** 2).sum(axis=1)
        leads = (theirs - own) / (theirs + own)
        with np.errstate(invalid="ignore"):
            got = answer(face, templates)
        expect(
            "weakest_lead of a face among six templates",
            got,
            leads.min(),
            (np.nan, "A template has no lead over itself: leave it out."),
            (leads.max(), "That is the largest lead. The closest rival gives the least."),
            (leads[0], "That is the lead over the second best score. Try every rival."),
            hint="Find the best template by its score, then its lead over each of the others.",
        )
    return "The library asks for a lead of 0.3, and for more when the art is unfamiliar."


@exercise
def possible(answer: Callable) -> str:
    thirteen = parse_tiles("123456789m1234p")
    cases = [
        (thirteen, False, True, "Thirteen tiles are a hand."),
        ([*thirteen, "1z"], True, True, "Thirteen and a drawn tile are a hand."),
        (thirteen[:11], False, True, "Just after a call there are 11 tiles, and none stands apart."),
        (thirteen[:1], False, True, "After four calls, one tile is left."),
        (thirteen[:12], False, False, "No hand has a multiple of three."),
        (thirteen, True, False, "If the last of 13 stands apart, one has been missed."),
        ([*thirteen, "1z", "1z", "1z"], False, False, "No hand has more than 14 tiles."),
        (["1m"] * 5, True, False, "There is no fifth copy."),
        (["0p"] + ["5p"] * 4, True, False, "A red five is a five."),
    ]
    for tiles, apart, want, why in cases:
        expect(f"possible({tiles}, {apart})", answer(list(tiles), apart), want, hint=why)
    return "These checks cost nothing, and catch errors that no score could."
