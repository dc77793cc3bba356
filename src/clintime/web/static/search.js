// Finding by words: in any order and case, by their beginnings, in singular or plural, with or without hyphens.

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = (text) => text.match(/[\p{L}\p{N}]+/gu) ?? [];

/** Each word after a space. "X-ray" gives "x", "ray" and "xray". */
function searchable(text) {
  const lower = plain(text);
  const compounds = lower.split(/[^\p{L}\p{N}\p{Pd}/.'’]+/u).map(wordsOf).filter((parts) => parts.length > 1);
  return ` ${[...new Set([...wordsOf(lower), ...compounds.map((parts) => parts.join(""))])].join(" ")} `;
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
    return joined.some((some) => hasWord(text, some.join(""))) || (!/^\d+$/.test(parts.join("")) && parts.every((part) => hasWord(text, part)));
  });
}
