"""A PulseAudio or a PipeWire of the test's own, with no hardware. It has speakers, and a microphone that hears what is
played to the sink "room"."""
import os
import subprocess
import tempfile
from pathlib import Path

from support.product import wait_for

COMMANDS = {
    "pulseaudio": [["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--realtime=no",
                    "--high-priority=no", "-L", "module-native-protocol-unix"]],
    "pipewire": [["pipewire"], ["wireplumber"], ["pipewire-pulse"]]}
# For WirePlumber 0.4, and for 0.5.
NO_HARDWARE = {
    "wireplumber/main.lua.d/90-enable-all.lua": 'load_module("metadata")\ndefault_access.enable()\n'
                                                'device_defaults.enable()\n',
    "wireplumber/bluetooth.lua.d/90-enable-all.lua": "",
    "wireplumber/wireplumber.conf.d/test.conf": "wireplumber.profiles = { main = { hardware.audio = disabled, "
                                                "hardware.bluetooth = disabled, hardware.video-capture = disabled } }",
    "wireplumber/main.lua.d/80-no-portal.lua": 'default_access.properties["enable-flatpak-portal"] = false\n'}


class SoundServer:
    """`env` leads a program to it, and to no other, whether or not it is running."""

    def __init__(self, kind):
        self.kind = kind
        self.processes = []
        # A socket's path must be short.
        self.home = tempfile.TemporaryDirectory()
        home = Path(self.home.name)
        for name, text in NO_HARDWARE.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(text)
        self.env = {**{name: str(home) for name in ("XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME")},
                    "PULSE_SERVER": f"unix:{home}/pulse/native", "PIPEWIRE_RUNTIME_DIR": str(home),
                    "PULSE_COOKIE": str(home / "cookie"),
                    "DBUS_SESSION_BUS_ADDRESS": "disabled:", "DBUS_SYSTEM_BUS_ADDRESS": "disabled:"}

    def pactl(self, *words, check=True):
        return subprocess.run(["pactl", *words], env={**os.environ, **self.env}, capture_output=True, text=True,
                              check=check, timeout=30)

    def start(self):
        socket = Path(self.home.name) / "pipewire-0"
        socket.unlink(missing_ok=True)
        for command in COMMANDS[self.kind]:
            self.processes.append(subprocess.Popen(command, env={**os.environ, **self.env, "DISPLAY": ""},
                                                   stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
            wait_for(lambda: self.kind != "pipewire" or socket.exists(), "PipeWire's socket")
        wait_for(lambda: self.pactl("info", check=False).returncode == 0, "the sound server")
        for name in "speakers", "room":
            # With rewinds a null sink takes 2 s to notice a new stream.
            self.pactl("load-module", "module-null-sink", f"sink_name={name}", "rate=48000",
                       *["norewinds=1"] * (self.kind == "pulseaudio"))
        self.pactl("load-module", "module-remap-source", "source_name=microphone", "master=room.monitor")
        for kind, name in ("sink", "speakers"), ("source", "microphone"):
            wait_for(lambda: self.pactl(f"set-default-{kind}", name, check=False).returncode == 0 and
                     self.pactl(f"get-default-{kind}").stdout.strip() == name, f"the default {kind}")

    def stop(self):
        while self.processes:
            process = self.processes.pop()
            process.kill()
            process.wait()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *failure):
        self.stop()
        self.home.cleanup()
