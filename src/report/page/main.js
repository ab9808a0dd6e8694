// Puts the page together, and gives it its keys.

/** @param {Player} player @param {MarkList} markList @param {InputOverlay} overlay */
function keyActions(player, markList, overlay) {
  /** @param {number} direction @returns {(event: KeyboardEvent) => void} */
  const move = (direction) => (event) =>
    event.shiftKey ? player.seek(player.positionMs + direction * 1000) : player.step(direction);
  const nextHitch = () => {
    const starts = pace.hitches.map((index) => presentsMs[index]);
    player.seek(starts.find((ms) => ms > player.positionMs) ?? starts[0] ?? player.positionMs);
  };
  /** @type {[string[], (event: KeyboardEvent) => void][]} */
  const table = [
    [[" ", "k"], () => player.toggle()],
    [["arrowleft", ","], move(-1)],
    [["arrowright", "."], move(1)],
    [["home"], () => player.seek(0)],
    [["end"], () => player.seek(spanMs)],
    [["-"], () => player.changeSpeed(-1)],
    [["+", "="], () => player.changeSpeed(1)],
    [["[", "arrowup"], () => markList.step(-1)],
    [["]", "arrowdown"], () => markList.step(1)],
    [["h"], nextHitch],
    [["/"], () => markList.filter.focus()],
    [["i"], () => overlay.toggle()],
    [["m"], () => player.toggleMute()],
    [["f"], () => player.toggleFullScreen()],
  ];
  return new Map(table.flatMap(([keys, action]) => keys.map((key) => [key, action])));
}

/** Whether the browser, or the control that has the focus, has its own use for a key. @param {KeyboardEvent} event */
function isTaken(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  // Many layouts type a bracket with AltGr, which some systems report as Ctrl and Alt.
  const modified = (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
  const vertical = event.key === "ArrowUp" || event.key === "ArrowDown";
  return modified || target.id === "filter" || (vertical && target.id !== "marks");
}

function start() {
  byId("plain").replaceWith(/** @type {HTMLTemplateElement} */ (byId("page")).content);
  const player = new Player();
  const graph = new Graph(player);
  const markList = new MarkList(player, (shown) => graph.showMarks(shown));
  showHeadline();
  findTrigger(player);
  findLastWords(markList);
  findPace(player);
  findPauses(player);
  findEnding(player);
  showStacks();
  showDetails();
  player.follow(() => showNotice(player, markList));
  keepPlace(player);
  // Only now has the list its final height.
  markList.reveal();

  const actions = keyActions(player, markList, new InputOverlay(player));
  document.onkeydown = (event) => {
    const action = actions.get(event.key.toLowerCase());
    if (event.target === markList.filter && (event.key === "Enter" || event.key === "Escape")) {
      markList.list.focus();
    } else if (action && !isTaken(event)) {
      event.preventDefault();
      // A closed list of speeds takes keys in Firefox whatever is prevented, and a button is pressed on Space's release.
      if (/** @type {HTMLElement} */ (event.target).matches("select, button, summary, input")) {
        /** @type {HTMLElement} */ (event.target).blur();
      }
      action(event);
    }
  };
}

start();
