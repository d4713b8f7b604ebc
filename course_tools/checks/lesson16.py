"""Checks for lesson 16, template matching."""

from collections.abc import Callable

import numpy as np

from course_lib.mahjong import TileSet
from course_tools.checks.verdicts import exercise, expect


@exercise
def correlation(answer: Callable) -> str:
    stroke = np.array([[200, 40], [40, 200]], np.uint8)
    a, b = np.random.default_rng(0).integers(0, 256, (2, 5, 4), np.uint8)
    cases = [
        ("a picture and itself", stroke, stroke, 1, "Divide by the two lengths."),
        ("a picture and a brighter copy", stroke, stroke + 50, 1, "Subtract each picture's mean first."),
        ("a picture and its negative", stroke, 255 - stroke, -1, "Keep the sign."),
        ("two noisy pictures", a, b, np.corrcoef(a.ravel(), b.ravel())[0, 1], "Sum over all the pixels."),
        ("a picture and a flat one", stroke, 0 * stroke + 9, 0, "A flat picture has length 0: give 0."),
    ]
    for what, first, second, want, why in cases:
        with np.errstate(invalid="ignore", divide="ignore"):
            expect(f"correlation of {what}", answer(first, second), want, hint=why, tolerance=1e-4)
    return "`cv2.matchTemplate` does just this, at every position."


@exercise
def to_screen(answer: Callable) -> str:
    cases = [
        ((64, 64), (132, 82), (871, 414), (132, 82), "The emblem's own centre must land on `first`."),
        ((1542, 728), (132, 82), (871, 414), (871, 414), "The signal's centre must land on `second`."),
        ((800, 800), (64, 32), (1542, 364), (800, 400), "Use one scale across and another down."),
    ]
    for point, first, second, want, why in cases:
        got = answer(*(np.array(each, float) for each in (point, first, second)))
        expect(f"to_screen({point}, {first}, {second})", got, want, hint=why, tolerance=0.6)
    return "Two points fix a shift and two scales. To undo a rotation as well, you would need three."


@exercise
def peaks(answer: Callable) -> str:
    cases = [
        ([0, 0.9, 0, 0, 0.3, 0], [1], "A peak must be above the threshold."),
        ([0, 0.9, 0.8, 0.7, 0, 0], [1], "Places within `distance` of a kept one belong to the same peak."),
        ([0, 0.7, 0.8, 0.9, 0, 0], [3], "Visit the highest scores first."),
        ([0.7, 0, 0, 0.9, 0, 0, 0.8], [0, 3, 6], "Give the places in order, from left to right."),
    ]
    for curve, want, why in cases:
        expect(f"peaks({curve}, 0.5, 2)", answer(np.array(curve), 0.5, 2), want, hint=why)
    return "In two dimensions it is the same, with the overlap of two boxes in place of a distance."


@exercise
def name_or_none(answer: Callable) -> str:
    crop = TileSet.load("classic").picture("7p", 78, 121)[6:-6, 6:-6]
    noise = np.random.default_rng(0).integers(0, 256, crop.shape, np.uint8)
    cases = [
        ("a clear 7p", (crop,), "7p", "A good match should keep its name."),
        ("noise", (noise,), None, "Compare the best score with `least`."),
        ("flat blue cloth", (np.full_like(crop, (110, 70, 30)),), None, "A flat crop scores 1 everywhere."),
        ("a clear 7p, with least=1.5", (crop, 1.5), None, "Use the `least` that you are given."),
    ]
    for what, arguments, want, why in cases:
        expect(f"name_or_none of {what}", answer(*arguments), want, hint=why)
    return "That stops the wildest answers. It does not stop 3m from passing for 2m."
