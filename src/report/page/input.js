// What the player did, drawn over the video: the pointer, and whatever is held down.

/**
 * @typedef {{at_ms: number | null, kind: string, name?: string, down?: boolean, x?: number, y?: number,
 *   pad?: number, value?: number}} InputEntry
 * @typedef {{label: string, kind: string, startMs: number, endMs: number}} Hold
 */

/** A tap is over within a frame or two, so it is shown a little longer. */
const AFTERGLOW_MS = 300;

/** Each press with its release. An axis is held while it is away from its rest. @param {InputEntry[]} events */
function holdsOf(events) {
  const open = /** @type {Map<string, Hold>} */ (new Map());
  const holds = /** @type {Hold[]} */ ([]);
  for (const { at_ms, kind, name, down, pad, value } of events.filter((event) => event.kind !== "pointer")) {
    const startMs = at_ms ?? 0;
    const control = pad === undefined ? `${name}` : `Pad ${pad + 1} ${name}`;
    const earlier = open.get(`${kind} ${control}`);
    if (earlier) {
      earlier.endMs = Math.min(earlier.endMs, startMs);
    }
    if (down || value || kind === "wheel") {
      const label = value ? `${control} ${value.toFixed(1).replace("-", "−")}` : control;
      const hold = { label, kind, startMs, endMs: kind === "wheel" ? startMs : Infinity };
      open.set(`${kind} ${control}`, hold);
      holds.push(hold);
    }
  }
  return holds;
}

class InputOverlay {
  /** @param {Player} player */
  constructor(player) {
    const events = report.input ?? [];
    this.holds = holdsOf(events);
    this.places = events.filter(({ kind, down }) => kind === "pointer" || (kind === "button" && down));
    this.placesMs = this.places.map((event) => event.at_ms ?? 0);
    this.overlay = byId("overlay");
    this.button = byId("show-input");
    this.player = player;
    this.overlay.hidden = this.button.hidden = byId("input-key").hidden = !player.playable || events.length === 0;
    if (report.clip && !this.button.hidden) {
      this.overlay.style.setProperty("--shape", String(report.clip.display_width / report.clip.display_height));
      this.button.onclick = () => this.toggle();
      player.follow(() => this.show(player.positionMs));
    }
  }

  toggle() {
    this.overlay.hidden = this.button.hidden || !this.player.playable || !this.overlay.hidden;
    this.button.setAttribute("aria-pressed", String(!this.overlay.hidden));
  }

  /** @param {number} ms */
  show(ms) {
    const lingers = (/** @type {Hold} */ { kind, startMs }) =>
      kind !== "pad_axis" && kind !== "typing" && ms < startMs + AFTERGLOW_MS;
    const shown = this.holds.filter((hold) => hold.startMs <= ms && (ms < hold.endMs || lingers(hold)));
    const newest = new Map(shown.map((hold) => [hold.label, hold]));
    byId("held").replaceChildren(...[...newest.values()].map(({ label, kind, endMs }) =>
      element("li", ms < endMs ? kind : `${kind} released`, label)));

    const pointer = byId("pointer");
    const { x, y } = this.places[lastAtOrBefore(this.placesMs, ms)] ?? {};
    pointer.hidden = x === undefined;
    pointer.style.left = `${100 * (x ?? 0)}%`;
    pointer.style.top = `${100 * (y ?? 0)}%`;
    pointer.classList.toggle("pressed", shown.some((hold) => hold.kind === "button"));
  }
}
