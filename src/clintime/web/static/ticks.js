// Where the axis is labelled: on the calendar, or in an undated note from the day of admission.

const EPOCH = Date.UTC(1900, 0, 1);
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const WEEKDAYS = "Sun Mon Tue Wed Thu Fri Sat".split(" ");
const STEPS = [
  ...[5, 15, 30, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY, 3 * DAY, WEEK, 2 * WEEK],
  ...[1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000, 24000].map((months) => months * MONTH),
];
const LABEL_WIDTH = 50;

const dateAt = (note, minute) => new Date(EPOCH + (note.zero + minute) * 60000);
const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);

/** The nth round time of this step. Weeks start on Monday, as 1900 did. */
function roundTime(note, step, n) {
  if (!note.dated || step < MONTH) return n * step - note.zero;
  return (Date.UTC(2000, n * Math.round(step / MONTH), 1) - EPOCH) / 60000 - note.zero;
}

function roundTimes(note, step, from, to) {
  const base = roundTime(note, step, 0);
  const times = [];
  for (let n = Math.floor((from - base) / step) - 2, time; (time = roundTime(note, step, n)) <= to; n++) {
    if (time >= from) times.push(time);
  }
  return times;
}

/** A label, and what stands under it where it differs from the last tick's. */
function tickWords(note, minute, step) {
  const date = dateAt(note, minute);
  const days = Math.floor((note.zero + minute) / DAY);
  const day = note.dated ? `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]}` : days ? `day ${signed(days)}` : "day 0";
  const year = note.dated ? String(date.getUTCFullYear()) : "";
  if (step < DAY) return [date.toISOString().slice(-13, -8), note.dated ? `${WEEKDAYS[date.getUTCDay()]} ${day}` : day];
  if (step < MONTH) return [day, year];
  if (note.dated) return step < YEAR ? [MONTHS[date.getUTCMonth()], year] : [year, ""];
  const [size, unit] = step < YEAR ? [MONTH, "mo"] : [YEAR, "y"];
  return [days ? `${signed(Math.round((note.zero + minute) / size))} ${unit}` : "day 0", ""];
}

function evenTicks(note, from, to, width) {
  const step = STEPS.find((size) => (size / (to - from)) * width >= LABEL_WIDTH) ?? STEPS.at(-1);
  return roundTimes(note, step, from, to).map((minute) => ({ minute, step }));
}

/** In the compressed flanks, the roundest times that have room. */
function ticksFor(note, scale, width) {
  const ticks = evenTicks(note, scale.from, scale.to, (scale.right - scale.left) * width);
  const hasRoom = (x) => x < width - (note.dated ? 34 : 46) && ticks.every(({ minute }) => Math.abs(scale.x(minute) * width - x) >= LABEL_WIDTH + (note.dated ? -8 : 4));
  for (const step of [50 * YEAR, 10 * YEAR, YEAR, MONTH, WEEK, DAY].filter((size) => size >= (ticks[0]?.step ?? 0))) {
    const before = roundTimes(note, step, Math.max(scale.first, scale.from - 4 * step), scale.from).reverse();
    const after = roundTimes(note, step, scale.to, Math.min(scale.last, scale.to + 4 * step));
    for (const minute of [...before, ...after]) {
      if (hasRoom(scale.x(minute) * width)) ticks.push({ minute, step });
    }
  }
  return labelled(note, ticks.filter(({ minute }) => scale.x(minute) * width < width - 28).sort((a, b) => a.minute - b.minute));
}

function labelled(note, ticks) {
  let last = "";
  return ticks.map(({ minute, step }) => {
    const [label, context] = tickWords(note, minute, step);
    const below = context === last ? "" : context;
    last = context;
    return { minute, label, below };
  });
}
