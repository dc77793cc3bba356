// The chance that an event has started, has ended and is going on (timeline paper, Eq. 8 and Fig. 3).

/** The standard normal's cdf, by Abramowitz and Stegun's 26.2.17. */
function normalCdf(z) {
  const t = 1 / (1 + 0.2316419 * Math.abs(z));
  const series = t * (0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
  const tail = (Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI)) * series;
  return z < 0 ? tail : 1 - tail;
}

function twoPieceCdf([mode, lower, upper], minute) {
  const [left, right] = [Math.max(mode - lower, 1e-6), Math.max(upper - mode, 1e-6)];
  if (minute <= mode) return (2 * left * normalCdf((minute - mode) / left)) / (left + right);
  return 1 - (2 * right * normalCdf((mode - minute) / right)) / (left + right);
}

function curvesOf(note, { start, end }, width) {
  const [top, floor, inset] = [6, 62, 32];
  const reach = [start, end].flatMap(([mode, lower, upper]) => [mode - 2.5 * (mode - lower), mode + 2.5 * (upper - mode)]);
  const margin = Math.max((Math.max(...reach) - Math.min(...reach)) * 0.04, 10);
  const [from, to] = [Math.min(...reach) - margin, Math.max(...reach) + margin];
  const x = (minute) => inset + ((minute - from) / (to - from)) * (width - inset);
  const y = (chance) => floor - chance * (floor - top);
  const even = Array.from({ length: 121 }, (_, step) => from + ((to - from) * step) / 120);
  // A sharp start beside a vague end would fall between even samples.
  const near = [start, end].flatMap(([mode, lower, upper]) => [0.5, 1, 2].flatMap((k) => [mode - k * (mode - lower + 1), mode + k * (upper - mode + 1)]));
  const minutes = [...even, ...near].sort((a, b) => a - b);
  const line = (chance) => minutes.map((minute) => `${x(minute).toFixed(1)},${y(chance(minute)).toFixed(1)}`).join(" ");
  const [started, ended] = [(minute) => twoPieceCdf(start, minute), (minute) => twoPieceCdf(end, minute)];
  const ongoing = (minute) => Math.max(started(minute) - ended(minute), 0);
  const ticks = labelled(note, evenTicks(note, from, to - (to - from) * 0.08, (width - inset) * 0.8)).map(({ minute, label, below }) => [
    svg("line", { class: "rule", x1: x(minute), x2: x(minute), y1: top, y2: floor + 4 }),
    svg("text", { x: x(minute) + 2, y: floor + 13 }, label),
    svg("text", { x: x(minute) + 2, y: floor + 24, class: "below" }, below),
  ]);
  return svg("svg", { viewBox: `0 0 ${width} ${floor + 27}`, role: "img", "aria-label": "The chance that it has started, has ended and is going on" },
    ticks,
    [0, 1].map((chance) => [
      svg("line", { class: "rule", x1: inset, x2: width, y1: y(chance), y2: y(chance) }),
      svg("text", { x: inset - 4, y: y(chance) + 3, "text-anchor": "end" }, `${100 * chance}%`),
    ]),
    svg("polygon", { class: "ongoing", points: `${inset},${floor} ${line(ongoing)} ${width},${floor}` }),
    svg("polyline", { class: "started", points: line(started) }),
    svg("polyline", { class: "ended", points: line(ended) }),
  );
}
