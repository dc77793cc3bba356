// Finding the span of a new mention, in code points.

const codePoints = (text) => Array.from(text).length;

function selectedSpan(element) {
  const selection = getSelection();
  const range = selection.rangeCount && selection.getRangeAt(0);
  if (!range || range.collapsed || !element.contains(range.commonAncestorContainer)) return null;
  const before = document.createRange();
  before.setStart(element, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const start = codePoints(before.toString());
  return [start, start + codePoints(range.toString())];
}

/** Every place that has these whole words and is not marked yet. */
function typedSpans(note, words, marked) {
  const literal = words.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
  if (!literal) return [];
  return [...note.text.matchAll(new RegExp(`(?<![\\p{L}\\p{N}])${literal}(?![\\p{L}\\p{N}])`, "giu"))]
    .map((match) => [codePoints(note.text.slice(0, match.index)), codePoints(match[0])])
    .map(([start, size]) => [start, start + size])
    .filter(([start, end]) => !marked.some(({ span }) => span[0] === start && span[1] === end));
}
