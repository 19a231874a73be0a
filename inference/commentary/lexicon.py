"""Football's synonyms, so that what is learned of one term holds for its kin.

A term matches in any regular inflection, and the longest term wins. Terms are parted by commas,
and a slash gives a choice of words.
"""

# Kinds that say what happened. The classifier learns what each is worth, and in which order.
EVENTS = {
    "goal": "goal, gol, golazo, soccer",
    "scores": "scores, nets, bags, notches, buries, buried, convert, dispatch, equalise, equalize, "
    "levels, has/have scored, on the scoresheet",
    "netted": "into/in/finds the/an net, back of the net, into/in the roof of the net, empty net, "
    "home, nestle, in off/via the, and in, into bottom/top, ripple, bulge, "
    "slot/tap/tuck/poke/prod/stab/bundle/sweep/swept/steer/head/nod/fire/drill/smash/lash home, "
    "it/ball/finish/header/shot/volley/effort home, "
    "slot/tap/tuck/poke/prod/stab/bundle/nod in, slot/tap/tuck/poke/bundle/nod/head/turn it in, "
    "slot/tuck it away, tuck away, into the bottom/top/far/left/right, inside the left/right/far, "
    "in at the far/near, over/cross the line, top bins, in just under, in under the, goes/went in",
    "beaten": "no mistake, no chance, helpless, past/beyond the keeper/goalkeeper, "
    "beat the keeper/goalkeeper, unstoppable, beyond the reach, "
    "finish/slot/tuck/poke past/beyond/across",
    "duel": "wrong way, right way, step up, guess right/correctly, run up",
    "tally": "take/taken/took/double/restore/regain/extend/retake the/their lead/advantage, "
    "make it, open the scoring, one back, hat trick, brace, the breakthrough, the deadlock, "
    "are/is level/ahead, back in front/it, level terms, game on, restore parity, the score is, "
    "the deficit/arrears, all square, his second/third/double, a consolation, on the board",
    "stunner": "screamer, worldie, banger, stunner, belter, thunderbolt, piledriver",
    "attempt": "shot, effort, attempt, curler, shoot, strike, struck, volley, header, let fly, "
    "tries/try his luck, have/has a go/pop, pull the trigger",
    "save": "save, parry, parries, parried, palm, tip, deny, denies, denied, thwart, claw, "
    "smother, keep/kept out, keep/kept it out, stay out, straight at, rescue, off the line",
    "block": "block, charge down",
    "miss": "miss, sky, skies, skied, blaze, fluff, spurn, squander, waste, botch, bottle, sitter, "
    "shank, wide, wayward, off target, side netting, too high, row z, into the stands, "
    "over the bar/crossbar/top/target, fly/flies/sail/fire/head/blast/whistle over, past the post",
    "woodwork": "crossbar, woodwork, off/hit/rattle/strike/against the post/bar/upright",
    "annul": "disallow, chalk, overturn, cancelled, annul, rule/wipe out, rule it out, no goal, "
    "not given, wont/not/doesnt count/stand, call back, struck off",
    "offside": "offside, ofside, off side, flag, linesman flag",
    "penalty": "penalty, penalties, pen, peno, penality, pk, spot kick, panenka, "
    "from/to the spot, twelve yards, from the penalty spot",
    "appeal": "appeal, shout, claim, penalty appeal/shout/claim, wave play on, wave away",
    "own": "own goal/net/keeper/goalkeeper/line, og, owngoal, wrong end/net",
    "yellow": "yellow, book, caution, notebook, yc, name taken, carded",
    "dismiss": "red, dismissal, eject, marching orders, sent/send/sending off, early bath/shower, "
    "second/2nd yellow/booking, down/reduced to ten/nine",
    "foul": "foul, trip, clatter, shove, tug, haul, scythe, barge, elbow, handball, hand ball, "
    "upend, bring/brought/hack/chop down, penalise, penalize",
    "hurt": "injury, injuries, injure, hurt, a knock, limp, hobble, wince, pain, painful, agony, "
    "discomfort, cramp, concussion, blood, bleed, strain, physio, medic, medical, doctor, "
    "trainer, stretcher, treatment, bandage",
    "swap": "sub, substitution, subsitution, replace, replacement, withdraw, withdrawn, "
    "introduce, change, alteration, swap, make way, come/bring/brought on, take/taken off, "
    "in place of",
    "clear": "clear, clearance, intercept, interception, hoof, dispossess, snuff, cut out, "
    "cut it out, head/punch/hack/nod away, to safety",
    "pass": "pass, throughball, through ball, feed, fed, thread, spray, ping, diagonal, backheel",
    "assist": "assist",
    "cross": "cross, delivery, deliveries, whip, swing, swung, float, loft",
    "corner": "corner, corner kick",
    "freekick": "free kick, freekick, fk",
    "goalkick": "goal kick, goalkick, gk",
    "throw": "throw in, throwin, a/long throw",
    "start": "begin, began, begun, underway, under way, kickoff, kick off, ko, restart, resume",
    "interval": "halftime, half/full time, ht, fulltime, ft, interval, final whistle",
    "added": "added, additional, stoppage/injury time, allocated",
}

OTHER_KINDS = {
    "advantage": "lead, ahead, opener, equaliser, equalizer, leveller, winner",
    "finish": "finish, slot, tap, tuck, poke, prod, stab, bundle, sweep, swept, steer, guide",
    "hit": "fire, drill, blast, smash, lash, rifle, hammer, thump, slam, crash, thunder, unleash",
    "hosts": "host, at/from/back/go/come/him/them home, "
    "home side/team/fans/crowd/support/supporters/faithful/defence/player/game/win/soil/keeper",
    "box": "box, area, penalty area/box, near/around the penalty spot",
    "target": "bottom/top/far/near/left/right/hand corner",
    "frame": "post, bar, upright",
    "goalmouth": "at/on/towards/from/across/of/for goal, goal scoring",
    "flank": "wing, flank, out wide, wide on, corner flag",
    "trap": "offside trap",
    "almost": "almost, nearly, inches, narrowly, whisker, agonisingly, barely, so close",
    "not": "not, no, never, cant, cannot, couldnt, wont, doesnt, didnt, isnt, wasnt, hasnt, fail, "
    "unable, without, escape, avoid, prevent",
    "but": "but, however, though, although, only to/for",
    "would": "would, should, could, might, must, shouldve, wouldve, need",
    "keeper": "keeper, goalkeeper, goalie, stopper",
    "referee": "referee, ref, official",
    "tackle": "tackle, challenge, lunge",
    "body": "ankle, knee, hamstring, hammy, groin, calf, thigh, shoulder, ribs, muscle, acl",
    "minute": "minute, min",
    "award": "award, give, given, gave, earn, win, won",
    "great": "great, brilliant, superb, wonderful, fantastic, lovely, stunning, excellent, fine, "
    "sublime, terrific, magnificent, outstanding, sensational, beautiful, glorious, incredible",
    "poor": "poor, awful, terrible, dreadful, shocking, woeful, tame, weak, horrible",
    "count": "one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve",
}

# These mean something other than their stems: "Kane scores" is a goal, and "the score" is not.
UNSTEMMED = frozenset({"bags", "goals", "levels", "nets", "scores", "scored", "subs"})
