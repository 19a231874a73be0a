"""Messages as fans type them, and the calls that they become."""

from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.understanding import DECLINED, QUESTION, RIGHT, WRONG, Marker, score
from bot.app import App
from bot.core.reply import Call
from bot.core.request import TERMINAL
from bot.language.dates import days_meant
from bot.language.entities import EntityKind, find_entities
from bot.settings import Settings
from inference.data_folder import default_home, models_folder
from inference.nations.ratings import Nations


@pytest.fixture(scope="module")
def marker(tmp_path_factory):
    """An Arsenal fan on 21 November 2026, a day before they play at Tottenham."""
    with closing(Marker(tmp_path_factory.mktemp("home"))) as made:
        yield made


def test_nearly_every_message_is_read_as_wanted(tmp_path):
    """Not the held-out ones, to which a test that ran at every change would tune the reader."""
    marks, _, _ = score(tmp_path, is_held_out=False)
    assert marks[RIGHT] / marks.total() >= 0.92
    assert marks[WRONG] / marks.total() < 0.01


# In the notation of benchmarks/messages.txt.
@pytest.mark.parametrize(
    "case",
    [
        "arsenal vs spurs => predict ARS TOT",
        "!predict the NLD => predict ARS TOT",
        "will we beat spurs => predict ARS TOT",
        "can we beat city => predict ARS MCI",
        "how can we beat city => tactics ARS MCI",
        "did we beat city => scores ARS MCI",
        "!preds => predict ARS TOT",
        "!perdict => predict ARS TOT",
        "!predict can we beat city at the etihad => predict ARS MCI venue=away",
        "!predict man city vs arsenal, thanks mate => predict MCI ARS",
        "!predict arsenal vs spurs, saka masterclass incoming => predict ARS TOT",
        "!predict 3-1 arsenal => predict ARS TOT score=3,1",
        "!predict arsenal v chelsea 2-0 chelsea => predict ARS CHE score=0,2",
        "!predict spurs 1-3 arsenal COYG => predict TOT ARS score=1,3 venue=home",
        "!predict this weekend => predict round=next",
        "!predict all => predict round=next",
        "!predict league cup this week => predict round=next competition=league-cup",
        "!predict gw27 => predict round=27",
        "!predict btts arsenal spurs => predict ARS TOT question=both_score",
        "!predict over 2.5 goals => predict question=over goals=2.5",
        "!predict fewer than 2 goals => predict question=under goals=1.5",
        "3 or more goals? => predict question=over goals=2.5",
        "!predict clean sheet vs spurs => predict question=clean_sheet",
        "!predict will gyokeres score => predict question=scorer player=Gyökeres",
        "!predict first goalscorer => predict question=first_scorer",
        "!predict vs spurs with rice at right back => predict placed=Rice,RB",
        "!predict with merino up front => predict placed=Merino,ST",
        "!predict full strength => predict strength=full",
        "!predict vs spurs if they rest everyone => predict TOT ARS strength=rotated",
        "!predict #ARSCHE => predict ARS CHE venue=home",
        "#CHEvARS => predict CHE ARS venue=home",
        "sunday's derby prediction => predict ARS TOT",
        "whooo winsss liverpool or chelseaaa => predict LIV CHE",
        "are we winning => predict ARS TOT",
        "btts at anfield? => predict LIV CHE question=both_score venue=home",
        "how to stop city => tactics ARS MCI",
        "will kepa or raya start => lineup player=Arrizabalaga,Raya",
        "will eze start if saka is out => lineup player=Eze without=Saka",
        "who replaces saliba => lineup without=Saliba",
        "are saka and haaland fit => injuries player=Saka,Haaland",
        "!predict spurs without P.M.Sarr => predict TOT without=Pape_Matar_Sarr",
        "!fixtures march all => fixtures month=2027-03 club=all",
        "who gets promoted => table race=promotion",
        "!predict wednesday vs sheff utd => predict SHW SHU",
        "!predict leeds v wednesday => predict LEE SHW",
        "name the xi => namexi",
        "pick xi => namexi",
        "!pick my xi => namexi",
        "the dog ate my slippers and the boiler has gone, who is injured? => injuries",
        "delete my data => forget",
        "what is this channel following => subscriptions",
        "!scores arsenal women => -",
        "nba scores => -",
        "!predict pool v leeds without vvd => predict LIV LEE without=Van_Dijk",
        "!predict CFC vs AVFC => predict CHE AVL",
        "!predict without Bruno Borges Fernandes => predict MUN without=Bruno_Fernandes",
        "!predict without Gabriel Martinelli Silva => predict without=Martinelli",
        "!predict Arsenal vs Spurs without Ben => predict without=White",
        "!predict vs spurs without poor old saka => predict without=Saka",
        "!predict city v united => predict MCI MUN",
        "!predict liverpool v united => ?",
        "!predict Nice vs Lens at Wembley => predict NIC LEN venue=neutral",
        "!predict at the bernabeu => predict ARS RMA venue=away",
        "!predict vs spurs with 10 men => -",
        "!predict vs spurs without our keeper => -",
        "!player saka injury => injuries player=Saka",
        "!lineup will saka start => lineup player=Saka",
        "is odegard injured => injuries player=Ødegaard",
        "is ronaldo injured => -",
        "is messi injured => -",
        "when do narnia play => -",
        "!next => fixtures ARS limit=1",
        "!fixtures march => fixtures month=2027-03",
        "!fixtures 31 feb => -",
        "!fixtures arsenal vs city => fixtures ARS MCI",
        "!scores wednesday => scores day=2026-11-18",
        "!fixtures wednesday => fixtures day=2026-11-25",
        "!lineup last game => lineup last=1",
        "!predict who wins the league => table race=title",
        "!predict top 4 => table race=top_four",
        "!predict relegation => table race=relegation",
        "!table if we lose to spurs => table ARS TOT result=loss",
        "!table promotion => table race=promotion",
        "!table serie a => table competition=serie-a",
        "!compare saka palmer => player player=Saka,Cole_Palmer",
        "!form => scout form=1",
        "!scout them => scout TOT",
        "team news => injuries",
        "!injuries leeds chelsea => injuries club=Leeds,Chelsea",
        "injuries for us and leeds => injuries club=Arsenal,Leeds",
        "!injuries the NLD => injuries club=Arsenal,Tottenham",
        "who are we missing for leeds => injuries ARS",
        "who takes our penalties => scorers ARS penalties=1",
        "is haaland on pens => scorers MCI penalties=1",
        "who has scored the most penalties => -",
        "who takes our corners => -",
        "is the game on tonight => fixtures day=2026-11-21",
        "is the game on tv tonight => -",
        "> and without caicedo? => predict LIV CHE without=Caicedo",
        "> why? => predict LIV CHE question=why",
        "> simulate it => simulate LIV CHE",
        "> what about everton v leeds => predict EVE LEE",
        "> what about at their place => predict LIV CHE venue=away",
        "> and at anfield? => predict LIV CHE venue=home",
        "> on neutral ground => predict LIV CHE venue=neutral",
        "!predict 2-1 home win => predict ARS TOT score=1,2",
        "!predict away win, 3-0 => predict ARS TOT score=3,0",
        "!predict chelsea v liverpool 2-0 home win => predict CHE LIV score=0,2",
        "!predict vs leeds at home, 1-0 away win => predict ARS LEE venue=home score=0,1",
        "!predict arsenal 2-1 spurs => predict ARS TOT score=2,1",
        "!predict arsenal 2-1 leeds => predict ARS LEE score=2,1 venue=home",
        "when is our next home game => fixtures ARS venue=home limit=1",
        "are we home or away next => fixtures ARS limit=1",
        "are we at home next => fixtures ARS limit=1",
        "are leeds away tomorrow? => fixtures LEE day=2026-11-22",
        "hi => -",
        "nice => -",
        "!predict england v france => -",
        "are you an arsenal fan => -",
        "i support everton => club EVE",
        "who should i captain => -",
    ],
)
def test_a_message_becomes_its_call(marker, case):
    message, wanted = case.split(" => ")
    got = marker.read(message)
    assert marker.mark(got, [wanted]) == RIGHT, got


