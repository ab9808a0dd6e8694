"""Runtimes, sanitizers and games from Debian, each with fault handlers of its own, under `crashcam run`."""
import os
import signal
import subprocess

import pytest

from support.faulty import under_run
from support.product import CRASHCAM, only_report, run, start, wait_for
from support.victims import victim

JAVA = """public class Game {
    int health;
    static int heal(Game g) { return g.health++; }
    static int dive(int depth) { return dive(depth + 1) + 1; }
    public static void main(String[] arguments) throws Exception {
        for (int i = 0; i < 20000; i++) {
            try { heal(i % 1000 == 999 ? null : new Game()); } catch (NullPointerException e) { }
        }
        try { dive(0); } catch (StackOverflowError e) { System.out.println("mended"); }
        if (arguments.length > 0) {
            var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            ((sun.misc.Unsafe) field.get(null)).putInt(0x28, 1);
        }
        System.exit(1);
    }
}"""
CSHARP = """class Game {
    int health;
    static Game nobody = null;
    static int Main(string[] arguments) {
        for (int i = 0; i < 100; i++) {
            try { nobody.health++; } catch (System.NullReferenceException) { }
        }
        System.Console.WriteLine("mended");
        if (arguments.Length > 0) strlen((System.IntPtr) 0x28);
        return 1;
    }
    [System.Runtime.InteropServices.DllImport("libc")] static extern int strlen(System.IntPtr text);
}"""


@pytest.mark.parametrize("file, source, compiler, command", [
    ("Game.java", JAVA, "javac", ["java", "-XX:-CreateCoredumpOnCrash", "Game"]),
    ("Game.cs", CSHARP, "mcs", ["env", "MONO_DEBUG=no-gdb-backtrace", "mono", "Game.exe"])], ids=["java", "mono"])
def test_runtime_crashes_only_by_a_fault_that_it_cannot_mend(tmp_path, file, source, compiler, command):
    (tmp_path / file).write_text(source)
    subprocess.run([compiler, file], cwd=tmp_path, check=True, capture_output=True)
    done, [report] = under_run(tmp_path / "mended", *command, cwd=tmp_path)
    assert (done.returncode, done.stdout, report["reason"]) == (1, "mended\n", "exit")
    done, [report] = under_run(tmp_path / "crashed", *command, "crash", cwd=tmp_path)
    assert (report["reason"], report["signal"]) == ("crash", "SIGSEGV")
    assert int(report["fault"]["address"], 16) < 4096 and done.returncode in (1, 134)


@pytest.mark.parametrize("sanitizer", ["address", "thread"])
def test_sanitizer_reports_the_fault_and_so_do_we(out, tmp_path, sanitizer):
    (tmp_path / "game.c").write_text("""#include <pthread.h>
        void *idle(void *nothing) { return nothing; }
        void *load(void *bad) { return *(void *volatile *)bad; }
        int main(void) { pthread_t t; pthread_create(&t, 0, idle, 0); pthread_join(t, 0);
                         pthread_create(&t, 0, load, (void *)0x28); pthread_join(t, 0); }""")
    subprocess.run(["gcc", "-g", f"-fsanitize={sanitizer}", "game.c", "-o", "game"], cwd=tmp_path, check=True)
    # ThreadSanitizer cannot start in every random layout.
    command = ["setarch", "-R", tmp_path / "game"]
    done, [report] = under_run(out, *command)
    assert "Sanitizer: SEGV" in done.stderr and done.returncode == run(*command).returncode == report["exit_code"]
    assert (report["reason"], report["signal"]) == ("crash", "SIGSEGV")
    assert "load" in [frame["function"] for frame in report["threads"][0]["frames"]]


def test_valgrind_sees_the_death_as_before(out):
    done, [report] = under_run(out, "valgrind", "-q", victim("-gdwarf-4"), "segv")
    assert (done.returncode, report["reason"], report["signal"]) == (139, "crash", "SIGSEGV")
    assert "Invalid write" in done.stderr


def fault_from_outside(out, command, has_started, *flags, **options):
    with start(CRASHCAM, "run", "--dir", out, "--size", "320x180", *flags, "--", "sh", "-c",
               'echo $$ >pid; exec "$@" >output 2>&1', "sh", *command, cwd=out.parent, **options) as process:
        wait_for(has_started, "the game to start", timeout=60)
        os.kill(int((out.parent / "pid").read_text()), signal.SIGSEGV)
    report = only_report(out)
    assert (report["reason"], report["signal"]) == ("crash", "SIGSEGV")
    assert os.path.basename(command[0]) in [frame["module"] for frame in report["threads"][0]["frames"]]
    return process.returncode, report


def test_openttds_abort_does_not_hide_its_fault(out, tmp_path, display):
    snapshot = tmp_path / "snapshot.mp4"
    home = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], tmp_path)
    status, report = fault_from_outside(out, ["/usr/games/openttd", "-x", "-vsdl", "-snull", "-mnull", "-r320x200"],
                                        snapshot.exists, "--snapshot", snapshot,
                                        env={**display, **home, "SDL_FRAMEBUFFER_ACCELERATION": "opengl"})
    # Its handler saves the game, and can fault again there.
    assert status in (134, 139) and list(tmp_path.rglob("crash*.log")) and report["clip"]


def test_quake_3s_exit_does_not_hide_its_fault(out, tmp_path):
    (tmp_path / "bare").mkdir()
    (tmp_path / "bare/default.cfg").write_text("// The engine needs no more of a game than this file.\n")
    settings = {"fs_basepath": tmp_path, "com_basegame": "bare", "net_enabled": 0}
    command = ["/usr/lib/ioquake3/ioq3ded", *(word for pair in settings.items() for word in ("+set", *pair))]
    output = tmp_path / "output"
    status, report = fault_from_outside(out, command, lambda: output.exists() and "Complete" in output.read_text(),
                                        env={"HOME": tmp_path})
    assert status == report["exit_code"] == 2
