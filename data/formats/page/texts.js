// The texts, in which a quotation has its speaker's colour, and opens with their name.

const TEXTS_AT_ONCE = 12;
// A novel is drawn a piece at a time.
const STRETCHES_AT_ONCE = 3000;

function styleRole(node, role) {
  const usual = role === speakerRole ? "speaker" : USUAL_ROLES.find((name) => name === role.toLowerCase());
  node.classList.add("role", usual ?? "further");
  if (!usual) node.style.setProperty("--role", COLOURS[roles.indexOf(role) % COLOURS.length]);
  return node;
}

// The text between each two span ends, with the parts of either side that cover it.
function stretches(length, sides) {
  const events = new Map([[0, []], [length, []]]);
  sides.forEach((side, which) =>
    side.forEach((group, index) => {
      for (const [begin, end, part] of group.spans) {
        const span = { which, index, part, group, begin, end };
        for (const place of [begin, end]) remember(events, place, () => []).push(span);
      }
    }),
  );
  const places = [...events.keys()].sort((a, b) => a - b);
  const open = new Set();
  return places.slice(0, -1).map((begin, i) => {
    for (const span of events.get(begin)) if (!open.delete(span)) open.add(span);
    return { begin, end: places[i + 1], spans: [...open] };
  });
}

// Those without a colour of their own share the ones that this text leaves free.
function dealColours(source) {
  const names = tally([...source.groups, ...(source.gold ?? [])], SERIES.speakers).map(([name]) => name);
  const taken = names.map((name) => ownColours.get(name));
  const free = COLOURS.filter((colour) => !taken.includes(colour));
  const spare = free.length ? free : COLOURS;
  let dealt = 0;
  return new Map(names.map((name) => [name, ownColours.get(name) ?? spare[dealt++ % spare.length]]));
}

function drawStretch(source, { begin, end, spans }, isCompared) {
  const node = element("span", "", slice(source, begin, end));
  const mine = spans.filter((span) => span.which === 0);
  const labels = (some) => some.map((span) => span.part).sort().join();
  if (isCompared && labels(mine) !== labels(spans.filter((span) => span.which === 1))) node.classList.add("differs");
  if (!mine.length) return node;
  const quotes = mine.filter((span) => span.part === "quote").sort((a, b) => a.begin - b.begin || b.end - a.end);
  node.classList.add(...["quote", "nested", "deep"].slice(0, quotes.length));
  const role = roles.find((name) => mine.some((span) => span.part === name));
  if (role) styleRole(node, role);
  const { group } = quotes.at(-1) ?? mine.find((span) => span.part === role);
  paint(node, source.colours.get(group.speaker?.name) ?? GREY);
  const opening = quotes.filter((span) => span.group.spans[0][0] === begin && span.group.speaker);
  if (opening.length) node.dataset.who = [...new Set(opening.map((span) => shorten(span.group.speaker.name)))].join(" › ");
  node.dataset.groups = mine.map((span) => span.index).join(" ");
  node.title = mine
    .map((span) => [`${span.index + 1}. ${span.group.type} ${span.part}`, span.group.speaker?.name].filter(Boolean).join(": "))
    .join("\n");
  return node;
}

function shorten(name) {
  const LONGEST_TAG = 32;
  const characters = Array.from(name);
  return characters.length > LONGEST_TAG ? `${characters.slice(0, LONGEST_TAG).join("")}…` : name;
}

// Fades all groups but one.
function focus(paragraph, index) {
  if (paragraph.focused === index) return;
  paragraph.focused = index;
  paragraph.classList.toggle("focused", index !== undefined);
  for (const node of paragraph.querySelectorAll("[data-groups]"))
    node.classList.toggle("chosen", node.dataset.groups.split(" ").includes(index));
}

// The result has `turnTo`, which draws the piece around a place in the text.
function highlight(source, own, other) {
  const all = stretches(Array.from(source.text).length, [own, other ?? []]);
  const paragraph = element("p", "text");
  const [earlier, later] = ["Earlier in this text", "Later in this text"].map((label) => element("button", "more", label));
  const draw = (first) => {
    const piece = all.slice(first, first + STRETCHES_AT_ONCE);
    paragraph.replaceChildren(...piece.map((stretch) => drawStretch(source, stretch, other)));
    focus(paragraph);
    earlier.hidden = first === 0;
    later.hidden = first + piece.length === all.length;
    earlier.onclick = () => draw(Math.max(first - STRETCHES_AT_ONCE, 0));
    later.onclick = () => {
      draw(first + piece.length);
      earlier.scrollIntoView({ block: "center" });
    };
  };
  const turnTo = (place) => {
    const index = all.findIndex((stretch) => stretch.end > place);
    draw(index < STRETCHES_AT_ONCE ? 0 : index - STRETCHES_AT_ONCE / 2);
  };
  // Not mouseover, which also fires when a click on a row scrolls the text under the pointer.
  paragraph.onmousemove = (event) => focus(paragraph, event.target.dataset.groups?.split(" ").at(-1));
  paragraph.onmouseleave = () => focus(paragraph);
  draw(0);
  return Object.assign(element("div", "", earlier, paragraph, later), { turnTo });
}

function drawComparison(source) {
  const side = (title, own, other) => element("div", "", element("h4", "", title), highlight(source, own, other));
  return element("article", "",
    element("h3", "", `${source.name} · joint F1 ${(100 * source.f1).toFixed(1)}`),
    element("div", "sides", side("Gold", source.gold, source.groups), side("Predicted", source.groups, source.gold)));
}

function drawDocument(source) {
  const isShown = ([name, value]) => !value || value.startsWith(source.date) || [source.titleField, source.outletField].includes(name);
  const others = source.fields.filter((field) => !isShown(field)).map((field) => field.join(": "));
  if (source.titleField) others.push(source.name);
  const place = placeOf(source).join(" · ");
  const line = element("p", "fields", element("b", "", place), place && others.length ? " · " : "", others.join(" · "));
  return element("article", "", element("h3", "", source.title), line, highlight(source, source.groups));
}

function drawText(source) {
  source.colours ??= dealColours(source);
  return (source.article ??= source.gold ? drawComparison(source) : drawDocument(source));
}

function reveal(group) {
  const article = drawText(group.source);
  if (!article.isConnected) $("texts").append(article);
  article.lastChild.turnTo(group.spans[0][0]);
  const paragraph = article.querySelector(".text");
  focus(paragraph, String(group.source.groups.indexOf(group)));
  const pane = $("texts").parentNode;
  pane.scrollTop = paragraph.querySelector(".chosen").offsetTop - pane.clientHeight / 3;
  pane.scrollIntoView({ block: "nearest" });
}

function showLegend() {
  $("legend").append(
    element("span", "quote", "quote"),
    element("span", "quote nested", "nested"),
    ...roles.map((role) => styleRole(paint(element("span", "", role), GREY), role)),
    ...(comparing ? [element("span", "differs", "the two sides differ")] : []),
  );
}