ELEVEN = "Raya,White,Saliba,Gabriel,Timber,Ødegaard,Rice,Eze,Saka,Havertz,Martinelli"


@pytest.mark.parametrize(
    "sheet",
    [
        "LINE-UPS\n{commas}",
        "𝗧𝗘𝗔𝗠𝙉𝙀𝙒𝙎 🚨\n\n{lines}\n\nhttps://example.com/Palmer #COYG",
        "[](#sprite1-p1) Arsenal: {commas}\nSubs: Merino, Nwaneri\nManager: Mikel Arteta",
        "Raya White Saliba Gabriel Timber Ødegaard©  Rice Eze Saka Havertz Martineli",
        "Here's how we line up <:badge:123456>\n{numbered}\nCome on you Gunners",
    ],
)
@pytest.mark.parametrize("command", ["predict", "lineup"])
def test_a_pasted_eleven_is_read_whatever_surrounds_it(marker, command, sheet):
    names = ELEVEN.split(",")
    numbered = "\n".join(f"{shirt}. {name}" for shirt, name in enumerate(names, 1))
    text = sheet.format(commas=", ".join(names), lines="\n".join(names), numbered=numbered)
    got = marker.read(f"!{command} {text}")
    assert marker.mark(got, [f"{command} with={ELEVEN}"]) == RIGHT, got


