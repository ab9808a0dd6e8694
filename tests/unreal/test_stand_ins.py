"""Every file of the Unreal plugin, built by its own rules against the stand-ins in engine/, and run in them."""
import re
import shutil

import numpy as np
import pytest

from support.outbox import states
from support.outside import succeed
from support.product import ROOT, only_report, run, said, wait_for
from support.sentry_server import SentryServer

HERE = ROOT / "tests/unreal"
MODULE = ROOT / "integrations/unreal/Crashcam/Source/CrashcamRuntime"


@pytest.fixture(scope="module")
def rules(staged):
    """Runs the module's Build.cs for a platform, a target's type and the settings that are on."""
    tool = staged.parent / "BuildTool.exe"
    succeed("mcs", "-warnaserror", f"-out:{tool}", HERE / "engine/BuildTool.cs", *MODULE.glob("*.Build.cs"))
    (staged / "Mac").mkdir(exist_ok=True)
    return lambda *target: succeed("mono", tool, staged.parent, *target)


def compiler(folder, chosen, platform, version):
    """The command for one file that includes the whole module, as in the engine's unity builds. Only the headers of
    the engine modules that the rules name can be found."""
    forwards = {f"{header.stem}.generated.h": "" for header in MODULE.glob("Public/*.h")}
    for stand_in in HERE.glob("engine/*.h"):
        for module, headers in re.findall(r"^ \* (\w+): ([\w/. ]+\.h)", stand_in.read_text(), re.M):
            if module in said(chosen, "needs"):
                forwards |= dict.fromkeys(headers.split(), f'#include "{stand_in}"\n')
    forwards["module.cpp"] = "".join(f'#include "{source}"\n' for source in sorted(MODULE.rglob("*.cpp")))
    for name, text in forwards.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    macros = [*said(chosen, "defines"), f"ENGINE_MINOR_VERSION={version}", *(["_WIN32"] if platform == "Win64" else [])]
    macros += [f"PLATFORM_{name}={int(platform == own)}"
               for name, own in [("WINDOWS", "Win64"), ("LINUX", "Linux"), ("MAC", "Mac")]]
    return ["clang++", "-std=c++20", "-fno-rtti", "-fno-exceptions", "-Wall", "-Wextra", "-Wshadow", "-Wundef",
            "-Werror", *(f"-D{macro}" for macro in macros), f"-I{folder}", f"-I{MODULE}/Public",
            *(f"-I{path}" for path in said(chosen, "includes")), folder / "module.cpp"]


@pytest.mark.parametrize("version, target, ships", [
    (8, ["Win64", "Game", "bIncludeInBuild"], True),
    (7, ["Mac", "Editor", "bIncludeInBuild", "bLinkToSentry"], True),
    (6, ["Android", "Game", "bIncludeInBuild", "bLinkToSentry"], False)], ids=["windows", "mac", "android"])
def test_module_compiles(rules, staged, tmp_path, version, target, ships):
    chosen = rules(*target)
    assert said(chosen, "ships") == [f"{staged}/{target[0]}/..."] * ships
    succeed(*compiler(tmp_path, chosen, target[0], version), "-fsyntax-only")


def test_nothing_is_shipped_unasked_or_with_a_server(rules):
    assert said(rules("Linux", "Game") + rules("Linux", "Server", "bIncludeInBuild"), "ships") == []


@pytest.fixture(scope="module")
def game(rules, tmp_path_factory):
    folder = tmp_path_factory.mktemp("engine")
    command = compiler(folder, rules("Linux", "Game", "bIncludeInBuild", "bLinkToSentry"), "Linux", 5)
    succeed(*command, HERE / "engine_game.cpp", "-ldl", "-o", folder / "game")
    return folder / "game"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "Crashcam"


@pytest.fixture
def play(game, staged, tmp_path):
    def play(*words, dsn="", plugin=staged.parent):
        result = run(game, plugin, tmp_path, dsn, *words, env={"CRASHCAM_RECORDER": ""})
        assert "played" in result.stdout, result.stdout + result.stderr
        return result.stdout
    return play


def test_game_that_starts_before_its_renderer_from_a_zip_file_leaves_a_masked_clip(play, staged, tmp_path, out):
    shutil.copytree(staged / "Linux", tmp_path / "unzipped/ThirdParty/Linux")
    (tmp_path / "unzipped/ThirdParty/Linux/bin/crashcam").chmod(0o644)
    assert "Warning" not in play(plugin=tmp_path / "unzipped")
    report = only_report(out)
    assert (report["reason"], report["program"], report["tags"]) == ("crash", "Caves", {"map": "caves"})
    frames = list(report.clip.frames())
    assert len(frames) > 5 and all(frame.luma[20].min() > 80 and not frame.shows_secret for frame in frames)
    assert len(report.clip.streams) == 1 and not report.json.get("input")


def test_game_without_the_library_runs_on_and_says_why(play, tmp_path, out):
    assert re.search("Warning: Not recording: .*libcrashcam.so cannot be loaded", play(plugin=tmp_path))
    assert not out.exists()


def test_editor_records_only_when_asked(play, out):
    assert "set Record In Editor" in play("editor") and not out.exists()
    play("editor", "in-editor")
    assert only_report(out).clip.packets


def test_sound_is_recorded_and_an_earlier_recordings_listener_is_deaf(play, out):
    assert play("sound", "input", "restart").count("unheard") == 1
    left = only_report(out).clip.sound[:, 0]
    strength = np.abs(np.fft.rfft(left))
    assert strength.argmax() * 48000 / len(left) == pytest.approx(500, abs=20)
    assert strength[len(left) * 2900 // 48000:].max() < strength.max() / 20


def test_bug_report_has_its_words_and_the_input_but_no_typing(play, out):
    play("input", "bug")
    report = only_report(out)
    assert (report["reason"], report["title"], report["description"]) == ("manual", "The door is stuck", "I pushed.")
    events = {event["kind"]: event for event in report["input"]}
    assert sorted(event["kind"] for event in report["input"]) == ["button", "key", "pad_axis", "pad_button", "typing"]
    assert (events["key"]["name"], events["pad_axis"]["value"]) == ("F5", -1)
    assert (events["button"]["x"], events["button"]["y"]) == pytest.approx((0.25, 0.5), abs=0.001)


def test_sentrys_events_and_logs_are_linked_to_the_replay_and_it_is_asked_once(play, out):
    with SentryServer() as sentry:
        output = play(dsn=sentry.dsn)
        replay = only_report(out)["id"]
        wait_for(lambda: states(out) == ["sent"], "the replay")
    assert ["replay_video" in request.types for request in sentry.requests] == [True]
    assert said(output, "context") == [f"replay {replay}"] and len(said(output, "asked")) == 1
    assert said(output, "attribute") == [f"sentry.replay_id {replay}", "sentry._internal.replay_is_buffering true"]


@pytest.mark.parametrize("word", ["revoke", "drop"])
def test_clip_is_held_when_sentry_sends_no_event(play, out, word):
    with SentryServer() as sentry:
        play(word, dsn=sentry.dsn)
        only_report(out)
        assert states(out) == ["held"] and sentry.requests == []
