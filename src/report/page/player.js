// The playhead, and the video that follows it.

class Player {
  constructor() {
    this.video = /** @type {HTMLVideoElement} */ (byId("video"));
    this.speed = /** @type {HTMLSelectElement} */ (byId("speed"));
    /** Kept here and not read from the video, which rounds it and lags behind a seek. */
    this.positionMs = spanMs;
    this.playable = false;
    /** @type {"unknown" | "works" | "refused"} */
    this.seeking = "unknown";
    /** @type {(() => void)[]} */
    this.followers = [];
    if (report.clip) {
      this.load(report.clip);
    } else {
      this.giveUp(report.problem ?? "");
    }
  }

  /** @param {Clip} clip */
  load(clip) {
    const { video } = this;
    this.playable = true;
    video.style.aspectRatio = `${clip.display_width} / ${clip.display_height}`;
    video.onloadedmetadata = () => this.prepareSeeking(clip);
    video.onerror = () => this.giveUp(`${clip.file} is not beside this page, or this browser cannot play H.264.`);
    video.onplay = video.onpause = () => {
      byId("play").setAttribute("aria-label", video.paused ? "Play" : "Pause");
      this.followVideo();
    };
    // A busy browser skips frames, and the last is the one that matters.
    video.onended = () => this.seek(spanMs);
    video.onclick = byId("play").onclick = () => this.toggle();
    byId("back").onclick = () => this.step(-1);
    byId("forward").onclick = () => this.step(1);
    byId("mute").onclick = () => this.toggleMute();
    byId("mute").hidden = !clip.has_sound;
    byId("full").onclick = () => this.toggleFullScreen();
    this.speed.onchange = () => this.changeSpeed(0);
    this.follow(() => this.showPosition());
    this.coverWhilePaused(clip);
    video.src = clip.file;
  }

  /**
   * A browser cannot seek in a file from a server that ignores Range, but it can in a copy of its own. Until the
   * first seek the poster shows the last frame.
   * @param {Clip} clip
   */
  async prepareSeeking(clip) {
    const { video } = this;
    const reach = video.seekable.length > 0 ? video.seekable.end(video.seekable.length - 1) : 0;
    if (reach * 1000 >= frameStartsMs[frameStartsMs.length - 1] || !video.currentSrc.startsWith("http")) {
      this.seeking = "works";
      this.seek(this.positionMs);
      return;
    }
    video.poster = "last.jpg";
    try {
      video.src = URL.createObjectURL(await (await fetch(clip.file)).blob());
    } catch {
      this.seeking = "refused";
      this.seek(this.positionMs);
    }
  }

  /**
   * When two seeks end within one refresh of the screen, Chromium may go on showing the first one's frame for good.
   * A canvas is always given the right frame, so one covers the video while that is paused.
   * @param {Clip} clip
   */
  coverWhilePaused({ display_width: width, display_height: height }) {
    const { video } = this;
    const still = Object.assign(/** @type {HTMLCanvasElement} */ (byId("still")), { width, height });
    const draw = () => {
      if (!video.paused || this.seeking !== "works") {
        still.hidden = true;
      } else if (video.readyState >= video.HAVE_CURRENT_DATA) {
        still.getContext("2d")?.drawImage(video, 0, 0, width, height);
        still.hidden = false;
      }
    };
    const drawEachFrame = () => {
      // Asked for before drawing, so that no frame can come unnoticed between the two.
      video.requestVideoFrameCallback?.(drawEachFrame);
      draw();
    };
    ["play", "pause", "seeked"].forEach((event) => video.addEventListener(event, draw));
    drawEachFrame();
  }

  /** @param {string} problem */
  giveUp(problem) {
    this.playable = false;
    this.video.hidden = byId("still").hidden = byId("controls").hidden = byId("keys").hidden = true;
    byId("overlay").hidden = true;
    byId("no-clip").hidden = false;
    byId("problem").textContent = problem.charAt(0).toUpperCase() + problem.slice(1);
  }

  /** Calls `follower` now, and whenever the playhead moves. @param {() => void} follower */
  follow(follower) {
    this.followers.push(follower);
    follower();
  }

  get frame() {
    return Math.max(0, lastAtOrBefore(frameStartsMs, this.positionMs));
  }

  /** @param {number} ms */
  moveTo(ms) {
    this.positionMs = clamp(ms, 0, spanMs);
    this.followers.forEach((follower) => follower());
  }

  followVideo() {
    if (!this.video.paused) {
      this.moveTo(this.video.currentTime * 1000);
      requestAnimationFrame(() => this.followVideo());
    }
  }

  /** Pauses on the frame that was on screen at this time. @param {number} ms */
  seek(ms) {
    this.video.pause();
    if (this.seeking === "refused") {
      this.moveTo(this.video.played.length > 0 ? this.video.currentTime * 1000 : spanMs);
      return;
    }
    // The clock and the address have whole milliseconds, and must mean this frame and not the one before.
    this.moveTo(Math.ceil(ms - 1e-6));
    if (this.playable && this.seeking === "works") {
      // On the very edge of a frame, rounding would decide which one the browser shows.
      const start = frameStartsMs[this.frame];
      const end = frameStartsMs[this.frame + 1] ?? spanMs;
      const margin = Math.min(2, (end - start) / 2);
      this.video.currentTime = clamp(this.positionMs, start + margin, end - margin) / 1000;
    }
  }

  /** @param {number} frames */
  step(frames) {
    if (this.playable) {
      const frame = Math.max(0, this.frame + frames);
      this.seek(frameStartsMs[frame] ?? spanMs);
    }
  }

  toggle() {
    if (!this.playable) {
      return;
    }
    if (!this.video.paused) {
      this.seek(this.video.currentTime * 1000);
      return;
    }
    if (this.frame === frameStartsMs.length - 1) {
      this.seek(0);
    }
    // A pause before playing has begun rejects this, and is no error.
    this.video.play().catch(() => {});
  }

  /** @param {number} notches */
  changeSpeed(notches) {
    this.speed.selectedIndex = clamp(this.speed.selectedIndex + notches, 0, this.speed.length - 1);
    this.video.playbackRate = this.video.defaultPlaybackRate = Number(this.speed.value);
    this.moveTo(this.positionMs);
  }

  toggleMute() {
    this.video.muted = !this.video.muted;
    byId("mute").setAttribute("aria-pressed", String(this.video.muted));
  }

  toggleFullScreen() {
    (document.fullscreenElement ? document.exitFullscreen() : byId("player").requestFullscreen()).catch(() => {});
  }

  showPosition() {
    const length = element("span", "", ` / ${(spanMs / 1000).toFixed(3)}`);
    byId("clock").replaceChildren((this.positionMs / 1000).toFixed(3), length, " s");
    byId("frame").textContent = `frame ${this.frame + 1} of ${frameStartsMs.length}`;
  }
}
