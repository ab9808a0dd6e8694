// Where the game was: the thread that crashed or presents beside the video, and the others folded below it.

/** @param {StackFrame} frame */
function framePlace(frame) {
  if (frame.file) {
    return frame.line ? `${frame.file}:${frame.line}` : frame.file;
  }
  return frame.module ? `${frame.module}+${frame.offset}` : frame.address ?? "";
}

/** @param {StackFrame} frame @param {number} index */
function frameRow(frame, index) {
  const place = framePlace(frame);
  const name = element("span", "function", frame.function ?? (place || "unknown"));
  const where = element("span", "place", frame.function ? place : "", frame.inlined ? " · inlined" : "");
  const row = element("li", "", element("span", "depth", String(index)), element("div", "", name, " ", where));
  row.title = [frame.function, frame.module && `${frame.module}+${frame.offset}`, frame.address].filter(Boolean).join("\n");
  return row;
}

/** @param {StackThread} thread */
function frameRows(thread) {
  const remark = thread.truncated ? "The outer frames are left out" : thread.frames.length ? "" : "No frames";
  return [...thread.frames.map(frameRow), ...(remark ? [element("li", "remark quiet", remark)] : [])];
}

/** @param {StackThread} thread */
function threadName(thread) {
  return thread.name ? `${thread.name} (${thread.id})` : `Thread ${thread.id}`;
}

function faultText() {
  const { fault } = report;
  return fault?.address ? `${fault.stack_overflow ? "Stack overflow" : "Fault"} at address ${fault.address}` : "";
}

/** @param {StackThread} thread */
function showLeadingThread(thread) {
  byId("stack").hidden = false;
  const role = thread.crashed ? "Crashed thread" : thread.presents ? "Presenting thread" : "First thread";
  byId("stack-heading").textContent = report.exception ? "Exception" : role;
  byId("stack-thread").textContent = threadName(thread);
  byId("stack-cause").textContent = report.exception?.message ?? faultText();
  const rows = frameRows(thread);
  byId("frames").append(...rows);
  const named = rows[report.title_frame ?? -1];
  if (named) {
    named.setAttribute("aria-current", "true");
    rows.slice(0, rows.indexOf(named)).forEach((row) => row.classList.add("passed"));
    byId("frames").scrollTop = named.offsetTop - byId("frames").clientHeight / 4;
  }
}

/** Its rows are made when it is first opened: a game may have hundreds of threads. @param {StackThread} thread */
function foldedThread(thread) {
  const inner = thread.frames.slice(0, 8).map((frame) => frame.function ?? framePlace(frame)).join(" ← ");
  const list = element("ol", "frames");
  const fold = element("details", "", element("summary", "", threadName(thread), element("span", "quiet", inner)), list);
  fold.addEventListener("toggle", () => list.append(...frameRows(thread)), { once: true });
  return fold;
}

function showStacks() {
  const [leading, ...others] = report.threads;
  if (leading) {
    showLeadingThread(leading);
  }
  fillPanel("threads", others.map(foldedThread));
}
