// The table of speakers, and the chart. The chart is a table too, in which each series has a column
// under its name, so that no bar is known by its colour alone.

const SPEAKERS_AT_ONCE = 100;
const BARS_AT_ONCE = 100;
const MOST_SERIES = 5;
const LEAST_LEADING_SHARE = 0.3;
const ORDERED_FIELDS = /^(.*\.)?(month|year|date|datum|published)$/i;
const SERIES = {
  speakers: (fact) => fact.speaker?.name,
  genders: genderOf,
  kinds: (fact) => fact.kind || undefined,
  types: (fact) => fact.type || undefined,
};
const MEASURES = ["quotations", "words", "documents"];
const speakerColumns = ["name", ...["kind", "gender"].filter((key) => speakers.some((speaker) => speaker[key])), ...MEASURES];
const order = { column: "quotations", descending: true };

function bar(value, most, label, colour) {
  const node = paint(element("div", value ? "bar" : "bar empty", element("i", ""), value ? label : "–"), colour);
  node.style.setProperty("--length", most ? value / most : 0);
  return node;
}

function countSpeakers(found) {
  const lines = new Map();
  for (const fact of found) {
    if (!fact.speaker) continue;
    const { speaker } = fact;
    const line = remember(lines, speaker, () => ({ ...speaker, speaker, quotations: 0, words: 0, documents: 0 }));
    line.quotations += fact.quotations;
    line.words += fact.words;
    if (line.source !== fact.source) line.documents += fact.source.weight; // facts come by source
    line.source = fact.source;
  }
  const { column, descending } = order;
  const compare = MEASURES.includes(column) ? (a, b) => a - b : compareTexts;
  return [...lines.values()].sort(
    (a, b) =>
      (descending ? -1 : 1) * compare(a[column], b[column]) ||
      b.quotations - a.quotations || b.words - a.words || compareTexts(a.name, b.name),
  );
}

function drawSpeaker(line, most) {
  const name = clipped("span", line.name);
  name.title = line.variants.join("\n");
  if (line.variants.length > 1) name.append(element("span", "hint", ` ${line.variants.slice(1).join(", ")}`));
  const special = {
    name,
    quotations: bar(line.quotations, most, spellNumber(line.quotations), colourOf(line.name)),
    words: element("td", "number", spellNumber(line.words)),
    documents: element("td", "number", spellNumber(line.documents)),
  };
  const node = row("td", speakerColumns.map((column) => special[column] ?? line[column]));
  node.setAttribute("aria-current", line.speaker === chosen.speaker);
  return onChoice(node, () => choose("speaker", line.speaker));
}

function drawSpeakerColumn(column) {
  const button = element("button", "", column);
  const head = element("th", ["words", "documents"].includes(column) ? "number" : "", button);
  if (column === order.column) head.setAttribute("aria-sort", order.descending ? "descending" : "ascending");
  button.onclick = () => {
    order.descending = column === order.column ? !order.descending : MEASURES.includes(column);
    order.column = column;
    refresh();
    $("speaker-columns").querySelector("[aria-sort] button").focus();
  };
  return head;
}

function showSpeakers(found) {
  const lines = countSpeakers(found);
  const most = lines.reduce((largest, line) => Math.max(largest, line.quotations), 0);
  $("speakers-title").textContent = `Speakers (${spellNumber(lines.length)})`;
  $("speaker-columns").replaceChildren(row("th", speakerColumns.map(drawSpeakerColumn)));
  showInSteps(lines, SPEAKERS_AT_ONCE, $("speakers"), $("more-speakers"), (line) => drawSpeaker(line, most));
  $("download-speakers").onclick = () => {
    const columns = ["name", "variants", "kind", "gender", ...MEASURES];
    const cells = (line) => columns.map((key) => (key === "variants" ? line.variants.join(" | ") : line[key]));
    download("speakers.csv", [columns, ...lines.filter((line) => !chosen.speaker || line.speaker === chosen.speaker).map(cells)]);
  };
}

