"use strict";
// Users' text reaches the page only through text nodes, never as markup.

const ROWS_AT_ONCE = 200;
const TEXTS_AT_ONCE = 20;
const TOP_SPEAKERS = 6;
const COLOURS = ["#0b5cad", "#b3261e", "#7a3db8", "#7d8790", "#00796b", "#8d5a00"];
const USUAL_ROLES = ["speaker", "source", "cue", "addressee", "frame"];
const DETAILS = { speaker_name: "name", target: "target", timestamp: "time" };

const $ = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
const percent = (part, whole) => `${whole ? Math.round((100 * part) / whole) : 0}%`;

const documents = Array.from(document.querySelectorAll('script[type="application/json"]'), (node) =>
  JSON.parse(node.textContent),
);
const comparing = documents.some((source) => source.gold);
const names = new Set();
const groups = [];
for (const source of documents) {
  const characters = Array.from(source.text); // offsets count code points
  for (const group of [...source.groups, ...(source.gold ?? [])]) {
    group.source = source;
    group.parts = new Map();
    for (const [begin, end, part] of group.spans) {
      const text = characters.slice(begin, end).join("").replace(/\s+/g, " ");
      group.parts.set(part, group.parts.has(part) ? `${group.parts.get(part)} … ${text}` : text);
      if (part !== "quote") names.add(part);
    }
  }
  for (const group of source.groups) groups.push(group);
}
const roles = [...new Set([...USUAL_ROLES.filter((role) => names.has(role)), ...names])];
const details = Object.keys(DETAILS).filter((key) => groups.some((group) => key in group));
const wordsOf = (group) => group.parts.get(roles[0]) ?? "";
const speakerOf = (group) => group.speaker_name || wordsOf(group);

function tally(values) {
  const counts = new Map();
  for (const value of values) if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0]));
}

function showCounts(table, counts) {
  for (const [name, count] of counts) {
    const bar = Object.assign(element("meter", ""), { max: counts[0][1], value: count });
    table.append(row("td", [name, bar, count, percent(count, groups.length)]));
  }
}

function showStatistics() {
  const withQuotes = documents.filter((source) => source.groups.length).length;
  $("totals").append(
    row("td", ["Documents", documents.length]),
    row("td", ["With a quotation", percent(withQuotes, documents.length)]),
    row("td", ["Quotations", groups.length]),
    ...roles.slice(0, 3).map((role) => {
      const count = groups.filter((group) => group.parts.has(role)).length;
      return row("td", [`With ${role}`, percent(count, groups.length)]);
    }),
  );
  showCounts($("types"), tally(groups.map((group) => group.type)));
  showCounts($("speakers"), tally(groups.map(speakerOf)).slice(0, TOP_SPEAKERS));
}

function styleRole(node, role) {
  node.classList.add("role");
  node.classList.toggle("strong", role !== "frame");
  node.style.setProperty("--colour", COLOURS[roles.indexOf(role) % COLOURS.length]);
  return node;
}

