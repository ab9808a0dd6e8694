"""Chromium or Firefox, for playing a clip and for driving the report page. It needs `npm ci` in tests/.

    played = play_clip(path, seek_to=[0.5])     # or, for several clips: with Browser() as browser: browser.play_clip()
    played.duration, played.ended, played.numbers[0], played.frames[0].rgb(0.5, 0.5)
"""
import base64
import json
import shutil
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

from support.clip import Frame

# They keep it off the network, and from asking questions.
FIREFOX_PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "network.manage-offline-status": False,
                       "network.captive-portal-service.enabled": False, "network.connectivity-service.enabled": False,
                       "network.trr.mode": 5, "media.gmp-manager.url": "", "media.autoplay.default": 0,
                       "datareporting.policy.dataSubmissionEnabled": False, "browser.preonboarding.enabled": False,
                       "termsofuse.bypassNotification": True}

# A blob, because a canvas gives up no pixels that came from a file: URL.
PLAY = """async ({data, seekTo, rate}) => {
  const video = Object.assign(document.createElement("video"), {muted: true});
  document.body.replaceChildren(video);
  const until = (name) => new Promise((resolve, reject) => {
    name === "frame" ? video.requestVideoFrameCallback(resolve) : video.addEventListener(name, resolve, {once: true});
    video.onerror = () => reject(new Error(video.error.message));
    setTimeout(() => reject(new Error(`no "${name}" event`)), 60000);
  });
  // "seeked" can come before the frame does.
  const seek = async (seconds) => {
    if (Math.abs(seconds - video.currentTime) > 1e-5) {
      const arrived = Promise.all([until("seeked"), until("frame")]);
      video.currentTime = seconds;
      await arrived;
    }
  };
  video.src = URL.createObjectURL(await (await fetch(`data:video/mp4;base64,${data}`)).blob());
  await Promise.all([until("loadedmetadata"), until("frame")]);
  const facts = {duration: video.duration, width: video.videoWidth, height: video.videoHeight, pictures: []};
  const canvas = Object.assign(document.createElement("canvas"), {width: facts.width, height: facts.height});
  for (const seconds of seekTo) {
    await seek(seconds);
    canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
    facts.pictures.push(canvas.toDataURL().split(",")[1]);
  }
  await seek(0);
  video.playbackRate = rate;
  await Promise.all([until("ended"), video.play()]);
  return {...facts, ended: video.ended, has_sound: video.webkitAudioDecodedByteCount > 0};
}"""


@dataclass
class Played:
    duration: float  # as the browser knew it before it had played anything
    width: int
    height: int
    ended: bool
    has_sound: bool
    frames: list  # a support.clip.Frame for each seek

    @property
    def numbers(self):
        return [frame.number for frame in self.frames]


def frame_of(png_base64):
    png = base64.b64decode(png_base64)
    width, height = (side & ~1 for side in struct.unpack(">II", png[16:24]))
    command = ["ffmpeg", "-v", "error", "-i", "-", "-vf", f"crop={width}:{height}:0:0,scale=out_color_matrix=bt709",
               "-f", "rawvideo", "-pix_fmt", "yuv420p", "-"]
    return Frame(subprocess.run(command, input=png, stdout=subprocess.PIPE, check=True).stdout, width, height)


class Browser:
    """One page at a time. `call` reaches any method of Playwright's Page, such as "keyboard.press"."""

    def __init__(self, kind="chromium"):
        names = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}[kind]
        program = shutil.which(names[0]) or shutil.which(names[1])
        assert program, f"{names[0]} is not on PATH: run scripts/setup"
        self.kind = kind
        self.driver = subprocess.Popen(
            ["node", Path(__file__).with_suffix(".mjs"), kind, program, json.dumps(FIREFOX_PREFERENCES)],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.driver.communicate(timeout=60)

    def call(self, name, *arguments):
        print(json.dumps([name, *arguments]), file=self.driver.stdin, flush=True)
        line = self.driver.stdout.readline()
        assert line, "the browser's driver ended: has `npm ci` been run in tests/?"
        reply = json.loads(line)
        assert "error" not in reply, reply["error"]
        return reply["result"]

    def open(self, path, width=1280, height=800, scheme="light"):
        """A path, or a URL as a string."""
        url = path.resolve().as_uri() if isinstance(path, Path) else path or "about:blank"
        self.call("open", url, {"viewport": {"width": width, "height": height}, "colorScheme": scheme})

    def evaluate(self, expression):
        return self.call("evaluate", expression)

    def wait_until(self, expression):
        self.call("waitUntil", expression)

    def frame_in(self, selector):
        """What an element shows on the screen."""
        return frame_of(self.call("picture", selector))

    def play_clip(self, path, seek_to=(), rate=8):
        """Seeks to each time, in seconds, then plays the whole clip. Any error of the browser's fails the test."""
        self.open(None)
        data = base64.b64encode(Path(path).read_bytes()).decode()
        facts = self.call("run", PLAY, {"data": data, "seekTo": list(seek_to), "rate": rate})
        frames = [frame_of(picture) for picture in facts.pop("pictures")]
        return Played(frames=frames, **facts)


def play_clip(path, seek_to=(), rate=8):
    with Browser() as browser:
        return browser.play_clip(path, seek_to, rate)