// A series keeps its colour under any filter.
const seriesNames = new Map();
function seriesColour(series, name) {
  if (series === "speakers") return colourOf(name);
  const names = remember(seriesNames, series, () => tally(facts, SERIES[series]).map(([key]) => key).sort());
  return name === NOT_TOLD ? GREY : OTHER_COLOURS[names.indexOf(name) % OTHER_COLOURS.length];
}

// Each line has its `whole` from `everyone`, and a value for each series from `found`.
function countByField(found, everyone, field, series, measure) {
  const keyOf = SERIES[series];
  const names = tally(found, keyOf, measure).slice(0, MOST_SERIES).map(([name]) => name);
  const comparable = series === "genders" ? everyone.filter(genderOf) : everyone;
  const wholes = tally(comparable, (fact) => valueOf(fact, field), measure);
  const lines = new Map(wholes.map(([name, whole]) => [name, { name, whole, values: names.map(() => 0) }]));
  for (const fact of found) {
    const column = names.indexOf(keyOf(fact));
    if (column >= 0) lines.get(valueOf(fact, field)).values[column] += fact[measure];
  }
  const shown = (line) => line.values.reduce((total, value) => total + value, 0);
  const compare = ORDERED_FIELDS.test(field) ? (a, b) => compareTexts(a.name, b.name) : (a, b) => shown(b) - shown(a);
  return { names, lines: [...lines.values()].sort(compare) };
}

function countWithoutField(found, everyone, series, measure) {
  const whole = sum(series === "genders" ? everyone.filter(genderOf) : everyone, measure);
  const lines = tally(found, SERIES[series], measure).map(([name, value]) => ({ name, whole, values: [value] }));
  return { names: [measure], lines };
}

// Shares are those of `everyone`, so that choosing one speaker does not make theirs 100%.
function showChart(found, everyone) {
  const [field, wanted, measure] = ["field", "series", "measure"].map((id) => $(id).value);
  const series = chosen.speaker && wanted !== "types" ? "speakers" : wanted; // who has one gender and kind
  const inShares = $("shares").checked;
  const { names, lines } = field
    ? countByField(found, everyone, field, series, measure)
    : countWithoutField(found, everyone, series, measure);
  const length = (value, line) => (inShares ? value / (line.whole || 1) : value);
  const most = lines.reduce((largest, line) => Math.max(largest, length(Math.max(0, ...line.values), line)), 0);
  const draw = (line) => {
    const bars = line.values.map((value, column) =>
      bar(length(value, line), most, inShares ? percent(value, line.whole) : spellNumber(value),
        seriesColour(series, field ? names[column] : line.name)));
    const node = row("td", [element("th", "", clipped("span", line.name || "(none)")), ...bars]);
    if (!field) return node;
    node.append(element("td", "number", spellNumber(line.whole)));
    node.setAttribute("aria-current", line.name === chosen.value);
    return onChoice(node, () => choose("value", line.name));
  };
  const heads = names.map((name) => Object.assign(element("th", "", name), { title: name }));
  $("chart").classList.toggle("single", names.length === 1);
  $("chart-columns").replaceChildren(row("th", [field, ...heads, ...(field ? [element("th", "number", "all")] : [])]));
  showInSteps(lines, BARS_AT_ONCE, $("bars"), $("more-bars"), draw);
}

// It opens on the outlets, or else on the first field whose values recur. Where the most quoted
// are a small part of all, their bars would tell less than those of the genders.
function setUpChart() {
  const series = Object.keys(SERIES).filter((key) => key === "speakers" || facts.some((fact) => SERIES[key](fact)));
  $("series").append(...series.map((key) => new Option(key)));
  $("field").append(new Option("nothing", ""), ...[...fields].map((field) => new Option(field, field)));
  const recurs = (field) => {
    const { size } = new Set(documents.map((source) => source.values.get(field)));
    return size > 1 && 2 * size <= documents.length;
  };
  const outlet = documents.find((source) => source.outletField)?.outletField;
  $("field").value = counts?.by[0] ?? outlet ?? [...fields].find(recurs) ?? "";
  const leading = ranking.slice(0, MOST_SERIES).reduce((total, [, count]) => total + count, 0);
  if ($("field").value && series.includes("genders") && leading < LEAST_LEADING_SHARE * sum(facts, "quotations"))
    $("series").value = "genders";
}
