// The note's text with its mentions marked. Spans count code points, and may overlap.

function makeText(note, classesOf) {
  const characters = Array.from(note.text);
  const mentions = [...note.timexes, ...note.events].sort((a, b) => a.span[0] - b.span[0]);
  const cuts = [...new Set([0, characters.length, ...mentions.flatMap(({ span }) => span)])].sort((a, b) => a - b);
  const element = h(".note-text");
  const pieces = new Map(mentions.map(({ id }) => [id, []]));
  const size = ({ span }) => span[1] - span[0];
  let [open, next] = [[], 0];
  cuts.slice(0, -1).forEach((from, at) => {
    while (mentions[next]?.span[0] <= from) open.push(mentions[next++]);
    open = open.filter(({ span }) => span[1] > from);
    const words = characters.slice(from, cuts[at + 1]).join("");
    if (!open.length) return element.append(words);
    const innermost = open.reduce((best, mention) => (size(mention) < size(best) ? mention : best));
    const piece = h("mark", { "data-id": innermost.id, class: classesOf(innermost) }, words);
    for (const { id } of open) pieces.get(id).push(piece);
    element.append(piece);
  });
  return { element, piecesOf: (id) => pieces.get(id) ?? [] };
}
