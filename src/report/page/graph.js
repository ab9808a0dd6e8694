// The frame-time graph, which is also the seek bar. Each present is a bar as wide and as tall as it lasted.

const MARK_LANE_PX = 10;
const LABEL_LANE_PX = 14;
const AXIS_LANE_PX = 16;
const GUTTER_PX = 46;
const MOST_HITCH_LABELS = 6;
const SNAP_PX = 8;

class Graph {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.box = byId("graph");
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("bars"));
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.style = getComputedStyle(document.body);
    /** @type {number[]} */
    this.marks = [];
    this.width = this.floor = this.pressedX = 0;
    // A long stall is cut off and labelled, or it would flatten every other bar.
    const worstMs = Math.max(pace.lastedMs[pace.worst] ?? 0, pace.frozen ? pace.stillMs : 0);
    this.topMs = clamp(worstMs, 1.5 * pace.hitchMs, 3 * pace.hitchMs);

    this.box.hidden = byId("graph-title").hidden = spanMs <= 0;
    this.box.setAttribute("aria-valuemax", String(spanMs / 1000));
    this.box.onpointerdown = (event) => {
      this.box.setPointerCapture(event.pointerId);
      this.pressedX = event.clientX;
      this.point(event);
    };
    this.box.onpointermove = (event) => this.point(event);
    this.box.onpointerleave = () => this.describe(player.positionMs);
    new ResizeObserver(() => this.draw()).observe(this.box);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
    player.follow(() => this.followPlayhead());
  }

  /** @param {number[]} marks */
  showMarks(marks) {
    this.marks = marks;
    this.draw();
  }

  followPlayhead() {
    const ms = this.player.positionMs;
    byId("playhead").style.left = `calc(${GUTTER_PX}px + (100% - ${GUTTER_PX}px) * ${ms / (spanMs || 1)})`;
    this.box.setAttribute("aria-valuenow", (ms / 1000).toFixed(3));
    this.describe(ms);
  }

  /** @param {PointerEvent} event */
  point(event) {
    const x = event.clientX - this.box.getBoundingClientRect().left;
    const pressed = this.box.hasPointerCapture(event.pointerId);
    const dragged = pressed && Math.abs(event.clientX - this.pressedX) > SNAP_PX / 2;
    const hitch = dragged ? undefined : this.hitchNear(x);
    const ms = hitch === undefined ? clamp((x - GUTTER_PX) / (this.width - GUTTER_PX), 0, 1) * spanMs : presentsMs[hitch];
    if (pressed) {
      this.player.seek(ms);
    }
    this.describe(ms);
  }

  /** The nearest hitch within reach that is too narrow to aim at; of several in one place, the longest. @param {number} x */
  hitchNear(x) {
    const reachable = pace.hitches.flatMap((index) => {
      const [left, width] = this.extent(index);
      const distance = Math.max(left - x, x - left - width, 0);
      return distance <= SNAP_PX && (distance > 0 || width < 3 * SNAP_PX) ? [{ index, distance }] : [];
    });
    return reachable.sort((a, b) => a.distance - b.distance || pace.lastedMs[b.index] - pace.lastedMs[a.index])[0]?.index;
  }

  /** @param {number} ms */
  describe(ms) {
    const index = Math.max(0, lastAtOrBefore(presentsMs, ms));
    const lasted = formatDuration(pace.lastedMs[index] ?? 0);
    byId("readout").textContent =
      presentsMs.length === 0 ? (report.clip?.capture === "window" ? "unknown: the window was read from outside" : "none was recorded")
        : index === presentsMs.length - 1 ? `the last frame, ${lasted} before the end`
          : `${lasted} at ${formatTime(Math.ceil(ms))}`;
  }

  /** @param {number} ms */
  x(ms) {
    return GUTTER_PX + (ms / spanMs) * (this.width - GUTTER_PX);
  }

  /** @param {number} lastedMs */
  y(lastedMs) {
    return this.floor - Math.min(1, lastedMs / this.topMs) * (this.floor - MARK_LANE_PX - LABEL_LANE_PX);
  }

  /** @param {string} variable */
  ink(variable) {
    this.pen.fillStyle = this.style.getPropertyValue(variable);
  }

  draw() {
    this.width = this.box.clientWidth;
    this.floor = this.box.clientHeight - AXIS_LANE_PX;
    this.canvas.width = this.width * devicePixelRatio;
    this.canvas.height = this.box.clientHeight * devicePixelRatio;
    if (this.width > GUTTER_PX) {
      this.pen.scale(devicePixelRatio, devicePixelRatio);
      this.pen.font = `10px ${this.style.fontFamily}`;
      this.pen.textBaseline = "middle";
      this.drawLevels();
      this.drawSeconds();
      this.drawBars();
      this.drawPauses();
      this.drawOutliers();
      this.drawMarks();
    }
  }

  drawLevels() {
    let lastY = this.floor;
    this.pen.textAlign = "right";
    this.ink("--line");
    this.pen.fillRect(GUTTER_PX, this.floor, this.width, 1);
    for (const ms of presentsMs.length ? [1000 / 240, 1000 / 120, 1000 / 60, 1000 / 30, 50, 100, 250, 500, 1000] : []) {
      const y = Math.round(this.y(ms));
      if (ms <= 1.02 * this.topMs && lastY - y >= 12) {
        this.ink("--line");
        this.pen.fillRect(GUTTER_PX, y, this.width, 1);
        this.ink("--quiet");
        this.pen.fillText(formatDuration(Math.round(ms)), GUTTER_PX - 6, y);
        lastY = y;
      }
    }
  }

  drawSeconds() {
    const steps = [0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600];
    const seconds = steps.find((s) => this.x(s * 1000) - GUTTER_PX >= 56) ?? Math.ceil(spanMs / 4000);
    this.pen.textAlign = "center";
    this.ink("--quiet");
    for (let tick = 0; this.x(tick * seconds * 1000) < this.width - 14; tick++) {
      const x = Math.round(this.x(tick * seconds * 1000));
      this.pen.fillRect(x, this.floor, 1, 3);
      this.pen.fillText(`${Number((tick * seconds).toFixed(1))} s`, x, this.floor + 10);
    }
  }

  /** The left edge and width of a present's bar, in whole pixels. @param {number} index */
  extent(index) {
    const left = Math.min(Math.floor(this.x(presentsMs[index])), this.width - 1);
    return [left, Math.max(1, Math.floor(this.x(presentsMs[index + 1] ?? spanMs)) - left)];
  }

  drawBars() {
    this.ink("--bar");
    for (let index = 0; index < presentsMs.length - 1; index++) {
      if (pace.lastedMs[index] <= pace.hitchMs) {
        const [left, width] = this.extent(index);
        const top = this.y(pace.lastedMs[index]);
        this.pen.fillRect(left, top, width, this.floor - top);
      }
    }
  }

  drawPauses() {
    this.pen.textAlign = "center";
    for (const { startMs, endMs } of pauses) {
      const [left, width] = [this.x(startMs), Math.max(2, this.x(endMs) - this.x(startMs))];
      this.ink("--quiet");
      this.pen.globalAlpha = 0.25;
      this.pen.fillRect(left, MARK_LANE_PX, width, this.floor - MARK_LANE_PX);
      this.pen.globalAlpha = 1;
      if (width > this.pen.measureText("paused").width) {
        this.pen.fillText("paused", left + width / 2, MARK_LANE_PX + LABEL_LANE_PX / 2);
      }
    }
  }

  /** The hitches and the final freeze, never too thin to see, and the longest with their length. */
  drawOutliers() {
    const last = presentsMs.length - 1;
    const outliers = [...pace.hitches, ...(pace.frozen && last >= 0 ? [last] : [])];
    /** @type {number[]} */
    const labelled = [];
    this.pen.textAlign = "center";
    for (const index of outliers.sort((a, b) => pace.lastedMs[b] - pace.lastedMs[a])) {
      const [left, width] = this.extent(index);
      const top = this.y(pace.lastedMs[index]);
      this.ink(index === last ? "--bad" : "--hitch");
      this.pen.fillRect(left, top, Math.max(2, width), 2);
      this.pen.globalAlpha = width > 24 ? 0.45 : 1;
      this.pen.fillRect(left, top, Math.max(2, width), this.floor - top);
      this.pen.globalAlpha = 1;
      const label = `${index === last ? "frozen " : ""}${formatDuration(Math.round(pace.lastedMs[index]))}`;
      const half = this.pen.measureText(label).width / 2;
      const x = clamp(left + width / 2, GUTTER_PX + half, this.width - half - 4);
      if (labelled.length < MOST_HITCH_LABELS && labelled.every((other) => Math.abs(other - x) > half + 36)) {
        this.ink(index === last ? "--bad" : "--warn");
        this.pen.fillText(label, x, top - 6);
        labelled.push(x);
      }
    }
  }

  /** The game's own marks go over its output, which can be a solid band. */
  drawMarks() {
    const inView = this.marks.filter((index) => marksMs[index] >= 0);
    for (const output of [true, false]) {
      for (const index of inView.filter((i) => isOutput(report.marks[i]) === output)) {
        const x = Math.min(Math.round(this.x(marksMs[index])) - 1, this.width - 2);
        this.ink(colourOf(report.marks[index].category));
        this.pen.fillRect(x, output ? 4 : 0, 2, output ? 4 : MARK_LANE_PX - 2);
      }
    }
  }
}
