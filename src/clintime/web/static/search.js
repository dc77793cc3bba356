// Finding by words: in any order and case, by their beginnings, in singular or plural, with or without hyphens.
// And by concept: a whole name finds what the note calls otherwise.

const LONGEST_NAME = 6;

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = (text) => text.match(/[\p{L}\p{N}]+/gu) ?? [];

/** Each word after a space. "X-ray" gives "x", "ray" and "xray". */
function searchable(text) {
  const lower = plain(text);
  const compounds = lower.split(/[^\p{L}\p{N}\p{Pd}/.'’]+/u).map(wordsOf).filter((parts) => parts.length > 1);
  return ` ${[...new Set([...wordsOf(lower), ...compounds.map((parts) => parts.join(""))])].join(" ")} `;
}

/** The `searchable` text of some events and more `texts`, with each name of the events' concepts as one word: "=heartattack". */
function findable(record, events, ...texts) {
  record.namesOf ??= new Map(record.otherNames);
  const names = new Set(events.flatMap(({ concept }) => record.namesOf.get(concept) ?? []));
  const words = searchable([...texts, ...events.flatMap(({ text, concept }) => [text, concept])].join("\n"));
  return words + [...names].map((name) => `=${wordsOf(plain(name)).join("")} `).join("");
}

/** Whether some run of the query's terms, around the one `at`, is a concept's name. */
function hasName(text, terms, at) {
  for (let first = Math.max(at - LONGEST_NAME + 1, 0); first <= at; first++) {
    for (let last = at; last < Math.min(first + LONGEST_NAME, terms.length); last++) {
      const name = terms.slice(first, last + 1).flat().join("");
      if (text.includes(` =${name} `) || text.includes(` =${name.replace(/s$/, "")} `)) return true;
    }
  }
  return false;
}

/** Whether the word begins one of the text, or its other number is there: "biopsies" and "biopsy", "emboli" and "embolus". */
function hasWord(text, word) {
  const stem = word.replace(/(?<=\p{L}{4})(?:ies|es|is|us|um|ae|[aiy])$|(?<=\p{L}{2}[^s])s$/u, "");
  const forms = stem === word ? [] : ["", "s", "e", "es", "y", "ies", "is", "us", "i", "um", "a", "ae"];
  return text.includes(` ${word}`) || forms.some((ending) => text.includes(` ${stem}${ending} `));
}

/** One test of a `searchable` text for each term of the query. */
function termsOf(query) {
  const terms = plain(query).split(/\s+/).map(wordsOf).filter((parts) => parts.length);
  return terms.map((parts, at) => (text) => {
    const joined = [parts, [...parts, ...(terms[at + 1] ?? [])], [...(terms[at - 1] ?? []), ...parts]];
    // "Post op" also finds "postop". The parts of a date or a number count only together.
    return hasName(text, terms, at) || joined.some((some) => hasWord(text, some.join(""))) || (!/^\d+$/.test(parts.join("")) && parts.every((part) => hasWord(text, part)));
  });
}
