// The words around the player: the headline, the findings at a glance, and the details.

/** For each reason: what the game did, and what to say when no signal explains it. */
const REASONS = new Map([
  ["crash", ["crashed", "It died, and the system did not say how"]],
  ["exit", ["exited", "It ended by itself"]],
  ["hang", ["stopped responding", "It showed no frame and gave no heartbeat"]],
  ["timeout", ["ran out of time", "It was still running when the time limit came, and was ended"]],
  ["log", ["logged an error", "A line of its output matched a pattern"]],
  ["manual", ["saved a clip", "Saved on request, while the game ran on"]],
  ["recovered", ["ended unseen", "Game and recorder died together, as in a power cut; the last moment may be missing"]],
]);

/** In place of a crash's, when nobody could learn the game's status. */
const UNSEEN_END = ["ended", "Its end was not seen: it may have crashed, or been closed from outside"];
const KILLED = ["was killed", "It was ended from outside, as by the Task Manager"];

const CAUSES = new Map([
  ["SIGSEGV", "Invalid memory access"],
  ["SIGBUS", "Access to misaligned memory, or to a mapped file that shrank"],
  ["SIGABRT", "It aborted: a failed assertion, an uncaught exception or a corrupt heap"],
  ["SIGFPE", "Arithmetic fault, such as an integer division by zero"],
  ["SIGILL", "Illegal instruction, or a trap that the compiler put in"],
  ["SIGTRAP", "It hit a breakpoint with no debugger attached"],
  ["SIGKILL", "Killed from outside, by a person or for want of memory"],
  ["SIGPIPE", "It wrote to a closed pipe or socket"],
  ["SIGSYS", "It made a forbidden system call"],
  ["SIGINT", "Interrupted from the keyboard"],
  ["SIGTERM", "Asked to end by another process"],
  ["SIGHUP", "Its terminal closed"],
  ["EXCEPTION_ACCESS_VIOLATION", "Invalid memory access"],
  ["EXCEPTION_STACK_OVERFLOW", "It ran out of stack"],
  ["EXCEPTION_INT_DIVIDE_BY_ZERO", "Integer division by zero"],
  ["EXCEPTION_ILLEGAL_INSTRUCTION", "Illegal instruction, or a trap that the compiler put in"],
  ["EXCEPTION_BREAKPOINT", "It hit a breakpoint with no debugger attached"],
]);

/** @param {number} bytes */
function formatBytes(bytes) {
  const [size, unit] = bytes < 2 ** 20 ? [2 ** 10, "KiB"] : [2 ** 20, "MiB"];
  return bytes < 1024 ? counted(bytes, "byte") : `${(bytes / size).toFixed(1)} ${unit}`;
}

/** @param {number} frameMs */
function formatRate(frameMs) {
  return `${Number((1000 / frameMs).toFixed(frameMs > 200 ? 1 : 0))} fps`;
}

/** Windows' codes are known by their hex digits. @param {number} code */
function formatExitCode(code) {
  return code >= 0 && code < 0x10000 ? String(code) : `0x${(code >>> 0).toString(16).toUpperCase()}`;
}

function showHeadline() {
  const unseen = report.reason === "crash" && !report.end_seen && !report.signal && !report.exception;
  const [did, unexplained] = report.killed ? KILLED : unseen ? UNSEEN_END
    : REASONS.get(report.reason) ?? ["made a report", ""];
  const headline = `${report.program || "The game"} ${did}`;
  const cause = report.signal ?? (report.exit_code === null ? "" : `status ${formatExitCode(report.exit_code)}`);
  document.title = `${report.title} · ${headline} · crashcam`;
  document.body.dataset.reason = byId("reason").textContent = report.reason;
  byId("title").textContent = report.title;
  byId("description").textContent = report.description;
  byId("headline").textContent = headline;
  byId("cause").textContent = cause;
  byId("cause").hidden = report.title.toUpperCase().includes(cause.toUpperCase());
  const signalled = report.exception ? `It reported an exception${report.reason === "manual" ? ", and ran on" : ""}`
    : report.signal && (CAUSES.get(report.signal) ?? "A fault or a signal ended it");
  const meanings = report.recording_id ? [unexplained, signalled ?? "It ended without recovering"]
    : [signalled ?? unexplained];
  const date = new Date(report.time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });
  for (const part of [...meanings, date, report.release, report.environment]) {
    if (part) {
      byId("subtitle").append(element("span", "", part));
    }
  }
}

