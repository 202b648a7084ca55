// Whatever comes from a page is set with textContent, so it can never become markup.

const list = document.querySelector("#stories");
const status = document.querySelector("#status");
const problem = document.querySelector("#problem");
const more = document.querySelector("#more");
const NO_ANSWER = "The reader's server did not answer.";

/** Yields each line of an NDJSON response as it arrives. */
async function* messages(path) {
  const response = await fetch(path);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (unfinished + read.value).split("\n");
    unfinished = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

function counted(number, one, many = `${one}s`) {
  return number === null ? "" : `${number} ${number === 1 ? one : many}`;
}

function fill(row, texts) {
  for (const [name, text] of Object.entries(texts)) {
    row.querySelector(`.${name}`).textContent = text;
  }
}

function addStory(story) {
  const row = document.querySelector("#story").content.firstElementChild.cloneNode(true);
  fill(row, {
    rank: story.rank ?? list.children.length + 1,
    host: URL.canParse(story.url) ? new URL(story.url).hostname.replace(/^www\./, "") : "",
    headline: story.title,
    points: counted(story.points, "point"),
    comments: counted(story.comments, "comment"),
    age: story.age,
  });
  // The server sends only http and https addresses.
  if (story.url) row.querySelector(".headline").href = story.url;
  if (story.discussion) row.querySelector(".comments").href = story.discussion;
  if (story.preview) {
    row.dataset.preview = story.preview;
    row.dataset.state = "waiting";
    inView.observe(row);
  }
  list.append(row);
}

async function addPreview(row) {
  const preview = await fetch(row.dataset.preview)
    .then((response) => response.json())
    .catch(() => ({ error: NO_ANSWER }));
  if (preview.error) {
    fill(row, { description: `No preview. ${preview.error}` });
    row.dataset.state = "failed";
    return;
  }
  const repeatsHeadline = preview.title === row.querySelector(".headline").textContent;
  fill(row, {
    site: preview.site,
    title: repeatsHeadline ? "" : preview.title,
    description: preview.description,
  });
  if (preview.image) {
    const image = Object.assign(new Image(), { alt: "", src: preview.image });
    image.addEventListener("error", () => image.remove());
    row.querySelector(".picture").append(image);
  }
  row.dataset.state = "ready";
}

const inView = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      inView.unobserve(target);
      addPreview(target);
    }
  },
  { rootMargin: "120px" },
);

function offer(label, action) {
  Object.assign(more, { textContent: label, onclick: action, hidden: false });
}

async function loadStories(path) {
  const before = list.children.length;
  let ending = { error: NO_ANSWER };
  more.hidden = problem.hidden = true;
  status.textContent = "Loading…";
  try {
    for await (const message of messages(path)) {
      if (message.story) addStory(message.story);
      else ending = message;
    }
  } catch {
    ending = { error: NO_ANSWER };
  }
  status.textContent = counted(list.children.length, "story", "stories");
  if (ending.error) {
    Object.assign(problem, { textContent: ending.error, hidden: false });
    offer("Try again", () => {
      [...list.children].slice(before).forEach((row) => row.remove());
      loadStories(path);
    });
    return;
  }
  if (!before && ending.end.title) {
    document.title = document.querySelector("h1").textContent = ending.end.title;
  }
  if (ending.end.more) offer("More stories", () => loadStories(ending.end.more));
}

loadStories("/stories");
