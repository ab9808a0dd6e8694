"""The plugin's native files, as scripts/stage-unreal leaves them."""
import shutil

import pytest

from support import product


@pytest.fixture(scope="session")
def staged(tmp_path_factory):
    """A plugin's ThirdParty folder. The Linux library and recorder are real; the rest are empty files."""
    root = tmp_path_factory.mktemp("unreal") / "a project"
    for name in ("linux/lib/crashcam/libavcodec-crashcam.so.59", "linux/lib/crashcam/libcrashcam_gl.so",
                 "linux/licenses/README.txt", "windows/bin/crashcam.dll", "windows/bin/crashcam.exe",
                 "windows/bin/avcodec-crashcam-59.dll", "windows/bin/crashcam_dxgi_hook.dll",
                 "windows/licenses/README.txt"):
        (root / "dist" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "dist" / name).touch()
    (root / "dist/linux/bin").mkdir()
    for name in ("bin/crashcam", "lib/libcrashcam.so"):
        (root / "dist/linux" / name).symlink_to(product.BUILD / name)
    shutil.copy(product.ROOT / "integrations/unreal/Crashcam/Crashcam.uplugin", root)
    result = product.run(product.ROOT / "scripts/stage-unreal", root, root / "dist")
    assert result.returncode == 0, result.stderr
    return root / "ThirdParty"
