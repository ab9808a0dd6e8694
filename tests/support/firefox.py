"""Plays clips in Firefox, as support.browser does in Chromium. Playwright drives only its own build of Firefox, so
the page runs by itself and prints what it found."""
import base64
import json
import os
import signal
import subprocess

from support.browser import PLAY, Played, frame_of

PREFERENCES = {"browser.dom.window.dump.enabled": True, "network.dns.disabled": True, "network.proxy.type": 0,
               "network.manage-offline-status": False, "network.captive-portal-service.enabled": False,
               "network.connectivity-service.enabled": False, "network.trr.mode": 5, "media.gmp-manager.url": "",
               "datareporting.policy.dataSubmissionEnabled": False, "browser.preonboarding.enabled": False,
               "termsofuse.bypassNotification": True}

PAGE = """<body><script type="module">
const say = (value) => dump(`\\nplayed ${JSON.stringify(value)}\\n`);
try {
  const results = [];
  for (const job of %s) {
    results.push(await (%s)(job));
  }
  say(results);
} catch (error) {
  say(String(error));
}
</script>"""


def play_clips(folder, jobs):
    """A support.browser.Played for each (path, times to seek to). `folder` is made, for the browser's files."""
    folder.mkdir()
    (folder / "user.js").write_text("".join(f'user_pref("{name}", {json.dumps(value)});\n'
                                            for name, value in PREFERENCES.items()))
    jobs = [{"data": base64.b64encode(path.read_bytes()).decode(), "seekTo": times, "rate": 8} for path, times in jobs]
    (folder / "page.html").write_text(PAGE % (json.dumps(jobs), PLAY))
    command = ["timeout", "300", "firefox-esr", "--headless", "--offline", "--no-remote", "--profile", folder,
               (folder / "page.html").as_uri()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env={**os.environ, "HOME": str(folder)}, errors="replace",
                          start_new_session=True) as firefox:
        said = next((line for line in firefox.stdout if line.startswith("played ")), 'played "it gave no answer"')
        os.killpg(firefox.pid, signal.SIGKILL)
    results = json.loads(said.removeprefix("played "))
    assert isinstance(results, list), f"Firefox: {results}"
    return [Played(frames=[frame_of(picture) for picture in facts.pop("pictures")], **facts) for facts in results]
