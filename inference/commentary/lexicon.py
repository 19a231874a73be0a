"""Football's synonyms, so that what is learned of one term holds for its kin.

A term matches in any regular inflection, and the longest term wins. Terms are parted by commas,
and a slash gives a choice of words.
"""

# Kinds that say what happened. The classifier learns what each is worth, and in which order.
EVENTS = {
    "goal": "goal, gol, golazo, soccer",
    "scores": "scores, nets, bags, notches, buries, buried, convert, dispatch, equalise, equalize, "
    "levels, has/have/had scored, on the scoresheet, has/have bagged, "
    "grab/get/add/nick/claim a/the/his/another goal/equaliser/winner/opener",
    "netted": "into/in/finds the/an net, back of the net, into/in the roof of the net, empty net, "
    "home, nestle, in off/via the, and in, into bottom/top, ripple, bulge, "
    "slot/tap/tuck/poke/prod/stab/bundle/sweep/swept/steer/head/nod/fire/drill/smash/lash home, "
    "it/ball/finish/header/shot/volley/effort home, "
    "slot/tap/tuck/poke/prod/stab/bundle/nod in, slot/tap/tuck/poke/bundle/nod/head/turn it in, "
    "slot/tuck it away, tuck away, into the bottom/top/far/left/right, inside the left/right/far, "
    "in at the far/near, over/cross the line, top bins, in just under, in under the, goes/went in, "
    "creep/crept/sneak/trickle/squirm/loop/dribble in, its/thats in, "
    "smash/slam/bang/thump/fire/lash/stick/volley/ram/prod/stab/force/scramble it in, "
    "find/found the bottom/top/far corner, slot/tuck/poke/tap/prod/stab/turn the ball in/home, "
    "into the goal",
    "beaten": "no mistake, no chance, helpless, past/beyond the keeper/goalkeeper, "
    "beat the keeper/goalkeeper, unstoppable, beyond the reach, "
    "finish/slot/tuck/poke past/beyond/across, slot/tuck/poke/slide it past/under/beyond, "
    "slot/tuck/poke/slide the ball past/under/beyond, cant/cannot/couldnt/doesnt miss, "
    "cant/cannot/couldnt keep it out, wrong foot, stranded, rooted, keep/kept his cool/composure, "
    "hold/held/keep his nerve",
    "duel": "wrong way, right way, step up, guess right/correctly, run up",
    "tally": "take/taken/took/double/restore/regain/extend/retake the/their lead/advantage, "
    "make it, open the scoring, one back, hat trick, brace, the breakthrough, the deadlock, "
    "are/is level/ahead, back in front/it, level terms, game on, restore parity, the score is, "
    "give/given/gave the hosts/visitors the lead, level/tie it, pull one back, "
    "the deficit/arrears, all square, his second/third/double, a consolation, on the board",
    "stunner": "screamer, worldie, banger, stunner, belter, thunderbolt, piledriver",
    "attempt": "shot, effort, attempt, curler, shoot, strike, struck, volley, header, let fly, "
    "tries/try his luck, have/has a go/pop/dig/crack, pull the trigger",
    "save": "save, parry, parries, parried, palm, tip, deny, denies, denied, thwart, claw, "
    "smother, keep/kept out, keep/kept it out, stay out, straight at, rescue, off the line",
    "block": "block, charge down",
    "miss": "miss, sky, skies, skied, blaze, fluff, spurn, squander, waste, botch, bottle, sitter, "
    "shank, wide, wayward, off target, side netting, too high, row z, into the stands, "
    "over the bar/crossbar/top/target, fly/flies/sail/fire/head/blast/whistle over, past the post, "
    "scuff, miskick, mishit, nothing on, no contact/touch, thin/fresh air, air shot/kick, "
    "cant/cannot/couldnt/doesnt connect/reach, fail to connect/reach, without success, "
    "beyond/past the left/right hand post, beyond the post, past the upright, "
    "past the far/near post, wrong side of the post, just over",
    "woodwork": "crossbar, woodwork, off/hit/rattle/strike/against the post/bar/upright",
    "annul": "disallow, chalk, overturn, cancelled, annul, rule/wipe out, rule it out, no goal, "
    "not given, wont/not/doesnt count/stand, call back, struck off, not/isnt going to count/stand, "
    "cut short, short lived",
    "offside": "offside, ofside, off side, flag, linesman flag, lino, linesman",
    "penalty": "penalty, penalties, pen, peno, penality, pk, spot kick, panenka, "
    "from/to the spot, twelve yards, from the penalty spot",
    "appeal": "appeal, shout, claim, penalty appeal/shout/claim, wave play on, wave away",
    "own": "own goal/net/keeper/goalkeeper/line, og, owngoal, wrong end/net",
    "yellow": "yellow, book, caution, notebook, yc, name taken, carded",
    "dismiss": "red, dismissal, eject, marching orders, sent/send/sending off, early bath/shower, "
    "second/2nd yellow/booking, two yellow/booking, dismiss, expel, sent packing, "
    "down/reduced to ten/nine",
    "foul": "foul, trip, clatter, shove, tug, haul, scythe, barge, elbow, handball, hand ball, "
    "upend, felled, flatten, obstruct, impede, studs, bring/brought/hack/chop down, "
    "penalise, penalize",
    "hurt": "injury, injuries, injure, hurt, a knock, limp, hobble, wince, pain, painful, agony, "
    "discomfort, cramp, concussion, blood, bleed, strain, physio, medic, medical, doctor, "
    "collision, clutch, dazed, winded, trainer, stretcher, treatment, bandage",
    "swap": "sub, substitution, subsitution, replace, replacement, withdraw, withdrawn, "
    "introduce, change, alteration, swap, make way, come/bring/brought on, take/taken off, "
    "in place of, take his place, fresh legs, coming on/off, came on",
    "clear": "clear, clearance, intercept, interception, hoof, dispossess, snuff, cut out, "
    "cut it out, head/punch/hack/nod/boot/hook/scramble away, to safety, "
    "head/punch/hack/nod/boot/hook/get it away, get rid, mop up, deal/dealt with, out of danger",
    "pass": "pass, throughball, through ball, feed, fed, thread, spray, ping, diagonal, backheel",
    "assist": "assist",
    "cross": "cross, delivery, deliveries, whip, swing, swung, float, loft",
    "corner": "corner, corner kick, ck, inswinger, outswinger",
    "freekick": "free kick, freekick, fk, dead ball",
    "goalkick": "goal kick, goalkick, gk, at/on/from/of/for goal kick",
    "throw": "throw in, throwin, a/long/quick/their/our throw, into touch",
    "start": "begin, began, begun, underway, under way, kickoff, kick off, ko, restart, resume, "
    "up and running, ball rolling, get us/things going/started",
    "interval": "halftime, half/full time, ht, fulltime, ft, interval, final whistle, blow up",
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
    "would": "would, should, could, might, must, shouldve, wouldve, need, ought, has/had to, "
    "if, unless, any touch/contact, yard/foot/inch lower/higher, thought/think he/they/it",
    "tries": "try/tries/tried/attempt/look/aim/goes/shape/hope/want/threaten to, "
    "about/poised/ready/waiting/certain/chance to, look/search/push for, in search of",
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