@pytest.mark.parametrize(
    ("typed", "year", "days"),
    [
        ("29 feb", 2027, [date(2028, 2, 29)]),
        ("29 feb", 2026, []),
        ("1 july", 2026, [date(2026, 7, 1)]),
        ("30/6", 2026, [date(2027, 6, 30)]),
        ("5/12/25", 2026, [date(2025, 12, 5)]),
    ],
)
def test_a_day_with_no_year_is_in_this_season(typed, year, days):
    assert list(days_meant(typed, datetime(year, 10, 1, tzinfo=UTC))) == days


def test_words_alone_never_erase_anything(marker):
    reply = marker.app.router.answer(Call("", "delete my data"), TERMINAL)
    assert [each.call.command for each in reply.buttons] == ["forget"]
    assert marker.app.preferences.member_club(TERMINAL.member) == "Arsenal"


CHATTER = "thanks mate lads lol COYG cheers bruv pal innit boss geezer please ffs tbh matey folks"


@given(st.lists(st.sampled_from(CHATTER.split()), min_size=1, max_size=3), st.sampled_from(" ,"))
def test_a_loose_word_never_becomes_a_player(marker, words, gap):
    got = marker.read(f"!predict man city vs chelsea{gap} {' '.join(words)}")
    assert got == Call("predict", options={"club": "Manchester City", "opponent": "Chelsea"})


PIECES = (
    "vs at with without no in 433 2-1 away arsenal city james them we out subs: saka #coyg to win "
    "if , is fit table next the derby march 31/2 gw99 over 2.5 spain wembley he \n ( ’s up front"
)


@settings(max_examples=300)
@given(
    st.sampled_from(["", "> ", "!predict ", "!lineup ", "!table ", "!player ", "!fixtures "]),
    st.lists(st.sampled_from(PIECES.split(" ")) | st.text(max_size=4), min_size=1, max_size=8),
)
def test_any_text_is_a_call_a_question_or_a_refusal(marker, opening, words):
    got = marker.read(opening + " ".join(words))
    assert got in (QUESTION, DECLINED) or None not in got.options.values()


def test_nations_are_those_of_the_apps_own_data_folder(tmp_path):
    """Not of the default folder, to which the environment points."""
    packaged = Nations.load()
    for home, nation in ((tmp_path / "own", "Zubrowka"), (default_home(), "Freedonia")):
        refitted = replace(packaged, ratings={**packaged.ratings, nation: 1500.0})
        refitted.save(models_folder(home) / "nations.json")
    with closing(App(Settings(home=tmp_path / "own"))) as app:
        request = app.router.request(Call(""), TERMINAL)
        kinds = [each.kind for each in find_entities("Zubrowka and Freedonia", request)]
    assert kinds == [EntityKind.NATION, EntityKind.WORD, EntityKind.UNKNOWN]
