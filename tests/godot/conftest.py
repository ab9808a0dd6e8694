"""Projects outside the checkout, with the addon of scripts/package-godot. CRASHCAM_GODOT holds the engine."""
import os
import shutil
from pathlib import Path

import pytest

from support.product import ROOT, start

RENDERERS = {"gl_compatibility": "opengl3", "forward_plus": "vulkan", "mobile": "vulkan"}


class Project:
    def __init__(self, source, folder, env):
        self.folder, self.env = folder / "project", env
        self.out = folder / "out"
        self.tools = Path(os.environ["CRASHCAM_GODOT"])
        shutil.copytree(source, self.folder)
        # Without permissions, as Godot's asset installer leaves it.
        shutil.copytree(ROOT / "dist/godot/addons", self.folder / "addons", copy_function=shutil.copyfile)
        # The editor writes this on opening a project. A headless one then crashes as it ends: Godot's bug 111048.
        (self.folder / ".godot").mkdir()
        (self.folder / ".godot/extension_list.cfg").write_text("res://addons/crashcam/crashcam.gdextension\n")

    def set(self, settings):
        lines = [f"[{name.split('/')[0]}]\n{name.split('/', 1)[1]}={value}\n" for name, value in settings.items()]
        with open(self.folder / "project.godot", "a") as file:
            file.write("".join(lines))

    def start(self, program, *words, renderer="gl_compatibility", **options):
        # With no falling back to another renderer.
        flags = ["--rendering-method", renderer, "--rendering-driver", RENDERERS[renderer]] if renderer else []
        return start(program, *flags, "--audio-driver", "Dummy", *words, env=self.env, **options)

    def run(self, *command, status=0, **options):
        with self.start(*command, **options) as process:
            process.output, process.errors = process.communicate(timeout=300)
        assert process.returncode == status, (process.output, process.errors)
        return process

    def command(self, scenario, *flags):
        return [self.tools / "godot", "--path", self.folder, *flags, "--", scenario]

    def play(self, scenario, *flags, **options):
        return self.run(*self.command(scenario, *flags), **options)


@pytest.fixture(scope="session")
def engine_environment(display, tmp_path_factory):
    """One home for all the runs, so that shaders are compiled once. Nothing in it names a recorder."""
    home = tmp_path_factory.mktemp("home")
    return {**display, "CRASHCAM_RECORDER": "", "WAYLAND_DISPLAY": "", "HOME": home, "GODOT_SILENCE_ROOT_WARNING": 1,
            **{f"XDG_{kind}_HOME": home / kind for kind in ("DATA", "CONFIG", "CACHE")}}


@pytest.fixture
def game(tmp_path, engine_environment):
    project = Project(ROOT / "tests/godot/game", tmp_path, engine_environment)
    project.set({"crashcam/reports/directory": f'"{project.out}"'})
    return project


@pytest.fixture
def example(tmp_path, engine_environment):
    return Project(ROOT / "examples/godot", tmp_path, engine_environment)
