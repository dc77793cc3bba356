// A patient's chart. A lane is one row: all the episodes of a concept, or in a stay a single episode.

const DOMAINS = {
  condition: ["Problems", "PROBLEM"],
  drug: ["Drugs", "TREATMENT"],
  procedure: ["Procedures and other treatments", "CLINICAL_DEPT"],
  device: ["Devices", "CLINICAL_DEPT"],
  test: ["Tests", "TEST"],
  other: ["Other events", "OCCURRENCE"],
};
const MOST_STAY_DAYS = 60;

const hueOf = ({ domain }) => DOMAINS[domain][1];
const withWords = (episode) => ({ concept: episode.concept, text: episode.mentions.map((mention) => mention.at(-1)).join("\n") });
/** An open episode is known to last only until it was last heard of. */
const knownEnd = ({ open, start, end }) => Math.max(start[0], end[open ? 1 : 0]);

function laneOf(patient, id, episodes) {
  const [{ concept, domain, id: first }] = episodes;
  let words;
  return { id, episodes, concept, domain, text: concept || first, findable: () => (words ??= findable(patient, episodes.map(withWords))) };
}

/** In the order of their first episodes. Episodes that were saved without text have no concept, and a lane each. */
function lanesOf(patient) {
  const byConcept = new Map();
  for (const episode of patient.episodes) {
    const key = `${episode.domain} ${episode.concept || episode.id}`;
    if (!byConcept.get(key)?.push(episode)) byConcept.set(key, [episode]);
  }
  return (patient.lanes ??= [...byConcept].map(([key, episodes]) => laneOf(patient, key, episodes)));
}

function historyGroups(patient) {
  return Object.entries(DOMAINS).map(([domain, [title]]) => ({ title, members: lanesOf(patient).filter((lane) => lane.domain === domain) }));
}

/** What began and stopped in it, day by day; then what was going on, and what its notes tell of other times. */
function encounterGroups(patient, { from, to, isStay, notes }) {
  const [own, days] = [new Set(notes), new Map()];
  const [ongoing, earlier, later] = [isStay ? "Going on at admission" : "Going on", "Earlier, as its notes tell", "Later, as its notes tell"].map((title) => ({ title, members: [] }));
  const step = to - from > MOST_STAY_DAYS * DAY ? WEEK : DAY;
  function dayOf(minute) {
    const number = Math.floor((minute - from) / step);
    const date = dateAt(patient, from + number * step);
    const title = `${WEEKDAYS[date.getUTCDay()]} ${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`;
    if (!days.has(number)) days.set(number, { title, about: isStay && `${step === DAY ? "day" : "week"} ${number + 1} of the stay`, members: [] });
    return days.get(number);
  }
  for (const episode of [...patient.episodes].sort((a, b) => a.start[0] - b.start[0])) {
    const [start, isTold] = [episode.start[0], episode.mentions.some(([note]) => own.has(note))];
    const group = start >= to ? isTold && later : start >= from ? dayOf(start) : knownEnd(episode) >= from ? ongoing : isTold && earlier;
    if (group) group.members.push(laneOf(patient, episode.id, [episode]));
    const [end] = episode.end;
    if (episode.isEndStated && from <= end && end < to && midnight(patient, end) > start) {
      dayOf(end).members.push({ ...laneOf(patient, `${episode.id} end`, [episode]), stop: episode.domain === "condition" ? "resolved" : "stopped" });
    }
  }
  return [...[...days].sort(([one], [other]) => one - other).map(([, day]) => day), ongoing, later, earlier];
}

/** The bar is the likeliest time, the band its bounds, and a tail says that it was going on when last heard of. */
function shapesOf(episode, { x }) {
  const { start, end, open } = episode;
  const [from, to] = [x(start[0]), x(knownEnd(episode))];
  const [first, last] = [x(start[1]), Math.max(x(start[2]), open ? to : x(end[2]))];
  const [band, bar, tail] = [h(".band"), h(".bar"), open && h(".tail")];
  stretch(band, first, last);
  for (const [name, at] of [["--from", from], ["--to", to]]) band.style.setProperty(name, `${(100 * (at - first)) / (last - first || 1)}%`);
  stretch(bar, from, to);
  if (tail) tail.style.left = `${100 * to}%`;
  const title = [episode.starts[0], episode.ends[0]].filter(Boolean).join(open ? ", " : " to ");
  return h(`.episode.${episode.stated ? "stated" : "estimated"}`, { "data-episode": episode.id, title }, band, tail, bar);
}

/** How `makeChart` draws a patient. Only rows near the screen get shapes, as there may be tens of thousands. */
function patientDrawing(patient, warned, chosenEncounter) {
  const [redraws, near] = [new WeakMap(), new WeakSet()];
  let isPrinting = false;
  const watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      near[isIntersecting ? "add" : "delete"](target);
      redraws.get(target)();
    }
  });

  function rowOf(lane, classes) {
    const { text, episodes, stop } = lane;
    const [stated, [when]] = stop ? [true, episodes[0].ends] : [episodes[0].stated, episodes[0].starts];
    const tags = [stop, episodes.length > 1 && `×${episodes.length}`, warned.has(lane.concept) && "warning"].filter(Boolean);
    const spoken = [text, stop, episodes.length > 1 && `${episodes.length} episodes, the first`, when.replace("≈", "about"), !stop && episodes.at(-1).ends[0], warned.has(lane.concept) && "has a warning"];
    const track = h(".track");
    const element = h("div", { "data-id": lane.id, class: `row ${classes}${stop ? " stop" : ""}`, "aria-label": spoken.filter(Boolean).join(", ") },
      h(".name", { title: text }, h("span", text), tags.map((tag) => h("small.tag", tag))), h(`.when.${stated ? "stated" : "estimated"}`, when), track);
    let [scale, drawn] = [null, null];
    function redraw() {
      if (drawn === scale || !(isPrinting || near.has(element))) return;
      // Of the episodes that would cover each other, one is drawn.
      const place = (episode) => [episode.start[0], knownEnd(episode)].map((minute) => Math.round(400 * scale.x(minute))).join();
      fill(track, [...new Map(episodes.map((episode) => [place(episode), episode])).values()].map((episode) => shapesOf(episode, scale)));
      drawn = scale;
    }
    redraws.set(element, redraw);
    watcher.observe(element);
    return { element, place: (given) => ((scale = given), redraw()) };
  }

  const [firstNote, lastNote] = [Math.min(patient.notes[0]?.at ?? 0, patient.encounters[0]?.from ?? Infinity), patient.last];
  const earliest = patient.episodes.reduce((least, { start }) => Math.min(least, start[0]), firstNote);
  const latest = patient.episodes.reduce((most, episode) => Math.max(most, knownEnd(episode)), lastNote);
  return {
    rowOf,
    extentOf: () => [earliest, latest],
    homeWindow() {
      const { from, to } = chosenEncounter() ?? { from: firstNote, to: lastNote };
      const margin = Math.max((to - from) * 0.04, 3 * HOUR);
      return [from - margin, to + margin];
    },
    staysOf: () => patient.encounters.map(({ from, to, isStay }) => ({ from, to, title: isStay ? "in hospital" : "visit" })),
    forgetRows: () => watcher.disconnect(),
    setPrinting: (is) => (isPrinting = is),
  };
}
