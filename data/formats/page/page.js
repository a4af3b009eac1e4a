// The totals and the filters, which hold the page together.

function showTotals() {
  const named = sum(facts.filter((fact) => fact.speaker), "quotations");
  const all = counts ? named + counts.unnamed : facts.length;
  const genders = new Map(tally(facts, (fact) => fact.gender || undefined, "quotations"));
  const told = [...genders.values()].reduce((total, count) => total + count, 0);
  const totals = [
    ["documents", spellNumber(counts?.documents ?? documents.length)],
    ["quotations", spellNumber(all)],
    [hasNames ? "named speakers" : "speakers, by their words", spellNumber(ranking.length)],
    [hasNames ? "without a name" : "without a speaker", percent(all - named, all)],
  ];
  if (told) totals.push([`by women, of ${spellNumber(told)} quotations with a known gender`, percent(genders.get("female") ?? 0, told)]);
  $("totals").append(...totals.map(([label, value]) => element("div", "", element("dt", "", label), element("dd", "", value))));
  const nested = counts?.nested ?? groups.length - facts.length;
  $("note").textContent = [
    nested && `Not counted: ${spellNumber(nested)} nested in other quotations.`,
    !hasNames && "These results have no names, so a speaker is the words in the text, such as “she”.",
    counts && "The table, the chart and the share of women hold only the quotations with a name.",
    "Click a row to see only that.",
  ].filter(Boolean).join(" ");
}

function speakerTest() {
  const text = fold($("speaker").value.trim());
  const [kind, gender, named] = ["kind", "gender", "named"].map((id) => $(id).value);
  const spellings = (speaker) => (speaker ? (speaker.folded ??= fold(speaker.variants.join("\n"))) : "");
  const words = (fact) => (fact.spans ? (fact.foldedSpeaker ??= fold(partOf(fact, speakerRole))) : "");
  return (fact) =>
    (!kind || fact.kind === kind) &&
    (!gender || genderOf(fact) === gender) &&
    (!named || Boolean(fact.speaker) === (named === "with")) &&
    (!text || spellings(fact.speaker).includes(text) || words(fact).includes(text));
}

function quoteTest() {
  const text = $("words").value.trim().toLowerCase();
  const type = $("type").value;
  return (fact) =>
    (!type || fact.type === type) &&
    (!text || (fact.lowerQuote ??= partOf(fact, "quote").toLowerCase()).includes(text));
}

// A second click undoes the choice. The list in which it was made stays as far open as it was.
function choose(what, value) {
  const [list, more] = what === "speaker" ? [$("speakers"), $("more-speakers")] : [$("bars"), $("more-bars")];
  const [shown, top] = [list.rows.length, more.parentNode.scrollTop];
  chosen[what] = chosen[what] === value ? undefined : value;
  refresh();
  while (list.rows.length < shown && !more.hidden) more.onclick();
  more.parentNode.scrollTop = top;
  list.querySelector('[aria-current="true"]')?.focus({ preventScroll: true });
}

function showChips() {
  const labels = { speaker: chosen.speaker?.name, value: `${$("field").value}: ${chosen.value || "(none)"}` };
  const chip = (what) =>
    Object.assign(element("button", "", `${labels[what]} ×`), { type: "button", onclick: () => choose(what, chosen[what]) });
  $("chips").replaceChildren(...Object.keys(chosen).filter((what) => chosen[what] !== undefined).map(chip));
}

function showCount(found) {
  const outer = found.filter((fact) => !fact.nested);
  const nested = found.length - outer.length;
  $("count").textContent =
    `${spellNumber(sum(outer, "quotations"))} of ${spellNumber(sum(facts, "quotations"))} ` +
    `${comparing ? "predicted " : ""}quotations${nested ? `, and ${spellNumber(nested)} nested` : ""}`;
}

// The table and the chart each keep the rows beside the one that is chosen in them.
function refresh() {
  const [fitsSpeaker, fitsQuote, field] = [speakerTest(), quoteTest(), $("field").value];
  const isChosenSpeaker = (fact) => !chosen.speaker || fact.speaker === chosen.speaker;
  const hasChosenValue = (fact) => chosen.value === undefined || valueOf(fact, field) === chosen.value;
  const wanted = (fact) => isChosenSpeaker(fact) && hasChosenValue(fact) && fitsQuote(fact) && fitsSpeaker(fact);
  const found = (counts ? facts : groups).filter(wanted);
  showChips();
  showCount(found);
  const isFiltered = $("chips").hasChildNodes() || [...$("filters").elements].some((control) => control.value);
  $("clear").hidden = !isFiltered;
  const texts = documents.filter((source) => !isFiltered || source.groups.some(wanted) || source.gold?.some(wanted));
  showInSteps(texts, TEXTS_AT_ONCE, $("texts"), $("more-texts"), drawText);
  if (comparing) return;
  const everyone = facts.filter(fitsQuote);
  const fitting = everyone.filter(fitsSpeaker);
  showSpeakers(fitting.filter(hasChosenValue));
  showChart(fitting.filter(isChosenSpeaker), everyone);
  if (counts) return;
  showRows(found);
  showTypes(found.filter((group) => !group.nested));
}

function setUpFilters() {
  for (const [id, keyOf] of [["type", SERIES.types], ["kind", SERIES.kinds], ["gender", SERIES.genders]]) {
    const values = tally(counts ? facts : allGroups, keyOf).map(([value]) => value);
    $(id).append(...values.map((value) => new Option(value, value)));
    $(id).parentNode.hidden ||= values.length === 0;
  }
  $("naming").hidden ||= !hasNames;
  $("filters").oninput = $("series").oninput = $("measure").oninput = $("shares").oninput = refresh;
  $("filters").onsubmit = (event) => event.preventDefault();
  $("field").oninput = () => {
    chosen.value = undefined;
    refresh();
  };
  $("clear").onclick = () => {
    $("filters").reset();
    chosen.speaker = chosen.value = undefined;
    refresh();
  };
}

if (comparing) {
  document.title = document.querySelector("h1").textContent = "Gold beside prediction";
  $("texts-title").textContent = "Documents, the worst first";
}
if (counts) document.title = document.querySelector("h1").textContent = "Who gets quoted";
if (comparing || counts) {
  document.body.className = comparing ? "comparing" : "counts";
  for (const node of document.querySelectorAll(comparing ? ".counted" : ".quoted")) node.hidden = true;
}
setUpFilters();
setUpChart();
if (!comparing) showTotals();
showLegend();
refresh();
