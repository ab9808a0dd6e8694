"""The stacks, modules and grouping of an event, from stored reports."""
import json
import os
import subprocess

import pytest

from support.outbox import stored_report, upload
from support.product import ROOT
from support.sentry_server import MIB
from support.victims import CRASH_LINE, build_id, stacks_of, victim

pytestmark = pytest.mark.sanitize
STACK_FIELDS = "title", "fingerprint", "fault", "threads", "modules"
GAME = {"name": "caves", "base": "0x1000", "size": 4096, "build_id": "68220ae2c65d65c1b6aaa12fa6765a6ec2f5f434"}
LIBC = {"name": "libc.so.6", "base": "0x8000", "size": 4096, "build_id": "0102030405060708"}


def frame(address, function=None, module=GAME, **fields):
    return {"address": hex(address), "module": module["name"], "function": function, **fields}


def thread(identity, *frames, **fields):
    return {"id": identity, "crashed": False, "frames": frames, **fields}


CRASH = {"threads": [thread(7, frame(0x1010, "parse"), crashed=True)], "modules": [GAME]}


def sent(sentry, out, **fields):
    result = upload(out, stored_report(out, sentry.dsn, clip_bytes=0, **fields))
    assert result.returncode == 0, result.stderr
    return sentry.accepted[-1].event


def exception_of(event):
    (exception,) = event["exception"]["values"]
    return exception


def sentrys_ids(path):
    """From Sentry's own reader of debug files, which is told to stay off the network."""
    env = {**os.environ, "SENTRY_DISABLE_UPDATE_CHECK": "true"}
    command = ["node", ROOT / "tests/node_modules/.bin/sentry-cli", "debug-files", "check", "--json", path]
    (variant,) = json.loads(subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True).stdout)["variants"]
    return variant["debug_id"], variant["code_id"]


@pytest.mark.parametrize("flags", [(), ("-no-pie", "-Wl,--build-id=0x0102030405060708")], ids=["pie", "short_id"])
def test_sentry_can_find_the_line_from_ids_and_addresses_alone(sentry, out, flags):
    program = victim(*flags)
    stacks = stacks_of(program, "segv", "thread")
    event = sent(sentry, out, **{name: stacks[name] for name in STACK_FIELDS})
    (image,) = (image for image in event["debug_meta"]["images"] if image["code_file"] == "victim")
    assert (image["debug_id"], image["code_id"]) == sentrys_ids(program)
    assert (image["type"], image["code_id"]) == ("elf", build_id(program))

    frames = exception_of(event)["stacktrace"]["frames"]
    offset = int(frames[-1]["instruction_addr"], 16) - int(image["image_addr"], 16)
    assert 0 <= offset < image["image_size"]
    linked_at = 0x400000 if flags else 0
    lines = subprocess.run(["addr2line", "-fse", program, hex(linked_at + offset)], stdout=subprocess.PIPE, text=True)
    assert lines.stdout.split()[:2] == ["set_health", f"victim.c:{CRASH_LINE}"]
    assert [frames[-1][name] for name in ("function", "filename", "lineno")] == ["set_health", "victim.c", CRASH_LINE]
    assert len({each["instruction_addr"] for each in frames}) == len(frames)


