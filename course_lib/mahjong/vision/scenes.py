"""Screenshots of an imaginary client, drawn with the truth known, and with all that troubles a reader."""

from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np

from course_lib.arguments import one_of, whole_number
from course_lib.files import PathLike
from course_lib.mahjong.notation import KINDS, Tiles, kind_of, parse_hand
from course_lib.mahjong.vision.canvas import HEIGHT, WIDTH, Canvas, Colour
from course_lib.mahjong.vision.images import Box
from course_lib.mahjong.vision.tile_sets import TILE_SETS, TileSet, as_tile_set

# Where things lie on the WIDTH by HEIGHT table. The textbook method relies on these; the fast reader cannot.
EMBLEM = Box(16, 16, 96, 96)
SIGNAL = Box(1500, 696, 84, 64)
HAND_LEFT = 170
HAND_BOTTOM = 888
SIZES = (
    (640, 360),
    (800, 600),
    (1280, 720),
    (1366, 768),
    (1440, 900),
    (1920, 1080),
    (2560, 1440),
    (3840, 2160),
)


@dataclass(frozen=True)
class Look:
    """How a scene looks. Tiles of the hand are picked out by their places in it, counted from 0."""

    size: tuple[int, int] = (1920, 1080)
    tiles: TileSet | PathLike = "classic"
    cloth: Colour = (110, 70, 30)
    pattern: float = 0.2  # 0 is a plain cloth, and 1 a loud one.
    margins: tuple[float, float, float, float] = (0, 0, 0, 0)  # Left, top, right, bottom: shares of the size.
    browser: bool = False  # Tabs above the table, and a page of text around it in place of black bars.
    dialog: str | None = None  # "chooser" or "result": rows of tiles that are not the hand.
    tile_width: float = 78
    spacing: float = 0.01  # Between tiles, in tile widths, as is the next.
    drawn_gap: float = 0.33
    meld_scale: float = 0.7
    sunk: float = 0  # The share of the hand's height that is below the window's edge.
    shining: tuple[int, ...] = ()
    raised: tuple[int, ...] = ()
    greyed: tuple[int, ...] = ()
    overwritten: tuple[int, ...] = ()
    brightness: float = 1
    jpeg: int | None = None  # Quality, from 1 to 100.

    def __post_init__(self) -> None:
        whole_number("width", self.size[0], 160, 8000)
        whole_number("height", self.size[1], 90, 8000)
        one_of("dialog", self.dialog, (None, "chooser", "result"))
        if self.jpeg is not None:
            whole_number("jpeg", self.jpeg, 1, 100)
        left, top, right, bottom = self.margins
        if min(self.margins) < 0 or max(left + right, top + bottom) > 0.8:
            raise ValueError(f"margins are shares of the size that leave a fifth of it, not {self.margins}.")
        if not (30 <= self.tile_width <= 90 and 0.3 <= self.meld_scale <= 1):
            raise ValueError("tile_width must be from 30 to 90, and meld_scale from 0.3 to 1.")


@dataclass(frozen=True)
class Scene:
    """A screenshot and the truth about it.

    `area` is where the table lies. `shown` has the box, name and quarter turns of every tile that is face up.
    `melds` are the player's own, from left to right, and `others` has the box and name of each of the rest.
    """

    image: np.ndarray = field(repr=False)
    tiles: list[str]
    drawn: str | None
    boxes: list[Box] = field(repr=False)
    area: Box
    look: Look = field(repr=False)
    shown: list[tuple[Box, str, int]] = field(repr=False, default_factory=list)
    melds: list[list[str]] = field(default_factory=list)
    others: list[tuple[Box, str]] = field(repr=False, default_factory=list)


def render_scene(hand: Tiles | None, seed: int = 0, **look: Any) -> Scene:
    """A table with this hand, or with none. The keywords are the fields of `Look`.

    The last tile stands apart if the hand has just drawn. The seed deals the rivers, melds and decoys.
    """
    style = Look(**look)
    rng = np.random.default_rng(whole_number("seed", seed))
    tiles = [] if hand is None else parse_hand(hand)
    for place in (*style.shining, *style.raised, *style.greyed, *style.overwritten):
        whole_number("A place in the hand", place, 0, len(tiles) - 1)
    canvas = Canvas(style.size, style.margins, as_tile_set(style.tiles), rng)
    if style.browser:
        canvas.draw_browser()
    canvas.draw_cloth(style.cloth, style.pattern)
    _draw_table(canvas)
    if style.dialog:
        _draw_dialog(canvas, style.dialog, style.tile_width)
    others = [(box, tile) for box, tile, _ in canvas.shown]
    boxes = _draw_hand(canvas, tiles, style)
    melds = _draw_melds(canvas, 4 - len(tiles) // 3 if tiles else int(rng.integers(4)), style)
    image = cv2.convertScaleAbs(canvas.image, alpha=style.brightness)
    if style.jpeg:
        packed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(style.jpeg)])[1]
        image = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
    drawn = tiles[-1] if len(tiles) % 3 == 2 else None
    return Scene(image, tiles, drawn, boxes, canvas.area, style, canvas.shown, melds, others)


