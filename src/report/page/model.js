// The report's data, and what follows from it. The page's scripts are joined into one, this file first.
"use strict";

/**
 * @typedef {{at_ms: number | null, before_ms: number, category: string, text: string}} Mark
 * @typedef {{name: string, file: string | null, bytes: number, problem: string | null}} Attachment
 * @typedef {{file: string, width: number, height: number, duration_ms: number, frames: number, bytes: number,
 *   encoder: string, frozen_ms: number, fps: number, has_sound: boolean, display_width: number,
 *   display_height: number, capture?: string | null}} Clip
 * @typedef {{address: string | null, module: string | null, offset: string | null, function: string | null,
 *   file: string | null, line: number | null, inlined?: boolean}} StackFrame
 * @typedef {{id: number, name: string | null, crashed: boolean, presents?: boolean, truncated?: boolean,
 *   frames: StackFrame[]}} StackThread
 * @typedef {{id: string, time: string, program: string, reason: string, signal: string | null,
 *   exit_code: number | null, clip: Clip | null, problem?: string, dropped_frames: number,
 *   release: string | null, environment: string | null, os: {name: string, version: string}, gpu: string | null,
 *   notes: string[], tags: Record<string, string>, attachments: Attachment[], dropped_marks: number,
 *   cut_marks: number, marks: Mark[], recording_id?: string, title: string, fingerprint: string,
 *   description: string | null, title_frame: number | null, user: string | null, end_seen: boolean,
 *   killed?: boolean, after_ms?: number, threads: StackThread[],
 *   fault: {address: string | null, stack_overflow?: boolean} | null,
 *   input?: InputEntry[],
 *   exception: {type: string, message: string | null} | null}} CrashReport
 */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * The only way in which the report's text enters the page: strings become text nodes.
 * @param {string} tag @param {string} className @param {(string | Node)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) {
    made.className = className;
  }
  made.append(...children);
  return made;
}

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/**
 * The last place in a rising list whose value is at most `value`, or -1.
 * @param {number[]} rising @param {number} value
 */
function lastAtOrBefore(rising, value) {
  let low = 0;
  let high = rising.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = rising[middle] <= value ? [middle + 1, high] : [low, middle];
  }
  return low - 1;
}

/** @param {number[]} stepsUs */
function runningTotalMs(stepsUs) {
  let totalUs = 0;
  return stepsUs.map((step) => (totalUs += step) / 1000);
}

/** @param {number} ms */
function formatDuration(ms) {
  if (ms < 999.5) {
    return `${ms < 100 && !Number.isInteger(ms) ? ms.toFixed(1) : Math.round(ms)} ms`;
  }
  const [size, unit] = ms < 120e3 ? [1e3, "s"] : ms < 7200e3 ? [60e3, "min"] : [3600e3, "h"];
  return `${(ms / size).toFixed(1)} ${unit}`;
}

/** A time on the page's one clock. @param {number} ms */
function formatTime(ms) {
  return `${(ms / 1000).toFixed(3).replace("-", "−")} s`;
}

/** @param {number[]} values */
function median(values) {
  return Float64Array.from(values).sort()[values.length >> 1] ?? 0;
}

/** @param {number} count @param {string} one @param {string} many */
function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/** @type {CrashReport} */
const report = JSON.parse(byId("report").textContent);

/**
 * `frames_us` and `presents_us` are the clip times of the video's frames and of every present, each as a step from
 * the one before; both are empty with no clip. `lasted_us` is the real time from each present to the next, or to
 * the cut. Each of `pauses_us` is a start and an end in clip time, and a real length.
 * @type {{frames_us: number[], presents_us: number[], lasted_us: number[], pauses_us: number[][]}}
 */
const times = JSON.parse(byId("times").textContent);

// Everything is placed on one axis, in milliseconds: clip time or, with no clip, real time from the first present.
const realTimeMs = runningTotalMs([0, ...times.lasted_us]);
const spanMs = report.clip ? report.clip.duration_ms : realTimeMs[realTimeMs.length - 1];
const frameStartsMs = runningTotalMs(times.frames_us);
const presentsMs = report.clip ? runningTotalMs(times.presents_us) : realTimeMs.slice(0, -1);
const marksMs = report.marks.map((mark) => mark.at_ms ?? spanMs - mark.before_ms);
const pauses = times.pauses_us.map(([start, end, lasted]) =>
  ({ startMs: start / 1000, endMs: end / 1000, lastedMs: lasted / 1000 }));

/**
 * How many of these frames fill the first second. Three at least, so that one hitch is not their median.
 * @param {number[]} lastedMs
 */
function framesInASecond(lastedMs) {
  let totalMs = 0;
  const count = lastedMs.findIndex((ms, index) => (totalMs += ms) >= 1000 && index >= 2) + 1;
  return count || lastedMs.length;
}

/** How the game ran. The last present is left out: the cut ended it, and not another frame. */
const pace = (() => {
  const lastedMs = times.lasted_us.map((us) => us / 1000);
  const finished = lastedMs.slice(0, -1);
  const medianMs = median(finished);
  const hitchMs = Math.max(2 * medianMs, medianMs + 12);
  const hitches = finished.flatMap((ms, index) => (ms > hitchMs ? [index] : []));
  const worst = hitches.reduce((a, b) => (lastedMs[b] > lastedMs[a] ? b : a), hitches[0] ?? -1);
  const stillMs = lastedMs.at(-1) ?? report.clip?.frozen_ms ?? 0;
  // Dying takes a moment, and so does noticing it.
  const frozen = report.reason !== "recovered" && stillMs > Math.max(250, hitchMs);
  // Slow frames are few, and a long decline moves the median too, so each end of the clip is measured by itself.
  const lastSecond = finished.length - framesInASecond([...finished].reverse());
  const usualMs = Math.min(medianMs, median(finished.slice(0, framesInASecond(finished))));
  const finalMs = median(finished.slice(lastSecond));
  const slowed = finalMs > 1.25 * usualMs + 2;
  return { lastedMs, medianMs, hitchMs, hitches, worst, stillMs, frozen, usualMs, finalMs, slowed, lastSecond };
})();

/** @param {Mark} mark */
function isOutput(mark) {
  return mark.category === "stdout" || mark.category === "stderr";
}

/** Each category's count and the CSS variable of its colour, in order of appearance. */
const categories = (() => {
  const found = /** @type {Map<string, {count: number, colour: string}>} */ (new Map());
  const fixed = new Map([["stdout", "--quiet"], ["stderr", "--bad"], ["error", "--bad"]]);
  let hues = 0;
  for (const { category } of report.marks) {
    const entry = found.get(category) ?? { count: 0, colour: fixed.get(category) ?? `--hue-${hues++ % 6}` };
    entry.count++;
    found.set(category, entry);
  }
  return found;
})();

/** @param {string} category */
function colourOf(category) {
  return categories.get(category)?.colour ?? "--quiet";
}
