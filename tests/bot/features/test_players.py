import pytest

from inference.analysis.players import PlayerDirectory
from inference.football.formations import Position


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("haaland", "out-and-out striker"),
        ("SAKA", "wide forward"),
        ("odegaard", "midfield ten"),
        ("declan rice", "deep-lying playmaker"),
        ("van dijk", "ball-playing defender"),
        ("tarkowski", "stopper"),
        ("alisson", "short-passing keeper"),
    ],
)
def test_well_known_players_have_the_roles_that_fans_would_give_them(talk, name, role):
    reply = talk(f"player {name}")
    assert reply.data["role"] == role
    assert role in reply.picture.alt


def test_a_player_is_ranked_on_the_features_and_leads_to_his_look_alikes(talk):
    reply = talk("player haaland")
    features = talk.app.models.predictor().segmenter.segments[Position.FW].features
    assert set(reply.data["percentiles"]) == set(features)
    assert reply.data["percentiles"]["goals"] > 90
    assert len(reply.data["similar"]) == 5
    assert "Erling Haaland" not in reply.data["similar"]
    assert all(talk.press(choice).data["position"] == "FW" for choice in reply.choices)


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("palmer chelsea", "Cole Palmer"),
        ("Chelsea’s Palmer", "Cole Palmer"),
        ("Palmer (Ipswich)", "Alex Palmer"),
        ("bruno at man utd", "Bruno Fernandes"),
    ],
)
def test_a_club_tells_namesakes_apart(talk, words, name):
    assert talk(f"player {words}").data["name"] == name


def test_a_player_is_headed_with_the_name_that_fans_know(talk):
    assert talk("player savinho").title == "Savinho (Manchester City)"
    assert talk("player odegaard").title == "Martin Ødegaard (Arsenal)"


def test_a_player_between_two_roles_is_still_told_why(talk):
    assert talk("player isak").fields[0].name.startswith("Why, over")


def test_a_newcomer_gets_no_invented_role(talk):
    reply = talk("player haji wright")
    assert reply.ok
    assert reply.data["role"] is None
    assert reply.picture is None
    assert "would be a guess" in reply.text


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        ("player", "Which player?"),
        ("player romero", "is not in any Premier League squad"),
        ("player xyzzy", "don’t know any player"),
        ("player saka hull", "don’t know any player"),
        ("player palmer", "do you mean"),
        ("roles xyzzy", "don’t know a position"),
        ("roles cb narnia", "don’t know a club"),
    ],
)
def test_refusals_name_the_cause(talk, message, answer):
    reply = talk(message)
    assert not reply.ok
    assert answer in talk.read(reply)


@pytest.mark.parametrize(
    ("text", "position", "club"),
    [
        ("striker", "FW", "Tottenham"),
        ("Centre-backs at Arsenal", "CB", "Arsenal"),
        ("man city left back", "WB", "Manchester City"),
        ("wing backs, spurs", "WB", "Tottenham"),
        ("goalkeper everton", "GK", "Everton"),
        ("DM hull", "DMF", "Hull"),
        ("number 10 man utd", "AMF", "Manchester United"),
        ("wing", "Wing", "Tottenham"),
        ("CMF Nott’m Forest", "CMF", "Nottingham Forest"),
    ],
)
def test_positions_and_clubs_are_read_as_typed(talk, text, position, club):
    reply = talk(f"roles {text}")
    assert (reply.data["position"], reply.data["club"]) == (position, club)
    assert {each["role"] for each in reply.data["players"]} == set(reply.data["roles"])


@pytest.mark.parametrize(("text", "choices"), [("arsenal", 8), ("midfield arsenal", 3)])
def test_an_unclear_position_is_asked_about(talk, text, choices):
    buttons = talk(f"roles {text}").buttons
    assert len(buttons) == choices
    assert talk.press(buttons[0]).data["club"] == "Arsenal"


def test_every_player_can_be_found_by_his_full_name(talk):
    predictor = talk.app.models.predictor()
    roster = PlayerDirectory(predictor.state, predictor.clubs, predictor.segmenter)
    assert all(roster.find(player.full_name).player == player for player in roster.members)


async def test_both_commands_work_in_discord(guild):
    message = await guild.say("!player saka")
    assert "wide forward" in message.embeds[0].description
    result = await guild.fan.slash(guild.channel, "roles", position="winger", club="Arsenal")
    assert "Saka" in result.response.embeds[0].description