def test_crashed_thread_is_on_the_exception_outermost_first_and_sentry_groups_it(sentry, out):
    crashed = thread(7, frame(0x8010, "abort", LIBC), frame(0x1010, "std::vector<int>::at(long)", inlined=True),
                     frame(0x1010, "parse", inlined=True, file="level.c", line=88), frame(0x1010, "load"),
                     frame(0x1020), crashed=True, name="loader")
    event = sent(sentry, out, signal="SIGABRT", threads=[crashed, thread(8, frame(0x1030, "main"))],
                 modules=[GAME, LIBC], fault={"address": "0x28", "thread": 7}, title="SIGABRT in parse")
    assert exception_of(event) == {
        "type": "SIGABRT", "value": "caves crashed (SIGABRT)", "thread_id": 7,
        "mechanism": {"type": "crashcam", "handled": False, "synthetic": True,
                      "meta": {"signal": {"name": "SIGABRT", "number": 6}}},
        "stacktrace": {"frames": [
            {"instruction_addr": "0x1020", "package": "caves", "in_app": True},
            {"instruction_addr": "0x1010", "package": "caves", "in_app": True, "function": "parse",
             "filename": "level.c", "lineno": 88},
            {"instruction_addr": "0x8010", "package": "libc.so.6", "in_app": False, "function": "abort"}]}}
    assert event["threads"]["values"] == [
        {"id": 7, "name": "loader", "crashed": True, "current": True},
        {"id": 8, "crashed": False, "current": False, "stacktrace": {"frames": [
            {"instruction_addr": "0x1030", "package": "caves", "in_app": True, "function": "main"}]}}]
    assert [image["debug_id"] for image in event["debug_meta"]["images"]] == [
        "e20a2268-5dc6-c165-b6aa-a12fa6765a6e", "04030201-0605-0807-0000-000000000000"]
    context = event["contexts"]["crashcam"]
    assert (context["title"], context["fault"]) == ("SIGABRT in parse", {"address": "0x28"})
    assert "fingerprint" not in event


def test_windows_module_has_its_pdbs_id_and_no_name_has_a_directory(sentry, out):
    home = "C:\\Users\\Ann\\"
    exe = {"name": f"{home}caves.exe", "base": "0x1000", "size": 4096, "code_id": "5AB380771000",
           "build_id": "9c2a902b-6fdf-40ad-8308-588a41d572a0-1", "debug_file": f"{home}caves.pdb"}
    without_id = {"name": "/home/Ann/mod.so", "base": "0x8000", "size": 4096, "build_id": None}
    frames = frame(0x1010, "parse", exe, file=f"{home}level.c"), frame(0x8010, None, without_id)
    event = sent(sentry, out, signal="EXCEPTION_ACCESS_VIOLATION", threads=[thread(7, *frames, crashed=True)],
                 modules=[exe, without_id], title="in /home/Ann/mod.so")
    assert event["debug_meta"]["images"] == [
        {"type": "pe", "code_file": "caves.exe", "code_id": exe["code_id"], "debug_id": exe["build_id"],
         "debug_file": "caves.pdb", "image_addr": "0x1000", "image_size": 4096}]
    assert [each["package"] for each in exception_of(event)["stacktrace"]["frames"]] == ["mod.so", "caves.exe"]
    assert "meta" not in exception_of(event)["mechanism"] and b"Ann" not in sentry.accepted[0].body


def test_hang_has_the_presenting_threads_stack_and_stays_a_hang_when_the_game_is_killed(sentry, out):
    threads = [thread(7, frame(0x1010, "work")), thread(8, frame(0x1020, "wait"), presents=True)]
    event = sent(sentry, out, reason="hang", signal="SIGKILL", threads=threads, modules=[GAME])
    exception = exception_of(event)
    assert (exception["type"], exception["thread_id"]) == ("Hang", 8) and "fingerprint" not in event
    assert exception["mechanism"] == {"type": "crashcam", "handled": True}
    assert exception["stacktrace"]["frames"][0]["function"] == "wait"
    marked = [(each["crashed"], each["current"]) for each in event["threads"]["values"]]
    assert marked == [(False, False), (False, True)]