/** @param {{label: string, value: string, detail: string, alarming?: boolean, go?: () => void}} finding */
function addFinding({ label, value, detail, alarming, go }) {
  const card = element("li", alarming ? "panel alarming" : "panel", element("span", "label", label),
    element("strong", "", value), element("span", "quiet", detail));
  if (go) {
    card.setAttribute("role", "button");
    card.tabIndex = 0;
    card.onclick = go;
    card.onkeydown = (event) => void (event.key === "Enter" && go());
  }
  byId("findings").append(card);
}

/** @param {MarkList} markList */
function findLastWords(markList) {
  for (const output of [false, true]) {
    const index = report.marks.findLastIndex((mark) =>
      isOutput(mark) === output && mark.category !== "input" && mark.text.trim());
    const mark = report.marks[index];
    if (mark) {
      const when = `at ${formatTime(marksMs[index])}, ${formatDuration(mark.before_ms)} before the end`;
      addFinding({ label: output ? "Last output" : "Last mark", value: mark.text,
        detail: mark.category ? `${mark.category}, ${when}` : when, go: () => markList.choose(index) });
    }
  }
}

/** @param {Player} player */
function findPace(player) {
  if (pace.medianMs <= 0) {
    return;
  }
  const rate = formatRate(pace.medianMs);
  const hitched = pace.hitches.length > 0;
  if (pace.slowed) {
    const worst = hitched ? `; the worst hitch took ${formatDuration(pace.lastedMs[pace.worst])}` : "";
    addFinding({ label: "Frame rate", value: `Slowed from ${formatRate(pace.usualMs)} to ${formatRate(pace.finalMs)}`,
      detail: `${formatDuration(pace.finalMs)} a frame at the end${worst}`, alarming: true,
      go: () => player.seek(presentsMs[pace.lastSecond]) });
    return;
  }
  addFinding({
    label: "Frame rate",
    value: hitched ? `${rate} with ${counted(pace.hitches.length, "hitch", "hitches")}` : `${rate}, steady`,
    detail: hitched ? `the worst took ${formatDuration(pace.lastedMs[pace.worst])}`
      : `${formatDuration(pace.medianMs)} a frame`,
    alarming: hitched,
    go: hitched ? () => player.seek(presentsMs[pace.worst]) : undefined,
  });
}

/** With --after, the clip goes on past what the report is about. @param {Player} player */
function findTrigger(player) {
  const afterMs = report.after_ms ?? 0;
  if (afterMs > 0 && report.clip) {
    // Clip time leaves out most of a stall, so the moment is found by its present.
    const realMs = realTimeMs[realTimeMs.length - 1] - afterMs;
    const index = lastAtOrBefore(realTimeMs, realMs);
    const ms = index >= 0 ? Math.min(presentsMs[index] + realMs - realTimeMs[index], presentsMs[index + 1] ?? spanMs)
      : spanMs - afterMs;
    addFinding({ label: report.reason === "log" ? "The line" : "The save", value: `At ${formatTime(Math.ceil(ms))}`,
      detail: `the clip also holds the ${formatDuration(afterMs)} after it`, go: () => player.seek(ms) });
  }
}

/** @param {Player} player */
function findPauses(player) {
  if (pauses.length > 0) {
    const totalMs = pauses.reduce((sum, pause) => sum + pause.lastedMs, 0);
    addFinding({ label: "Recording", value: `Paused for ${formatDuration(totalMs)}`,
      detail: `${counted(pauses.length, "pause")} that the game asked for, with no picture or sound`,
      go: () => player.seek(pauses[pauses.length - 1].startMs) });
  }
}

