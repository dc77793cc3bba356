// Lighting a mention in the text and in the chart at once, with what it is anchored to.

function makeLight(className) {
  let lit = [];
  return (text, chart, id) => {
    for (const element of lit) element.classList.remove(className);
    lit = [...text.piecesOf(id), chart.rowOf(id)].filter(Boolean);
    for (const element of lit) element.classList.add(className);
  };
}

const idAt = ({ target }) => target.closest?.("[data-id]")?.dataset.id ?? null;

/** Calls back with the mention under the pointer. Rows that scroll under a still pointer do not count. */
function onPointing(pane, pointed) {
  let last = null;
  const report = (id) => id !== last && pointed((last = id));
  pane.addEventListener("mousemove", (move) => report(idAt(move)));
  pane.addEventListener("mouseleave", () => report(null));
}
