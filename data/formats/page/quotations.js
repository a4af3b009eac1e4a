// The list of quotations, and what their types mean.

const ROWS_AT_ONCE = 100;
const DETAILS = { target: "target", timestamp: "time" };
// By their names in lower case, without signs. A model of one's own may have others.
const TYPES = {
  direct: ["The speaker’s own words, mostly in quotation marks.", "“We are ready,” she said."],
  indirect: ["What was said, retold in a clause that depends on a frame.", "She said that they were ready."],
  reported: ["Only the topic or gist, from which the wording cannot be told.", "She called for patience."],
  freeindirect: ["Retold without a frame; in German news often known by the subjunctive alone.", "There was no need to hurry."],
  indirectfreeindirect: ["An indirect quotation that runs on in sentences without a frame.", "She said that they were ready. There was no need to hurry."],
  explicit: ["The frame names the speaker.", "“Come in,” said Emma."],
  anaphoric: ["The frame has a pronoun or a description.", "“Come in,” she said."],
  implicit: ["There is no frame, and the course of the dialogue tells who speaks.", "“Come in.”"],
};

const explain = (type) => TYPES[type.toLowerCase().replace(/[^a-z]/g, "")] ?? [];
const placeOf = (source) => [source.values.get(source.outletField), source.date].filter(Boolean);

function drawWho(group) {
  const words = partOf(group, speakerRole);
  const name = group.speaker?.name;
  const who = paint(element("div", "who", name ?? element("small", "", words ? "no name" : "no speaker")), colourOf(name));
  if (words && words.toLowerCase() !== name?.toLowerCase()) who.append(element("small", "", element("i", "", words)));
  who.title = name ?? words;
  return who;
}

function drawQuote(group) {
  const notes = [
    ...roles.filter((role) => role !== speakerRole && role !== "frame").map((role) => [role, partOf(group, role)]),
    ...Object.entries(DETAILS).map(([key, label]) => [label, group[key]]),
  ].filter(([, text]) => text).map((note) => note.join(": "));
  if (group.nested) notes.unshift("↳ nested, so not counted");
  return element("td", "", element("span", "", partOf(group, "quote")), element("small", "", notes.join(" · ")));
}

function drawRow(group) {
  const pieces = group.type.split(/(?<=\p{Ll})(?=\p{Lu})/u);
  const type = element("td", "", ...pieces.flatMap((piece) => [piece, element("wbr", "")]));
  type.title = explain(group.type)[0] ?? "";
  if (group.percent !== undefined) type.append(element("small", "", `${group.percent}% sure`));
  const place = element("td", "", clipped("span", group.source.title), ...placeOf(group.source).map((text) => clipped("small", text)));
  const line = row("td", [drawWho(group), drawQuote(group), type, place]);
  return onChoice(line, () => {
    $("rows").querySelector("[aria-current]")?.removeAttribute("aria-current");
    line.setAttribute("aria-current", true);
    reveal(group);
  });
}

function tabulate(found) {
  const details = Object.keys(DETAILS).filter((key) => found.some((group) => key in group));
  const own = ["file", "quote", "type", ...roles, "speaker_name", "speaker_kind", "speaker_gender", ...details, "confidence", "words", "nested"];
  const cells = (group) => [
    group.source.name, partOf(group, "quote"), group.type, ...roles.map((role) => partOf(group, role)),
    hasNames ? group.speaker?.name : "", group.kind, group.gender, ...details.map((key) => group[key]),
    group.percent === undefined ? "" : group.percent / 100, group.words, group.nested ? "yes" : "",
    ...[...fields].map((field) => valueOf(group, field)),
  ];
  return [[...own, ...[...fields].map((field) => (own.includes(field) ? `input_${field}` : field))], ...found.map(cells)];
}

function showRows(found) {
  $("columns").replaceChildren(row("th", ["speaker", "quote", "type", "document"]));
  showInSteps(found, ROWS_AT_ONCE, $("rows"), $("more-rows"), drawRow);
  $("download-rows").onclick = () => download("quotations.csv", tabulate(found));
}

function showTypes(found) {
  const types = tally(found, SERIES.types);
  $("glossary").hidden = types.length === 0;
  $("types").replaceChildren(
    ...types.map(([type, count]) => {
      const [meaning = "", example = ""] = explain(type);
      return row("td", [type, bar(count, types[0][1], spellNumber(count), GREY), element("td", "", meaning, " ", element("i", "", example))]);
    }),
  );
}
