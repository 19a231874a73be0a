"""The one look of every picture: colours, type sizes and margins."""

Colour = tuple[int, int, int]

BACKGROUND = (13, 21, 33)
PANEL = (25, 37, 53)
RULE = (53, 69, 89)
SLATE = (105, 121, 141)  # A neutral fill, such as a draw's.
MUTED = (165, 181, 197)
TEXT = (245, 249, 253)

# Okabe and Ito's hues for colour-blind readers, lightened to stand out on a dark ground.
AMBER = (253, 185, 49)
SKY = (97, 189, 245)
MINT = (93, 225, 181)
CORAL = (241, 113, 73)
ORCHID = (213, 133, 185)
SERIES = (AMBER, SKY, CORAL, MINT, ORCHID)  # In the order that keeps them furthest apart.

TURF = (17, 73, 57)
MOWN_TURF = (21, 81, 65)
CHALK = (81, 137, 117)
TINT = 11 / 32  # How much of its colour a wash over the pitch has.

# Pixels. A phone shows the picture 360 wide, so SMALL is the least that can be read there.
WIDTH = 900
MARGIN = 32
HEADING = 120  # The height that a title and subtitle take.
TITLE = 46
LARGE = 36
BODY = 29
SMALL = 25


def mix(ground: Colour, ink: Colour, share: float) -> Colour:
    """The colour that lies `share` of the way from `ground` to `ink`."""
    red, green, blue = (
        round(start + (end - start) * share) for start, end in zip(ground, ink, strict=True)
    )
    return red, green, blue


def faded(colour: Colour) -> Colour:
    """As it shows in the part of a chart that is still to be played."""
    return mix(BACKGROUND, colour, 1 / 3)


def ink_on(ground: Colour) -> Colour:
    """Dark or light, whichever can be read on this colour."""
    red, green, blue = ground
    luma = 0.299 * red + 0.587 * green + 0.114 * blue  # ITU-R BT.601, from 0 to 255.
    return BACKGROUND if luma > 128 else TEXT