/** Says why the picture is not that of the playhead's moment. @param {Player} player @param {MarkList} markList */
function showNotice(player, markList) {
  const pause = pauses.find(({ startMs, endMs }) => startMs <= player.positionMs && player.positionMs <= endMs);
  const early = report.clip && marksMs[markList.chosen] < 0;
  const text = player.seeking === "refused"
    ? "This server does not allow seeking. Play the clip from its start, or download it."
    : early ? `This mark is from ${formatTime(-marksMs[markList.chosen])} before the footage. The first frame is shown.`
      : pause ? `The game paused the recording here for ${formatDuration(pause.lastedMs)}. The frame before is shown.` : "";
  if (byId("notice").textContent !== text) {
    byId("notice").textContent = text;
  }
}

/** @param {Player} player */
function findEnding(player) {
  if (report.reason === "recovered" || (!report.clip && presentsMs.length === 0)) {
    return;
  }
  if (report.clip?.capture === "window") {
    addFinding({ label: "At the end", value: pace.frozen ? `Unchanged for ${formatDuration(pace.stillMs)}` : "Still changing",
      detail: "the window’s picture, read from outside", go: () => player.seek(spanMs) });
    return;
  }
  const unrecordedMs = (report.clip?.frozen_ms ?? 0) - pace.stillMs;
  const stoppedEarly = unrecordedMs > 250 + 1000 / (report.clip?.fps ?? 1);
  const stillness = report.reason === "crash" ? "a crash handler or a core dump counts" : "no frame came in that time";
  addFinding({
    label: "At the end",
    value: pace.frozen ? `Frozen for ${formatDuration(pace.stillMs)}` : "Still drawing",
    detail: stoppedEarly ? `its last ${formatDuration(unrecordedMs)} of frames were not recorded`
      : pace.frozen ? stillness : `last frame ${formatDuration(Math.round(pace.stillMs))} before`,
    alarming: pace.frozen || stoppedEarly,
    go: () => player.seek(spanMs),
  });
}

/** Fills a list, and shows its panel only if it has something. @param {string} id @param {Node[]} items */
function fillPanel(id, items) {
  byId(id).append(...items);
  /** @type {HTMLElement} */ (byId(id).parentElement).hidden = items.length === 0;
}

/** @param {[string, string | null | false][]} pairs */
function definitions(pairs) {
  return pairs.flatMap(([term, value]) =>
    typeof value === "string" ? [element("dt", "", term), element("dd", "", value)] : []);
}

/** @param {{name: string, file: string | null, bytes?: number, problem?: string | null}} entry */
function fileRow({ name, file, bytes, problem }) {
  const link = element(file ? "a" : "span", "", name);
  if (file) {
    link.setAttribute("href", file.split("/").map(encodeURIComponent).join("/"));
  }
  const size = file && bytes !== undefined ? formatBytes(bytes) : "";
  return element("li", "", link, element("span", "quiet", size), element("p", "", problem ?? ""));
}

function showDetails() {
  const { clip } = report;
  fillPanel("notes", report.notes.map((note) => element("li", "", note)));
  fillPanel("tags", definitions(Object.entries(report.tags)));
  fillPanel("facts", definitions([
    ["Id", report.id],
    ["Recording", report.recording_id ?? null],
    ["Fingerprint", report.fingerprint],
    ["User", report.user],
    ["Time", report.time],
    ["Exit status", report.exit_code !== null && formatExitCode(report.exit_code)],
    ["Release", report.release],
    ["Environment", report.environment],
    ["System", `${report.os.name} ${report.os.version}`],
    ["GPU", report.gpu],
    ["Clip", clip && `${clip.width}×${clip.height}, ${counted(clip.frames, "frame")}${clip.has_sound ? ", sound" : ""}`],
    ["Encoder", clip && clip.encoder],
    ["Dropped", report.dropped_frames > 0 && counted(report.dropped_frames, "frame")],
  ]));
  const own = [...(clip ? [{ name: clip.file, file: clip.file, bytes: clip.bytes }] : []),
    { name: "report.json", file: "report.json" }];
  fillPanel("files", [...report.attachments, ...own].map(fileRow));
}
