// The list of marks: it follows the playhead, seeks on a click, and can be filtered.

const MOST_CATEGORY_BUTTONS = 12;

class MarkList {
  /** @param {Player} player @param {(shown: number[]) => void} onFilter */
  constructor(player, onFilter) {
    this.player = player;
    this.onFilter = onFilter;
    this.list = byId("marks");
    this.filter = /** @type {HTMLInputElement} */ (byId("filter"));
    this.rows = report.marks.map((mark, index) => this.makeRow(mark, index));
    this.searchable = report.marks.map((mark) => `${mark.category} ${mark.text}`.toLowerCase());
    /** If empty, every category is shown. @type {Set<string>} */
    this.wanted = new Set();
    /** The marks that pass the filter, and their times. @type {number[]} */
    this.shown = [];
    /** @type {number[]} */
    this.shownMs = [];
    this.current = -1;
    /** Several marks can share a time, so the one that was chosen is remembered. */
    this.chosen = -1;
    this.revealing = 0;

    this.list.classList.toggle("long", this.rows.length > 300);
    this.filter.hidden = this.rows.length === 0;
    this.filter.oninput = () => this.applyFilter();
    this.makeCategoryButtons();
    this.applyFilter();
    player.follow(() => this.followPlayhead());
  }

  /** @param {Mark} mark @param {number} index */
  makeRow(mark, index) {
    const when = element("span", "when", formatTime(marksMs[index]));
    when.title = `${formatDuration(mark.before_ms)} before the end`;
    const category = element("span", "category", mark.category);
    category.style.setProperty("--hue", `var(${colourOf(mark.category)})`);
    const row = element("li", "ahead", when, element("div", "", category, element("span", "text", mark.text)));
    // Selecting text to copy it is not a click.
    row.onclick = () => getSelection()?.isCollapsed !== false && this.choose(index);
    return row;
  }

  makeCategoryButtons() {
    const largest = [...categories].sort((a, b) => b[1].count - a[1].count).slice(0, MOST_CATEGORY_BUTTONS);
    for (const [name, { count, colour }] of largest.length > 1 ? largest : []) {
      const button = element("button", "", element("span", "", name || "(none)"),
        element("span", "quiet", count.toLocaleString("en")));
      button.style.setProperty("--hue", `var(${colour})`);
      button.setAttribute("aria-pressed", "false");
      button.onclick = () => {
        if (!this.wanted.delete(name)) {
          this.wanted.add(name);
        }
        button.setAttribute("aria-pressed", String(this.wanted.has(name)));
        this.applyFilter();
      };
      byId("categories").append(button);
    }
  }

  applyFilter() {
    const words = this.filter.value.toLowerCase().split(/\s+/);
    this.shown = [...report.marks.keys()].filter((index) =>
      (this.wanted.size === 0 || this.wanted.has(report.marks[index].category)) &&
      words.every((word) => this.searchable[index].includes(word)));
    this.shownMs = this.shown.map((index) => marksMs[index]);

    this.list.querySelectorAll(".divider").forEach((divider) => divider.remove());
    if (report.clip && this.shownMs[0] < 0) {
      this.rows[this.shown[0]].prepend(element("div", "divider", "before the footage"));
      this.rows[this.shown[this.shownMs.findIndex((ms) => ms >= 0)]]?.prepend(
        element("div", "divider", "the footage starts here"));
    }
    this.list.replaceChildren(...this.shown.map((index) => this.rows[index]));
    this.showCounts();
    this.followPlayhead();
    this.reveal();
    this.onFilter(this.shown);
  }

  showCounts() {
    const all = counted(this.rows.length, "mark");
    const filtered = this.shown.length < this.rows.length;
    byId("mark-count").textContent = filtered ? `${this.shown.length.toLocaleString("en")} of ${all}` : all;
    byId("marks-note").textContent = [
      this.rows.length === 0 && "Calls of crashcam_mark, and the game’s output under “crashcam run --log”, appear here.",
      filtered && this.shown.length === 0 && "No mark matches.",
      report.clip && this.shownMs[0] < 0 && "A mark with a negative time is from before the footage.",
      report.dropped_marks > 0 && `${counted(report.dropped_marks, "more was", "more were")} left out.`,
      report.cut_marks > 0 && `${counted(report.cut_marks, "was", "were")} shortened.`,
    ].filter(Boolean).join(" ");
  }

  /** @param {number} index */
  choose(index) {
    this.chosen = index;
    this.player.seek(marksMs[index]);
  }

  /** @param {number} places */
  step(places) {
    if (this.shown.length > 0) {
      this.choose(this.shown[clamp(this.shown.indexOf(this.current) + places, 0, this.shown.length - 1)]);
    }
  }

  followPlayhead() {
    const { positionMs } = this.player;
    if (!this.shown.includes(this.chosen) || Math.abs(clamp(marksMs[this.chosen], 0, spanMs) - positionMs) >= 1) {
      this.chosen = -1;
    }
    const current = this.chosen >= 0 ? this.chosen : (this.shown[lastAtOrBefore(this.shownMs, positionMs)] ?? -1);
    if (current !== this.current) {
      this.rows[this.current]?.removeAttribute("aria-current");
      this.rows[current]?.setAttribute("aria-current", "true");
      // A sibling selector would do this too, but in a time that grows with the square of the rows.
      this.rows.slice(Math.min(current, this.current) + 1, Math.max(current, this.current) + 1)
        .forEach((row) => row.classList.toggle("ahead", current < this.current));
      this.current = current;
      // Playing must not pull the list from under the pointer.
      if (this.player.video.paused || !this.list.matches(":hover")) {
        this.reveal();
      }
    }
  }

  /** Scrolls the list alone; scrollIntoView would move the page too. */
  reveal(framesLeft = 4) {
    const row = this.rows[this.current] ?? this.rows[this.shown[0]];
    const { scrollTop, clientHeight } = this.list;
    if (row && (row.offsetTop < scrollTop || row.offsetTop + row.offsetHeight > scrollTop + clientHeight)) {
      this.list.scrollTop = row.offsetTop - (clientHeight - row.offsetHeight) / 2;
    }
    // In a long list a row gets its true height only once it is near the view, and that moves the others.
    cancelAnimationFrame(this.revealing);
    if (framesLeft > 0) {
      this.revealing = requestAnimationFrame(() => this.reveal(framesLeft - 1));
    }
  }
}
