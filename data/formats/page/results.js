"use strict";
// The results that the page holds, and what all its parts share. Users' text reaches the page only
// through text nodes and attributes, never as markup.

// Dark enough to carry white letters.
const COLOURS = ["#0b62b0", "#b8480a", "#0a7a5c", "#8a44b0", "#b42a5f", "#7d6608", "#0e7490", "#7a4a35"];
// For what is no speaker.
const OTHER_COLOURS = ["#5f4b9b", "#2a9090", "#c28a1e", "#39465a", "#b56a8a"];
const GREY = "#66727e";
const USUAL_ROLES = ["speaker", "source", "cue", "addressee", "frame"];
const TITLE_FIELDS = /^(.*\.)?(title|headline|titel|überschrift|titre)$/i;
const OUTLET_FIELDS = /^(.*\.)?(outlet|publisher|publication|newspaper|source|zeitung|medium|quelle)$/i;
const NOT_TOLD = "not told";

const $ = (id) => document.getElementById(id);
const compareTexts = new Intl.Collator(undefined, { numeric: true }).compare;
const spellNumber = new Intl.NumberFormat("en").format;
const percent = (part, whole) => (part > 0 && 200 * part < whole ? "<1%" : `${whole ? Math.round((100 * part) / whole) : 0}%`);
const sum = (items, key) => items.reduce((total, item) => total + item[key], 0);
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const cell = (tag, content) => (content.tagName?.match(/^T[DH]$/) ? content : element(tag, "", content));
const row = (tag, cells) => element("tr", "", ...cells.map((content) => cell(tag, content)));
const clipped = (tag, text) => Object.assign(element(tag, "clipped", text), { title: text });

function paint(node, colour) {
  node.style.setProperty("--colour", colour);
  node.style.setProperty("--tint", `${colour}29`);
  return node;
}

function onChoice(line, action) {
  line.tabIndex = 0;
  line.onclick = action;
  line.onkeydown = (event) => event.key === "Enter" && action();
  return line;
}

// Shows the first few items, and more at each click.
function showInSteps(items, size, container, button, draw) {
  let shown = 0;
  container.replaceChildren();
  button.onclick = () => {
    container.append(...items.slice(shown, (shown += size)).map(draw));
    button.hidden = shown >= items.length;
  };
  button.onclick();
}

function remember(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return map.get(key);
}

// The sums of `measure` by key, the largest first. An item without a key is left out.
function tally(items, keyOf, measure) {
  const sums = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined) sums.set(key, (sums.get(key) ?? 0) + (measure ? item[measure] : 1));
  }
  return [...sums].sort((a, b) => b[1] - a[1] || compareTexts(a[0], b[0]));
}

// A script for each document, and a last one with the speakers. In place of documents that one may
// have `counts`, whose rows are [quotations, words, documents, name, the values of `by`].
const scripts = Array.from(document.querySelectorAll('script[type="application/json"]'), (node) =>
  JSON.parse(node.textContent),
);
const { speakers = [], counts } = scripts.at(-1)?.speakers ? scripts.pop() : {};
const documents = scripts;
const comparing = documents.some((source) => source.gold);
const groups = documents.flatMap((source) => source.groups);
const allGroups = documents.flatMap((source) => [...source.groups, ...(source.gold ?? [])]);
const hasNames = Boolean(counts) || allGroups.some((group) => "speaker_name" in group);

function findRoles() {
  const found = new Set();
  for (const group of allGroups) for (const span of group.spans) found.add(span[2]);
  found.delete("quote");
  const usual = USUAL_ROLES.flatMap((name) => [...found].filter((role) => role.toLowerCase() === name));
  return [...new Set([...usual, ...found])];
}
const roles = findRoles();
const speakerRole = roles.find((role) => /^(speaker|source)$/i.test(role)) ?? roles[0];

// Offsets count code points, which most texts have as many of as JavaScript counts.
function slice(source, begin, end) {
  source.characters ??= /[\ud800-\udbff]/.test(source.text) ? Array.from(source.text) : source.text;
  const piece = source.characters.slice(begin, end);
  return Array.isArray(piece) ? piece.join("") : piece;
}

const partOf = (group, part) =>
  group.spans
    .filter((span) => span[2] === part)
    .map(([begin, end]) => slice(group.source, begin, end).replace(/\s+/g, " "))
    .join(" … ");

const bySpelling = new Map(speakers.flatMap((speaker) => speaker.variants.map((text) => [text, speaker])));

// Where nobody has looked for names, the words of the text stand in for them.
function findSpeaker(group) {
  const name = hasNames ? (group.source.voices?.[group.voice]?.name ?? group.speaker_name) : partOf(group, speakerRole);
  if (!name) return undefined;
  return remember(bySpelling, hasNames ? name : name.toLowerCase(), () => ({ name, kind: "", gender: "", variants: [name] }));
}

function prepareDocument(source) {
  source.weight = 1;
  source.values = new Map(source.fields.map(([name, value]) => [name, value.trim()]));
  const find = (pattern) => source.fields.find(([name, value]) => value && pattern.test(name))?.[0];
  source.titleField = find(TITLE_FIELDS);
  source.outletField = find(OUTLET_FIELDS);
  source.title = source.values.get(source.titleField) ?? source.name;
  if (source.date && !source.values.has("month")) source.values.set("month", source.date.slice(0, 7));
  if (source.date && !source.values.has("year")) source.values.set("year", source.date.slice(0, 4));
  for (const group of [...source.groups, ...(source.gold ?? [])]) {
    group.source = source;
    group.speaker = findSpeaker(group);
    group.kind = group.speaker?.kind ?? group.speaker_kind ?? "";
    group.gender = group.speaker?.gender ?? group.speaker_gender ?? "";
    group.quotations = 1;
  }
}

// A row of counts stands for all its documents.
function countedFact([quotations, words, weight, name, values]) {
  const speaker = bySpelling.get(name);
  const source = { weight, values: new Map(counts.by.map((field, index) => [field, values[index]])) };
  return { speaker, kind: speaker.kind, gender: speaker.gender, quotations, words, source };
}

documents.forEach(prepareDocument);
// What the table and the chart add up.
const facts = counts ? counts.rows.map(countedFact) : groups.filter((group) => !group.nested);
const fields = new Set(counts?.by);
for (const source of documents) for (const [name, value] of source.values) if (value) fields.add(name);
const valueOf = (fact, field) => fact.source.values.get(field) ?? "";
const genderOf = (fact) => fact.gender || (fact.kind === "person" ? NOT_TOLD : undefined);

// The most quoted keep their colour all over the page.
const ranking = tally(facts, (fact) => fact.speaker?.name, "quotations");
const ownColours = new Map(ranking.slice(0, COLOURS.length).map(([name], rank) => [name, COLOURS[rank]]));
const colourOf = (name) => ownColours.get(name) ?? GREY;

// What a click has chosen: a speaker, and a value of the chart's field.
const chosen = { speaker: undefined, value: undefined };

function download(name, table) {
  const spell = (value) => {
    const isFormula = typeof value === "string" && /^(\s*[=+\-@]|[\t\r])/.test(value);
    const text = `${isFormula ? "'" : ""}${value ?? ""}`;
    return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const lines = table.map((cells) => `${cells.map(spell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  Object.assign(element("a", ""), { href, download: name }).click();
}
