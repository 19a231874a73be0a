from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from bot.drawing import kits, theme
from bot.drawing.canvas import Box, Canvas
from bot.drawing.pitch import HALF_HEIGHT, draw_half, draw_lineup, half_height
from bot.drawing.stencils import letter, stencil
from bot.features.forecast import picture
from inference.football.clubs import CLUBS
from inference.football.formations import Formation, Spot
from inference.football.records import Outcome
from inference.forecast import Venue
from tests.support.forecasts import NAMES, invented_forecast, invented_lineup

FORECAST = invented_forecast(invented_lineup(Formation.F4231), invented_lineup(Formation.F352))
LONG_NAMES = ["Wolstenholme-Mwamba", "Li", "W" * 40, "Van den Oosterhuizen", "Featherstonehaugh"]


def assert_nothing_touches(formation, names):
    canvas, lineup = Canvas(picture.HEIGHT), invented_lineup(formation, names)
    taken = draw_lineup(canvas, picture.HOME_HALF, lineup)
    taken += draw_lineup(canvas, picture.AWAY_HALF, lineup, upward=False)
    taken += picture.HOME_PLATES + picture.AWAY_PLATES
    noted = draw_half(Canvas(HALF_HEIGHT), lineup, ["▲ comes in"] * 11)
    named = draw_half(Canvas(half_height(lineup)), lineup, ["87%"] * 11, names_roles=True)
    for boxes in (taken, noted, named):
        assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
        assert all(box.left >= 0 and box.right <= theme.WIDTH for box in boxes)


@pytest.mark.parametrize("formation", Formation)
def test_long_names_never_overlap(formation):
    assert_nothing_touches(formation, (LONG_NAMES * 3)[:11])
    assert_nothing_touches(formation, ["Wolstenholme-Mwamba"] * 11)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.sampled_from(Formation), st.lists(st.text(max_size=30), min_size=11, max_size=11))
def test_no_names_overlap(formation, names):
    assert_nothing_touches(formation, names)


@pytest.mark.parametrize("upward", [True, False])
def test_the_right_back_is_on_his_teams_right(upward):
    lineup = invented_lineup(Formation.F442)
    markers = draw_lineup(Canvas(600), Box(0, 0, 900, 600), lineup, upward=upward)[::2]
    at = {pick.slot.spot: box.centre for pick, box in zip(lineup.picks, markers, strict=True)}
    assert (at[Spot.RB][0] > at[Spot.LB][0]) == upward
    assert (at[Spot.ST][1] < at[Spot.GK][1]) == upward


@pytest.mark.parametrize("formation", [Formation.F4231, Formation.F352])
def test_no_chalk_line_runs_through_a_name(formation):
    canvas = Canvas(HALF_HEIGHT)
    taken = draw_half(canvas, invented_lineup(formation, ["." + "_" * 8] * 11), [""] * 11)
    image = Image.open(BytesIO(canvas.finish("half", "").data)).convert("RGB")
    for name in taken[1::2]:
        above_the_ink = image.crop(name._replace(bottom=name.centre[1]))
        assert {colour for _, colour in above_the_ink.getcolors()} <= {theme.TURF, theme.MOWN_TURF}


def test_the_chances_total_a_hundred(monkeypatch):
    monkeypatch.setattr(type(FORECAST.grid), "outcome", Outcome(0.336, 0.336, 0.328))
    assert "win 34%, draw 33%, Southam win 33%" in picture.draw_forecast(FORECAST).alt


@pytest.mark.parametrize(
    ("offensive", "style"), [(0.2, "defensive"), (0.48, "leaning defensive"), (0.8, "offensive")]
)
def test_a_near_even_share_of_the_ball_is_only_a_leaning(offensive, style):
    forecast = replace(
        FORECAST,
        club=replace(FORECAST.club, style=FORECAST.club.style._replace(offensive=offensive)),
    )
    assert f"Northbridge, 4-2-3-1, {style}," in picture.draw_forecast(forecast).alt


def test_the_alt_text_gives_the_chances_and_both_xis():
    alt = picture.draw_forecast(FORECAST).alt
    assert "Northbridge win 49%, draw 25%, Southam win 26%" in alt
    assert "Southam, 3-5-2, leaning defensive, 44% of the ball" in alt
    assert all(alt.count(name) == 2 for name in NAMES)


def test_the_alt_text_keeps_to_discords_limit():
    lineup = invented_lineup(Formation.F433, ["N" * 60] * 11)
    alt = picture.draw_forecast(invented_forecast(lineup, lineup, venue=Venue.AWAY)).alt
    assert alt.startswith("Southam v Northbridge")
    assert len(alt) == 1024


def drawn(home, away):
    sides = replace(FORECAST.club, club=home), replace(FORECAST.opponent, club=away)
    forecast = replace(FORECAST, club=sides[0], opponent=sides[1])
    return np.asarray(Image.open(BytesIO(picture.draw_forecast(forecast).data)).convert("RGB"), int)


def count(pixels, colour):
    return (np.abs(pixels - colour).max(axis=-1) < 8).sum()


def test_the_bar_is_shared_out_as_the_chances_are():
    row = drawn("Wolves", "Tottenham")[round(picture.BAR.centre[1])]
    for colour, chance in zip((kits.GOLD, theme.SLATE, kits.WHITE), FORECAST.outcome, strict=True):
        assert count(row, colour) / picture.BAR.width == pytest.approx(chance, abs=0.01)


def test_each_team_wears_its_own_colours_in_its_own_half():
    image, halfway = drawn("Arsenal", "Manchester City"), round(picture.PITCH.centre[1])
    top, bottom = image[picture.HEADER : halfway], image[halfway:]
    assert (count(top, kits.RED), count(bottom, kits.SKY)) == (0, 0)
    assert min(count(bottom, kits.RED), count(top, kits.SKY)) > 11 * 800


@pytest.mark.parametrize(
    ("home", "away", "shirt"),
    [
        ("Liverpool", "Arsenal", kits.WHITE),
        ("Tottenham", "Fulham", kits.BLACK),
        ("Celtic", "Arsenal", kits.WHITE),  # Green and red are alike to many readers.
        ("Arsenal", "Everton", kits.BLUE),
    ],
)
def test_the_visitors_change_only_on_a_clash(home, away, shirt):
    assert kits.kits_for(home, away)[1].shirt == shirt


def test_every_kit_is_a_real_clubs_and_any_two_clubs_can_meet():
    assert set(kits.KITS) - set(CLUBS) == set()
    wearers = [clubs.split(", ")[0] for clubs in kits.WEARERS.values()]
    for home, away in product([*wearers, "Unknown"], repeat=2):
        hosts, guests = kits.kits_for(home, away)
        assert hosts.shirt != guests.shirt


def test_threads_draw_the_same_picture():
    stencil.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        pictures = set(pool.map(picture.draw_forecast, [FORECAST] * 8))
    assert len(pictures) == 1


def test_the_font_has_the_letters_of_players_names():
    def drawn(text):
        return stencil(letter(text, theme.BODY))[0].tobytes()

    missing = drawn("語")
    assert all(drawn(character) != missing for character in "ØßğıšćłșđİñãéőžæÞễ")
    assert drawn("c\N{COMBINING ACUTE ACCENT}") == drawn("ć")
