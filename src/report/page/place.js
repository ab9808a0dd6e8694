// Keeps the playhead in the address, so that a copied link means this moment and Back returns to it.

/** Browsers refuse a page that rewrites its history more than ten times a second. */
const HISTORY_INTERVAL_MS = 110;

/** The address's "#t=", in seconds or as minutes:seconds, as for a video file. */
function addressedMs() {
  const [, minutes, seconds] = /[#&]t=(?:(\d+):)?(\d*\.?\d+)/.exec(location.hash) ?? [];
  return seconds === undefined ? undefined : Math.round((Number(minutes ?? 0) * 60 + Number(seconds)) * 1000);
}

/** @param {Player} player */
function keepPlace(player) {
  const restore = () => {
    /** @type {{ms?: number, speed?: string}} */
    const { ms = addressedMs(), speed = player.speed.value } = history.state ?? {};
    player.speed.value = speed;
    player.changeSpeed(0);
    player.seek(ms ?? player.positionMs);
  };
  restore();
  addEventListener("hashchange", restore);

  const placeNow = () => ({ ms: player.positionMs, speed: player.speed.value, paused: player.video.paused });
  let kept = JSON.stringify(placeNow());
  let resting = false;
  const keep = () => {
    const place = placeNow();
    if (resting || JSON.stringify(place) === kept) {
      return;
    }
    kept = JSON.stringify(place);
    resting = true;
    setTimeout(() => {
      resting = false;
      keep();
    }, HISTORY_INTERVAL_MS);
    // Each address enters the browser's history, so a playing clip changes only the state.
    history.replaceState(place, "", place.paused ? `#t=${(place.ms / 1000).toFixed(3)}` : null);
  };
  player.follow(keep);
}