@pytest.mark.parametrize("reason, level, handled", [("crash", "fatal", False), ("manual", "error", True)])
def test_scripts_exception_has_its_own_type_message_and_frames(sentry, out, reason, level, handled):
    frames = {"function": "Bag.Take", "file": "bag.cs", "line": 3}, {"function": "Game.Update"}
    event = sent(sentry, out, reason=reason, signal=None, threads=[thread(1, *frames, crashed=True)],
                 exception={"type": "NullReferenceException", "message": "no item"})
    assert exception_of(event) == {
        "type": "NullReferenceException", "value": "no item", "thread_id": 1,
        "mechanism": {"type": "crashcam", "handled": handled},
        "stacktrace": {"frames": [
            {"platform": "other", "function": "Game.Update", "in_app": True},
            {"platform": "other", "function": "Bag.Take", "filename": "bag.cs", "lineno": 3, "in_app": True}]}}
    assert event["level"] == level and not {"fingerprint", "debug_meta"} & set(event)


def test_event_with_no_stack_has_the_reports_fingerprint_or_one_that_is_derived(sentry, out):
    own = sent(sentry, out, fingerprint="9f2c41d07be3a615", threads=[thread(7, crashed=True)])
    assert own["fingerprint"] == ["9f2c41d07be3a615"] and "synthetic" not in exception_of(own)["mechanism"]
    first, same, other = (sent(sentry, out, signal=name)["fingerprint"] for name in ("SIGSEGV", "SIGSEGV", "SIGBUS"))
    assert first == same != other


@pytest.mark.parametrize("name, least_depth", [("f" * 40, 8), ('"' * 500, 0)], ids=["usual", "longest"])
def test_most_threads_fit_the_event_and_the_crashed_one_gives_way_last(sentry, out, name, least_depth):
    modules = [{**GAME, "name": name[:255], "base": hex(0x1000 * (i + 1))} for i in range(1024)]
    threads = [thread(i, *(frame(0x1000 * (k + i + 1), name, file=name[:255], line=k + 1)
                           for k in range(64 if i else 256)), crashed=i == 0) for i in range(256)]
    marks = [{"text": "\x01" * 430}] * 100
    event = sent(sentry, out, threads=threads, modules=modules, marks=marks)
    assert len(sentry.accepted[0].items[0][1]) <= MIB and len(event["threads"]["values"]) == 256
    frames = exception_of(event)["stacktrace"]["frames"]
    assert frames[-1]["lineno"] == 1 and len(frames) == (256 if least_depth else 64)
    images = event["debug_meta"]["images"]
    assert {each["instruction_addr"] for each in frames} <= {each["image_addr"] for each in images}
    depth = len(event["threads"]["values"][-1].get("stacktrace", {"frames": []})["frames"])
    assert depth >= least_depth and f"{depth} frames each" in event["contexts"]["crashcam"]["left_out"]


@pytest.mark.parametrize("fields, kind", [
    (CRASH, "event.minidump"), ({}, "event.minidump"), ({**CRASH, "reason": "hang"}, "event.attachment"),
    ({**CRASH, "exception": {"type": "LuaError"}}, "event.attachment")], ids=["crash", "no_stack", "hang", "script"])
def test_dump_replaces_the_events_stack_only_for_a_native_crash(sentry, out, fields, kind):
    folder = stored_report(out, sentry.dsn, files={"other.dmp": b"x"}, **fields)
    (folder / "crash.dmp").write_bytes(b"MDMP\0\n")
    (folder / "last.jpg").write_bytes(b"\xff\xd8")
    assert upload(out).returncode == 0
    request = sentry.accepted[0]
    assert [(item["filename"], item["attachment_type"]) for item, _ in request.items[1:]] == [
        ("clip.mp4", "event.attachment"), ("crash.dmp", kind), ("other.dmp", "event.attachment")]
    assert request.attachments["crash.dmp"] == b"MDMP\0\n" and "fingerprint" not in request.event


def test_dump_that_is_a_link_is_not_sent(sentry, out, tmp_path):
    (tmp_path / "private").write_text("not for Sentry")
    (stored_report(out, sentry.dsn, **CRASH) / "crash.dmp").symlink_to(tmp_path / "private")
    assert "crash.dmp was not attached" in upload(out).stderr
    assert list(sentry.accepted[0].attachments) == ["clip.mp4"]
