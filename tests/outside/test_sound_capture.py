"""--sound with a real PulseAudio and a real PipeWire."""
import subprocess
from dataclasses import replace

import pytest

from support import product
from support.outside_cases import HEARD, SILENT, SMALL_WINDOW, SOUND, SoundCases, played
from support.picture_cases import Game, finish
from support.product import at, program
from support.show import Show
from support.sound_servers import SoundServer


@pytest.fixture
def game(display):
    return Game([program("software_game")], False, display)


class TestServers(SoundCases):
    @pytest.fixture(params=["pulseaudio", "pipewire"], scope="class")
    def server(self, request):
        with SoundServer(request.param) as server:
            yield server

    def test_it_follows_a_restart_of_the_server(self, loud_game, server, out, tmp_path):
        go_on = tmp_path / "go-on"
        flags = [*SMALL_WINDOW, "--tone", "400,48000,2", *played(30), *at(3, "recorded"),
                 *at(5, f"until:{go_on}", "whistle:1")]
        with loud_game.start(out, *flags, run_flags=SOUND) as process:
            product.read_until(process, "awaiting")
            server.stop()
            server.start()
            product.wait_for(lambda: "crashcam" in server.pactl("list", "source-outputs").stdout, "a new tap")
            go_on.touch()
            finish(process)
        report = product.only_report(out)
        assert Show(report.clip).tone(3000) > HEARD and "went away" in report["notes"][0]


@pytest.mark.sanitize
def test_a_stream_of_pipewires_own_protocol_is_heard_over_a_still_window(game, out, tmp_path):
    tone = tmp_path / "tone.wav"
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "sine=900:d=60", tone], check=True)
    command = ["sh", "-c", f'pw-play {tone} & "$0" "$@"; kill $!', *game.command]
    with SoundServer("pipewire") as server:
        env = {**game.env, **server.env, "PIPEWIRE_PROPS": "{ media.name = users }"}
        _, report = Game(command, False, env).crash(out, *SMALL_WINDOW, "--frames", 3, *at(2, "captured:1"),
                                                    *at(3, "recorded", "still:3000"), run_flags=SOUND)
    show = Show(report.clip)
    assert show.tone(900, begin=show.clip.duration - 0.5) > HEARD and show.clip.duration > 2.9


def test_a_linked_games_own_sound_replaces_the_streams(game, out):
    command = ["sh", "-c", f'"$0" --tone 2000,48000,2 --frames 1000000 --fps 5 & {program("sound_game")} "$@"; kill $!',
               *game.command]
    with SoundServer("pulseaudio") as server:
        _, report = replace(game, command=command, env={**game.env, **server.env}).crash(
            out, "--dir", out, *SMALL_WINDOW, "--frames", 45, run_flags=["--sound"])
    show = Show(report.clip)
    assert show.tone(200) > 0.02 and show.tone(2000, begin=0.5) < 3 * SILENT


def test_with_no_server_the_video_is_made_with_a_note(game, out, tmp_path):
    nowhere = replace(game, env={**game.env, "PULSE_SERVER": f"unix:{tmp_path}/none"})
    _, report = nowhere.crash(out, *SMALL_WINDOW, *played(5), run_flags=SOUND)
    assert report.clip.last_frame.number and not report["clip"]["has_sound"]
    assert report["notes"] == ["there is no sound: no PulseAudio or PipeWire server answers"]


def test_without_the_flag_no_stream_is_tagged(out):
    result = product.run(product.CRASHCAM, "run", "--dir", out, "--", "env")
    assert result.returncode == 0 and "crashcam_run" not in result.stdout
