"""Other processors, in QEMU, get the kernels that they can run, and give the same bits."""

import platform
import shutil
from pathlib import Path

import pytest
from support import BUILD, inquit, run

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("qemu-aarch64"),
    reason="this needs x86-64 with qemu-user",
)


@pytest.fixture(scope="module")
def for_arm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arm")
    cross = ["SYSTEM_NAME=Linux", "SYSTEM_PROCESSOR=aarch64", "C_COMPILER=aarch64-linux-gnu-gcc"]
    run("cmake", "-S", Path(__file__).parent, "-B", folder, *(f"-DCMAKE_{c}" for c in cross))
    run("cmake", "--build", folder)
    return folder / "digests"


@pytest.mark.parametrize(("cpu", "kernels"), [("neoverse-n1", "neon"), ("cortex-a53", "plain")])
def test_arm(for_arm, cpu, kernels):
    _, *expected = run(BUILD / "tests/digests").splitlines()
    assert run("qemu-aarch64", "-cpu", cpu, for_arm).splitlines() == [kernels, *expected]


@pytest.mark.parametrize("cpu", ["Haswell", "Nehalem"])
def test_the_program_on_an_older_x86(cpu, tmp_path):
    (tmp_path / "a.txt").write_text("„Wir bauen“, sagte Roth.")
    found = run("qemu-x86_64", "-cpu", cpu, BUILD / "inquit", "predict", tmp_path / "a.txt")
    assert found == inquit("predict", tmp_path / "a.txt") and '"Direct"' in found
