"""Films Debian's games on the current X screen, as raw NV12 on the default canvas."""
import contextlib
import fcntl
import os
import select
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

WIDTH, HEIGHT, FPS, SECONDS = 1280, 720, 30, 6
FRAME_BYTES = WIDTH * HEIGHT * 3 // 2
PATIENCE_S, IDLE_LOOKS = 120, 6


@dataclass
class Game:
    """A game with camera.c inside. It waits at each picture until that has been read."""
    pid: int
    film: int
    picture_bytes: int

    def picture(self) -> bytes:
        data = bytearray()
        while len(data) < self.picture_bytes:
            if not self.draws_within(PATIENCE_S) or not (more := os.read(self.film, self.picture_bytes - len(data))):
                raise SystemExit("quality: the game has stopped drawing")
            data += more
        return bytes(data)

    def draws_within(self, seconds: float) -> bool:
        return bool(select.select([self.film], [], [], seconds)[0])

    def pictures(self, count: int) -> Iterator[bytes]:
        return (self.picture() for _ in range(count))

    def skip(self, count: int) -> None:
        for _ in range(count):
            self.picture()

    def settled_picture(self) -> bytes:
        """For a game that draws only when something has changed."""
        picture, idle_looks = self.picture(), 0
        while idle_looks < IDLE_LOOKS:
            if self.draws_within(.05):
                picture, idle_looks = self.picture(), 0
            idle_looks = idle_looks + 1 if self.sleeps() else 0
        return picture

    def sleeps(self) -> bool:
        return all(") S " in stat.read_text() for stat in Path(f"/proc/{self.pid}/task").glob("*/stat"))


def xdotool(*words: str) -> None:
    subprocess.run(["xdotool", *words], check=True)


def neverball(game: Game) -> Iterator[bytes]:
    game.skip(3 * FPS)
    yield from game.pictures(SECONDS * FPS)


def supertux(game: Game) -> Iterator[bytes]:
    game.skip(10)
    xdotool("key", "space")  # past the level's title
    game.skip(10)
    xdotool("keydown", "Right", "keydown", "Control_L")
    for frame in range(-3 * FPS, SECONDS * FPS):
        if frame % 15 == 0:
            xdotool("keyup" if frame % 30 else "keydown", "space")
        picture = game.picture()
        if frame >= 0:
            yield picture
    xdotool("keyup", "Right", "keyup", "Control_L", "keyup", "space")


def crawl(game: Game) -> Iterator[bytes]:
    """Someone reads the manual: a line five times a second, and a page every other second."""
    game.settled_picture()
    for key in "question", "asterisk", "Next", "Next":
        xdotool("key", key)
        game.settled_picture()
    for step in range(SECONDS * 5):
        xdotool("key", "Down" if step % 10 else "Next")
        yield from [game.settled_picture()] * (FPS // 5)


@dataclass
class Scene:
    what: str
    command: str
    play: Callable[[Game], Iterator[bytes]]
    size: tuple[int, int] = (WIDTH, HEIGHT)


# Anisotropic filtering takes a software renderer most of a second for each frame.
NEVERBALL_OPTIONS = "width 1280\nheight 720\naniso 0\n"
CRAWL_OPTIONS = ("weapon=unarmed", "tile_skip_title=true", "tile_full_screen=false", "tile_window_width=1920",
                 "tile_window_height=1080", "tile_window_ratio=0", "tile_font_crt_size=14")
SCENES = {
    "neverball": Scene("fast 3D", f"mkdir .neverball && echo '{NEVERBALL_OPTIONS}' >.neverball/neverballrc && "
                       "exec neverball --replay /usr/share/games/neverball/gui/demo1.nbr", neverball),
    "supertux": Scene("scrolling 2D", "exec supertux2 --window --geometry 1280x720 --renderer opengl --disable-sound "
                      "--disable-music /usr/share/games/supertux2/levels/world1/welcome_antarctica.stl", supertux),
    "crawl": Scene("a menu of small text", "exec crawl-tiles -name bench -species Hu -background Mo" +
                   "".join(f" -extra-opt-last {option}" for option in CRAWL_OPTIONS), crawl, (1920, 1080)),
}


@contextlib.contextmanager
def running(scene: Scene, camera: Path) -> Iterator[Game]:
    film, games_end = os.pipe()
    fcntl.fcntl(film, fcntl.F_SETPIPE_SZ, 1 << 20)
    with tempfile.TemporaryDirectory() as home:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")} | {
            "HOME": home, "PATH": os.environ["PATH"] + ":/usr/games", "CAMERA_FD": str(games_end),
            "SDL_AUDIODRIVER": "dummy", "ALSOFT_DRIVERS": "null", "SDL_VIDEODRIVER": "x11"}
        command = scene.command.replace("exec ", f"exec env LD_PRELOAD='{camera}' ")
        process = subprocess.Popen(command, shell=True, cwd=home, env=environment, pass_fds=[games_end],
                                   stdout=subprocess.DEVNULL)
        os.close(games_end)
        try:
            yield Game(process.pid, film, scene.size[0] * scene.size[1] * 4)
        finally:
            process.kill()
            process.wait()
            os.close(film)


def film(name: str, camera: Path, folder: Path) -> Path:
    """The scene's file in `folder`, which is made only if it is not there."""
    scene, path = SCENES[name], folder / f"{name}.nv12"
    if path.exists():
        return path
    folder.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".partial")
    convert = ["ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "bgra", "-s", "%dx%d" % scene.size,
               "-i", "-", "-vf", f"vflip,scale={WIDTH}:{HEIGHT}:flags=area:out_color_matrix=bt709",
               "-pix_fmt", "nv12", "-f", "rawvideo", str(draft)]
    with running(scene, camera) as game, subprocess.Popen(convert, stdin=subprocess.PIPE, pipesize=1 << 20) as ffmpeg:
        assert ffmpeg.stdin
        ffmpeg.stdin.writelines(scene.play(game))
    if draft.stat().st_size != SECONDS * FPS * FRAME_BYTES:
        raise SystemExit(f"quality: cannot film {name}")
    return draft.rename(path)
