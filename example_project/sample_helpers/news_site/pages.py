"""The list page, in the markup that Hacker News uses, and the articles."""

from collections.abc import Iterator, Sequence
from html import escape

from example_project.sample_helpers.news_site.stories import STORIES, Story

_NAME = "The Daily Packet"

_TIDE_CLOCK = """
<h2>Where the current went</h2>
<p>The first build lasted <em>nine weeks</em>. The data sheet promised <strong>two years</strong>,
so something was awake that should not have been:</p>
<table>
<tr><th>Part<th>Before<th>After
<tr><td>Processor, asleep<td>1.1 µA<td>1.1 µA
<tr><td>Pull-up on <code>SET_TIME</code><td>9.0 µA<td>0 µA
<tr><td>Motor, averaged<td>14 µA<td>12 µA
</table>
<h2>The whole program</h2>
<pre><code class="language-python">while True:
    step_motor(1)
    sleep(TIDE_SECONDS / STEPS)  # 12 h 25 min a turn
</code></pre>
<h2>Building one</h2>
<ol>
<li>Take the movement out of a cheap wall clock.
<li>Wire its coil to two pins.
<ul><li>Either way round will do.<li>Keep the leads short.</ul>
<li>Set the hand at high water.
</ol>
<blockquote><p>The sea is never late. It is the clock that needs correcting.</blockquote>
<p>Prices marked * are for packs of 10, and [brackets] in the parts list mean optional.</p>
"""


def listing(stories: Sequence[Story], first_rank: int, more: str | None) -> Iterator[str]:
    yield f"<!DOCTYPE html>\n<title>{_NAME}</title>\n<h1>{_NAME}</h1>\n<table>\n"
    for rank, story in enumerate(stories, first_rank):
        path = f"/articles/{story.slug}"
        yield (
            f'<tr class="athing"><td><span class="rank">{rank}.</span></td>\n'
            f'<td><span class="titleline"><a href="{path}">{escape(story.title)}</a></span></tr>\n'
            f'<tr><td></td><td class="subtext"><span class="score">{1250 // (rank + 2)} points'
            f'</span> · <span class="age">{rank * 5 % 9 + 2} hours ago</span> · '
            f'<a href="{path}#comments">{rank * 37 % 90 + 2} comments</a></td></tr>\n'
        )
    yield "</table>\n" + (f'<a class="morelink" href="{more}">More</a>\n' if more else "")


def article(story: Story) -> str:
    title, summary = escape(story.title), escape(story.summary)
    related = "".join(
        f'<li><a href="{other.slug}">{escape(other.title)}</a>\n'
        for other in STORIES
        if other.publication == story.publication and other.summary and other is not story
    )
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>{title} | {story.publication}</title>
<meta property="og:title" content="{title}">
<meta property="og:description" content="{summary}">
<meta property="og:site_name" content="{story.publication}">
<meta property="og:image" content="/pictures/{story.slug}.svg">
</head>
<body>
<nav><a href="/">{_NAME}</a></nav>
<h1>{title}</h1>
<p><img src="/pictures/{story.slug}.svg" alt="Hills under a low sun" width="400"></p>
<p>{summary}</p>
{_TIDE_CLOCK if story is STORIES[0] else ""}
<h2>More from {story.publication}</h2>
<ul>{related}</ul>
<hr>
<p id="comments">This story is fiction, and so it has no real comments.</p>
</body>
</html>
"""