// The text between each two span ends, with the parts of either side that cover it.
function stretches(length, sides) {
  const events = new Map([[0, []], [length, []]]);
  sides.forEach((side, which) =>
    side.forEach((group, index) => {
      for (const [begin, end, part] of group.spans) {
        const span = { which, index, part, group };
        for (const place of [begin, end]) events.set(place, [...(events.get(place) ?? []), span]);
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

function highlight(text, own, other) {
  const characters = Array.from(text);
  const paragraph = element("p", "text");
  const labels = (spans) => spans.map((span) => span.part).sort().join();
  for (const { begin, end, spans } of stretches(characters.length, [own, other ?? []])) {
    const mine = spans.filter((span) => span.which === 0);
    const node = element("span", "", characters.slice(begin, end).join(""));
    const depth = mine.filter((span) => span.part === "quote").length;
    node.classList.add(...["quote", "nested", "deep"].slice(0, depth));
    const role = roles.find((name) => mine.some((span) => span.part === name));
    if (role) styleRole(node, role);
    if (other && labels(mine) !== labels(spans.filter((span) => span.which === 1)))
      node.classList.add("differs");
    if (mine.length) {
      node.dataset.groups = mine.map((span) => span.index).join(" ");
      node.title = mine.map((span) => `${span.index + 1}. ${span.group.type} ${span.part}`).join("\n");
    }
    paragraph.append(node);
  }
  // Not mouseover, which also fires when a click on a row scrolls the text under the pointer.
  paragraph.onmousemove = (event) => focus(paragraph, event.target.dataset.groups?.split(" ").at(-1));
  paragraph.onmouseleave = () => focus(paragraph);
  return paragraph;
}

// Fades all groups but one.
function focus(paragraph, index) {
  paragraph.classList.toggle("focused", index !== undefined);
  for (const node of paragraph.querySelectorAll("[data-groups]"))
    node.classList.toggle("chosen", node.dataset.groups.split(" ").includes(index));
}

function showText(source) {
  if (!source.article && source.gold) {
    const side = (title, own, other) =>
      element("div", "", element("h4", "", title), highlight(source.text, own, other));
    source.article = element("article", "",
      element("h3", "", `${source.name} · joint F1 ${(100 * source.f1).toFixed(1)}`),
      element("div", "sides", side("Gold", source.gold, source.groups), side("Predicted", source.groups, source.gold)));
  }
  source.article ??= element("article", "",
    element("h3", "", source.name),
    element("p", "fields", source.fields.filter(([, value]) => value).map((field) => field.join(": ")).join(" · ")),
    highlight(source.text, source.groups));
  if (!source.article.isConnected) $("texts").append(source.article);
}

function showRow(group) {
  const parts = roles.filter((role) => role !== "frame").map((role) => group.parts.get(role) ?? "");
  const confidence = group.percent === undefined ? "" : `${group.percent}%`;
  const known = details.map((key) => group[key] ?? "");
  const line = row("td", [...parts, group.parts.get("quote"), ...known, group.type, confidence, group.source.name]);
  line.tabIndex = 0;
  line.lastChild.title = group.source.name;
  line.onclick = () => {
    showText(group.source);
    const paragraph = group.source.article.querySelector(".text");
    focus(paragraph, String(group.source.groups.indexOf(group)));
    paragraph.querySelector(".chosen").scrollIntoView({ block: "center" });
  };
  line.onkeydown = (event) => event.key === "Enter" && line.onclick();
  $("rows").append(line);
}

// Shows the first few items, and more at each click.
function page(items, size, container, button, show) {
  let shown = 0;
  container.replaceChildren();
  button.onclick = () => {
    items.slice(shown, (shown += size)).forEach(show);
    button.hidden = shown >= items.length;
  };
  button.onclick();
}

function filter() {
  const speaker = $("speaker").value.trim().toLowerCase();
  const type = $("type").value;
  const wanted = (group) =>
    [speakerOf(group), wordsOf(group)].some((text) => text.toLowerCase().includes(speaker)) &&
    (!type || group.type === type);
  const found = groups.filter(wanted);
  const texts = documents.filter(
    (source) => (!speaker && !type) || source.groups.some(wanted) || source.gold?.some(wanted),
  );
  $("count").textContent = `${found.length} of ${groups.length} ${comparing ? "predicted " : ""}quotations`;
  page(comparing ? [] : found, ROWS_AT_ONCE, $("rows"), $("more-rows"), showRow);
  page(texts, TEXTS_AT_ONCE, $("texts"), $("more-texts"), showText);
}

showStatistics();
const types = tally(documents.flatMap((source) => [...source.groups, ...(source.gold ?? [])].map((group) => group.type)));
$("type").append(...types.map(([type]) => new Option(type, type)));
const columns = [...roles.filter((role) => role !== "frame"), "quote", ...details.map((key) => DETAILS[key])];
$("columns").append(row("th", [...columns, "type", "confidence", "document"]));
$("legend").append(
  element("span", "quote", "quote"),
  element("span", "quote nested", "nested quote"),
  ...roles.map((role) => styleRole(element("span", "", role), role)),
);
if (comparing) {
  document.title = document.querySelector("h1").textContent = "Gold beside prediction";
  $("statistics").hidden = $("quotations").hidden = true;
  $("texts-title").textContent = "Documents, the worst first";
  $("legend").append(element("span", "differs", "the two sides differ"));
}
$("speaker").oninput = $("type").oninput = $("type").onchange = filter;
filter();
