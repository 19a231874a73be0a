import pytest


def test_the_field_lists_every_team_beside_its_real_finish(talk):
    reply = talk("worldcup 2022")
    finishes = {field.name: field.value for field in reply.fields}
    assert finishes["Champions"].startswith("Argentina ")
    assert "Morocco" in finishes["Out in the semi-finals"]
    assert sum(value.count("%") for value in finishes.values()) == 32
    assert reply.data["runs"] == 20_000
    assert sum(team["chances"]["champion"] for team in reply.data["teams"]) == pytest.approx(1)
    assert "Morocco" in reply.picture.alt
    assert talk("worldcup 2022").picture is reply.picture


@pytest.mark.parametrize(
    ("text", "year", "team", "reached"),
    [
        ("2018 England", 2018, "England", "semi_final"),
        ("holland in 2010", 2010, "Netherlands", "final"),
        ("USA, '22", 2022, "United States", "last_16"),
        ("Côte d’Ivoire 2014", 2014, "Ivory Coast", "group"),
        ("22 holland", 2022, "Netherlands", "quarter_final"),
        ("England's chances 2018", 2018, "England", "semi_final"),
        ("who won 2014?", 2014, None, None),
        ("italy", 2014, "Italy", "group"),
        ("Spain", 2026, "Spain", "champion"),
        ("", 2026, None, None),
    ],
)
def test_year_and_team_are_read_as_people_type_them(talk, text, year, team, reached):
    data = talk(f"worldcup {text}").data
    assert (data["year"], data.get("team"), data.get("reached")) == (year, team, reached)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1966", "only 2010, 2014, 2018, 2022 and 2026"),
        ("2018 Italy", "Italy weren’t at the 2018 World Cup. I have them in 2010 and 2014."),
        ("San Marino", "played in none"),
        ("2022 Narnia", "any national team called “Narnia”"),
        ("2010 2014", "one World Cup at a time"),
        ("La Roja", "Spain or Chile"),
    ],
)
def test_what_we_do_not_have_is_explained_and_every_button_works(talk, text, message):
    reply = talk(f"worldcup {text}")
    assert not reply.ok
    assert message in talk.read(reply)
    assert all(talk.press(choice).ok for choice in reply.buttons)


def test_a_team_is_spoken_of_as_a_fan_would(talk):
    assert talk("wc 2022 holland").text.startswith("**The Netherlands** started as my 6th fav")
    assert "48th of 48" in talk("wc 2026 curacao").text


def test_a_year_that_a_team_missed_offers_those_that_it_played_in(talk):
    years = [talk.press(choice).data["year"] for choice in talk("wc 2018 Italy").buttons]
    assert years == [2010, 2014]


async def test_the_slash_form_answers_with_a_picture(guild):
    result = await guild.fan.slash(guild.channel, "worldcup", year="2022", team="Morocco")
    message = result.response
    assert message.embeds[0].title == "Morocco at the 2022 World Cup"
    assert [file.filename for file in message.attachments] == ["worldcup-team.png"]