def random_hand(seed: int, size: int = 14) -> list[str]:
    """A dealt hand, sorted but for the drawn tile. The wall has one red five of each suit."""
    dealt = np.random.default_rng(whole_number("seed", seed)).permutation(136)[:size]
    tiles = parse_hand([KINDS[n // 4].replace("5", "0" if n in (16, 52, 88) else "5") for n in dealt])
    held = size - (size % 3 == 2)
    return sorted(tiles[:held], key=kind_of) + tiles[held:]


def random_scene(seed: int, hand: Tiles | bool = True, **look: Any) -> Scene:
    """A scene with its hand, size, art and nuisances all drawn by chance, but for those given.

    `hand=False` leaves the hand out.
    """
    rng = np.random.default_rng([whole_number("seed", seed), 1])
    size = 13 - 3 * int(rng.choice(5, p=[0.6, 0.18, 0.1, 0.07, 0.05])) + int(rng.integers(2))
    dealt = random_hand(seed, size) if isinstance(hand, bool) else parse_hand(hand)
    size = len(dealt)
    hand = hand is not False

    def sometimes(chance: float, value: Any, otherwise: Any) -> Any:
        return value if rng.random() < chance else otherwise

    def places(chance: float, most: int) -> tuple[int, ...]:
        chosen = tuple(map(int, rng.permutation(size)[: rng.integers(1, most + 1)]))
        return sometimes(chance * hand, chosen, ())

    chosen = {
        "size": SIZES[rng.integers(len(SIZES))],
        "tiles": TILE_SETS[rng.integers(len(TILE_SETS))],
        "cloth": tuple(map(int, rng.integers(10, sometimes(0.15, 230, 140), 3))),
        "pattern": rng.random(),
        "margins": sometimes(0.5, tuple(rng.uniform(0, 0.13, 4)), (0, 0, 0, 0)),
        "browser": sometimes(0.5, True, False),
        # A result dialog shows a whole hand, so a scene without a hand cannot have one.
        "dialog": sometimes(0.3, sometimes(0.5 * hand, "result", "chooser"), None),
        "tile_width": rng.uniform(66, 84),
        "spacing": rng.uniform(0, 0.04),
        "drawn_gap": rng.uniform(0.1, 0.45),
        "meld_scale": rng.uniform(0.6, 0.8),
        "sunk": sometimes(0.08, rng.uniform(0.05, 0.2), 0),
        "shining": places(0.3, 2),
        "raised": places(0.25, 1),
        "greyed": places(0.2, 3),
        "overwritten": places(0.12, 1),
        "brightness": sometimes(0.3, rng.uniform(0.6, 1.1), 1),
        "jpeg": sometimes(0.5, int(rng.integers(40, 95)), None),
    }
    return render_scene(dealt if hand else None, seed, **{**chosen, **look})


def hand_places(count: int, look: Look) -> list[tuple[float, float, float, float]]:
    """Where each tile of a hand stands on the table: x, y, width and height."""
    width = look.tile_width
    height = look.tile_width * 1.55
    lefts = [HAND_LEFT + place * width * (1 + look.spacing) for place in range(count)]
    if count % 3 == 2:
        lefts[-1] += look.drawn_gap * width
    top = HEIGHT - (1 - look.sunk) * height if look.sunk else HAND_BOTTOM - height
    return [(left, top, width, height) for left in lefts]


def _draw_table(canvas: Canvas) -> None:
    """Two icons that never move, the other players, the dora indicator, and the four rivers."""
    rng = canvas.rng
    canvas.fill(*EMBLEM, (40, 30, 30))
    for radius, colour in ((42, (60, 190, 240)), (32, (50, 40, 170)), (12, (240, 240, 240))):
        canvas.disc(EMBLEM.x + 48, EMBLEM.y + 48, radius, colour)
    canvas.fill(*SIGNAL, (40, 30, 30))
    for bar in range(4):
        canvas.fill(SIGNAL.x + 9 + 18 * bar, SIGNAL.y + 44 - 12 * bar, 12, 12 + 12 * bar, (90, 230, 110))
    for place in range(13):
        canvas.back(520 + 43 * place, 14, 43, 58)
        canvas.back(150, 170 + 36 * place, 30, 36)
        canvas.back(1420, 150 + 36 * place, 30, 36)
    canvas.tile(canvas.any_tile(), 130, 30, 42, 62)
    for place in range(1, 5):
        canvas.back(130 + 42 * place, 30, 42, 62)
    canvas.fill(680, 280, 240, 200, (45, 38, 38))
    canvas.text(f"East {rng.integers(1, 5)}", 745, 370, 34, (230, 220, 120))
    canvas.text(f"{100 * rng.integers(100, 400)}", 755, 460, 26, (90, 210, 250))
    turn = int(rng.integers(18))
    (w, h) = (44, 62)
    for seat in range(4):
        for place in range(turn + int(rng.integers(2))):
            along = place % 6 * w
            out = place // 6 * h
            corners = [(668 + along, 488 + out), (940 + out, 468 - along), (888 - along, 210 - out)]
            x, y = [*corners, (598 - out, 248 + along)][seat]
            canvas.tile(canvas.any_tile(), x, y, *((h, w) if seat % 2 else (w, h)), turns=seat)
    canvas.text(str(rng.integers(5, 300)), 1280, 720, 70, (235, 235, 235))


def _draw_dialog(canvas: Canvas, kind: str, hand_width: float) -> None:
    rng = canvas.rng
    width = hand_width * rng.uniform(0.65, 1 if kind == "result" else 0.85)
    groups = [13, 1] if kind == "result" else [2] * int(rng.integers(2, 6))
    span = width * (sum(groups) + 0.4 * (len(groups) - 1))
    x = (WIDTH - span) / 2
    y = 250 if kind == "result" else 560
    canvas.fill(x - 30, y - 60, span + 60, 420 if kind == "result" else 1.5 * width + 80, (35, 28, 40))
    canvas.text("Tsumo! 3 han 30 fu" if kind == "result" else "Choose a call", x, y - 18, 32, (240, 240, 240))
    decoys = iter(random_hand(int(rng.integers(2**31))))
    for group in groups:
        for _ in range(group):
            canvas.tile(next(decoys), x, y, width, 1.5 * width)
            x += width
        x += 0.4 * width


def _draw_melds(canvas: Canvas, count: int, look: Look) -> list[list[str]]:
    """Called melds lie at the right, smaller than the hand, each with one tile turned on its side."""
    width = look.tile_width * look.meld_scale
    height = 1.45 * width
    x = WIDTH - 20.0
    melds: list[list[str]] = []
    for _ in range(count):
        tile = canvas.any_tile()
        melds.insert(0, [tile] * 3)
        turned = canvas.rng.integers(3)
        for place in range(3):
            w, h = (height, width) if place == turned else (width, height)
            x -= w
            canvas.tile(tile, x, HAND_BOTTOM - h, w, h, turns=int(place == turned))
        x -= 6
    return melds


def _draw_hand(canvas: Canvas, tiles: list[str], look: Look) -> list[Box]:
    rng = canvas.rng
    boxes = []
    for place, (x, y, width, height) in enumerate(hand_places(len(tiles), look)):
        y -= height * rng.uniform(0.1, 0.3) * (place in look.raised)
        box = canvas.tile(tiles[place], x, y, width, height)
        pixels = box.cut(canvas.image)
        if place in look.shining:
            rows, columns = np.ogrid[0 : 1 : len(pixels) * 1j, 0 : 1 : box.width * 1j]
            glare = 0.6 * np.exp(-(((rows + columns - rng.uniform(0.4, 1.6)) / 0.2) ** 2))[..., None]
            pixels[:] = pixels + glare * (255 - pixels)
        if place in look.greyed:
            pixels[:] = pixels * rng.uniform(0.45, 0.75)
        boxes.append(box)
    for place in look.overwritten:
        x, y, width, height = hand_places(len(tiles), look)[place]
        label = str(rng.choice(["Furiten", "Dora", "87%", "12"]))
        canvas.text(label, x + 2, y + height * rng.uniform(0.12, 0.9), 0.28 * width, (255,) * 3, outline=True)
    return boxes
