// The time axis: linear inside a window and logarithmic on both sides of it,
// so that a five-day stay and decades of history share one screen.

const HOUR = 60;
const DAY = 24 * HOUR;
const WEEK = 7 * DAY;
const YEAR = 365 * DAY;
const MONTH = YEAR / 12;

const midnight = (note, minute) => Math.floor((note.zero + minute) / DAY) * DAY - note.zero;

/** The first and last minute of anything in the note. */
function extentOf(note) {
  const times = Object.values(note.marks).flatMap((day) => [day, day + DAY]);
  for (const { start, end } of [...note.events, ...note.timexes]) times.push(...(start ?? []), ...(end ?? []));
  return times.length ? [times.reduce((a, b) => Math.min(a, b)), times.reduce((a, b) => Math.max(a, b))] : [0, DAY];
}

/** The stay; failing that, the run of days on which most of the story happens. */
function homeWindow(note) {
  const { ADMISSION: admitted, DISCHARGE: discharged } = note.marks;
  let [from, to] = [admitted, discharged + DAY];
  if (!(from < to)) {
    const sharp = [...note.events, ...note.timexes].filter(({ start }) => start && start[2] - start[1] <= 2 * WEEK);
    const days = [...sharp.map(({ start }) => midnight(note, start[0])), ...Object.values(note.marks)];
    const runs = [];
    for (const day of days.sort((a, b) => a - b)) {
      if (runs.length && day - runs.at(-1).at(-1) <= WEEK) runs.at(-1).push(day);
      else runs.push([day]);
    }
    const longest = runs.reduce((best, run) => (run.length > best.length ? run : best), runs[0] ?? [midnight(note, 0)]);
    [from, to] = [longest[0], longest.at(-1) + DAY];
  }
  const margin = Math.max((to - from) * 0.03, 3 * HOUR);
  return [from - margin, to + margin];
}

/** `x` maps a minute to a fraction of the width, and `time` maps it back. */
function makeScale([from, to], [first, last]) {
  const span = to - from;
  const knee = span / 6;
  const flank = (reach, most) => {
    const depth = Math.log1p(Math.max(reach, 0) / knee);
    return { depth: depth || 1, width: Math.min(most, depth * 0.055) };
  };
  const [past, future] = [flank(from - first, 0.25), flank(last - to, 0.17)];
  const edge = 0.012;
  const [left, right] = [edge + past.width, 1 - edge - future.width];
  return {
    from, to, left, right,
    first: Math.min(first, from),
    last: Math.max(last, to),
    x(minute) {
      if (minute < from) return Math.max(left - (past.width * Math.log1p((from - minute) / knee)) / past.depth, 0);
      if (minute > to) return Math.min(right + (future.width * Math.log1p((minute - to) / knee)) / future.depth, 1);
      return left + ((right - left) * (minute - from)) / span;
    },
    time(x) {
      if (x < left) return past.width ? from - knee * Math.expm1((Math.min(left - x, past.width) / past.width) * past.depth) : from;
      if (x > right) return future.width ? to + knee * Math.expm1((Math.min(x - right, future.width) / future.width) * future.depth) : to;
      return from + (span * (x - left)) / (right - left);
    },
  };
}
