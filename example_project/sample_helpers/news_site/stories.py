"""The stories on the news site. All of them are made up."""

from typing import NamedTuple


class Story(NamedTuple):
    slug: str
    publication: str
    title: str
    #: One story has no summary and no page, to show how the samples report a failed download.
    summary: str


_TABLE = """
tide-clock | Workbench | A tide clock that runs for a year on one coin cell
It wakes twice an hour, moves one hand and goes back to sleep. Most of the work was finding out \
where the other nine microamps went.

ferry-timetable | Harbour Notes | The ferry timetable is a constraint solver now
Four boats, eleven piers and a bridge that opens when it likes. The new schedule has fewer \
crossings and shorter waits.

blink-tag | Markup Monthly | Why <blink> & friends still parse after all these years
Browsers forget how to draw an element long before they forget how to read it. A tour of the \
tags that only the parser remembers.

seed-library | Field Report | Cataloguing 40,000 seed packets with a flatbed scanner
The labels were written in pencil over sixty years, in three languages. Sorting by the colour \
of the envelope worked best.

lighthouse-logs | Harbour Notes | What a century of lighthouse logs says about fog
The keepers noted the weather every four hours. Typed up and plotted, their pages show the fog \
season moving by three weeks.

moved-on | Workbench | A link that has rotted, as links do

slow-queue | Postmortems | Our queue was slow because it was always empty
Each worker that found nothing to do slept for a second. Deleting one line cut the median \
delay from 500 ms to 4.

paper-maps | Field Report | Folding a map so that it always opens at your valley
One cut and seven creases make a sheet that pages like a book in both directions. The pattern \
fits any printer.

bell-ringing | Puzzle Corner | Change ringing is a walk through a permutation group
Six bells have 720 orders, and a tower rings them all without a repeat. The rules for doing so \
are older than group theory.

greenhouse | Workbench | A greenhouse vent with no electronics in it
Wax expands when it melts, and that is the whole controller. It has held the tomatoes within \
three degrees since spring.

leap-day | Postmortems | The backup that ran every day but one
A date was built by adding one to the year. Nobody noticed for four years, and then everybody \
did.

tram-font | Markup Monthly | Drawing a typeface for a 7-pixel tram display
With five columns a letter, every dot is a decision. The hard part was telling the 8 from the B \
in the rain.

river-radio | Field Report | A mesh radio network along ninety kilometres of river
Gauges pass their readings downstream faster than the water travels, which gives the last \
village five hours of warning.

knitting-compiler | Puzzle Corner | A compiler whose target is a knitting machine
Loops are easy and branches are cables. Register allocation turns out to be a matter of \
needles.

cold-start | Postmortems | Restarting everything, in the right order, by candlelight
The name server needed the database, and the database needed the name server. Here is how the \
circle was broken.

sundial | Workbench | A sundial that knows about daylight saving time
The dial turns on a bearing with two stops. Twice a year it needs about as much attention as \
the oven clock.
"""


def _story(entry: str) -> Story:
    heading, _, summary = entry.partition("\n")
    slug, publication, title = heading.split(" | ")
    return Story(slug, publication, title, summary)


STORIES = [_story(entry) for entry in _TABLE.strip().split("\n\n")]
